using System;
using System.Runtime.InteropServices;

namespace Reprise.Client
{
    /// <summary>The buffer in which a thread's native calls leave a result or a message.</summary>
    static class Result
    {
        [ThreadStatic]
        static Handle buffer;

        public static Handle Buffer =>
            buffer ?? (buffer = new Handle(Native.reprise_buffer_new(), Native.reprise_buffer_free));

        /// <summary>Throws the buffer's message, unless the call went well.</summary>
        public static void Check(ErrorCode status)
        {
            if (status != ErrorCode.None) throw new RepriseException(status, Utf8.Decode(Read()));
        }

        /// <summary>As Check, but a refusal by the rules gives false and their reason.</summary>
        public static bool Allowed(ErrorCode status, out string reason)
        {
            reason = status == ErrorCode.Refused ? Utf8.Decode(Read()) : null;
            if (reason == null) Check(status);
            return reason == null;
        }

        public static byte[] Bytes(ErrorCode status)
        {
            Check(status);
            return Read();
        }

        public static string Text(ErrorCode status) => Utf8.Decode(Bytes(status));

        public static byte[] Read() => Copy(Native.reprise_buffer_data(Buffer), Native.reprise_buffer_size(Buffer));

        public static byte[] Copy(IntPtr data, UIntPtr size)
        {
            var bytes = new byte[checked((int)size.ToUInt64())];
            if (bytes.Length > 0) Marshal.Copy(data, bytes, 0, bytes.Length);
            return bytes;
        }
    }
}
