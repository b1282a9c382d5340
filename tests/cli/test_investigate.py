"""`reprise investigate`, over a store, a server and files."""
import csv
import io
import json
import os
import tarfile
from datetime import datetime, timedelta

from program import EVENING, MINE_COPPER, SOURCE, ProgramTest

STORE = "--store sqlite:db"
QUEST = SOURCE / "tests/golden/mossvale-quest.jsonl"


def later(**length):
    return (datetime.fromisoformat(EVENING) + timedelta(**length)).isoformat()


class InvestigateTest(ProgramTest):
    def create(self, player, game):
        self.reprise(f"register create {player} {game} --now {EVENING} -o {player}.json {STORE}")

    def play(self, player, ticks, now, log=None, edit=None, code=0):
        """Commits so many more ticks of the log, or else of the bot."""
        counter = json.loads(self.read(f"{player}.json"))["counter"]
        moves = ["--commands", str(log)] if log else ["--bot", str(sum(player.encode()))]
        self.reprise(f"run {player}.json --ticks {ticks} -o claim.json --log played.jsonl", *moves)
        if edit:
            with self.editing("claim.json") as claim:
                edit(claim["state"])
        self.reprise(
            f"register commit {player} claim.json --commands played.jsonl --counter {counter} "
            f"--now {now} -o {player}.json {STORE}",
            code=code,
        )

    def rows(self, source, code=1):
        self.reprise(f"investigate {source} --csv signs.csv", code=code)
        return list(csv.DictReader(io.StringIO(self.read("signs.csv").decode())))


class Register(InvestigateTest):
    def test_a_copy_names_who_was_first(self):
        for player in "a-copier", "author", "other":
            self.create(player, "mossvale")
        self.play("author", 4000, later(hours=1), QUEST)
        self.play("other", 4000, later(hours=2))
        self.play("a-copier", 4000, later(days=3), QUEST)
        (row,) = self.rows(STORE)
        self.assertEqual(
            [row[key] for key in ("player", "sign", "game", "originalPlayer", "fromCounter")],
            ["a-copier", "copied", "mossvale", "author", "1"],
        )
        self.assertEqual(row["seed"], json.loads(self.read("a-copier.json"))["seed"])
        self.assertIn("quest-step", json.loads(row["scores"]))
        self.assertIn("2 d 23 h later", row["evidence"])

        self.assertEqual(self.rows(f"--server {self.serve(*STORE.split())}"), [row])
        self.assertEqual(self.rows(f"{STORE} --threads 1 --player a-copier"), [row])
        self.assertEqual(self.rows(f"{STORE} --from {later(days=2)}"), [row])
        self.assertEqual(self.rows(f"{STORE} --to {later(days=2)}", code=0), [])
        self.assertEqual(self.rows(f"{STORE} --player author", code=0), [])
        self.assertEqual(self.rows(f"{STORE} --game idle", code=0), [])
        alone = self.reprise(f"investigate {STORE} --player a-copier --alone")
        self.assertIn("No other player was read", alone.stdout)
        totals = self.reply(f"investigate {STORE} --from {later(days=9)}")["totals"]
        self.assertEqual(totals["players"], 0)

        self.reprise(
            f"register restore a-copier --counter 0 --actor desk --reason copy -o a-copier.json "
            f"--now {later(days=4)} {STORE}"
        )
        self.play("a-copier", 4000, later(days=5), QUEST)
        self.assertIn("longest of 2 such stretches", self.rows(STORE)[0]["evidence"])

    def test_a_desync_counts_against_nobody_and_hides_no_forgery(self):
        self.write("log.jsonl", MINE_COPPER)
        for player, extra in zip("abcdef", (1, 1, 1, 1, 1, 5000)):
            self.create(player, "idle")

            def add_coins(state, extra=extra):
                state["coins"] = str(int(state["coins"]) + extra)

            self.play(player, 600, later(minutes=1), "log.jsonl", add_coins, code=1)
        sign, totals = self.lines(f"investigate {STORE}", code=1)
        self.assertEqual((sign["player"], sign["sign"]), ("f", "failed-claim"))
        self.assertEqual((sign["fromTick"], sign["toTick"]), ("0", "600"))
        (desync,) = totals["totals"]["desyncs"]
        self.assertEqual((desync["failure"], desync["players"]), ("coins is a little off", 5))

    def test_slow_motion_is_timed_by_the_servers_clock(self):
        for player, seconds in ("slow", 12.5), ("true", 10):
            self.create(player, "platformer")
            for lap in range(1, 21):
                self.play(player, 600, later(seconds=lap * seconds))
        (row,) = self.rows(STORE)
        self.assertEqual((row["player"], row["sign"]), ("slow", "slow-motion"))
        self.assertIn("80% of full speed", row["evidence"])

    def test_a_server_gives_the_packs_that_it_alone_has(self):
        self.create("bob", "idle")
        self.patch_copper("patch", xp=99)
        put = self.reply(f"register put-content idle patch {STORE}")
        self.reprise(f"register activate idle {put['contentHash']} --at {EVENING} {STORE}")
        self.create("ada", "idle")
        self.reprise(f"register catch-up ada --device phone --now {later(hours=1)} {STORE}")
        totals = self.reply(f"investigate --server {self.serve(*STORE.split())}")["totals"]
        self.assertEqual((totals["players"], totals["errors"]), (2, 0))

    def test_a_cut_that_the_first_release_kept_is_no_failed_claim(self):
        with tarfile.open(SOURCE / "tests/released/1.0.0/stored.tar.xz") as stored:
            name = next(name for name in stored.getnames() if name.endswith("register.db"))
            self.write("db", stored.extractfile(name).read())
        self.reprise(f"register migrate {STORE}")
        self.create("newcomer", "idle")
        self.assertIn("bob", self.reprise(f"register claims {STORE}").stdout)
        out = self.reprise(f"investigate {STORE} --player bob").stdout
        self.assertIn("bob has no signs", out)

    def test_bad_usage(self):
        self.create("ada", "idle")
        self.fails("investigate", "--store")
        self.fails(f"investigate ada.json {STORE}", "or else --store")
        self.fails(f"investigate {STORE} --player bob", '"bob"')
        self.fails(f"investigate {STORE} --game chess", "chess")
        self.fails(f"investigate {STORE} --from now --to {EVENING}", "--to is before --from")
        self.fails(f"investigate {STORE} --csv db", "db: it is a database")
        self.fails(f"audit {STORE} --jsonl db", "db: it is a database")
        self.fails("investigate nowhere", "nowhere", "no such file")


class Files(InvestigateTest):
    def test_of_two_files_the_older_is_first(self):
        self.mine()
        self.write("up/b.replay", self.read("run.replay"))
        self.write("up/a.replay", self.read("run.replay"))
        os.utime(self.folder / "up/b.replay", (1e9, 1e9))
        (row,) = self.rows("up")
        self.assertEqual((row["player"], row["originalPlayer"]), ("up/a.replay", "up/b.replay"))
        self.assertIn("may not show who was first", row["evidence"])

    def test_a_file_is_read_once_and_never_written_over(self):
        self.mine()
        self.write("up/a.replay", self.read("run.replay"))
        self.assertEqual(self.reply("investigate up ./up/a.replay")["totals"]["players"], 1)
        for command in "investigate", "audit":
            self.fails(f"{command} run.replay --html ./run.replay", "one of the cases")
            self.fails(f"{command} up --csv up/a.replay", "one of the cases")

    def test_a_name_that_is_not_utf8(self):
        self.mine()
        self.write(os.fsdecode(b"up/caf\xe9.replay"), self.read("run.replay"))
        self.assertEqual(self.reply("investigate up")["totals"]["players"], 1)

    def test_a_manifest_names_and_dates_its_cases(self):
        self.mine()
        with self.editing("end.json", "forged.json") as claim:
            claim["state"]["coins"] = "5000"
        self.write("cut.replay", self.read("run.replay")[:-40])
        forged = {"save": "start.save", "claim": "forged.json"}
        cases = [
            {"player": "=bob", "replay": "run.replay", "now": later(days=2)},
            {"player": "ada", "replay": "run.replay", "now": later(days=1)},
            {"player": "ada", "replay": "run.replay", "now": later(days=3)},
            {"player": "eve", "replay": "cut.replay", "now": later(hours=1)},
            {"player": "eve", **forged, "now": later(hours=2)},
        ]
        self.write("cases.jsonl", "".join(json.dumps(case) + "\n" for case in cases))
        rows = self.rows("cases.jsonl", code=2)
        self.assertEqual(
            [(row["player"], row["sign"], row["fromFile"]) for row in rows],
            [("'=bob", "copied", "./run.replay"), ("eve", "failed-claim", "cases.jsonl:5")],
        )
        self.assertIn("cases.jsonl:4", self.reprise("investigate cases.jsonl", code=2).stderr)
        self.fails("investigate cases.jsonl --player cy", '"cy"')

    def test_days_with_no_sleep(self):
        self.reprise(f"new idle --seed 7 --clock {EVENING} -o start.save")
        for name, sleeps in ("bot", False), ("person", True):
            hours = [hour for hour in range(72) if not sleeps or hour % 24 < 18]
            log = [{"tick": hour * 36_000 + sleeps, "command": {"stop": {}}} for hour in hours]
            self.write("log.jsonl", "".join(json.dumps(line) + "\n" for line in log))
            self.reprise(f"run start.save --ticks 2600000 --commands log.jsonl --replay {name}")
        (row,) = self.rows("bot person")
        self.assertEqual((row["player"], row["sign"]), ("bot", "no-sleep"))
        self.assertEqual((row["fromTime"], row["toTime"]), (EVENING, "2026-01-04T19:00:00Z"))
