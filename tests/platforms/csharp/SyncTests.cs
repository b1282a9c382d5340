using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Reprise.Client;
using static Checks;

static class SyncTests
{
    static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);
    static readonly HttpClient Http = new HttpClient(new HttpClientHandler { UseProxy = false });
    static string server;

    public static void RunAll(string address)
    {
        server = address;
        Run(WhatWasPlayedOfflineIsSentNextTime);
        Run(DisposingStoresEveryCommand);
        Run(OnlyTheRegistersAnswerIsBelieved);
        Run(APurchaseAndAPatchArrive);
        Run(AnotherDeviceTakesOver);
        Run(ASignedOutPlayerIsStopped);
        Run(AFullDiskIsReported);
        Run(RulesAreLoadedWhenASaveNeedsThem);
        Run(StorageHasOneOwner);
    }

    static void WhatWasPlayedOfflineIsSentNextTime()
    {
        using (var device = new Device("ada", "ada"))
        {
            device.Until(status => status.IsPlayable);
            device.IsUnplugged = true;
            Equal(true, device.Sync.TrySend(MineCopper, out var reason));
            Equal(false, device.Sync.Close(Patience));
            Equal(SyncState.Offline, device.Sync.Status.State);
            Equal(1, device.Sync.Status.Unsent);
            Equal(0, device.Sync.Status.Unstored);
            Throws<InvalidOperationException>(() => device.Sync.Play.RollBack(device.Sync.Play.Snapshot()));
        }
        using (var device = new Device("ada", "ada"))
        {
            device.Until(status => status.State == SyncState.Saved);
            Equal(true, device.Sync.Close(Patience));
            Equal(false, File.Exists("ada/record"));
            Equal(false, device.Sync.Status.IsPlayable);
            Equal(false, device.Sync.TrySend(MineCopper, out var reason));
        }
    }

    static void DisposingStoresEveryCommand()
    {
        using (var device = new Device("dee", "dee"))
        {
            device.Until(status => status.State == SyncState.Saved);
            device.IsUnplugged = true;
            for (var i = 0; i < 3; ++i) Equal(true, device.Sync.TrySend(MineCopper, out var reason));
        }
        using (var device = new Device("dee", "dee") { IsUnplugged = true })
        {
            device.Until(status => status.IsPlayable);
            Equal(3, device.Sync.Status.Unsent);
        }
    }

    static void OnlyTheRegistersAnswerIsBelieved()
    {
        Func<string, double, Exception> failure = (player, seconds) =>
        {
            var transport = new HttpTransport(Http, new Uri($"{server}/{player}"));
            transport.Deadline = TimeSpan.FromSeconds(seconds);
            var call = transport.CallAsync("CatchUp", Array.Empty<byte>());
            return Throws<AggregateException>(call.Wait).InnerException;
        };
        Equal(typeof(HttpRequestException), failure("proxy-200", 60).GetType());
        Equal(typeof(HttpRequestException), failure("proxy-400", 60).GetType());
        Equal(typeof(TimeoutException), failure("stalled", 0.2).GetType());
        Equal(Trouble.Refused, ((CallException)failure("stranger", 60)).Trouble);
    }

    static void APurchaseAndAPatchArrive()
    {
        using (var device = new Device("bob", "bob"))
        {
            device.Until(status => status.State == SyncState.Saved);
            Contains("grant", device.Told(NewsKind.Landed).Command);
            Equal(MailKind.None, device.Told(NewsKind.Landed).MailKind);
            Equal(true, device.Sync.Save(Patience));
            Equal(true, File.Exists("bob/pack"));
            var rocks = device.Sync.Play.Game.ReadFile("rocks.json");
            Equal(true, rocks.SequenceEqual(File.ReadAllBytes("patch/rocks.json")));
        }
    }

    static void AnotherDeviceTakesOver()
    {
        using (var phone = new Device("cy", "phone"))
        using (var desk = new Device("cy", "desk"))
        {
            phone.Until(status => status.State == SyncState.Saved);
            desk.Until(status => status.State == SyncState.Saved);
            phone.Sync.TrySend(MineCopper, out var reason);
            phone.Until(status => status.State == SyncState.Stopped);
            Equal(SyncStop.Superseded, phone.Sync.Status.Stop);
            Contains("copper-vein", phone.Told(NewsKind.HandedBack).Refusals.Single().Command);
        }
    }

    static void ASignedOutPlayerIsStopped()
    {
        using (var device = new Device("nobody", "nobody"))
        {
            device.Until(status => status.State == SyncState.Stopped);
            Equal(SyncStop.SignedOut, device.Sync.Status.Stop);
            Equal(null, device.Sync.Play);
        }
    }

    static void AFullDiskIsReported()
    {
        Directory.CreateDirectory("full/record.new");
        using (var device = new Device("cy", "full"))
        {
            device.Until(status => status.IsPlayable);
            device.IsUnplugged = true;
            device.Sync.TrySend(MineCopper, out var reason);
            Equal(false, device.Sync.Save(Patience));
            Equal(1, device.Sync.Status.Unstored);
        }
    }

    static void RulesAreLoadedWhenASaveNeedsThem()
    {
        using (var device = new Device("farmer", "farm"))
        {
            device.Until(status => status.State == SyncState.Stopped);
            Equal(SyncStop.Outdated, device.Sync.Status.Stop);
        }
        var start = new ProcessStartInfo("node", "answer.mjs")
        {
            UseShellExecute = false,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
        };
        using (var node = Process.Start(start))
        {
            Script farm = request =>
            {
                node.StandardInput.WriteLine(request.Replace('\n', '\t'));
                return node.StandardOutput.ReadLine().Replace('\t', '\n');
            };
            var options = new SyncOptions
            {
                LoadRules = wanted => Task.FromResult(
                    wanted.Game == "farm" && wanted.RulesVersion > 0 && wanted.BundleHash.Length == 64 ? farm : null)
            };
            using (var device = new Device("farmer", "farm", options))
            {
                device.Until(status => status.IsPlayable);
                GC.Collect();
                Equal(true, device.Sync.TrySend("{\"plant\":4}", out var reason));
                Equal(true, device.Sync.Save(Patience));
            }
            node.StandardInput.Close();
        }
    }

    static void StorageHasOneOwner()
    {
        using (var storage = new FileStorage("shared"))
        {
            Throws<IOException>(() => new FileStorage("shared").Dispose());
            storage.Take("first", out var record, out var pack);
            Equal(true, storage.PutAsync("first", StoredPart.Record, new byte[] { 1, 2 }).Result);
            storage.Take("second", out record, out pack);
            Equal(false, storage.PutAsync("first", StoredPart.Record, new byte[] { 3 }).Result);
            storage.Clear("first");
            Equal("01-02", BitConverter.ToString(record));
            Equal("01-02", BitConverter.ToString(File.ReadAllBytes("shared/record")));
        }
    }

    sealed class Device : ITransport, IDisposable
    {
        readonly Library library = new Library();
        readonly FileStorage storage;
        readonly HttpTransport transport;
        readonly List<News> heard = new List<News>();

        public Device(string player, string folder, SyncOptions options = null)
        {
            storage = new FileStorage(folder);
            transport = new HttpTransport(Http, new Uri($"{server}/{player}"));
            Sync = library.OpenSync(storage, this, options);
        }

        public Sync Sync { get; }

        public bool IsUnplugged { get; set; }

        public Task<byte[]> CallAsync(string name, byte[] request) =>
            IsUnplugged ? throw new IOException("no network") : transport.CallAsync(name, request);

        public void Until(Func<SyncStatus, bool> isDone)
        {
            var waited = Stopwatch.StartNew();
            for (Sync.Update(); !isDone(Sync.Status); Sync.Update())
            {
                if (waited.Elapsed > Patience) throw new TimeoutException($"{Sync.Status.State} {Sync.Status.Detail}");
                Thread.Sleep(5);
            }
        }

        public News Told(NewsKind kind)
        {
            while (Sync.TryTakeNews(out var news)) heard.Add(news);
            return heard.First(piece => piece.Kind == kind);
        }

        public void Dispose()
        {
            Sync.Dispose();
            storage.Dispose();
            library.Dispose();
        }
    }
}
