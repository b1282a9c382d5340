namespace Reprise.Client
{
    /// <summary>What can be read of a game.</summary>
    public enum Part
    {
        /// <summary>The game's Save, which also serves as a claim.</summary>
        Save,
        /// <summary>The same without its state.</summary>
        Envelope,
        State,
        Scores,
        /// <summary>The state's hash in hex.</summary>
        StateHash,
        /// <summary>Lines of text. Empty if the game draws none.</summary>
        Picture,
        /// <summary>`true` or `false`.</summary>
        Finished,
        /// <summary>The state path by path, as FieldChanges.</summary>
        Fields,
    }

    /// <summary>Which events a game keeps. Listening never changes a result.</summary>
    public enum Listening
    {
        Nothing,
        /// <summary>Rare events, which cost no speed.</summary>
        Notable,
        /// <summary>Every event, for which it runs tick by tick.</summary>
        All,
    }

    /// <summary>A game at one moment. It belongs to a play or a replay, and follows it.</summary>
    public sealed class Game
    {
        internal Game(System.IntPtr pointer, Handle owner)
        {
            Handle = new Handle(pointer, null, owner);
        }

        internal Handle Handle { get; }

        public long Tick => Native.reprise_game_tick(Handle);

        public uint RulesVersion => Native.reprise_game_rules_version(Handle);

        /// <summary>It goes on while its player is away, as an idle game does.</summary>
        public bool IsAlwaysOn => Native.reprise_game_always_on(Handle) != 0;

        /// <summary>It has reached its own ending. It is false if a script fails to say.</summary>
        public bool IsFinished => Native.reprise_game_finished(Handle) != 0;

        public string StateHash => Read(Part.StateHash);

        public string Read(Part part) => Result.Text(Native.reprise_game_read(Handle, part, Form.Json, Result.Buffer));

        /// <summary>As Read, but a message comes as protobuf.</summary>
        public byte[] ReadBytes(Part part) =>
            Result.Bytes(Native.reprise_game_read(Handle, part, Form.Bytes, Result.Buffer));

        /// <summary>Gives one file of the pack that it is played under.</summary>
        public byte[] ReadFile(string name) =>
            Result.Bytes(Native.reprise_game_file(Handle, Utf8.Name(name), Result.Buffer));

        /// <summary>Answers one of the game's questions.</summary>
        public string Ask(string question, string request = "")
        {
            var bytes = Utf8.Encode(request);
            return Result.Text(Native.reprise_game_ask(
                Handle, Utf8.Name(question), Form.Json, bytes, bytes.Size(), Result.Buffer));
        }

        public void Listen(Listening level) => Result.Check(Native.reprise_game_listen(Handle, level, Result.Buffer));

        /// <summary>Gives an EventLog of those heard since the last call.</summary>
        public string TakeEvents() => Result.Text(Native.reprise_game_take_events(Handle, Form.Json, Result.Buffer));

        /// <summary>The same as protobuf.</summary>
        public byte[] TakeEventBytes() =>
            Result.Bytes(Native.reprise_game_take_events(Handle, Form.Bytes, Result.Buffer));
    }
}
