using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Threading;
using Reprise.Client;

/// <summary>Checks replays, and plays the idle game alone or against a game server.</summary>
static class Program
{
    const string Usage = "usage: sample check REPLAY... | play | sync URL FOLDER";
    const string MineCopper = "{\"start\": {\"activity\": \"copper-vein\"}}";

    static int Main(string[] arguments)
    {
        try
        {
            using (var library = new Library())
            {
                switch (arguments.FirstOrDefault())
                {
                    case "check": return Check(library, arguments.Skip(1).ToArray());
                    case "play": return PlayAlone(library);
                    case "sync":
                        if (arguments.Length != 3) return Fail(Usage);
                        return PlayInSync(library, new Uri(arguments[1]), arguments[2]);
                    default: return Fail(Usage);
                }
            }
        }
        catch (Exception error) when (error is RepriseException || error is IOException)
        {
            return Fail(error.Message);
        }
    }

    static int Check(Library library, string[] paths)
    {
        Library.SupplyCipher(Sodium.crypto_stream_chacha20_xor_ic, Sodium.crypto_generichash);
        var status = 0;
        foreach (var path in paths)
        {
            using (var replay = library.OpenReplay(File.ReadAllBytes(path)))
            {
                var check = replay.Check();
                Console.WriteLine(
                    check.Holds ? $"{path}: {check.StateHash}" : $"{path}: diverges by tick {check.DivergedAt}");
                if (!check.Holds) status = 1;
            }
        }
        return status;
    }

    // Mines for five minutes, and leaves the files that `reprise verify` takes.
    static int PlayAlone(Library library)
    {
        var fiveMinutesAgo = DateTimeOffset.UtcNow.AddMinutes(-5).ToUnixTimeMilliseconds();
        using (var play = library.Start("idle", seed: 7, epoch: fiveMinutesAgo))
        {
            File.WriteAllBytes("start.save", play.Game.ReadBytes(Part.Save));
            play.Send(MineCopper);
            play.Advance(3000);
            Console.WriteLine(play.Game.Read(Part.Scores));
            File.WriteAllText("log.json", play.Log());
            File.WriteAllBytes("claim.save", play.Game.ReadBytes(Part.Save));
        }
        Console.WriteLine("Now run: reprise verify start.save claim.save --commands log.json");
        return 0;
    }

    // Plays for two seconds. The loop is what a game does on each frame.
    static int PlayInSync(Library library, Uri server, string folder)
    {
        using (var http = new HttpClient())
        using (var storage = new FileStorage(folder)) using (var sync = library.OpenSync(storage, new HttpTransport(http, server)))
        {
            var isMining = false;
            var time = Stopwatch.StartNew();
            while (time.Elapsed.TotalSeconds < (isMining ? 2 : 20) && sync.Status.State != SyncState.Stopped)
            {
                sync.Update();
                while (sync.TryTakeNews(out var news)) Console.WriteLine($"{news.Kind} {news.Text}".Trim());
                if (!isMining && sync.Status.IsPlayable)
                {
                    if (!sync.TrySend(MineCopper, out var reason)) Console.WriteLine($"Refused: {reason}");
                    isMining = true;
                    time.Restart();
                }
                Thread.Sleep(16);
            }
            if (!sync.Save(TimeSpan.FromSeconds(20)))
            {
                var status = sync.Status;
                return Fail($"{status.State}, with {status.Unsent} unsent. {status.Detail}".Trim());
            }
            Console.WriteLine($"Saved at tick {sync.Play.Game.Tick}");
            return 0;
        }
    }

    static int Fail(string message)
    {
        Console.Error.WriteLine(message);
        return 2;
    }
}
