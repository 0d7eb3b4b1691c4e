#nullable enable
using System;
using System.Collections.Generic;
using Footwork.Core;
using UnityEngine;
using UnityEngine.AI;
using Vector2 = System.Numerics.Vector2;
using Vector3 = System.Numerics.Vector3;

namespace Footwork
{
    /// <summary>Samples an actor where it is drawn.</summary>
    internal sealed class Body
    {
        private readonly Transform root;
        private readonly Rig rig;
        private readonly List<Collider> colliders = new();
        private CharacterController? controller;
        private NavMeshAgent? agent;
        private Rigidbody? body;
        private Collider? shape;
        private bool hasLanded;

        public Body(Transform root, Actor actor)
        {
            (this.root, Actor, rig) = (root, actor, new Rig(root));
            FindParts();
        }

        public Actor Actor { get; }

        /// <summary>Components and models come and go during play.</summary>
        public void FindParts()
        {
            root.TryGetComponent(out controller);
            root.TryGetComponent(out agent);
            root.TryGetComponent(out body);
            if (shape == null && controller == null && agent == null)
            {
                root.GetComponentsInChildren(false, colliders);
                shape = colliders.Find(static it => it is CapsuleCollider { direction: 1 } or SphereCollider or BoxCollider && !it.isTrigger);
            }
            rig.FindParts();
        }

        public void Sample()
        {
            Actor.IsPresent = root.gameObject.activeInHierarchy;
            if (!Actor.IsPresent)
            {
                return;
            }
            Actor.Position = root.position.Plain();
            Actor.Forward = root.forward.Plain();
            Measure();
            // A controller's velocity is that of its last Move alone, so Footwork works it out instead.
            Actor.Velocity = body != null && !body.isKinematic ? body.GetPointVelocity(body.worldCenterOfMass).Plain() : null;
            // One that has never landed may be in a game without gravity.
            hasLanded |= controller != null && controller.isGrounded;
            Actor.IsOnGround = hasLanded && controller != null && controller.enabled ? controller.isGrounded : null;
            Actor.Goal = null;
            if (agent != null && agent.enabled && agent.isOnNavMesh)
            {
                // With no path, the destination is wherever the agent stands.
                Actor.Goal = (agent.hasPath || agent.pathPending) && !agent.isStopped ? agent.destination.Plain() : null;
                if (agent.updatePosition && controller == null)
                {
                    Actor.Velocity = agent.velocity.Plain();
                }
            }
            rig.Sample(Actor);
        }

        private void Measure()
        {
            if (controller != null)
            {
                // It rests a skin's width above the ground.
                Fit(root, controller.center, controller.radius, controller.height, controller.skinWidth);
            }
            else if (agent != null)
            {
                Vector3 scale = root.Scale();
                Actor.Size = new Vector2(agent.radius * Math.Max(scale.X, scale.Z), agent.height * scale.Y / 2);
                Actor.Position -= Vector3.UnitY * (agent.baseOffset * scale.Y);
            }
            else if (shape != null)
            {
                MeasureCollider(shape);
            }
        }

        private void MeasureCollider(Collider collider)
        {
            Transform node = collider.transform;
            switch (collider)
            {
                case CapsuleCollider capsule:
                    Fit(node, capsule.center, capsule.radius, capsule.height, 0);
                    break;
                case SphereCollider sphere:
                    Vector3 scale = node.Scale();
                    float radius = sphere.radius * Math.Max(scale.Y, Math.Max(scale.X, scale.Z));
                    Stand(node, sphere.center, radius, radius);
                    break;
                case BoxCollider box:
                    Vector3 half = box.size.Plain() * node.Scale() / 2;
                    Stand(node, box.center, Math.Max(half.X, half.Z), half.Y);
                    break;
            }
        }

        private void Fit(Transform node, UnityEngine.Vector3 center, float radius, float height, float skin)
        {
            Vector3 scale = node.Scale();
            radius *= Math.Max(scale.X, scale.Z);
            Stand(node, center, radius, Math.Max(radius, height * scale.Y / 2) + skin);
        }

        // Only the height is the shape's: one that is off centre swings round with each turn.
        private void Stand(Transform node, UnityEngine.Vector3 center, float radius, float halfHeight)
        {
            Actor.Size = new Vector2(radius, halfHeight);
            Actor.Position = new Vector3(Actor.Position.X, node.TransformPoint(center).y - halfHeight, Actor.Position.Z);
        }
    }
}
