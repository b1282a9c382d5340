using System.Collections.Generic;

namespace Reprise.Client
{
    /// <summary>What running a replay again found.</summary>
    public sealed class ReplayCheck
    {
        internal ReplayCheck(byte[] bytes)
        {
            var message = new Fields(bytes);
            Holds = !message.Has(1);
            DivergedAt = Holds ? (long?)null : new Fields(message.Bytes(1)).Signed(1);
            StateHash = message.Text(2);
            IsFinished = message.Unsigned(3) != 0;
            Doubts = message.Texts(6);
        }

        /// <summary>Every recorded hash is the one that this build made.</summary>
        public bool Holds { get; }

        /// <summary>If not, the tick by which the run had diverged.</summary>
        public long? DivergedAt { get; }

        /// <summary>Of the last state. Empty unless it holds.</summary>
        public string StateHash { get; }

        public bool IsFinished { get; }

        /// <summary>Why it could not stand on a leaderboard.</summary>
        public IReadOnlyList<string> Doubts { get; }
    }
}
