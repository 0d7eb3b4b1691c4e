#nullable enable
using Footwork.Core;
using UnityEngine;

namespace Footwork
{
    /// <summary>
    /// What only the game knows. An actor is given by any component on it or below it, and is recorded from then on.
    /// Call these on the main thread, from Start onwards. They do nothing while the game is not recorded.
    /// </summary>
    public static class Report
    {
        /// <summary>Records an object that is not taken for a character, such as a ball or a moving platform.</summary>
        public static void Track(Component actor) => Recorder.Cast?.Require(actor);

        public static void Attack(Component actor, string move, Component? target = null) => Send(actor, "attack", move, target);

        public static void Hit(Component actor, Component target) => Send(actor, "hit", target: target);

        public static void AttackEnd(Component actor, bool interrupted = false) => Send(actor, "attack_end", interrupted: interrupted);

        /// <summary>Jump was pressed. This actor's jumps are no longer inferred.</summary>
        public static void Jump(Component actor) => Send(actor, "jump");

        /// <summary>The game has moved the actor on purpose.</summary>
        public static void Teleport(Component actor) => Send(actor, "teleport");

        private static void Send(Component actor, string kind, string? move = null, Component? target = null, bool interrupted = false)
        {
            if (Recorder.Cast is Cast cast && cast.Require(actor) is Actor subject)
            {
                cast.Trace.Report(new Core.Event(subject, kind) { Move = move, Target = cast.Require(target)?.Name, IsInterrupted = interrupted });
            }
        }
    }
}
