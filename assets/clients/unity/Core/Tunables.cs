#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Footwork.Core
{
    /// <summary>The game's values. Actors of one name, such as the copies of a prefab, share them.</summary>
    internal sealed class Tunables
    {
        // Footwork's limit.
        private const int Most = 1000;
        private const string Prefix = "game.";

        private readonly Dictionary<string, Group> groups = new();
        private readonly Action<string> warn;
        private bool isFull;

        public Tunables(Action<string> warn)
        {
            this.warn = warn;
        }

        /// <summary>Footwork has yet to hear of a value.</summary>
        public bool HasNews { get; private set; }

        public void Add(Actor owner, Tunable tunable)
        {
            if (!tunable.IsUsable)
            {
                return;
            }
            // Any other character would have to be quoted in a key.
            string name = string.Concat($"{owner.Stem}_{tunable.Source}".Select(it => char.IsLetterOrDigit(it) ? it : '_'));
            // A set must not reach a field that only has a like name.
            while (groups.TryGetValue(name, out Group other) && !other.Takes(owner, tunable))
            {
                name += "_";
            }
            if (!groups.TryGetValue(name, out Group group))
            {
                if (groups.Count == Most)
                {
                    if (!isFull)
                    {
                        warn($"only the first {Most} fields are sent as tunables.");
                    }
                    isFull = true;
                    return;
                }
                groups[name] = group = new Group(owner.Stem, tunable);
                HasNews = true;
            }
            group.Members.RemoveAll(it => it.Owner.IsGone);
            if (group.WasSet)
            {
                tunable.Set(group.First.Value);
            }
            else if (group.Members.Count == 0)
            {
                HasNews |= !group.First.Value.Equals(tunable.Value);
                group.First = tunable;
            }
            group.Members.Add((owner, tunable));
        }

        /// <summary>False refuses the key.</summary>
        public bool Set(string key, string json)
        {
            if (!key.StartsWith(Prefix, StringComparison.Ordinal)
                || !groups.TryGetValue(key[Prefix.Length..], out Group group)
                || group.First.Parse(json) is not object value)
            {
                return false;
            }
            group.First.Value = value;
            group.WasSet = HasNews = true;
            group.Members.RemoveAll(it => it.Owner.IsGone);
            group.Members.ForEach(it => it.Tunable.Set(value));
            return true;
        }

        public ReadOnlySpan<byte> Describe(JsonLine line)
        {
            HasNews = false;
            line.Begin("tunables").Key("values").Open('{');
            foreach (KeyValuePair<string, Group> group in groups)
            {
                group.Value.First.Describe(line.Key(group.Key));
            }
            return line.Close('}').End();
        }

        private sealed class Group
        {
            private readonly string stem;

            public Group(string stem, Tunable first)
            {
                (this.stem, First) = (stem, first);
            }

            public Tunable First { get; set; }
            public bool WasSet { get; set; }
            public List<(Actor Owner, Tunable Tunable)> Members { get; } = new();

            public bool Takes(Actor owner, Tunable tunable) =>
                owner.Stem == stem && tunable.Source == First.Source && tunable.Value.GetType() == First.Value.GetType()
                && !Members.Exists(it => it.Owner == owner);
        }
    }
}
