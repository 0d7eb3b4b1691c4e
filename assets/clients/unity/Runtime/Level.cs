#nullable enable
using System;
using System.Collections.Generic;
using Footwork.Core;
using UnityEngine;
using Point = System.Numerics.Vector3;

namespace Footwork
{
    /// <summary>Sends the colliders that have no rigidbody, each once and a few in each frame.</summary>
    internal sealed class Level
    {
        private const int TrianglesPerFrame = 1000;
        private const int MaxTriangles = 500_000;
        private const int TrianglesOfBox = 12;

        private readonly Trace trace;
        private readonly List<Collider> colliders = new(8);
        private readonly HashSet<Collider> seen = new();
        private readonly Queue<Collider> waiting = new();
        private readonly HashSet<string> warned = new();
        // Of the collider that is being sent.
        private readonly List<Point> corners = new();
        private int sentCorners;
        private int triangles;

        public Level(Trace trace)
        {
            this.trace = trace;
        }

        public void Visit(Transform node)
        {
            node.GetComponents(colliders);
            foreach (Collider collider in colliders)
            {
                if (triangles < MaxTriangles && collider.enabled && !collider.isTrigger && collider.attachedRigidbody == null && seen.Add(collider))
                {
                    waiting.Enqueue(collider);
                }
            }
        }

        public void Forget()
        {
            seen.Clear();
            waiting.Clear();
            corners.Clear();
            sentCorners = triangles = 0;
        }

        public void Step()
        {
            int until = triangles + TrianglesPerFrame;
            while (trace.HasBegun && triangles < until && (sentCorners < corners.Count || waiting.Count > 0))
            {
                if (triangles >= MaxTriangles)
                {
                    WarnOnce($"only the level's first {MaxTriangles} triangles are sent.");
                    waiting.Clear();
                    corners.Clear();
                }
                else if (sentCorners < corners.Count)
                {
                    int count = Math.Min(corners.Count - sentCorners, 3 * TrianglesPerFrame);
                    trace.Triangles(corners.GetRange(sentCorners, count));
                    sentCorners += count;
                    triangles += count / 3;
                }
                else
                {
                    Begin(waiting.Dequeue());
                }
            }
        }

        private void Begin(Collider collider)
        {
            corners.Clear();
            sentCorners = 0;
            if (collider == null)
            {
                return;
            }
            Transform node = collider.transform;
            if (collider is BoxCollider box && Math.Abs(node.up.x) + Math.Abs(node.up.z) < 1e-4f)
            {
                float yaw = MathF.Atan2(node.forward.x, node.forward.z) * 180 / MathF.PI;
                trace.Box(node.TransformPoint(box.center).Plain(), Point.Abs(box.size.Plain()) * node.Scale(), yaw);
                triangles += TrianglesOfBox;
            }
            else if (!Shapes.Triangulate(collider, corners))
            {
                WarnOnce(collider is MeshCollider
                    ? "the level lacks the mesh colliders whose meshes do not have Read/Write enabled."
                    : $"the level lacks every {collider.GetType().Name}.");
            }
        }

        private void WarnOnce(string text)
        {
            if (warned.Add(text))
            {
                Recorder.Warn(text);
            }
        }
    }
}
