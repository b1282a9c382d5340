using System;
using System.Runtime.InteropServices;

/// <summary>The cipher of a room's replay. libsodium is not loaded until one of these is called.</summary>
static class Sodium
{
    [DllImport("libsodium", CallingConvention = CallingConvention.Cdecl)]
    public static extern int crypto_stream_chacha20_xor_ic(
        IntPtr output, IntPtr input, ulong size, IntPtr nonce, ulong block, IntPtr key);

    [DllImport("libsodium", CallingConvention = CallingConvention.Cdecl)]
    public static extern int crypto_generichash(
        IntPtr output, UIntPtr outputSize, IntPtr input, ulong size, IntPtr key, UIntPtr keySize);
}
