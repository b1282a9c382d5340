using System;
using System.Globalization;

namespace Reprise.Client
{
    /// <summary>The bundle that a save was made under.</summary>
    public sealed class RulesWanted
    {
        static readonly char[] EndsOfMember = { ',', '}' };

        internal RulesWanted(string json)
        {
            Game = Member(json, "game");
            RulesVersion = uint.Parse(Member(json, "rulesVersion"), CultureInfo.InvariantCulture);
            BundleHash = Member(json, "bundleHash");
        }

        public string Game { get; }

        public uint RulesVersion { get; }

        /// <summary>Its BLAKE2b-256 in hex, as `b2sum -l 256` prints it.</summary>
        public string BundleHash { get; }

        // The library writes one flat object, and no game's name or hash needs an escape.
        static string Member(string json, string name)
        {
            var key = "\"" + name + "\":";
            var start = json.IndexOf(key, StringComparison.Ordinal) + key.Length;
            return json.Substring(start, json.IndexOfAny(EndsOfMember, start) - start).Trim().Trim('"');
        }
    }
}
