#nullable enable
using System.Collections.Generic;
using Footwork.Core;
using UnityEngine;

namespace Footwork
{
    /// <summary>Samples an actor's animator: its state and, on a humanoid, its legs.</summary>
    internal sealed class Rig
    {
        // In the order of Actor.JointNames.
        private static readonly HumanBodyBones[] Bones =
        {
            HumanBodyBones.Hips,
            HumanBodyBones.LeftUpperLeg, HumanBodyBones.LeftLowerLeg, HumanBodyBones.LeftFoot, HumanBodyBones.LeftToes,
            HumanBodyBones.RightUpperLeg, HumanBodyBones.RightLowerLeg, HumanBodyBones.RightFoot, HumanBodyBones.RightToes,
        };

        private readonly Transform root;
        private readonly Transform?[] joints = new Transform?[Bones.Length];
        private readonly List<Animator> animators = new();
        private readonly List<Renderer> renderers = new();
        private readonly List<AnimatorClipInfo> clips = new(16);
        // Reading a name allocates.
        private readonly Dictionary<AnimationClip, string> names = new();
        private Animator? animator;

        public Rig(Transform root)
        {
            this.root = root;
        }

        public void FindParts()
        {
            root.GetComponentsInChildren(false, animators);
            // GetBoneTransform throws for any other avatar.
            animator = animators.Find(static it => it.avatar != null && it.avatar.isValid && it.avatar.isHuman);
            for (int index = 0; index < Bones.Length; index++)
            {
                joints[index] = animator != null ? animator.GetBoneTransform(Bones[index]) : null;
            }
            if (animator != null)
            {
                animator.GetComponentsInChildren(false, renderers);
            }
            else
            {
                animator = animators.Find(static it => it.runtimeAnimatorController != null);
            }
        }

        public void Sample(Actor actor)
        {
            bool isPosed = false;
            actor.State = null;
            if (animator != null && animator.isActiveAndEnabled && animator.isInitialized)
            {
                actor.State = animator.runtimeAnimatorController != null ? State(animator) : null;
                // A culled animator leaves the legs still, and the feet would seem to slide.
                isPosed = animator.cullingMode == AnimatorCullingMode.AlwaysAnimate || renderers.Exists(static it => it != null && it.isVisible);
            }
            for (int index = 0; index < joints.Length; index++)
            {
                Transform? joint = joints[index];
                actor.Joints[index] = isPosed && joint != null ? joint.position.Plain() : null;
            }
        }

        // A running game knows its states only by hashes, so the base layer's heaviest clip names the state.
        private string? State(Animator playing)
        {
            if (playing.IsInTransition(0))
            {
                playing.GetNextAnimatorClipInfo(0, clips);
            }
            else
            {
                playing.GetCurrentAnimatorClipInfo(0, clips);
            }
            AnimatorClipInfo heaviest = default;
            foreach (AnimatorClipInfo each in clips)
            {
                heaviest = each.weight >= heaviest.weight ? each : heaviest;
            }
            AnimationClip? clip = heaviest.clip;
            if (clip == null)
            {
                return null;
            }
            return names.TryGetValue(clip, out string name) ? name : names[clip] = clip.name;
        }
    }
}
