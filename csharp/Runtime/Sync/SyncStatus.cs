namespace Reprise.Client
{
    public enum SyncState
    {
        CatchingUp = 1,
        /// <summary>The register has answered every command.</summary>
        Saved,
        Saving,
        /// <summary>It plays on, and tries again.</summary>
        Offline,
        Stopped,
    }

    /// <summary>Why a sync has stopped.</summary>
    public enum SyncStop
    {
        None,
        /// <summary>Another device has taken the game.</summary>
        Superseded,
        SignedOut,
        /// <summary>The save needs rules that are not here.</summary>
        Outdated,
        Failed,
    }

    /// <summary>What a sync says of itself.</summary>
    public sealed class SyncStatus
    {
        internal static readonly SyncStatus SignedOut = new SyncStatus(SyncStop.SignedOut);

        SyncStatus(SyncStop stop)
        {
            State = SyncState.Stopped;
            Stop = stop;
            Detail = "";
        }

        internal SyncStatus(Fields report)
        {
            State = report.Unsigned(1) == 0 ? SyncState.CatchingUp : (SyncState)report.Unsigned(1);
            IsPlayable = report.Unsigned(2) != 0;
            Unsent = (int)report.Unsigned(3);
            Unstored = (int)report.Unsigned(4);
            Stop = (SyncStop)report.Unsigned(5);
            Detail = report.Text(6);
        }

        public SyncState State { get; }

        /// <summary>It takes commands, as it does while offline.</summary>
        public bool IsPlayable { get; }

        /// <summary>How many commands the register has not answered.</summary>
        public int Unsent { get; }

        /// <summary>How many of those closing the program would lose.</summary>
        public int Unstored { get; }

        public SyncStop Stop { get; }

        /// <summary>Of the stop, if there is more to say.</summary>
        public string Detail { get; }
    }
}
