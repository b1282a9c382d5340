using System;
using System.Threading.Tasks;

namespace Reprise.Client
{
    /// <summary>A way to your game server.</summary>
    public interface ITransport
    {
        /// <summary>
        /// Has your server make the register's call CatchUp, CommitSave or GetContent for the signed-in
        /// player. Request and reply are protobuf. It must fail by a deadline, and not wait for ever.
        /// </summary>
        Task<byte[]> CallAsync(string name, byte[] request);
    }

    public enum Trouble
    {
        /// <summary>It is tried again.</summary>
        Unanswered,
        /// <summary>The sync stops, and what is unsent stays in storage.</summary>
        SignedOut,
        /// <summary>The register said INVALID_ARGUMENT, NOT_FOUND or OUT_OF_RANGE, or a bundle is gone.</summary>
        Refused,
    }

    /// <summary>For a transport to throw where trying again is no use. Any other failure is tried again.</summary>
    public sealed class CallException : Exception
    {
        public CallException(Trouble trouble, string message) : base(message)
        {
            Trouble = trouble;
        }

        public Trouble Trouble { get; }
    }
}
