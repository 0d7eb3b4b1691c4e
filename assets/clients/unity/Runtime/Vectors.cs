#nullable enable
using UnityEngine;

namespace Footwork
{
    internal static class Vectors
    {
        /// <summary>The same numbers, in the type that the core knows.</summary>
        public static System.Numerics.Vector3 Plain(this Vector3 vector) => new(vector.x, vector.y, vector.z);

        /// <summary>A collider is not mirrored by a negative scale.</summary>
        public static System.Numerics.Vector3 Scale(this Transform node) => System.Numerics.Vector3.Abs(node.lossyScale.Plain());
    }
}
