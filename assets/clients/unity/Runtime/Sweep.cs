#nullable enable
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Footwork
{
    /// <summary>Walks the scenes a little in each frame. Unity announces no new objects, and its searches allocate.</summary>
    internal sealed class Sweep
    {
        private const int ObjectsPerFrame = 200;

        private readonly Stack<Transform> ahead = new(1024);
        private readonly List<GameObject> roots = new(1024);
        private readonly Scene persistent;
        private readonly Cast cast;
        private readonly Level level;
        private bool isHurried = true;

        /// <summary>The scene of DontDestroyOnLoad is not among those that Unity lists.</summary>
        public Sweep(Scene persistent, Cast cast, Level level)
        {
            (this.persistent, this.cast, this.level) = (persistent, cast, level);
        }

        /// <summary>The next step walks everything.</summary>
        public void Hurry() => isHurried = true;

        public void Step()
        {
            if (isHurried || ahead.Count == 0)
            {
                ahead.Clear();
                for (int index = SceneManager.sceneCount - 1; index >= 0; index--)
                {
                    PushRoots(SceneManager.GetSceneAt(index));
                }
                PushRoots(persistent);
            }
            for (int left = isHurried ? int.MaxValue : ObjectsPerFrame; left > 0 && ahead.Count > 0; left--)
            {
                Transform next = ahead.Pop();
                if (next == null || !next.gameObject.activeInHierarchy)
                {
                    continue;
                }
                cast.Visit(next);
                if (next.TryGetComponent(out Collider _) && cast.Find(next) == null)
                {
                    level.Visit(next);
                }
                for (int index = next.childCount - 1; index >= 0; index--)
                {
                    ahead.Push(next.GetChild(index));
                }
            }
            isHurried = false;
        }

        private void PushRoots(Scene scene)
        {
            if (scene.isLoaded)
            {
                scene.GetRootGameObjects(roots);
                for (int index = roots.Count - 1; index >= 0; index--)
                {
                    ahead.Push(roots[index].transform);
                }
            }
        }
    }
}
