"""`reprise room`, and rooms' replays in the other commands. tests/sdk/stakes is the game."""
import base64
import hashlib
import json
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from program import PROGRAM, ProgramTest

RULES = ["--plugin", str(Path(PROGRAM).parent / "stakes-plugin.so")]
STORE = ["--store", "sqlite:rooms.db"]


class Rooms(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.flags = RULES + STORE
        for player in ("ada", "bob"):
            self.reprise(f"register create {player} stakes")

    def create(self, *more: str) -> Any:
        return self.reply("room create den stakes ada bob", *more)["room"]

    def view(self, player: str) -> Any:
        return self.reply(f"room view den {player}")["update"]["view"]

    def test_a_room_from_start_to_replay(self) -> None:
        created = self.reprise("room create den stakes ada bob").stdout
        self.assertIn("den: stakes, open; seats 1 ada, 2 bob", created)
        commitment = created.split()[-1]
        cards = [self.view(player)["own"]["card"] for player in ("ada", "bob")]
        self.assertIn(f"card {cards[1]}, coins 10", self.reprise("room view den bob").stdout)
        self.assertEqual(self.view("")["own"]["seat"], 0)
        self.assertIn("has not ended", self.reprise("room replay den -o r", code=2).stderr)
        for player in ["ada", "bob"] * 3:
            self.reprise(f"room send den {player} call")
        updates = self.lines("room watch den ada")
        self.assertEqual([int(u["number"]) for u in updates], list(range(1, len(updates) + 1)))
        self.assertEqual(sum(len(u["events"]) for u in updates), 3)
        self.assertEqual(self.lines("room watch den ada --after 2"), updates[2:])
        self.assertEqual(self.reply("room list --open")["rooms"], [])
        self.assertIn("den: stakes, ended", self.reprise("room list stakes --player bob").stdout)
        self.reprise("room replay den -o r")

        self.flags = RULES
        self.assertIn(f"commitment: {commitment}", self.reprise("check r").stdout)
        self.reprise(f"check r --commitment {commitment.upper()}")
        wrong = self.reprise(f"check r --commitment {'0' * 64}", code=1)
        self.assertIn("not the one given", wrong.stdout)
        self.assertIn("64 hex digits", self.reprise("check r --commitment", "", code=2).stderr)
        terms = self.reply("show r")["start"]["room"]
        secret = base64.b64decode(terms["salt"]) + base64.b64decode(terms["key"])
        self.assertEqual(hashlib.blake2b(secret, digest_size=32).hexdigest(), commitment)
        self.assertEqual(self.reply("show r --seat 1"), updates[-1]["view"])
        self.fails("show r --seat 3", "nobody is in seat 3")
        told = self.reprise("show r --told --commands").stdout
        self.assertEqual((told.count("to everyone: "), told.count("> seat 2: call")), (3, 3))
        rows = self.lines("show r --told --commands")
        calls = [r for r in rows if r["kind"] == "command" and r["seat"] == 2]
        self.assertEqual([list(r["command"]) for r in calls], [["call"]] * 3)
        self.assertEqual([r.get("to") for r in rows].count({"everyone": True}), 3)
        self.assertIn("server commands (2)", self.reprise("audit r", code=1).stdout)
        self.reprise("audit r --trusted")
        self.write("room.json", self.reply("show r")["start"])
        self.fails("upgrade room.json", "it is a room's")

    def test_a_refusal_is_1_and_an_error_is_2(self) -> None:
        self.create()
        self.reprise("register create cy stakes")
        self.assertIn("the room is full", self.reprise("room join den cy", code=1).stdout)
        self.reprise("room send den ada call")
        refused = self.reply("room send den ada call", code=1)
        self.assertEqual(refused["refusalReason"], "you have called already")
        for line, cause in {
            "send den cy call": "seat",
            "send attic ada call": "attic",
            "send den ada fold": "fold",
            "send den ada missing.json": "missing.json",
            "create den stakes ada": "den",
            "prune": "--before",
        }.items():
            self.assertIn(cause, self.reprise(f"room {line}", code=2).stderr)
        self.reprise("room leave den bob")
        self.assertEqual(self.reply("room join den cy")["seat"], 3)
        self.reprise("room close den")
        self.assertEqual(self.reply("room prune --older-than 1d")["prunedCount"], "0")

    def test_a_command_in_every_form(self) -> None:
        self.create()
        give = '{"give": {"coins": 1, "to": "nobody"}}'
        self.write("give.json", f"\ufeff{give}\r\n".encode("utf-16-le"))
        for form in (give, "give 1 nobody", "give to=nobody coins=1", "give.json", "-"):
            self.reprise("room send den ada", form, piped=give)
        self.assertEqual(self.view("ada")["own"]["coins"], "5")

    def test_a_messy_setup(self) -> None:
        setup = '{\r\n  "Title": "Café"\r\n}\r\n'
        for number, encoding in enumerate(("utf-8-sig", "utf-16", "utf-16-be")):
            self.write("setup.json", setup.encode(encoding))
            self.reprise(f"room create r{number} stakes ada --setup setup.json")
            self.assertIn("Café round 1", self.reprise(f"room view r{number} ada").stdout)
        for bad, cause in (
            (setup.encode("latin-1"), "line 2"),
            (b'{"titel": "x"}', "titel"),
            (b"", "empty"),
        ):
            self.write("setup.json", bad)
            message = self.reprise("room create bad stakes ada --setup setup.json", code=2).stderr
            self.assertRegex(message, f"setup.json.*{cause}")

    def test_looking_makes_a_deadline_fall_due(self) -> None:
        before = (datetime.now(timezone.utc) - timedelta(minutes=1)).isoformat("T", "seconds")
        self.create("--now", before)
        self.reprise(f"room send den bob call --now {before}")
        self.assertEqual(self.view("bob")["own"]["coins"], "12")

    def test_play_takes_piped_lines_and_keeps_text_as_text(self) -> None:
        self.create("--setup", json.dumps({"title": "\x1b[2J"}))
        lines = "help\n\nfold\ngive 99 \x1b[31m\nC\ncall\nquit\ngive 1 bob\n"
        out = self.reprise("room play den ada", piped=lines).stdout
        for words in (
            "give coins=VALUE to=VALUE",
            "Sorry: ",
            "too few",
            "called already",
            "keep your seat",
        ):
            self.assertIn(words, out)
        self.assertNotIn("\x1b", out)
        own = self.view("ada")["own"]
        self.assertEqual((own["hasCalled"], own["coins"]), (True, "10"))
        self.assertIn("gains 2", self.reprise("room play den bob", piped="c").stdout)

    def test_play_shows_the_other_seats_moves_through_a_server(self) -> None:
        server = ["--server", self.serve(*self.flags)]
        self.flags = RULES + server
        self.create()
        line = [PROGRAM, "room", "play", "den", "ada", *self.flags]
        with subprocess.Popen(
            line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as ada:
            assert ada.stdin is not None and ada.stdout is not None
            for number in (1, 2, 3):
                next(line for line in ada.stdout if f"round {number}" in line)
                print("c", file=ada.stdin, flush=True)
                self.reprise("room send den bob call")
            self.assertIn("That was the last update.", ada.stdout.read())
        self.assertEqual(ada.returncode, 0)

        self.flags = server
        self.assertIn('"rounds": 3', self.reprise("room view den ada").stdout)
        self.assertIn("--plugin", self.reprise("room send den ada call", code=2).stderr)


class RoomGames(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.flags = RULES

    def test_games_lists_seats_and_mail(self) -> None:
        listed = self.reprise("games").stdout
        self.assertIn("rooms of 2 seats, with spectators; players bring their stakes/purse", listed)
        self.assertIn("sends and receives mail", listed)

    def test_the_shell_completes_a_rooms_game(self) -> None:
        self.flags = []
        script = self.reprise("completion").stdout
        script += 'COMP_WORDS=("$0" room create den "") COMP_CWORD=4; _reprise; echo $COMPREPLY'
        completed = subprocess.check_output(["bash", "-c", script, PROGRAM], text=True)
        self.assertEqual(completed.strip(), self.reply("games")["games"][0]["name"])

    def test_synctest_takes_what_is_brought_and_checks_deadlines(self) -> None:
        self.write("purse.json", {"coins": 3})
        self.assertIn("deadlines", self.reprise("synctest stakes --bring purse.json").stdout)
        self.fails('synctest stakes --bring {"gems":1}', "gems")
        self.fails('synctest stakes --bring {"coins":0}', "refused the first player")
        late = self.reprise('synctest stakes --setup {"flaw":"late-deadline"}', code=1).stdout
        self.assertIn("the deadline trial fails", late)
        self.reprise("check stakes-desync.replay")
