// Stand-ins for the engine's objects. As in Unity, a destroyed one equals null and throws when it is used.
using System;
using System.Collections.Generic;
using N = System.Numerics;

namespace UnityEngine
{
    public class Object
    {
        internal bool IsDestroyed;
        private string label = "";

        // Unity makes a new string each time.
        public virtual string name { get => new(Alive(label).AsSpan()); set => label = value; }

        internal T Alive<T>(T value) => IsDestroyed ? throw new InvalidOperationException("it was destroyed") : value;
        private static Object Live(Object it) => it is null || it.IsDestroyed ? null : it;
        public static bool operator ==(Object left, Object right) => left is null || right is null ? Live(left ?? right) is null : ReferenceEquals(left, right);
        public static bool operator !=(Object left, Object right) => !(left == right);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();

        public static void DontDestroyOnLoad(GameObject it) => it.MoveTo(Player.Persistent);

        public static void Destroy(GameObject it)
        {
            it.transform.Children.ForEach(child => Destroy(child.gameObject));
            it.Components.ForEach(part => (part as MonoBehaviour)?.Switch(false));
            it.Components.ForEach(part => part.IsDestroyed = true);
            it.scene.Roots.Remove(it);
            it.IsDestroyed = true;
        }
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new();
        private bool isActive = true;

        public GameObject(string name)
        {
            this.name = name;
            transform = AddComponent<Transform>();
            MoveTo(Player.Active);
        }

        public Transform transform { get; }
        public SceneManagement.Scene scene { get; private set; }
        public bool activeInHierarchy => Alive(isActive) && (transform.parent is null || transform.parent.gameObject.activeInHierarchy);

        public void SetActive(bool value) => isActive = value;

        public T AddComponent<T>() where T : Component
        {
            var part = (T)Activator.CreateInstance(typeof(T), true);
            part.gameObject = this;
            Components.Add(part);
            (part as MonoBehaviour)?.Switch(true);
            return part;
        }

        internal void MoveTo(SceneManagement.Scene other)
        {
            scene.Roots?.Remove(this);
            scene = other;
            scene.Roots.Add(this);
        }
    }

    public class Component : Object
    {
        private GameObject owner;

        public GameObject gameObject { get => Alive(owner); internal set => owner = value; }
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;

        public bool TryGetComponent<T>(out T component)
        {
            int at = gameObject.Components.FindIndex(static it => it is T);
            component = at < 0 ? default : (T)(object)owner.Components[at];
            return at >= 0;
        }

        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            Gather(results, true, false);
        }

        public void GetComponentsInChildren<T>(bool includeInactive, List<T> result)
        {
            result.Clear();
            Gather(result, includeInactive, true);
        }

        private void Gather<T>(List<T> results, bool includeInactive, bool isDeep)
        {
            foreach (Component part in gameObject.Components)
            {
                if (part is T wanted && (includeInactive || owner.activeInHierarchy))
                {
                    results.Add(wanted);
                }
            }
            for (int at = 0; isDeep && at < transform.childCount; at++)
            {
                transform.GetChild(at).Gather(results, includeInactive, true);
            }
        }
    }

    public class Behaviour : Component
    {
        private bool isEnabled = true;

        public bool enabled
        {
            get => Alive(isEnabled);
            set
            {
                isEnabled = value;
                (this as MonoBehaviour)?.Switch(value);
            }
        }

        public bool isActiveAndEnabled => enabled && gameObject.activeInHierarchy;
    }

    public class MonoBehaviour : Behaviour
    {
        private Action lateUpdate;

        internal void Switch(bool isOn)
        {
            if (isOn)
            {
                Player.LateUpdate += lateUpdate = Message("LateUpdate");
            }
            else if (lateUpdate != null)
            {
                Player.LateUpdate -= lateUpdate;
                lateUpdate = null;
                Message("OnDisable")?.Invoke();
            }
        }

        private Action Message(string method) => (Action)GetType().GetMethod(method, Player.Any)?.CreateDelegate(typeof(Action), this);
    }

    public sealed class Transform : Component
    {
        internal readonly List<Transform> Children = new();
        public Vector3 localPosition;
        public Vector3 localEulerAngles;
        public Vector3 localScale = new(1, 1, 1);

        public Transform parent { get; private set; }
        public int childCount => Alive(Children.Count);
        public Vector3 position => TransformPoint(default);
        public Vector3 right => Axis(N.Vector3.UnitX);
        public Vector3 up => Axis(N.Vector3.UnitY);
        public Vector3 forward => Axis(N.Vector3.UnitZ);
        public Vector3 lossyScale => new(localScale.Plain * (parent?.lossyScale.Plain ?? N.Vector3.One));
        public Matrix4x4 localToWorldMatrix => new(Alive(N.Matrix4x4.CreateScale(localScale.Plain) * Turn
            * N.Matrix4x4.CreateTranslation(localPosition.Plain) * (parent?.localToWorldMatrix.Plain ?? N.Matrix4x4.Identity)));

        private N.Matrix4x4 Turn => N.Matrix4x4.CreateFromYawPitchRoll(Radians.Y, Radians.X, Radians.Z);
        private N.Vector3 Radians => localEulerAngles.Plain * (MathF.PI / 180);

        public Transform GetChild(int index) => Children[index];
        public Vector3 TransformPoint(Vector3 position) => localToWorldMatrix.MultiplyPoint3x4(position);

        public void SetParent(Transform other)
        {
            gameObject.scene.Roots.Remove(gameObject);
            (parent = other).Children.Add(this);
        }

        private Vector3 Axis(N.Vector3 local) => new(N.Vector3.Normalize(N.Vector3.TransformNormal(local, localToWorldMatrix.Plain)));
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        internal Vector3(N.Vector3 plain) : this(plain.X, plain.Y, plain.Z) { }
        internal N.Vector3 Plain => new(x, y, z);
    }

    public struct Matrix4x4
    {
        internal readonly N.Matrix4x4 Plain;

        internal Matrix4x4(N.Matrix4x4 plain) => Plain = plain;
        public Vector3 MultiplyPoint3x4(Vector3 point) => new(N.Vector3.Transform(point.Plain, Plain));
    }
}
