using System.Threading.Tasks;

namespace Reprise.Client
{
    public enum StoredPart
    {
        /// <summary>The last save that the server gave, and what has been played since.</summary>
        Record,
        /// <summary>The content pack that was last fetched.</summary>
        Pack,
    }

    /// <summary>Where one player's sync keeps what it has not sent. It belongs to the last sync to take it.</summary>
    public interface ISyncStorage
    {
        /// <summary>
        /// Makes `owner` the owner and gives what is kept, in one step. A part never stored is empty.
        /// </summary>
        void Take(string owner, out byte[] record, out byte[] pack);

        /// <summary>
        /// Replaces one part, durably and all or nothing. It gives false, and writes nothing, if
        /// `owner` is not the owner.
        /// </summary>
        Task<bool> PutAsync(string owner, StoredPart part, byte[] bytes);

        /// <summary>Deletes all that is kept, if `owner` is the owner.</summary>
        void Clear(string owner);
    }
}
