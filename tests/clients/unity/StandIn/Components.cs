// Stand-ins for the engine's components. They hold what a test gives them, and simulate nothing.
using System;
using System.Collections.Generic;
using Unity.Collections;

namespace UnityEngine
{
    public class Collider : Component
    {
        public bool enabled = true, isTrigger;

        public Rigidbody attachedRigidbody => TryGetComponent(out Rigidbody body) ? body : null;
    }

    public class BoxCollider : Collider { public Vector3 center, size = new(1, 1, 1); }
    public class SphereCollider : Collider { public Vector3 center; public float radius = 0.5f; }
    public class CapsuleCollider : Collider { public Vector3 center; public float radius = 0.5f, height = 2; public int direction = 1; }
    public class MeshCollider : Collider { public Mesh sharedMesh; }
    public class TerrainCollider : Collider { }
    public class CharacterController : Collider { public Vector3 center; public float radius = 0.5f, height = 2, skinWidth = 0.08f; public bool isGrounded; }

    [Flags]
    public enum RigidbodyConstraints { FreezeRotationX = 16, FreezeRotationZ = 64, FreezeRotation = 112 }

    public class Rigidbody : Component
    {
        public bool isKinematic;
        public RigidbodyConstraints constraints;
        public Vector3 worldCenterOfMass, Velocity;

        public Vector3 GetPointVelocity(Vector3 worldPoint) => Velocity;
    }

    public class Renderer : Component { public bool isVisible; }
    public class Avatar : Object { public bool isValid = true, isHuman = true; }
    public class AnimationClip : Object { }
    public class RuntimeAnimatorController : Object { }
    public struct AnimatorClipInfo { public AnimationClip clip; public float weight; }
    public enum AnimatorCullingMode { AlwaysAnimate, CullUpdateTransforms }
    public enum HumanBodyBones { Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, LeftToes = 19, RightToes }

    public class Animator : Behaviour
    {
        public readonly Dictionary<HumanBodyBones, Transform> Bones = new();
        public AnimatorClipInfo[] Current = { }, Next;
        public Avatar avatar;
        public RuntimeAnimatorController runtimeAnimatorController = new();
        public AnimatorCullingMode cullingMode;
        public bool isInitialized = true;

        public Transform GetBoneTransform(HumanBodyBones humanBoneId) =>
            avatar is { isHuman: true } ? Bones.GetValueOrDefault(humanBoneId) : throw new InvalidOperationException("not a humanoid");
        public bool IsInTransition(int layerIndex) => Next != null;
        public void GetCurrentAnimatorClipInfo(int layerIndex, List<AnimatorClipInfo> clips) => Fill(clips, Current);
        public void GetNextAnimatorClipInfo(int layerIndex, List<AnimatorClipInfo> clips) => Fill(clips, Next);

        private static void Fill(List<AnimatorClipInfo> clips, AnimatorClipInfo[] with)
        {
            clips.Clear();
            clips.AddRange(with);
        }
    }

    public enum MeshTopology { Triangles }

    public sealed class Mesh : Object
    {
        public bool isReadable;
        public Vector3[] vertices;
        public int[] triangles;

        public static MeshDataArray AcquireReadOnlyMeshData(Mesh mesh) =>
            mesh.isReadable ? new() { Of = mesh } : throw new InvalidOperationException("not readable");

        public struct MeshDataArray : IDisposable
        {
            internal Mesh Of;

            public MeshData this[int index] => new() { Of = Of };
            public void Dispose() { }
        }

        public struct MeshData
        {
            internal Mesh Of;

            public int vertexCount => Of.vertices.Length;
            public int subMeshCount => 1;
            public Rendering.SubMeshDescriptor GetSubMesh(int index) => new() { indexCount = Of.triangles.Length };
            public void GetVertices(NativeArray<Vector3> outVertices) => Of.vertices.CopyTo(outVertices.Items, 0);
            public void GetIndices(NativeArray<int> outIndices, int submesh) => Of.triangles.CopyTo(outIndices.Items, 0);
        }
    }
}

namespace UnityEngine.Rendering
{
    public struct SubMeshDescriptor { public int indexCount; public MeshTopology topology; }
}

namespace UnityEngine.AI
{
    public class NavMeshAgent : Behaviour
    {
        public float radius = 0.5f, height = 2, baseOffset, speed = 3.5f, acceleration = 8, angularSpeed = 120, stoppingDistance;
        public bool isOnNavMesh = true, updatePosition = true, hasPath, pathPending, isStopped;
        public Vector3 destination, velocity;
    }
}

namespace UnityEditor
{
    public static class MeshUtility
    {
        public static UnityEngine.Mesh.MeshDataArray AcquireReadOnlyMeshData(UnityEngine.Mesh mesh) => new() { Of = mesh };
    }
}

namespace Unity.Collections
{
    public enum Allocator { Temp }

    public struct NativeArray<T> : IDisposable where T : struct
    {
        internal readonly T[] Items;

        public NativeArray(int length, Allocator allocator) => Items = new T[length];
        public int Length => Items.Length;
        public T this[int index] => Items[index];
        public void Dispose() { }
    }
}
