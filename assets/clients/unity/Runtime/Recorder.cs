#nullable enable
using System;
using System.IO;
using Footwork.Core;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Footwork
{
    /// <summary>Starts with the game, and samples it after movement, animation and the game's own LateUpdate.</summary>
    [AddComponentMenu("")]
    [DefaultExecutionOrder(32000)]
    internal sealed class Recorder : MonoBehaviour
    {
        private Level? level;
        private Sweep? sweep;

        /// <summary>Null while nothing is recorded.</summary>
        public static Cast? Cast { get; private set; }

        public static void Warn(string text) => Debug.LogWarning("Footwork: " + text);

        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.AfterSceneLoad)]
        private static void Launch()
        {
            // A web build has neither threads nor sockets.
            if (Options.Enabled && Application.platform != RuntimePlatform.WebGLPlayer)
            {
                var host = new GameObject("Footwork");
                DontDestroyOnLoad(host);
                host.AddComponent<Recorder>().Begin();
            }
        }

        private void Begin()
        {
            var destination = new Destination
            {
                File = string.IsNullOrEmpty(Options.File) ? null : Options.File,
                Address = Options.Address,
                Port = Options.Port,
                // Projects keep Logs out of version control.
                Folder = Application.isEditor
                    ? Path.Combine(Application.dataPath, "..", "Logs", "Footwork")
                    : Path.Combine(Application.persistentDataPath, "Footwork"),
            };
            var trace = new Trace(destination, Options.ReportsHits, text => Debug.Log("Footwork: " + text), Warn);
            Cast = new Cast(trace);
            level = new Level(trace);
            sweep = new Sweep(gameObject.scene, Cast, level);
            trace.LoadLevel(SceneManager.GetActiveScene().path);
            SceneManager.sceneLoaded += OnSceneLoaded;
        }

        private void OnSceneLoaded(Scene scene, LoadSceneMode mode)
        {
            if (mode == LoadSceneMode.Single)
            {
                Cast?.Trace.LoadLevel(scene.path);
                Cast?.TeleportSurvivors();
                level?.Forget();
            }
            sweep?.Hurry();
        }

        private void LateUpdate()
        {
            if (Cast == null || !Cast.Trace.IsRunning)
            {
                enabled = false;
                return;
            }
            try
            {
                sweep?.Step();
                Cast.Sample();
                Cast.Trace.Frame(Time.timeAsDouble);
                level?.Step();
            }
            catch (Exception error)
            {
                // Once, and not in every frame.
                Warn($"recording has stopped: {error}");
                enabled = false;
            }
        }

        // Unity also calls this when play ends, and before it reloads scripts.
        private void OnDisable()
        {
            SceneManager.sceneLoaded -= OnSceneLoaded;
            Cast?.Trace.Close();
            Cast = null;
        }
    }
}
