using System;
using System.Text;

namespace Reprise.Client
{
    /// <summary>Text crosses as bytes, since a runtime's own marshalling follows the code page.</summary>
    static class Utf8
    {
        public static byte[] Encode(string text) => Encoding.UTF8.GetBytes(text);

        public static string Decode(byte[] bytes) => Encoding.UTF8.GetString(bytes);

        /// <summary>As a C string, which a zero inside it would cut short.</summary>
        public static byte[] Name(string name)
        {
            if (name == null) throw new ArgumentNullException(nameof(name));
            if (name.IndexOf('\0') >= 0)
                throw new RepriseException(ErrorCode.Invalid, "a name may not hold a zero character");
            return Encode(name + "\0");
        }

        public static UIntPtr Size(this byte[] bytes) =>
            (UIntPtr)(bytes ?? throw new ArgumentNullException(nameof(bytes))).Length;
    }
}
