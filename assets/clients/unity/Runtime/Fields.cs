#nullable enable
using System;
using System.Collections.Generic;
using System.Reflection;
using Footwork.Core;
using UnityEngine;
using UnityEngine.AI;

namespace Footwork
{
    /// <summary>Finds an actor's tunables. Assets are left alone, since a change to one would outlast the play.</summary>
    internal static class Fields
    {
        private const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
        private const int MaxDepth = 3;

        public static List<Tunable> Of(Transform root)
        {
            var found = new List<Tunable>();
            if (root.TryGetComponent(out NavMeshAgent agent))
            {
                found.Add(Property(agent, "speed", agent.speed, value => agent.speed = value));
                found.Add(Property(agent, "acceleration", agent.acceleration, value => agent.acceleration = value));
                found.Add(Property(agent, "angularSpeed", agent.angularSpeed, value => agent.angularSpeed = value));
                found.Add(Property(agent, "stoppingDistance", agent.stoppingDistance, value => agent.stoppingDistance = value));
            }
            var scripts = new List<MonoBehaviour>();
            root.GetComponentsInChildren(true, scripts);
            // A missing script is listed as null.
            foreach (MonoBehaviour script in scripts.FindAll(it => it != null))
            {
                Collect(script, script.GetType().Name, 0, found);
            }
            return found;
        }

        private static Tunable Property(Component owner, string name, float value, Action<float> set)
        {
            return new Tunable($"{owner.GetType().Name}.{name}", value, Set, min: 0);

            void Set(object changed)
            {
                if (owner != null)
                {
                    set((float)changed);
                }
            }
        }

        private static void Collect(object owner, string path, int depth, List<Tunable> found)
        {
            for (Type type = owner.GetType(); IsOfGame(type); type = type.BaseType)
            {
                foreach (FieldInfo field in Array.FindAll(type.GetFields(Declared), IsInInspector))
                {
                    // The field behind a property Speed is <Speed>k__BackingField.
                    string source = $"{path}.{field.Name.TrimStart('<').Split('>')[0]}";
                    object? value = field.GetValue(owner);
                    if (value is float or double or int or bool)
                    {
                        RangeAttribute? range = field.GetCustomAttribute<RangeAttribute>();
                        float min = range?.min ?? field.GetCustomAttribute<MinAttribute>()?.min ?? float.NaN;
                        found.Add(new Tunable(source, value, changed => field.SetValue(owner, changed), min, range?.max ?? float.NaN));
                    }
                    else if (depth < MaxDepth && value is not (null or UnityEngine.Object or ValueType) && field.FieldType.IsSerializable)
                    {
                        Collect(value, source, depth + 1, found);
                    }
                }
            }
        }

        private static bool IsOfGame(Type type) =>
            type.Namespace?.Split('.')[0] is not ("System" or "Unity" or "UnityEngine" or "TMPro" or "Cinemachine");

        private static bool IsInInspector(FieldInfo field) =>
            (field.IsPublic || field.IsDefined(typeof(SerializeField)))
            && !field.IsInitOnly && !field.IsNotSerialized && !field.IsDefined(typeof(HideInInspector));
    }
}
