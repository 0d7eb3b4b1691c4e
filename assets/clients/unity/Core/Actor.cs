#nullable enable
using System.Collections.Generic;
using System.Numerics;

namespace Footwork.Core
{
    /// <summary>A character's latest sample, in metres with y up, and the events that its samples imply.</summary>
    internal sealed class Actor
    {
        // Metres a second: the least upward speed of a jump.
        private const float JumpSpeed = 0.5f;
        // Metres that a goal must move to make a new order. A chase moves it every frame.
        private const float NewGoal = 0.5f;

        private bool hasAppeared;
        private bool wasPresent;
        private bool wasOnGround;
        private bool reportsJumps;
        private float lastHeight;
        private Vector3? lastGoal;

        public Actor(string stem, string name, bool isSuccessor)
        {
            (Stem, Name, hasAppeared) = (stem, name, isSuccessor);
        }

        public static string[] JointNames { get; } =
        {
            "pelvis", "thigh_l", "calf_l", "foot_l", "ball_l", "thigh_r", "calf_r", "foot_r", "ball_r",
        };

        /// <summary>The name that it may share with others.</summary>
        public string Stem { get; }
        public string Name { get; }
        public bool IsGone { get; set; }
        public bool IsPresent { get; set; }

        /// <summary>Of the feet.</summary>
        public Vector3 Position { get; set; }
        public Vector3 Forward { get; set; }
        public Vector3? Velocity { get; set; }
        public bool? IsOnGround { get; set; }
        public Vector3? Goal { get; set; }
        public string? State { get; set; }
        public Vector3?[] Joints { get; } = new Vector3?[JointNames.Length];

        /// <summary>The radius and the half height, or zero if they are unknown.</summary>
        public Vector2 Size { get; set; }
        public Vector2 SentSize { get; set; }

        public void Write(JsonLine line)
        {
            line.Open('{').Key("name").Text(Name).Key("position").Point(Position).Key("forward").Point(Forward);
            if (Velocity is Vector3 velocity)
            {
                line.Key("velocity").Point(velocity);
            }
            if (IsOnGround is bool isOnGround)
            {
                line.Key("on_ground").Flag(isOnGround);
            }
            if (State != null)
            {
                line.Key("state").Text(State);
            }
            if (Joints[0] != null)
            {
                line.Key("joints").Open('{');
                for (int index = 0; index < Joints.Length; index++)
                {
                    if (Joints[index] is Vector3 joint)
                    {
                        line.Key(JointNames[index]).Point(joint);
                    }
                }
                line.Close('}');
            }
            line.Close('}');
        }

        /// <summary>What the game reports is not inferred as well.</summary>
        public void Notice(string kind)
        {
            reportsJumps |= kind == "jump";
            wasOnGround &= kind != "teleport";
        }

        public void InferEvents(List<Event> events, double seconds)
        {
            if (IsPresent && !wasPresent && hasAppeared)
            {
                events.Add(new Event(this, "respawn"));
            }
            if (IsPresent && wasOnGround && IsOnGround == false && !reportsJumps && Position.Y - lastHeight > JumpSpeed * seconds)
            {
                events.Add(new Event(this, "jump"));
            }
            if (!IsPresent || Goal is not Vector3 goal)
            {
                lastGoal = null;
            }
            else if (lastGoal is not Vector3 last || Vector3.Distance(last, goal) > NewGoal)
            {
                lastGoal = goal;
                events.Add(new Event(this, "move_to") { Goal = goal });
            }
            hasAppeared |= IsPresent;
            wasPresent = IsPresent;
            wasOnGround = IsPresent && IsOnGround == true;
            lastHeight = Position.Y;
        }
    }
}
