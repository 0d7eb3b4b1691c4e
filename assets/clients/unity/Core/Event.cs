#nullable enable
using System;
using System.Numerics;

namespace Footwork.Core
{
    /// <summary>An event that waits for its frame.</summary>
    internal struct Event
    {
        public Event(Actor actor, string kind) : this()
        {
            (Actor, Kind) = (actor, kind);
        }

        public Actor Actor { get; }
        public string Kind { get; }
        public string? Move { get; set; }
        public string? Target { get; set; }
        public Vector3? Goal { get; set; }
        public bool IsInterrupted { get; set; }

        public readonly ReadOnlySpan<byte> Write(JsonLine line, double time)
        {
            line.Begin("event").Key("time").Number(time).Key("actor").Text(Actor.Name).Key("event").Text(Kind);
            if (Move != null)
            {
                line.Key("move").Text(Move);
            }
            if (Target != null)
            {
                line.Key("target").Text(Target);
            }
            if (Goal is Vector3 goal)
            {
                line.Key("goal").Point(goal);
            }
            if (IsInterrupted)
            {
                line.Key("interrupted").Flag(true);
            }
            return line.End();
        }
    }
}
