"""What the rows and the page that an auditor gets say of each case."""
import csv
import io
import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing
from typing import Any

from program import EVENING, MINE_COPPER, ProgramTest

MINE = json.loads(MINE_COPPER)["command"]
GRANT = {"grant": {"coins": "5"}}
LATER = "2026-01-01T20:05:00Z"
CLAIM = {"save": "start.save", "log": "log.jsonl", "claim": "end.json"}


class RowsTest(ProgramTest):
    def manifest(self, name: str, *lines: dict[str, Any]) -> None:
        self.write(name, "".join(json.dumps(line) + "\n" for line in lines))

    def scores(self, replay: str) -> dict[str, int]:
        return {s["name"]: int(s["value"]) for s in self.reply(f"check {replay}")["scores"]}


class OfFiles(RowsTest):
    def setUp(self) -> None:
        super().setUp()
        self.mine()
        self.manifest("grant.jsonl", {"tick": 0, "command": MINE}, {"tick": 9, "command": GRANT})

    def test_each_row_says_whose_it_is_in_every_form(self) -> None:
        arrived = "2026-01-01T20:06:00Z"
        self.manifest(
            "m.jsonl",
            {**CLAIM, "player": "ada"},
            {**CLAIM, "player": "=bo", "log": "grant.jsonl", "now": arrived},
            {"player": 42, "replay": "run.replay"},
            {"player": "di", "replay": "gone"},
        )
        audit = "audit m.jsonl --jsonl a.jsonl --csv a.csv"
        *rows, _ = self.lines(audit, code=2)
        self.assertEqual(
            [[row[key] for key in ("player", "game", "time", "seed", "command")] for row in rows],
            [
                ["ada", "idle", LATER, "7", None],
                ["=bo", "idle", arrived, "7", GRANT],
                ["42", "idle", LATER, "7", None],
                ["di", "", "", "", None],
            ],
        )
        self.assertEqual([rows[0]["scores"], rows[2]["scores"]], [self.scores("run.replay")] * 2)
        self.assertEqual([json.loads(line) for line in self.read("a.jsonl").splitlines()], rows)

        table = self.read("a.csv")
        self.assertTrue(table.startswith(b"name,verdict,origin,tick,field,claimed,simulated,mess"))
        cells = list(csv.DictReader(io.StringIO(table.decode())))
        self.assertEqual((cells[1]["player"], json.loads(cells[1]["command"])), ("'=bo", GRANT))
        self.assertEqual(json.loads(cells[0]["scores"]), rows[0]["scores"])
        resumed = self.reprise(audit, "--resume", code=2).stdout
        self.assertIn("=bo (m.jsonl:2): illegal-command at tick 9", resumed)
        self.assertEqual(self.read("a.csv"), table)

    def test_an_audit_by_release_1_resumes(self) -> None:
        old = dict.fromkeys(("origin", "field", "claimed", "simulated", "message"), "")
        self.manifest("a.jsonl", {"name": "run.replay", "verdict": "diverged", "tick": "4", **old})
        row, _ = self.lines("audit run.replay --jsonl a.jsonl --resume", code=1)
        self.assertEqual((row["verdict"], row["tick"], row["scores"]), ("diverged", "4", None))

    def test_a_replay_is_judged_once_whether_or_not_a_manifest_names_it(self) -> None:
        for name in "a", "b", "sub/c", "z":
            self.write(f"up/{name}", self.read("run.replay"))
        self.manifest(
            "up/manifest.jsonl",
            {"player": "ada", "replay": "./a", "now": "2025-12-30T00:00:00Z"},
            {"player": "cy", "replay": "../up/sub/c"},
            {"player": "zed", "replay": str(self.folder / "up/z")},
            {"replay": "b", "claim": "b"},
        )
        *rows, _ = self.lines("audit up", code=2)
        self.assertEqual(
            [(row["player"] or row["name"], row["verdict"]) for row in rows],
            [
                ("up/b", "accepted"),
                ("ada", "untrusted"),
                ("cy", "accepted"),
                ("zed", "accepted"),
                ("up/manifest.jsonl:4", "error"),
            ],
        )
        self.patch_copper("patch", xp=1)
        self.assertEqual(self.lines("impact up --with patch", code=2)[-1]["totals"]["changed"], 4)

    def test_commands_events_and_fields_are_data(self) -> None:
        self.reprise("run start.save --ticks 30 --commands grant.jsonl --replay r")
        rows = self.lines("show r --commands --events")
        self.assertEqual({(row["game"], row["seed"]) for row in rows}, {("idle", "7")})
        commands = [(r["kind"], r["time"], r["command"]) for r in rows if "command" in r]
        granted = ("server-command", "2026-01-01T20:00:00.900Z", GRANT)
        self.assertEqual(commands, [("command", EVENING, MINE), granted])
        self.assertEqual(rows[-1]["event"]["gained"]["activity"], "copper-vein")
        first, second = self.lines("show r --field coins --player ada")
        self.assertEqual((rows[0]["player"], first["player"]), (None, "ada"))
        self.assertEqual((first["scores"]["wealth"], second["scores"]["wealth"]), (0, 5))
        self.assertEqual([r["scores"]["wealth"] for r in rows if "command" in r], [0, 5])
        self.assertEqual((second["path"], second["value"] - first["value"]), ("coins", 5))
        checked = self.reply("check r")
        self.assertEqual(checked["time"], "2026-01-01T20:00:03Z")
        self.assertEqual([row["command"] for row in checked["serverCommands"]], [GRANT])

    def test_the_page_keeps_a_rare_verdict_in_sight(self) -> None:
        self.manifest(
            "m.jsonl",
            *[{"replay": "gone"}] * 1001,
            {**CLAIM, "player": "<b>bo", "log": "grant.jsonl"},
        )
        key = re.search(r"\b[0-9a-f]{16}\b", self.reprise("keygen -o key").stdout)
        assert key is not None
        self.reprise("audit m.jsonl --trusted --trust key.pub --html a.html", code=2)
        page = self.read("a.html").decode()
        self.assertLess(page.index("&lt;b&gt;bo"), page.index("m.jsonl:1<"))
        self.assertNotIn("m.jsonl:1001", page)
        self.assertGreater(min(map(int, re.findall(r'"width:(\d+)%', page))), 5)
        for words in "the rules refuse", "--trusted", "<dd>m.jsonl", "<dd>reprise ", key[0]:
            self.assertIn(words, page)
        self.assertRegex(page, r"Made<dd>\d{4}-")
        self.assertNotIn("sped-up", page)


class OfARegister(RowsTest):
    def fill(self, url: str = "sqlite:r.db") -> None:
        """Ada is honest. Bo's one commit has a command that is the server's."""
        self.write("log.jsonl", MINE_COPPER)
        self.manifest("grant.jsonl", {"tick": 0, "command": GRANT})
        for player, log, code in ("ada", "log.jsonl", 0), ("bo", "grant.jsonl", 1):
            self.reprise(f"register create {player} idle --now {EVENING} -o {player} --store {url}")
            played = f"--commands {log}"
            self.reprise(f"run {player} --ticks 3000 {played} -o c --replay {player}.replay")
            commit = f"register commit {player} c --counter 0 {played} --now {LATER} --store {url}"
            self.reprise(commit, code=code)

    def test_an_audit_points_to_failed_claims(self) -> None:
        self.fill()
        ada, bo, last = self.lines("audit --store sqlite:r.db --html a.html")
        self.assertEqual(
            [ada[key] for key in ("player", "game", "time", "seed", "scores", "failedClaims")],
            ["ada", "idle", LATER, self.reply("show ada")["seed"], self.scores("ada.replay"), 0],
        )
        self.assertEqual((bo["verdict"], bo["failedClaims"]), ("accepted", 1))
        totals = last["totals"]
        self.assertEqual((totals["failedClaims"], totals["playersWithFailedClaims"]), (1, 1))
        text = self.reprise("audit --store sqlite:r.db").stdout
        for report in text, totals["note"], self.read("a.html").decode():
            for words in "own history", "1 failed claim,", "register claims", "reprise investigate":
                self.assertIn(words, report)
        server = self.serve("--store", "sqlite:r.db")
        remote = self.lines(f"audit --server {server} --player ada --player bo")
        self.assertEqual(remote, [ada, bo, last])

    def test_listings_say_whose_each_row_is(self) -> None:
        self.fill()
        seed, scores = self.reply("show ada")["seed"], self.scores("ada.replay")
        self.flags = ["--store", "sqlite:r.db"]
        # The grant lands on the tick of the save before, which must not be given its coins.
        self.reprise("register send ada --actor shop --reason order", json.dumps(GRANT))
        self.reprise(f"register catch-up ada --now {LATER}")
        entries = self.reply("register history ada")["entries"]
        (sent,) = self.reply("register commands ada")["commands"]
        for row in *entries, sent:
            self.assertEqual((row["player"], row["game"], row["seed"]), ("ada", "idle", seed))
        self.assertEqual(entries[1]["scores"], scores)
        self.assertEqual(entries[2]["scores"]["wealth"], scores["wealth"] + 5)
        (claim,) = self.reply("register claims")["claims"]
        self.assertEqual(claim["commands"], [{"tick": "0", "command": GRANT}])
        self.assertEqual(claim["illegalCommand"]["data"], GRANT)
        self.assertEqual((claim["game"], claim["scores"]), ("idle", entries[0]["scores"]))

    def test_a_room_at_fault_names_its_players(self) -> None:
        self.flags = ["--store", "sqlite:r.db"]
        self.reprise("room create duel gen1-battle ada bo")
        with closing(sqlite3.connect(self.folder / "r.db")) as store, store:
            store.execute("DELETE FROM room_steps")
        room, _ = self.lines("audit --jsonl a.jsonl", code=1)
        # A resumed audit takes in a new player, and looks at the room afresh.
        self.reprise("register create cy idle")
        self.reprise("audit --jsonl a.jsonl --resume", code=1)
        cy, again = map(json.loads, self.read("a.jsonl").splitlines())
        self.assertEqual((cy["player"], again), ("cy", room))
        self.assertEqual((room["player"], room["game"]), ("ada, bo", "gen1-battle"))
        self.assertRegex(room["time"], r"^\d{4}-")

    def test_the_page_has_no_password(self) -> None:
        server = os.environ.get("REPRISE_TEST_POSTGRES")
        if not server:
            self.skipTest("a store's URL in a page, since REPRISE_TEST_POSTGRES is not set")
        schema = f"reprise_rows_{os.getpid()}"
        psql = ["psql", "-Xq", server, "-c"]
        subprocess.run([*psql, f"CREATE SCHEMA {schema}"], check=True)
        self.addCleanup(subprocess.run, [*psql, f"DROP SCHEMA {schema} CASCADE"], check=True)
        url = f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{schema}"
        self.fill(url)
        for secret in url.replace("@", ":hunter2@", 1), f"{url}&password=hunter2":
            self.reprise(f"audit --store {secret} --html a.html")
            page = self.read("a.html").decode()
            self.assertIn("Store<dd>postgresql://", page)
            self.assertNotIn("hunter2", page)
