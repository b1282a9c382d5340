using System;
using System.Runtime.InteropServices;

namespace Reprise.Client
{
    /// <summary>IL2CPP and Mono know this attribute by its name, whoever declares it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type delegateType)
        {
        }
    }

    /// <summary>
    /// What native code calls. Code compiled ahead of time can offer it only static methods, and no
    /// exception may pass through it.
    /// </summary>
    static class Callbacks
    {
        // These fields keep the delegates from being collected.
        public static readonly ScriptCallback Script = RunScript;
        static readonly ChaCha20 ChaCha20 = RunChaCha20;
        static readonly Blake2b Blake2b = RunBlake2b;

        static ChaCha20 suppliedChaCha20;
        static Blake2b suppliedBlake2b;

        public static void SupplyCipher(ChaCha20 chaCha20, Blake2b blake2b)
        {
            // Unity's editor replaces managed code, and keeps the native library with its pointers into it.
            if (suppliedChaCha20 == null)
                AppDomain.CurrentDomain.DomainUnload += (sender, what) => Native.reprise_supply_cipher(null, null);
            suppliedChaCha20 = chaCha20;
            suppliedBlake2b = blake2b;
            Native.reprise_supply_cipher(ChaCha20, Blake2b);
        }

        [MonoPInvokeCallback(typeof(ScriptCallback))]
        static ErrorCode RunScript(IntPtr context, IntPtr request, UIntPtr size, IntPtr reply)
        {
            var status = ErrorCode.None;
            byte[] text;
            try
            {
                var script = (Script)GCHandle.FromIntPtr(context).Target;
                text = Utf8.Encode(script(Utf8.Decode(Result.Copy(request, size))));
            }
            catch (Exception error)
            {
                status = ErrorCode.RulesFailed;
                text = Utf8.Encode(error.Message ?? "");
            }
            Marshal.Copy(text, 0, Native.reprise_buffer_resize(reply, text.Size()), text.Length);
            return status;
        }

        [MonoPInvokeCallback(typeof(ChaCha20))]
        static int RunChaCha20(IntPtr output, IntPtr input, ulong size, IntPtr nonce, ulong block, IntPtr key)
        {
            try
            {
                return suppliedChaCha20(output, input, size, nonce, block, key);
            }
            catch (Exception error)
            {
                return Abort(error);
            }
        }

        [MonoPInvokeCallback(typeof(Blake2b))]
        static int RunBlake2b(IntPtr output, UIntPtr outputSize, IntPtr input, ulong size, IntPtr key, UIntPtr keySize)
        {
            try
            {
                return suppliedBlake2b(output, outputSize, input, size, key, keySize);
            }
            catch (Exception error)
            {
                return Abort(error);
            }
        }

        // The library would go on with wrong dice.
        static int Abort(Exception error)
        {
            Environment.FailFast("The cipher that was supplied to Reprise failed: " + error);
            return -1;
        }
    }
}
