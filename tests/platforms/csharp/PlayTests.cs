using System;
using System.IO;
using System.Linq;
using Reprise.Client;
using static Checks;

static class PlayTests
{
    public static void RunAll()
    {
        Run(ErrorsAreExceptionsAndRefusalsAreNot);
        Run(TextIsUtf8);
        Run(ObjectsMayGoInAnyOrder);
        Run(AGameKeepsWhatItNeedsFromTheCollector);
        Run(ASnapshotTakesAPlayBack);
        Run(ARecordingIsAReplay);
        Run(APackChangesTheGame);
        Run(TheClockGivesTicks);
        Run(ARoomIsReadFromASeat);
        Run(AScriptsExceptionStopsAtTheLibrary);
    }

    static void ErrorsAreExceptionsAndRefusalsAreNot()
    {
        using (var library = new Library())
        using (var play = library.Start("idle", 7))
        {
            Equal(ErrorCode.NotFound, Throws<RepriseException>(() => library.Start("chess", 1)).Code);
            Equal(ErrorCode.Invalid, Throws<RepriseException>(() => library.Start("idle\0x", 1)).Code);
            Equal(ErrorCode.Invalid, Throws<RepriseException>(() => play.TrySend("{", out var unused)).Code);
            Throws<ArgumentNullException>(() => library.Open(null));

            var tooHard = MineCopper.Replace("copper", "iron");
            Equal(false, play.TrySend(tooHard, out var reason));
            var refusal = Throws<RepriseException>(() => play.Send(tooHard));
            Equal(ErrorCode.Refused, refusal.Code);
            Equal(reason, refusal.Message);
            Equal(0, play.LogCount);
        }
    }

    static void TextIsUtf8()
    {
        using (var library = new Library())
        {
            Contains("Zoë🎲", Throws<RepriseException>(() => library.Start("Zoë🎲", 1)).Message);
        }
    }

    static void ObjectsMayGoInAnyOrder()
    {
        var library = new Library();
        var play = library.Start("idle", 7);
        library.Dispose();
        play.Advance(10);
        Equal(10L, play.Game.Tick);

        play.Dispose();
        play.Dispose();
        Throws<ObjectDisposedException>(() => play.Advance(1));
        Throws<ObjectDisposedException>(() => play.Game.Read(Part.State));
        Throws<ObjectDisposedException>(() => library.Games());
    }

    static void AGameKeepsWhatItNeedsFromTheCollector()
    {
        var games = Enumerable.Range(0, 5).Select(seed => new Library().Start("idle", (ulong)seed).Game).ToArray();
        var hashes = games.Select(game => game.StateHash).ToArray();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Equal(true, hashes.SequenceEqual(games.Select(game => game.StateHash)));
    }

    static void ASnapshotTakesAPlayBack()
    {
        using (var library = new Library())
        using (var other = new Library())
        using (var play = library.Start("platformer", 7)) using (var snapshot = play.Snapshot())
        {
            Equal(true, play.TryPress("d", "d", out var reason));
            play.Advance(30);
            Equal(1, play.LogCount);
            play.RollBack(snapshot);
            Equal(0, play.LogCount);
            Equal(snapshot.Game.StateHash, play.Game.StateHash);
            Throws<ArgumentException>(() => play.RollBack(other.Start("platformer", 7)));
        }
    }

    static void ARecordingIsAReplay()
    {
        using (var library = new Library())
        using (var play = library.Start("idle", ulong.MaxValue))
        {
            play.Record(Detail.Ticks);
            play.Game.Listen(Listening.All);
            play.Send(MineCopper);
            play.Advance(600);
            Contains("copper-ore", play.Game.TakeEvents());
            Contains("18446744073709551615", play.Game.Read(Part.Save));
            using (var replay = library.OpenReplay(play.Recording()))
            {
                Equal(play.Game.StateHash, replay.Check().StateHash);
                Contains("copper-vein", replay.Commands(0, 600));
                replay.Seek(590);
                replay.Advance(long.MaxValue);
                Equal(600L, replay.Game.Tick);
                Equal(play.Game.StateHash, replay.Game.StateHash);
            }
        }
    }

    static void APackChangesTheGame()
    {
        var files = Directory.GetFiles("patch").ToDictionary(path => Path.GetFileName(path), File.ReadAllBytes);
        using (var library = new Library())
        {
            var hash = library.AddContent("idle", files);
            using (var play = library.Start("idle", 7))
            {
                Contains(hash, play.Game.Read(Part.Envelope));
                Equal(true, files["rocks.json"].SequenceEqual(play.Game.ReadFile("rocks.json")));
            }
        }
    }

    static void TheClockGivesTicks()
    {
        const long Epoch = 1767297600000;
        using (var library = new Library())
        using (var play = library.Start("idle", 7, epoch: Epoch))
        {
            // Three seconds by the server and two more here, at ten ticks a second.
            play.SetClock(Epoch + 3000, 500);
            Equal(50L, play.TicksDue(2500));

            var head = play.Game.ReadBytes(Part.Save);
            play.Send(MineCopper);
            play.Rebase(head, 1);
            Equal(0, play.LogCount);
        }
    }

    static void ARoomIsReadFromASeat()
    {
        var file = File.ReadAllBytes("room.replay");
        using (var library = new Library())
        {
            Equal(ErrorCode.NotFound, Throws<RepriseException>(() => library.OpenReplay(file)).Code);
            Library.SupplyCipher(Sodium.crypto_stream_chacha20_xor_ic, Sodium.crypto_generichash);
            GC.Collect();
            using (var replay = library.OpenReplay(file))
            {
                Equal(true, replay.Check().IsFinished);
                Equal(ErrorCode.Refused, Throws<RepriseException>(() => replay.ReadSeat(1, SeatPart.View)).Code);
                Contains("NOTICE_KIND_JOIN", replay.Step());
                Contains("{", replay.ReadSeat(1, SeatPart.View));
            }
        }
    }

    static void AScriptsExceptionStopsAtTheLibrary()
    {
        using (var library = new Library())
        {
            var error = Throws<RepriseException>(() => library.AddRules(request => throw new IOException("no engine")));
            Equal(ErrorCode.RulesFailed, error.Code);
            Contains("no engine", error.Message);
        }
    }
}
