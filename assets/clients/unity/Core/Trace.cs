#nullable enable
using System;
using System.Collections.Generic;
using System.Numerics;

namespace Footwork.Core
{
    /// <summary>One playtest as lines of the trace format. Only the game's thread calls it.</summary>
    internal sealed class Trace
    {
        // Metres. Scales are floats, so a size wavers as its body turns.
        private const float NewSize = 0.001f;

        private readonly JsonLine line = new();
        private readonly List<Actor> actors = new();
        private readonly List<Event> events = new(256);
        // The latest bearer of each name.
        private readonly Dictionary<string, Actor> names = new();
        private readonly Output output;
        private readonly Action<string> warn;
        private Backlog backlog;
        private double lastTime = double.NegativeInfinity;
        private int dropped;
        private string? level;

        /// <summary>Both callbacks are also called from another thread.</summary>
        public Trace(Destination destination, bool reportsHits, Action<string> say, Action<string> warn)
        {
            this.warn = warn;
            line.Begin("header").Key("version").Number(1).Key("engine").Text("unity").Key("origin").Text("feet");
            backlog = new Backlog(line.Key("time_unit").Text("s").Key("reports_hits").Flag(reportsHits).End().ToArray());
            output = new Output(destination, backlog, say, warn);
            Tunables = new Tunables(warn);
        }

        public Tunables Tunables { get; }

        public bool IsRunning => output.IsRunning;

        /// <summary>An actor has appeared in this level. Nothing is sent before that, so a menu leaves no file.</summary>
        public bool HasBegun { get; private set; }

        /// <summary>Names it Orc, or Orc_2 while there is an Orc. One that takes over a name has respawned.</summary>
        public Actor Add(string stem)
        {
            string name = stem;
            for (int number = 2; names.TryGetValue(name, out Actor bearer) && !bearer.IsGone; number++)
            {
                name = $"{stem}_{number}";
            }
            var actor = new Actor(stem, name, names.ContainsKey(name));
            names[name] = actor;
            actors.Add(actor);
            return actor;
        }

        public void Report(Event happened)
        {
            happened.Actor.Notice(happened.Kind);
            events.Add(happened);
        }

        /// <summary>Sends the actors' samples, and then their events. The time is in seconds.</summary>
        public void Frame(double time)
        {
            actors.RemoveAll(static actor => actor.IsGone);
            HasBegun = HasBegun || actors.Exists(static actor => actor.IsPresent);
            AnswerSets();
            if (HasBegun)
            {
                SendSetup();
                // A paused game's clock stands still.
                if (time > lastTime)
                {
                    SendSamples(time);
                }
                foreach (Event happened in events)
                {
                    Send(happened.Write(line, time));
                }
            }
            events.Clear();
        }

        public void Box(Vector3 center, Vector3 size, float yaw)
        {
            line.Begin("geometry").Key("boxes").Open('[').Open('{');
            SendGeometry(line.Key("center").Point(center).Key("size").Point(size).Key("yaw").Number(yaw).Close('}').Close(']').End());
        }

        public void Triangles(List<Vector3> corners)
        {
            line.Begin("geometry").Key("triangles").Open('[');
            for (int at = 0; at + 2 < corners.Count; at += 3)
            {
                line.Open('[').Point(corners[at]).Point(corners[at + 1]).Point(corners[at + 2]).Close(']');
            }
            SendGeometry(line.Close(']').End());
        }

        /// <summary>The geometry is about to be sent anew. Another level gets a file of its own.</summary>
        public void LoadLevel(string name)
        {
            if (level != null && level != name)
            {
                backlog = backlog.BeginNextLevel();
                HasBegun = false;
            }
            level = name;
            backlog.Keep(this, line.Begin("level").Key("name").Text(name).End());
            backlog.ForgetGeometry();
        }

        public void Close()
        {
            output.Close();
            if (dropped > 0)
            {
                warn($"{dropped} lines were dropped, because the listener or the disk was too slow.");
            }
        }

        private void SendSetup()
        {
            if (Tunables.HasNews)
            {
                SendAndKeep(Tunables, Tunables.Describe(line));
            }
            foreach (Actor actor in actors)
            {
                if (actor.IsPresent && Vector2.Distance(actor.Size, actor.SentSize) > NewSize && actor.Size.X > 0)
                {
                    actor.SentSize = actor.Size;
                    line.Begin("actor").Key("name").Text(actor.Name);
                    SendAndKeep(actor.Name, line.Key("radius").Number(actor.Size.X).Key("half_height").Number(actor.Size.Y).End());
                }
            }
        }

        private void SendSamples(double time)
        {
            line.Begin("frame").Key("time").Number(time).Key("actors").Open('[');
            foreach (Actor actor in actors)
            {
                actor.InferEvents(events, time - lastTime);
                if (actor.IsPresent)
                {
                    actor.Write(line);
                }
            }
            Send(line.Close(']').End(), isFrame: true);
            lastTime = time;
        }

        private void AnswerSets()
        {
            while (output.Inbox.TryDequeue(out Message set))
            {
                line.Begin("applied").Key("id").Literal(set.Field("id")).Key("refused").Open('[');
                foreach (KeyValuePair<string, string> value in set.Values)
                {
                    if (!Tunables.Set(value.Key, value.Value))
                    {
                        line.Text(value.Key);
                    }
                }
                Send(line.Close(']').End());
            }
        }

        private void SendAndKeep(object subject, ReadOnlySpan<byte> bytes)
        {
            backlog.Keep(subject, bytes);
            Send(bytes);
        }

        private void SendGeometry(ReadOnlySpan<byte> bytes)
        {
            backlog.KeepGeometry(bytes);
            Send(bytes);
        }

        private void Send(ReadOnlySpan<byte> bytes, bool isFrame = false) => dropped += backlog.Add(bytes, isFrame) ? 0 : 1;
    }
}
