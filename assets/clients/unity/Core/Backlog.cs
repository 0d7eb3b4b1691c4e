#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Linq;

namespace Footwork.Core
{
    /// <summary>The lines of one level on their way between the threads, and those that start each file or connection.</summary>
    [SuppressMessage("Design", "CA1001", Justification = "A MemoryStream holds only memory.")]
    internal sealed class Backlog
    {
        // Frames are dropped first, which leaves room for the lines that no later one makes up for.
        private const int FrameBytes = 16 << 20;
        private const int AllBytes = 64 << 20;
        private const int FirstBytes = 1 << 20;

        // Never held across input or output.
        private readonly object gate = new();
        private readonly byte[] header;
        private readonly Dictionary<object, byte[]> setup = new();
        private readonly List<byte[]> geometry = new();
        private MemoryStream waiting = new(FirstBytes);
        private MemoryStream taken = new(FirstBytes);
        private volatile Backlog? next;

        public Backlog(byte[] header)
        {
            this.header = header;
        }

        /// <summary>Once there is one, this backlog gets no more lines.</summary>
        public Backlog? Next => next;

        /// <summary>False if the line was dropped.</summary>
        public bool Add(ReadOnlySpan<byte> line, bool isFrame = false)
        {
            lock (gate)
            {
                bool fits = waiting.Length < (isFrame ? FrameBytes : AllBytes);
                if (fits)
                {
                    waiting.Write(line);
                }
                return fits;
            }
        }

        /// <summary>Keeps the latest line about a subject. One that fits in place of the last allocates nothing.</summary>
        public void Keep(object subject, ReadOnlySpan<byte> line)
        {
            lock (gate)
            {
                if (!setup.TryGetValue(subject, out byte[] kept) || kept.Length < line.Length)
                {
                    setup[subject] = kept = new byte[line.Length + 16];
                }
                kept.AsSpan().Clear();
                line.CopyTo(kept);
            }
        }

        public void KeepGeometry(ReadOnlySpan<byte> line)
        {
            lock (gate)
            {
                geometry.Add(line.ToArray());
            }
        }

        public void ForgetGeometry()
        {
            lock (gate)
            {
                geometry.Clear();
            }
        }

        public Backlog BeginNextLevel()
        {
            var level = new Backlog(header);
            lock (gate)
            {
                foreach (KeyValuePair<object, byte[]> kept in setup)
                {
                    level.setup[kept.Key] = kept.Value.ToArray();
                }
            }
            return next = level;
        }

        public List<byte[]> Opening()
        {
            lock (gate)
            {
                IEnumerable<byte[]> lines = setup.Values.Select(kept => kept[..(Array.IndexOf(kept, (byte)'\n') + 1)]);
                return lines.Prepend(header).Concat(geometry).ToList();
            }
        }

        /// <summary>The lines are valid until the next call.</summary>
        public ReadOnlySpan<byte> Take()
        {
            taken.SetLength(0);
            lock (gate)
            {
                (waiting, taken) = (taken, waiting);
            }
            return taken.GetBuffer().AsSpan(0, (int)taken.Length);
        }
    }
}
