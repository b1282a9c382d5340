using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;

namespace Reprise.Client
{
    /// <summary>Keeps a sync's two parts as files, in a folder for one player. It writes on another thread.</summary>
    public sealed class FileStorage : ISyncStorage, IDisposable
    {
        // Under Mono, even a failed second opening of the lock's file would release this program's lock.
        static readonly HashSet<string> HeldFolders = new HashSet<string>();

        readonly string folder;
        readonly FileStream lockFile;
        readonly object gate = new object();
        string presentOwner;
        Task lastWrite = Task.CompletedTask;
        bool isDisposed;

        /// <summary>It throws an IOException while another FileStorage, in any program, has the folder.</summary>
        public FileStorage(string folder)
        {
            this.folder = Directory.CreateDirectory(folder).FullName.TrimEnd(Path.DirectorySeparatorChar);
            lock (HeldFolders)
            {
                if (HeldFolders.Contains(this.folder)) throw new IOException($"{this.folder} is open already");
                lockFile = Lock(this.folder);
                HeldFolders.Add(this.folder);
            }
        }

        public void Take(string owner, out byte[] record, out byte[] pack)
        {
            lock (gate)
            {
                RefuseIfDisposed();
                record = Read(StoredPart.Record);
                pack = Read(StoredPart.Pack);
                presentOwner = owner;
            }
        }

        public Task<bool> PutAsync(string owner, StoredPart part, byte[] bytes)
        {
            var write = Task.Run(() => Put(owner, part, bytes));
            lastWrite = write;
            return write;
        }

        public void Clear(string owner)
        {
            lock (gate)
            {
                RefuseIfDisposed();
                if (owner != presentOwner) return;
                File.Delete(PathOf(StoredPart.Record));
                File.Delete(PathOf(StoredPart.Pack));
            }
        }

        /// <summary>Dispose of the sync first, which may have more to write.</summary>
        public void Dispose()
        {
            Task.WaitAny(lastWrite);
            lock (gate)
            {
                if (isDisposed) return;
                isDisposed = true;
                lockFile.Dispose();
                lock (HeldFolders) HeldFolders.Remove(folder);
            }
        }

        static FileStream Lock(string folder)
        {
            var path = Path.Combine(folder, "lock");
            var file = new FileStream(path, FileMode.OpenOrCreate, FileAccess.ReadWrite, FileShare.None);
            try
            {
                // Outside Windows, Mono holds FileShare.None only against its own process.
#pragma warning disable CA1416
                file.Lock(0, 1);
#pragma warning restore CA1416
            }
            catch (PlatformNotSupportedException)
            {
                // That is .NET on macOS, where FileShare.None is enough.
            }
            catch (IOException error)
            {
                file.Dispose();
                throw new IOException($"{folder} is in use by another copy of the game", error);
            }
            return file;
        }

        bool Put(string owner, StoredPart part, byte[] bytes)
        {
            lock (gate)
            {
                RefuseIfDisposed();
                if (owner != presentOwner) return false;
                var path = PathOf(part);
                var draft = path + ".new";
                using (var file = new FileStream(draft, FileMode.Create))
                {
                    file.Write(bytes, 0, bytes.Length);
                    file.Flush(flushToDisk: true);
                }
                if (File.Exists(path))
                {
                    File.Replace(draft, path, null);
                }
                else
                {
                    File.Move(draft, path);
                }
                return true;
            }
        }

        // File.Exists would take a file that cannot be read for none, and it would then be written over.
        byte[] Read(StoredPart part)
        {
            try
            {
                return File.ReadAllBytes(PathOf(part));
            }
            catch (FileNotFoundException)
            {
                return Array.Empty<byte>();
            }
        }

        string PathOf(StoredPart part) => Path.Combine(folder, part == StoredPart.Record ? "record" : "pack");

        void RefuseIfDisposed()
        {
            if (isDisposed) throw new ObjectDisposedException(nameof(FileStorage));
        }
    }
}
