#nullable enable
using System;
using UnityEngine;

namespace Footwork
{
    /// <summary>How the game is recorded. Set these in an Awake of the first scene, or earlier.</summary>
    public static class Options
    {
        /// <summary>By default, true only in the editor and in development builds.</summary>
        public static bool Enabled { get; set; }

        /// <summary>Where Footwork listens.</summary>
        public static string Address { get; set; } = "";
        public static int Port { get; set; }

        /// <summary>A file to record to instead of the live link. The default is the variable FOOTWORK_TRACE.</summary>
        public static string? File { get; set; }

        /// <summary>The game calls <see cref="Report.Hit"/> for every hit, so an attack without one has missed.</summary>
        public static bool ReportsHits { get; set; }

        // With domain reload off, statics outlive a play.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Reset()
        {
            Enabled = Debug.isDebugBuild;
            Address = "127.0.0.1";
            Port = 7878;
            File = Environment.GetEnvironmentVariable("FOOTWORK_TRACE");
            ReportsHits = false;
        }
    }
}
