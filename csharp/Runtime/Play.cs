using System;

namespace Reprise.Client
{
    /// <summary>How many hashes a recording holds, and so how closely it can place a desync.</summary>
    public enum Detail
    {
        Nothing,
        Sparse,
        Ticks,
        Fields
    }

    /// <summary>A game that takes commands, with the log of them that the server will want.</summary>
    public sealed class Play : IDisposable
    {
        readonly Handle handle;
        readonly Handle library;
        readonly bool isOfSync;

        internal Play(IntPtr pointer, Handle library, Handle sync = null)
        {
            isOfSync = sync != null;
            handle = isOfSync
                ? new Handle(pointer, null, sync)
                : new Handle(pointer, Native.reprise_play_free, library);
            this.library = library;
            Game = new Game(Native.reprise_play_game(handle), handle);
        }

        public Game Game { get; }

        /// <summary>How many commands the log holds.</summary>
        public int LogCount => checked((int)Native.reprise_play_log_count(handle).ToUInt64());

        /// <summary>Applies and logs the game's Command on this tick, or throws the rules' reason.</summary>
        public void Send(string command) => Result.Check(Send(Form.Json, Utf8.Encode(command)));

        /// <summary>As Send, but a refusal gives false. A malformed command still throws.</summary>
        public bool TrySend(string command, out string reason) =>
            Result.Allowed(Send(Form.Json, Utf8.Encode(command)), out reason);

        /// <summary>The same for a command as protobuf.</summary>
        public bool TrySend(byte[] command, out string reason) => Result.Allowed(Send(Form.Bytes, command), out reason);

        /// <summary>
        /// Sends the command, if any, that the game makes of the keys that are held, and of those among
        /// them that were pressed on this tick. A key is a lower-case character.
        /// </summary>
        public bool TryPress(string held, string pressed, out string reason) =>
            Result.Allowed(
                Native.reprise_play_press(handle, Utf8.Name(held), Utf8.Name(pressed), Result.Buffer), out reason);

        public void Advance(long ticks) => Result.Check(Native.reprise_play_advance(handle, ticks, Result.Buffer));

        /// <summary>Advances with the game's bot at the controls.</summary>
        public void RunBot(ulong seed, long ticks) =>
            Result.Check(Native.reprise_play_bot(handle, seed, ticks, Result.Buffer));

        /// <summary>A play of its own, with this one's state, log and recording.</summary>
        public Play Snapshot() => new Play(Native.reprise_play_snapshot(handle), library);

        public void RollBack(Play snapshot)
        {
            RefuseIfOfSync();
            if (snapshot?.library != library)
                throw new ArgumentException("it is not a play of the same library", nameof(snapshot));
            Native.reprise_play_roll_back(handle, snapshot.handle);
        }

        /// <summary>Gives the CommandLog since the save that it was opened from or last rebased on.</summary>
        public string Log() => Result.Text(Native.reprise_play_log(handle, Form.Json, Result.Buffer));

        /// <summary>The same as protobuf.</summary>
        public byte[] LogBytes() => Result.Bytes(Native.reprise_play_log(handle, Form.Bytes, Result.Buffer));

        /// <summary>Says what the server's clock read, and a steady clock of yours at that moment.</summary>
        public void SetClock(long serverNow, long localNow) =>
            Native.reprise_play_set_clock(handle, serverNow, localNow);

        /// <summary>How many ticks the server's clock allows by then.</summary>
        public long TicksDue(long localNow) => Native.reprise_play_ticks_due(handle, localNow);

        /// <summary>
        /// Goes on from the server's save, which answers the first commands of the log. It applies the
        /// later ones again, and gives a Rebased, which lists those now refused.
        /// </summary>
        public string Rebase(byte[] head, int answered)
        {
            RefuseIfOfSync();
            return Result.Text(Native.reprise_play_rebase(
                handle, head, head.Size(), (UIntPtr)checked((uint)answered), Form.Json, Result.Buffer));
        }

        /// <summary>Begins a recording. Once it holds about `mostBytes`, its older half is dropped.</summary>
        public void Record(Detail detail, uint mostBytes = 1 << 20) =>
            Result.Check(Native.reprise_play_record(handle, detail, (UIntPtr)mostBytes, Result.Buffer));

        /// <summary>Gives the recording so far as a replay file, and goes on recording.</summary>
        public byte[] Recording() => Result.Bytes(Native.reprise_play_recording(handle, Result.Buffer));

        /// <summary>It does nothing to a sync's play, which goes with the sync.</summary>
        public void Dispose()
        {
            if (!isOfSync) Release();
        }

        internal void Release()
        {
            Game.Handle.Dispose();
            handle.Dispose();
        }

        ErrorCode Send(Form form, byte[] command) =>
            Native.reprise_play_send(handle, form, command, command.Size(), Result.Buffer);

        void RefuseIfOfSync()
        {
            if (isOfSync) throw new InvalidOperationException("only the sync may take its play back");
        }
    }
}
