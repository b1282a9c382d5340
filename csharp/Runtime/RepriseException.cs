using System;

namespace Reprise.Client
{
    /// <summary>Why a call failed.</summary>
    public enum ErrorCode
    {
        /// <summary>It did not.</summary>
        None,
        /// <summary>An argument is malformed.</summary>
        Invalid,
        /// <summary>It needs a game, rules, content or file that is not here.</summary>
        NotFound,
        /// <summary>A replay is cut short, or fails its checksum.</summary>
        Damaged,
        /// <summary>The rules do not allow it now.</summary>
        Refused,
        /// <summary>An input is past its limit.</summary>
        TooLarge,
        /// <summary>A script has a fault. It says nothing about the save or command.</summary>
        RulesFailed,
    }

    /// <summary>A call that failed. Nothing has changed, but a bot or a replay stays where it got to.</summary>
    public sealed class RepriseException : Exception
    {
        internal RepriseException(ErrorCode code, string message) : base(message)
        {
            Code = code;
        }

        public ErrorCode Code { get; }
    }
}
