#nullable enable
using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;
using Point = System.Numerics.Vector3;

namespace Footwork
{
    /// <summary>Colliders as triangles in the world.</summary>
    internal static class Shapes
    {
        // Round a sphere or a capsule, and from its equator to a pole.
        private const int Segments = 16;
        private const int Rings = 4;

        // The bits of a corner's number are its sides in x, y and z.
        private static readonly int[] BoxCorners =
        {
            0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
        };

        /// <summary>Adds three corners for each triangle. False if the shape cannot be read.</summary>
        public static bool Triangulate(Collider collider, List<Point> corners)
        {
            Transform node = collider.transform;
            Point scale = node.Scale();
            switch (collider)
            {
                case BoxCollider box:
                    foreach (int bits in BoxCorners)
                    {
                        var side = new Point((bits & 1) - 0.5f, ((bits >> 1) & 1) - 0.5f, (bits >> 2) - 0.5f);
                        Point local = box.center.Plain() + (side * box.size.Plain());
                        corners.Add(node.TransformPoint(new Vector3(local.X, local.Y, local.Z)).Plain());
                    }
                    return true;
                case SphereCollider sphere:
                    AddCapsule(node, sphere.center, 1, sphere.radius * Math.Max(scale.X, Math.Max(scale.Y, scale.Z)), 0, corners);
                    return true;
                case CapsuleCollider capsule:
                    float[] scales = { scale.X, scale.Y, scale.Z };
                    int axis = capsule.direction;
                    float radius = capsule.radius * Math.Max(scales[(axis + 1) % 3], scales[(axis + 2) % 3]);
                    AddCapsule(node, capsule.center, axis, radius, capsule.height * scales[axis], corners);
                    return true;
                case MeshCollider mesh:
                    return mesh.sharedMesh == null || AddMesh(node, mesh.sharedMesh, corners);
                default:
                    return false;
            }
        }

        private static bool AddMesh(Transform node, Mesh mesh, List<Point> corners)
        {
#if UNITY_EDITOR
            // Unlike a build, the editor keeps the data of meshes that are not readable.
            using Mesh.MeshDataArray all = UnityEditor.MeshUtility.AcquireReadOnlyMeshData(mesh);
#else
            if (!mesh.isReadable)
            {
                return false;
            }
            using Mesh.MeshDataArray all = Mesh.AcquireReadOnlyMeshData(mesh);
#endif
            Mesh.MeshData data = all[0];
            if (data.vertexCount == 0)
            {
                return true;
            }
            using var vertices = new NativeArray<Vector3>(data.vertexCount, Allocator.Temp);
            data.GetVertices(vertices);
            Matrix4x4 toWorld = node.localToWorldMatrix;
            for (int part = 0; part < data.subMeshCount; part++)
            {
                if (data.GetSubMesh(part).topology == MeshTopology.Triangles)
                {
                    using var indices = new NativeArray<int>(data.GetSubMesh(part).indexCount, Allocator.Temp);
                    data.GetIndices(indices, part);
                    for (int at = 0; at < indices.Length; at++)
                    {
                        corners.Add(toWorld.MultiplyPoint3x4(vertices[indices[at]]).Plain());
                    }
                }
            }
            return true;
        }

        private static void AddCapsule(Transform node, Vector3 center, int axis, float radius, float height, List<Point> corners)
        {
            Point[] axes = { node.right.Plain(), node.up.Plain(), node.forward.Plain() };
            Point middle = node.TransformPoint(center).Plain();
            float shaft = Math.Max(0, (height / 2) - radius);
            for (int ring = 0; ring <= 2 * Rings; ring++)
            {
                for (int segment = 0; segment < Segments; segment++)
                {
                    Add(At(ring, segment), At(ring + 1, segment + 1), At(ring + 1, segment));
                    Add(At(ring, segment), At(ring, segment + 1), At(ring + 1, segment + 1));
                }
            }

            // The equator comes twice, once for each end of the shaft.
            Point At(int ring, int segment)
            {
                bool isUpper = ring > Rings;
                float latitude = (ring - Rings - (isUpper ? 1 : 0)) * MathF.PI / (2 * Rings);
                float longitude = segment * 2 * MathF.PI / Segments;
                Point outward = (axes[(axis + 1) % 3] * MathF.Cos(longitude)) + (axes[(axis + 2) % 3] * MathF.Sin(longitude));
                float along = (radius * MathF.Sin(latitude)) + (isUpper ? shaft : -shaft);
                return middle + (outward * radius * MathF.Cos(latitude)) + (axes[axis] * along);
            }

            // Those at the poles, and round the shaft of a sphere, have no area.
            void Add(Point first, Point second, Point third)
            {
                if (Point.Cross(second - first, third - first).Length() > 1e-4f * radius * radius)
                {
                    corners.AddRange(new[] { first, second, third });
                }
            }
        }
    }
}
