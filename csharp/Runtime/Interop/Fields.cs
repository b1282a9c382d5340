using System;
using System.Collections.Generic;
using System.Linq;

namespace Reprise.Client
{
    /// <summary>
    /// A message that the native library wrote, by field number. The class libraries that Unity has
    /// read neither protobuf nor, without reflection, JSON.
    /// </summary>
    sealed class Fields
    {
        readonly Dictionary<int, ulong> numbers = new Dictionary<int, ulong>();
        readonly Dictionary<int, List<byte[]>> strings = new Dictionary<int, List<byte[]>>();

        // The library writes only varints, and strings after their length.
        public Fields(byte[] message)
        {
            for (var at = 0; at < message.Length;)
            {
                var tag = TakeVarint(message, ref at);
                var value = TakeVarint(message, ref at);
                var field = (int)(tag >> 3);
                if ((tag & 7) == 0)
                {
                    numbers[field] = value;
                    continue;
                }
                var bytes = new byte[value];
                Array.Copy(message, at, bytes, 0, bytes.Length);
                at += bytes.Length;
                if (!Has(field)) strings[field] = new List<byte[]>();
                strings[field].Add(bytes);
            }
        }

        public bool Has(int field) => strings.ContainsKey(field);

        public ulong Unsigned(int field) => numbers.TryGetValue(field, out var value) ? value : 0;

        public long Signed(int field) => (long)(Unsigned(field) >> 1) ^ -(long)(Unsigned(field) & 1);

        public IEnumerable<byte[]> All(int field) => Has(field) ? strings[field] : Enumerable.Empty<byte[]>();

        public byte[] Bytes(int field) => All(field).LastOrDefault() ?? Array.Empty<byte>();

        public string Text(int field) => Utf8.Decode(Bytes(field));

        public string[] Texts(int field) => All(field).Select(Utf8.Decode).ToArray();

        static ulong TakeVarint(byte[] message, ref int at)
        {
            ulong value = 0;
            for (var shift = 0; ; shift += 7)
            {
                value |= (message[at] & 0x7FUL) << shift;
                if (message[at++] < 0x80) return value;
            }
        }
    }
}
