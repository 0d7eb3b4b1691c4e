// Stand-ins for the engine's scenes, statics and attributes, and the loop that a test drives.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    /// <summary>Plays as the editor does with domain reload off, so statics outlive a play.</summary>
    public static class Player
    {
        internal const BindingFlags Any = BindingFlags.Instance | BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public;
        internal static readonly Scene Persistent = new("DontDestroyOnLoad");
        internal static Scene Active;
        internal static Action LateUpdate;

        public static void Play(Assembly package, Action awake)
        {
            Time.timeAsDouble = 0;
            Initialize(package, RuntimeInitializeLoadType.SubsystemRegistration);
            Active = new Scene("First");
            awake();
            Initialize(package, RuntimeInitializeLoadType.AfterSceneLoad);
        }

        public static void Step(double seconds)
        {
            LateUpdate?.Invoke();
            Time.timeAsDouble += seconds;
        }

        public static void Load(string path, Action awake)
        {
            Active.Roots.ToList().ForEach(Object.Destroy);
            Active = new Scene(path);
            awake();
            SceneManager.Announce();
        }

        public static void Stop() => Active.Roots.Concat(Persistent.Roots).ToList().ForEach(Object.Destroy);

        private static void Initialize(Assembly package, RuntimeInitializeLoadType when) =>
            package.GetTypes().SelectMany(type => type.GetMethods(Any))
                .Where(method => method.GetCustomAttribute<RuntimeInitializeOnLoadMethodAttribute>()?.loadType == when)
                .ToList().ForEach(method => method.Invoke(null, null));
    }

    public static class Time { public static double timeAsDouble; }
    public enum RuntimePlatform { LinuxEditor, WebGLPlayer }

    public static class Application
    {
        public static RuntimePlatform platform;
        public static bool isEditor = true;
        public static string dataPath = "Assets", persistentDataPath = "Persistent";
    }

    public static class Debug
    {
        public static bool isDebugBuild = true;

        public static void Log(object message) => Console.WriteLine(message);
        public static void LogWarning(object message) => Console.WriteLine($"warning: {message}");
    }

    public enum RuntimeInitializeLoadType { AfterSceneLoad, SubsystemRegistration }

    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public readonly RuntimeInitializeLoadType loadType;

        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) => this.loadType = loadType;
    }

    public sealed class RangeAttribute : Attribute
    {
        public readonly float min, max;

        public RangeAttribute(float min, float max) => (this.min, this.max) = (min, max);
    }

    public sealed class MinAttribute : Attribute
    {
        public readonly float min;

        public MinAttribute(float min) => this.min = min;
    }

    public sealed class SerializeField : Attribute { }
    public sealed class HideInInspector : Attribute { }
    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string menuName) { } }
    public sealed class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
}

namespace UnityEngine.Scripting
{
    public sealed class AlwaysLinkAssemblyAttribute : Attribute { }
}

namespace UnityEngine.SceneManagement
{
    public enum LoadSceneMode { Single, Additive }

    public struct Scene
    {
        internal readonly List<GameObject> Roots;

        internal Scene(string path) => (this.path, Roots) = (path, new());
        public string path { get; }
        public bool isLoaded => true;

        public void GetRootGameObjects(List<GameObject> rootGameObjects)
        {
            rootGameObjects.Clear();
            rootGameObjects.AddRange(Roots);
        }
    }

    public static class SceneManager
    {
        public static event Action<Scene, LoadSceneMode> sceneLoaded;

        public static int sceneCount => 1;
        public static Scene GetSceneAt(int index) => Player.Active;
        public static Scene GetActiveScene() => Player.Active;
        internal static void Announce() => sceneLoaded?.Invoke(Player.Active, LoadSceneMode.Single);
    }
}
