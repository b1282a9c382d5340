using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Threading.Tasks;

namespace Reprise.Client
{
    /// <summary>
    /// A play that is kept in step with the register, whether or not there is a connection. Every
    /// decision is the native library's. Storage and the transport may finish on any thread, and the
    /// game changes only inside this object's calls.
    /// </summary>
    public sealed class Sync : IDisposable
    {
        static readonly TimeSpan LongestLastWrite = TimeSpan.FromSeconds(5);

        readonly Library library;
        readonly ISyncStorage storage;
        readonly ITransport transport;
        readonly SyncOptions options;
        readonly Handle handle;
        readonly string nonce = Guid.NewGuid().ToString();
        // Stores and calls that are under way. Each ends in what to tell the native library.
        readonly List<Task<Action>> busy = new List<Task<Action>>();
        readonly Queue<News> untold = new Queue<News>();
        Task<Action> lastStore;
        bool isClosed;

        internal Sync(Library library, ISyncStorage storage, ITransport transport, SyncOptions options)
        {
            this.library = library;
            this.storage = storage;
            this.transport = transport;
            this.options = options;
            storage.Take(nonce, out var record, out var pack);
            Result.Check(Native.reprise_sync_new(
                library.Handle, Utf8.Name(nonce), record, record.Size(), pack, pack.Size(),
                out var pointer, Result.Buffer));
            handle = new Handle(pointer, Native.reprise_sync_free, library.Handle);
            if (options.WholeClaims) Native.reprise_sync_claim_whole(handle, 1);
            if (options.CarriesOn) Native.reprise_sync_carry_on(handle);
            TakeReport();
        }

        /// <summary>
        /// Null until the news that a game has opened. In a game that is not always on, press keys and
        /// advance it yourself while the status is playable.
        /// </summary>
        public Play Play { get; private set; }

        public SyncStatus Status { get; private set; }

        /// <summary>Call it on every frame. It plays the ticks that are due, and saves when it is time.</summary>
        public void Update()
        {
            if (isClosed) return;
            // First, so that a reply's time is not moved on by the time that it took.
            GiveTime();
            for (int done; (done = busy.FindIndex(task => task.IsCompleted)) >= 0;)
            {
                var finish = busy[done].Result;
                busy.RemoveAt(done);
                finish();
            }
            StartTasks();
        }

        /// <summary>Gives each piece of news once, in order.</summary>
        public bool TryTakeNews(out News news)
        {
            news = untold.Count > 0 ? untold.Dequeue() : null;
            return news != null;
        }

        /// <summary>
        /// Gives a command now, or false and the reason. It is stored in the background, and sent within a second.
        /// </summary>
        public bool TrySend(string command, out string reason) => TrySend(Form.Json, Utf8.Encode(command), out reason);

        /// <summary>The same for a command as protobuf.</summary>
        public bool TrySend(byte[] command, out string reason) => TrySend(Form.Bytes, command, out reason);

        /// <summary>Begins to store and send everything, as when a connection returns.</summary>
        public void Flush()
        {
            Native.reprise_sync_flush(handle);
            Update();
        }

        /// <summary>
        /// Flushes, and waits on this thread, as before quitting. It says whether the register has all
        /// that was played. If not, the status says what is stored for the next time.
        /// </summary>
        public bool Save(TimeSpan longest)
        {
            var waited = Stopwatch.StartNew();
            for (Flush(); busy.Count > 0; Update())
            {
                var left = longest - waited.Elapsed;
                if (left <= TimeSpan.Zero || Task.WaitAny(busy.ToArray(), left) < 0) return false;
            }
            return Status.Unsent == 0 && (Status.State == SyncState.Saved || Status.State == SyncState.Saving);
        }

        /// <summary>
        /// For signing out. If Save succeeds, this leaves none of the game on the device, and the sync
        /// takes no more commands. If not, it gives false and plays on.
        /// </summary>
        public bool Close(TimeSpan longest)
        {
            if (isClosed) return true;
            if (!Save(longest)) return false;
            storage.Clear(nonce);
            isClosed = true;
            Status = SyncStatus.SignedOut;
            return true;
        }

        /// <summary>
        /// Ends it, once what has been played is stored for the next time. It waits for no server, and for storage
        /// five seconds at most. Its play goes too.
        /// </summary>
        public void Dispose()
        {
            if (!isClosed && !handle.IsClosed) FinishStoring();
            Play?.Release();
            handle.Dispose();
        }

        void FinishStoring()
        {
            var waited = Stopwatch.StartNew();
            Native.reprise_sync_flush(handle);
            GiveTime();
            for (StartTasks(onlyStores: true); busy.Remove(lastStore); StartTasks(onlyStores: true))
            {
                var left = LongestLastWrite - waited.Elapsed;
                if (left <= TimeSpan.Zero || !lastStore.Wait(left)) return;
                lastStore.Result();
            }
        }

        bool TrySend(Form form, byte[] command, out string reason)
        {
            reason = "the game has been closed";
            if (isClosed) return false;
            GiveTime();
            var isTaken = Result.Allowed(
                Native.reprise_sync_send(handle, form, command, command.Size(), Result.Buffer), out reason);
            StartTasks();
            return isTaken;
        }

        void GiveTime() => Native.reprise_sync_update(handle, options.SteadyClock(), options.WallClock());

        void StartTasks(bool onlyStores = false)
        {
            for (SyncTask task; (task = Native.reprise_sync_next(handle, Result.Buffer)) != SyncTask.None;)
            {
                var isStore = task == SyncTask.StoreRecord || task == SyncTask.StorePack;
                if (onlyStores && !isStore) continue;
                var started = Start(task, Result.Read());
                busy.Add(started);
                if (isStore) lastStore = started;
            }
            TakeReport();
        }

        Task<Action> Start(SyncTask task, byte[] bytes)
        {
            switch (task)
            {
                case SyncTask.StoreRecord: return StoreAsync(StoredPart.Record, bytes);
                case SyncTask.StorePack: return StoreAsync(StoredPart.Pack, bytes);
                case SyncTask.CatchUp: return CallAsync("CatchUp", bytes);
                case SyncTask.CommitSave: return CallAsync("CommitSave", bytes);
                case SyncTask.GetContent: return CallAsync("GetContent", bytes);
                default: return LoadRulesAsync(Utf8.Decode(bytes));
            }
        }

        async Task<Action> StoreAsync(StoredPart part, byte[] bytes)
        {
            Storing outcome;
            try
            {
                var isOwner = await storage.PutAsync(nonce, part, bytes).ConfigureAwait(false);
                outcome = isOwner ? Storing.Done : Storing.Taken;
            }
            catch (Exception)
            {
                // The library plays on, and counts what is unstored.
                outcome = Storing.Failed;
            }
            return () => Native.reprise_sync_stored(handle, outcome);
        }

        async Task<Action> CallAsync(string name, byte[] request)
        {
            try
            {
                var reply = await transport.CallAsync(name, request).ConfigureAwait(false);
                var size = reply.Size();
                return () => Native.reprise_sync_answered(handle, reply, size);
            }
            catch (Exception error)
            {
                return () => Fail(error);
            }
        }

        async Task<Action> LoadRulesAsync(string json)
        {
            try
            {
                if (options.LoadRules == null)
                    throw new CallException(Trouble.Refused, "the sync was given no LoadRules");
                var script = await options.LoadRules(new RulesWanted(json)).ConfigureAwait(false);
                return () => AddRules(script);
            }
            catch (Exception error)
            {
                return () => Fail(error);
            }
        }

        void AddRules(Script script)
        {
            try
            {
                library.AddRules(script);
                Native.reprise_sync_answered(handle, null, UIntPtr.Zero);
            }
            catch (Exception error)
            {
                Fail(new CallException(Trouble.Refused, error.Message));
            }
        }

        void Fail(Exception error)
        {
            var trouble = (error as CallException)?.Trouble ?? Trouble.Unanswered;
            Native.reprise_sync_failed(handle, trouble, Utf8.Encode(error.Message + "\0"));
        }

        void TakeReport()
        {
            var report = new Fields(Result.Bytes(Native.reprise_sync_report(handle, Form.Bytes, Result.Buffer)));
            Status = new SyncStatus(report);
            foreach (var bytes in report.All(7))
            {
                var news = new News(new Fields(bytes));
                if (news.Kind == NewsKind.Opened && Play == null)
                    Play = new Play(Native.reprise_sync_play(handle), library.Handle, handle);
                untold.Enqueue(news);
            }
        }
    }
}
