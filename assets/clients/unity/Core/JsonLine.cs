#nullable enable
using System;
using System.Numerics;

namespace Footwork.Core
{
    /// <summary>Writes a line of JSON in ASCII, in any culture, into a buffer that it reuses.</summary>
    internal sealed class JsonLine
    {
        private byte[] bytes = new byte[4096];
        private int length;
        private bool needsComma;

        public JsonLine Begin(string type)
        {
            length = 0;
            needsComma = false;
            return Open('{').Key("type").Text(type);
        }

        /// <summary>The line is valid until the next <see cref="Begin"/>.</summary>
        public ReadOnlySpan<byte> End()
        {
            Put('}');
            Put('\n');
            return bytes.AsSpan(0, length);
        }

        public JsonLine Open(char bracket)
        {
            Separate();
            Put(bracket);
            needsComma = false;
            return this;
        }

        public JsonLine Close(char bracket)
        {
            Put(bracket);
            needsComma = true;
            return this;
        }

        public JsonLine Key(string name)
        {
            Text(name).Put(':');
            needsComma = false;
            return this;
        }

        public JsonLine Text(string text)
        {
            Separate();
            Put('"');
            foreach (char letter in text)
            {
                if (letter is >= ' ' and <= '~' and not '"' and not '\\')
                {
                    Put(letter);
                    continue;
                }
                Put('\\');
                Put('u');
                for (int shift = 12; shift >= 0; shift -= 4)
                {
                    Put("0123456789abcdef"[(letter >> shift) & 15]);
                }
            }
            return Close('"');
        }

        public JsonLine Literal(string json)
        {
            Separate();
            foreach (char letter in json)
            {
                Put(letter);
            }
            return this;
        }

        public JsonLine Flag(bool flag) => Literal(flag ? "true" : "false");

        /// <summary>To six decimals. What is not finite, or is far outside any world, becomes NaN.</summary>
        public JsonLine Number(double number)
        {
            if (!(Math.Abs(number) < 1e12))
            {
                return Literal("NaN");
            }
            Literal(number < 0 ? "-" : "");
            long millionths = (long)Math.Round(Math.Abs(number) * 1e6);
            PutDigits(millionths / 1_000_000);
            long rest = millionths % 1_000_000;
            if (rest > 0)
            {
                Put('.');
            }
            for (long place = 100_000; rest > 0; rest %= place, place /= 10)
            {
                Put((char)('0' + (rest / place)));
            }
            return this;
        }

        public JsonLine Point(Vector3 point) => Open('[').Number(point.X).Number(point.Y).Number(point.Z).Close(']');

        private void Separate()
        {
            if (needsComma)
            {
                Put(',');
            }
            needsComma = true;
        }

        private void PutDigits(long number)
        {
            if (number >= 10)
            {
                PutDigits(number / 10);
            }
            Put((char)('0' + (number % 10)));
        }

        private void Put(char letter)
        {
            if (length == bytes.Length)
            {
                Array.Resize(ref bytes, 2 * length);
            }
            bytes[length++] = (byte)letter;
        }
    }
}
