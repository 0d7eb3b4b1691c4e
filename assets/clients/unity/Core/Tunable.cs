#nullable enable
using System;
using System.Globalization;

namespace Footwork.Core
{
    /// <summary>A float, double, int or bool of one object.</summary>
    internal sealed class Tunable
    {
        // Footwork passes over larger values.
        private const double Largest = 1e9;

        public Tunable(string source, object value, Action<object> set, double min = double.NaN, double max = double.NaN)
        {
            (Source, Value, Set, Min, Max) = (source, value, set, min, max);
        }

        /// <summary>Such as "Mover.speed".</summary>
        public string Source { get; }
        public object Value { get; set; }
        public Action<object> Set { get; }

        /// <summary>NaN if there is no bound.</summary>
        public double Min { get; }
        public double Max { get; }

        public bool IsUsable => Value is bool
            || (Value is float or double or int && Math.Abs(Convert.ToDouble(Value, CultureInfo.InvariantCulture)) < Largest);

        /// <summary>Null if the JSON is of another kind than the value, or out of bounds.</summary>
        public object? Parse(string json)
        {
            if (Value is bool)
            {
                return bool.TryParse(json, out bool flag) ? flag : null;
            }
            bool fits = double.TryParse(json, NumberStyles.Float, CultureInfo.InvariantCulture, out double number)
                && Math.Abs(number) < Largest
                // Unity's bounds are floats.
                && !((float)number < Min || (float)number > Max)
                && (Value is not int || number == Math.Round(number));
            return fits ? Convert.ChangeType(number, Value.GetType(), CultureInfo.InvariantCulture) : null;
        }

        public void Describe(JsonLine line)
        {
            line.Open('{').Key("source").Text(Source).Key("value");
            _ = Value is bool flag ? line.Flag(flag) : line.Literal(Convert.ToString(Value, CultureInfo.InvariantCulture));
            if (Value is int)
            {
                line.Key("whole").Flag(true);
            }
            if (Math.Abs(Min) < Largest)
            {
                line.Key("min").Number(Min);
            }
            if (Math.Abs(Max) < Largest)
            {
                line.Key("max").Number(Max);
            }
            line.Close('}');
        }
    }
}
