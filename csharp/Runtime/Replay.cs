using System;

namespace Reprise.Client
{
    /// <summary>What can be read of a room from one seat.</summary>
    public enum SeatPart
    {
        /// <summary>The game's View.</summary>
        View,
        /// <summary>An EventLog of what the last step told it.</summary>
        Told,
        /// <summary>Those two as text. Empty if the game draws none.</summary>
        Picture,
    }

    /// <summary>A replay, with a place in it.</summary>
    public sealed class Replay : IDisposable
    {
        readonly Handle handle;

        internal Replay(IntPtr pointer, Handle library)
        {
            handle = new Handle(pointer, Native.reprise_replay_free, library);
            Game = new Game(Native.reprise_replay_game(handle), handle);
        }

        public Game Game { get; }

        /// <summary>Gives a ReplayOutline, without running anything.</summary>
        public string Outline() => Result.Text(Native.reprise_replay_outline(handle, Form.Json, Result.Buffer));

        /// <summary>Runs all of it, and compares every hash. Seals are not examined.</summary>
        public ReplayCheck Check() =>
            new ReplayCheck(Result.Bytes(Native.reprise_replay_check(handle, Form.Bytes, Result.Buffer)));

        /// <summary>Gives a ReplayDiff.</summary>
        public string Diff(Replay other) =>
            Result.Text(Native.reprise_replay_diff(
                handle, other?.handle ?? throw new ArgumentNullException(nameof(other)), Form.Json, Result.Buffer));

        /// <summary>Gives Moments: the commands between two ticks, at most 65,536.</summary>
        public string Commands(long from, long to) =>
            Result.Text(Native.reprise_replay_commands(handle, from, to, Form.Json, Result.Buffer));

        /// <summary>Jumps to a tick, after its commands. No events are heard.</summary>
        public void Seek(long tick) => Result.Check(Native.reprise_replay_seek(handle, tick, Result.Buffer));

        /// <summary>As Seek, but after only the first commands of that tick.</summary>
        public void SeekWithin(long tick, uint commands) =>
            Result.Check(Native.reprise_replay_seek_within(handle, tick, (UIntPtr)commands, Result.Buffer));

        /// <summary>Plays on, as far as the last tick at most.</summary>
        public void Advance(long ticks) => Result.Check(Native.reprise_replay_advance(handle, ticks, Result.Buffer));

        /// <summary>Plays on through the next command or deadline, and gives a ReplayStep.</summary>
        public string Step() => Result.Text(Native.reprise_replay_step(handle, Form.Json, Result.Buffer));

        /// <summary>Seat 0 is a spectator.</summary>
        public string ReadSeat(uint seat, SeatPart part) =>
            Result.Text(Native.reprise_replay_read_seat(handle, seat, part, Form.Json, Result.Buffer));

        public void Dispose()
        {
            Game.Handle.Dispose();
            handle.Dispose();
        }
    }
}
