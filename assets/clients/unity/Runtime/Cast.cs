#nullable enable
using System.Collections.Generic;
using Footwork.Core;
using UnityEngine;
using UnityEngine.AI;

namespace Footwork
{
    /// <summary>Decides which objects are actors, and keeps them until they are destroyed.</summary>
    internal sealed class Cast
    {
        private const RigidbodyConstraints Upright = RigidbodyConstraints.FreezeRotationX | RigidbodyConstraints.FreezeRotationZ;

        private readonly Dictionary<Transform, Body> bodies = new();
        private readonly List<Transform> destroyed = new(64);

        public Cast(Trace trace)
        {
            Trace = trace;
        }

        public Trace Trace { get; }

        public void Visit(Transform node)
        {
            if (bodies.TryGetValue(node, out Body body))
            {
                body.FindParts();
            }
            // A rigidbody inside an actor is a limb of its ragdoll.
            else if (HasMover(node) || (IsUprightBody(node) && Find(node) == null))
            {
                Add(node);
            }
        }

        /// <summary>The actor that this is, or is a part of.</summary>
        public Actor? Find(Transform node)
        {
            for (; node != null; node = node.parent)
            {
                if (bodies.TryGetValue(node, out Body body))
                {
                    return body.Actor;
                }
            }
            return null;
        }

        /// <summary>As Find, but it adds an actor that the sweep has not come to, or would pass over.</summary>
        public Actor? Require(Component? part)
        {
            if (part == null)
            {
                return null;
            }
            Transform? outermostBody = null;
            for (Transform node = part.transform; node != null; node = node.parent)
            {
                if (bodies.TryGetValue(node, out Body body))
                {
                    return body.Actor;
                }
                if (HasMover(node))
                {
                    return Add(node);
                }
                outermostBody = node.TryGetComponent(out Rigidbody _) ? node : outermostBody;
            }
            return Add(outermostBody != null ? outermostBody : part.transform);
        }

        public void Sample()
        {
            ForgetDestroyed();
            foreach (Body body in bodies.Values)
            {
                body.Sample();
            }
        }

        /// <summary>Those that outlive a scene are put somewhere in the next.</summary>
        public void TeleportSurvivors()
        {
            ForgetDestroyed();
            foreach (Body body in bodies.Values)
            {
                if (body.Actor.IsPresent)
                {
                    Trace.Report(new Core.Event(body.Actor, "teleport"));
                }
            }
        }

        private static bool HasMover(Transform node) =>
            node.TryGetComponent(out CharacterController _) || node.TryGetComponent(out NavMeshAgent _);

        // Crates and debris tumble, and kinematic doors and platforms are not capsules with a script.
        private static bool IsUprightBody(Transform node) =>
            node.TryGetComponent(out Rigidbody body) && (body.isKinematic
                ? node.TryGetComponent(out CapsuleCollider _) && node.TryGetComponent(out MonoBehaviour _)
                : (body.constraints & Upright) == Upright);

        private Actor Add(Transform node)
        {
            // This frees their names.
            ForgetDestroyed();
            string stem = node.name.Replace("(Clone)", "").Trim();
            Actor actor = Trace.Add(stem.Length > 0 ? stem : "GameObject");
            bodies[node] = new Body(node, actor);
            foreach (Tunable tunable in Fields.Of(node))
            {
                Trace.Tunables.Add(actor, tunable);
            }
            return actor;
        }

        private void ForgetDestroyed()
        {
            foreach (KeyValuePair<Transform, Body> entry in bodies)
            {
                if (entry.Key == null)
                {
                    entry.Value.Actor.IsGone = true;
                    destroyed.Add(entry.Key!);
                }
            }
            foreach (Transform node in destroyed)
            {
                bodies.Remove(node);
            }
            destroyed.Clear();
        }
    }
}
