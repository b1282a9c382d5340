using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Reprise.Client
{
    /// <summary>Answers one request of the worker protocol. It may not call the library.</summary>
    public delegate string Script(string request);

    /// <summary>As libsodium's crypto_stream_chacha20_xor_ic.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate int ChaCha20(IntPtr output, IntPtr input, ulong size, IntPtr nonce, ulong block, IntPtr key);

    /// <summary>As libsodium's crypto_generichash.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate int Blake2b(
        IntPtr output, UIntPtr outputSize, IntPtr input, ulong size, IntPtr key, UIntPtr keySize);

    /// <summary>
    /// The games of the native library, and their content packs. Threads may share it once its rules
    /// and content have been added. Every other object is for one thread at a time.
    /// </summary>
    public sealed class Library : IDisposable
    {
        // Native code holds each weakly, so that a script which refers to this library does not keep it for ever.
        readonly List<Script> scripts = new List<Script>();
        readonly List<GCHandle> contexts = new List<GCHandle>();

        public Library()
        {
            var version = Native.reprise_abi_version();
            if (version < Native.AbiVersion)
            {
                throw new RepriseException(
                    ErrorCode.NotFound,
                    $"the native library has version {version} of the C interface, " +
                    $"and this package needs {Native.AbiVersion}; build it again");
            }
            Result.Check(Native.reprise_library_new(out var pointer, Result.Buffer));
            Handle = new Handle(pointer, Free);
        }

        internal Handle Handle { get; }

        /// <summary>Lets every library open a room's replay. If either throws, the program ends.</summary>
        public static void SupplyCipher(ChaCha20 chaCha20, Blake2b blake2b) =>
            Callbacks.SupplyCipher(
                chaCha20 ?? throw new ArgumentNullException(nameof(chaCha20)),
                blake2b ?? throw new ArgumentNullException(nameof(blake2b)));

        /// <summary>Gives a GameList.</summary>
        public string Games() => Result.Text(Native.reprise_library_games(Handle, Form.Json, Result.Buffer));

        /// <summary>Adds a pack, which new games then use, and gives its hash.</summary>
        public string AddContent(string game, IReadOnlyDictionary<string, byte[]> files)
        {
            var pins = new List<GCHandle>();
            try
            {
                var lent = new List<NativeFile>();
                foreach (var file in files)
                {
                    var size = file.Value.Size();
                    lent.Add(new NativeFile
                    {
                        Name = Pin(Utf8.Name(file.Key), pins),
                        Data = Pin(file.Value, pins),
                        Size = size
                    });
                }
                return Result.Text(Native.reprise_library_add_content(
                    Handle, Utf8.Name(game), lent.ToArray(), (UIntPtr)lent.Count, Result.Buffer));
            }
            finally
            {
                foreach (var pin in pins) pin.Free();
            }
        }

        /// <summary>Adds one version of a game whose rules you run, and gives its GameOutline.</summary>
        public string AddRules(Script script)
        {
            scripts.Add(script ?? throw new ArgumentNullException(nameof(script)));
            var context = GCHandle.Alloc(script, GCHandleType.Weak);
            contexts.Add(context);
            return Result.Text(Native.reprise_library_add_rules(
                Handle, Callbacks.Script, GCHandle.ToIntPtr(context), Form.Json, Result.Buffer));
        }

        /// <summary>`setup` is the game's Setup. `epoch` is the time of tick 0.</summary>
        public Play Start(string game, ulong seed, string setup = "", long epoch = 0)
        {
            var bytes = Utf8.Encode(setup);
            Result.Check(Native.reprise_play_start(
                Handle, Utf8.Name(game), seed, epoch, Form.Json, bytes, bytes.Size(), out var play, Result.Buffer));
            return new Play(play, Handle);
        }

        /// <summary>Opens a save, in either form.</summary>
        public Play Open(byte[] save)
        {
            Result.Check(Native.reprise_play_open(Handle, save, save.Size(), out var play, Result.Buffer));
            return new Play(play, Handle);
        }

        /// <summary>A damaged replay opens as far as it is sound.</summary>
        public Replay OpenReplay(byte[] file)
        {
            Result.Check(Native.reprise_replay_open(Handle, file, file.Size(), out var replay, Result.Buffer));
            return new Replay(replay, Handle);
        }

        /// <summary>
        /// Opening one is the player's asking to play here. It adds the packs that it fetches to this
        /// library, which no other thread may be using meanwhile.
        /// </summary>
        public Sync OpenSync(ISyncStorage storage, ITransport transport, SyncOptions options = null) =>
            new Sync(
                this,
                storage ?? throw new ArgumentNullException(nameof(storage)),
                transport ?? throw new ArgumentNullException(nameof(transport)),
                options ?? new SyncOptions());

        /// <summary>Its memory is freed once all that was opened from it has gone too.</summary>
        public void Dispose() => Handle.Dispose();

        static IntPtr Pin(byte[] bytes, List<GCHandle> pins)
        {
            pins.Add(GCHandle.Alloc(bytes, GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }

        void Free(IntPtr pointer)
        {
            Native.reprise_library_free(pointer);
            foreach (var context in contexts) context.Free();
        }
    }
}
