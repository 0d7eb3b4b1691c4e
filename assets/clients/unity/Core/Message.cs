#nullable enable
using System.Collections.Generic;
using System.Text.RegularExpressions;

namespace Footwork.Core
{
    /// <summary>A line from Footwork. .NET Standard 2.1 has no JSON reader.</summary>
    internal sealed class Message
    {
        private static readonly Regex Token = new(@"""(?:[^""\\]|\\.)*""|[{}\[\]:,]|[^\s{}\[\]:,""]+");
        private readonly Dictionary<string, string> fields = new();

        /// <summary>The first token of each value to set, which is all of a number or a flag.</summary>
        public Dictionary<string, string> Values { get; } = new();

        public Message(string line)
        {
            MatchCollection tokens = Token.Matches(line);
            int depth = 0;
            string field = "";
            for (int at = 0; at + 1 < tokens.Count; at++)
            {
                string token = tokens[at].Value;
                depth += token is "{" or "[" ? 1 : token is "}" or "]" ? -1 : 0;
                if (token == ":" && depth == 1)
                {
                    field = Unquote(tokens[at - 1].Value);
                    fields[field] = Unquote(tokens[at + 1].Value);
                }
                else if (token == ":" && depth == 2 && field == "values")
                {
                    Values[Unquote(tokens[at - 1].Value)] = tokens[at + 1].Value;
                }
            }
        }

        public string Field(string name) => fields.TryGetValue(name, out string value) ? value : "";

        // JSON's escapes are among those of a pattern.
        private static string Unquote(string token) => token[0] == '"' ? Regex.Unescape(token[1..^1]) : token;
    }
}
