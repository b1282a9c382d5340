using System;
using System.Diagnostics;
using System.Threading.Tasks;

namespace Reprise.Client
{
    public sealed class SyncOptions
    {
        static readonly Stopwatch SinceStart = Stopwatch.StartNew();

        /// <summary>
        /// Sends the whole state with each commit, so that the register can name the fields of a first
        /// mismatch. Otherwise only its hash is sent until there has been one.
        /// </summary>
        public bool WholeClaims { get; set; }

        /// <summary>
        /// It only carries on from another sync of this device. So it plays at once, and takes the game
        /// from no device.
        /// </summary>
        public bool CarriesOn { get; set; }

        /// <summary>
        /// Fetches the script that a save needs. It must fail by a deadline. Without it, a save that needs
        /// rules which are not here stops the sync.
        /// </summary>
        public Func<RulesWanted, Task<Script>> LoadRules { get; set; }

        /// <summary>Milliseconds that never jump, but may stand still while the machine sleeps.</summary>
        public Func<long> SteadyClock { get; set; } = () => SinceStart.ElapsedMilliseconds;

        /// <summary>Milliseconds since 1970.</summary>
        public Func<long> WallClock { get; set; } = () => DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();
    }
}
