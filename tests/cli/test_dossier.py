"""The pages of `reprise investigate --html`. web/viewer/test/dossier.test.mjs opens one."""
import base64
import json
import os
import re
import shutil
import subprocess
from datetime import datetime, timedelta
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from program import PROGRAM, ProgramTest

STORE = "sqlite:r.db"
HOSTILE = "-<img src=x onerror=alert(1)>'\"$(touch x)`touch x`&amp;{{game}}</script>"
DAY = 1440  # Minutes.
START = datetime(2026, 3, 2, 9)


def at(minutes: int) -> str:
    return f"{(START + timedelta(minutes=minutes)).isoformat()}Z"


class Page(HTMLParser):
    """A page as a browser would read it."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.source = source
        self.tags: list[tuple[str, dict[str, Any]]] = []
        self.text = ""
        self.rows: list[str] = []  # Of the timeline.
        self.commands: list[str] = []
        self.in_row = False
        self.inside = ""
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, Any]]) -> None:
        self.tags.append((tag, dict(attrs)))
        self.inside = tag
        if tag == "li":
            self.in_row = True
            self.rows.append("")

    def handle_endtag(self, tag: str) -> None:
        self.in_row = self.in_row and tag != "ol"
        self.inside = ""

    def handle_data(self, data: str) -> None:
        if self.inside in ("script", "style") or not data.strip():
            return
        self.text += data.strip() + " "
        if self.in_row:
            self.rows[-1] = f"{self.rows[-1]} {data.strip()}".strip()
        if self.inside == "pre":
            self.commands.append(data)

    def downloads(self) -> dict[str, bytes]:
        links = [link for tag, link in self.tags if "download" in link]
        return {a["download"]: base64.b64decode(a["href"].split(",")[1]) for a in links}


class Dossier(ProgramTest):
    content: tuple[str, ...] = ()  # What the devices play under.

    def write_lines(self, name: str, lines: list[Any]) -> None:
        self.write(name, "".join(json.dumps(line) + "\n" for line in lines))

    def call(self, verb: str, minute: int, *more: str, code: int = 0) -> Any:
        line = f"register {verb} --store {STORE} --json --now {at(minute)}"
        return json.loads(self.reprise(line, *more, code=code).stdout)

    def sit(
        self, player: str, device: str, minute: int, *commands: Any, forge: bool = False
    ) -> None:
        """Five minutes of the idle game."""
        who = (f"--device={device}", "--", player)
        head = self.call("catch-up -o head.save", minute, *who)["head"]
        lines = [{"tick": head.get("tick", 0), "command": command} for command in commands]
        self.write_lines("log", lines)
        self.reprise("run head.save --ticks 3000 --commands log -o claim.json", *self.content)
        if forge:
            with self.editing("claim.json") as claim:
                claim["state"]["coins"] = "900000"
        verb = f"commit --counter {head['counter']} --commands log"
        self.call(verb, minute + 5, *who, "claim.json", code=int(forge))

    def page(self, line: str, *more: str, code: int = 1) -> Page:
        self.reprise(f"investigate --html page.html {line}", *more, code=code)
        return Page(self.read("page.html").decode())

    def shell(self, commands: list[str]) -> None:
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        done = subprocess.run(
            ["bash", "-c", " && ".join(commands)],
            cwd=self.folder,
            env={**os.environ, "PATH": path, "REGISTER": STORE},
            capture_output=True,
        )
        self.assertIn(done.returncode, (0, 1), done.stderr)

    def assert_rows(self, page: Page, *starts: str) -> None:
        self.assertEqual([row[: len(start)] for row, start in zip(page.rows, starts)], list(starts))
        self.assertEqual(len(page.rows), len(starts), page.rows)

    def test_one_timeline_tells_all_that_happened(self) -> None:
        self.call("create", 0, "ada", "idle")
        self.sit("ada", "phone", 1, {"start": {"activity": "copper-vein"}})
        self.sit("ada", "phone", 10)
        goods = '{"grant": {"coins": 1500, "items": [{"item": "copper-sword", "qty": 2}]}}'
        self.call("send --actor shop --reason order --receipt r-81", 20, "ada", goods)
        self.patch_copper("patch", xp=77)
        pack = self.reply(f"register put-content idle patch --store {STORE}")["contentHash"]
        self.reprise(f"register activate idle {pack} --store {STORE} --at {at(100)}")
        self.content = ("--content", "patch")
        self.sit("ada", "laptop", 3 * DAY, {"buyIn": {"coins": 40}})
        self.sit("ada", "laptop", 3 * DAY + 120, forge=True)
        self.call("hide --actor eve --reason forgery", 4 * DAY, "ada")
        self.call("restore --counter 2 --actor eve --reason appeal", 4 * DAY + 1, "ada")

        page = self.page(f"--store {STORE} --player ada")
        self.assert_rows(
            page,
            "09:00 Start Began a new game",
            "09:01 Play Played for 14 min on “phone” Counters 1 to 4.",
            "09:20 Purchase Grant: 2 × copper-sword, 1,500 coins By “shop”. Reason: “order”. "
            "Receipt “r-81”. It landed at counter 5, with this result. Granted: 2 × copper-sword, ",
            "09:00 Away Back after 2 d 23 h away. The game ran on for 4 h of it",
            "09:00 Device Changed from “phone” to “laptop”",
            "09:00 Play Played for 5 min on “laptop” Counters 5 to 6.",
            f"09:00 Patch The save moved to another version of the game Rules 2, content {pack}",
            "09:05 Transfer Bought chips for 40 coins",
            "11:00 Play Played for 5 min on “laptop” Back after 1 h 55 min away. "
            "The game ran on for all of it.",
            "11:00 Sign A failed claim",
            "11:05 Failed claim A save from “laptop” did not follow from the play "
            "For “coins” it claimed 900,000, where the play gives ",
            "09:00 Boards Hidden from the leaderboards By “eve”. Reason: “forgery”.",
            "09:01 Restore Put back to how things were at counter 2 By “eve”. Reason: “appeal”.",
        )
        for words in (
            "A sign is not a verdict.",
            "Room for doubt. A rare fault in the game's client",
            "Leaderboards Hidden at present",
            "“phone” 1 14 min 2 Mar 2026, 09:01 2 Mar 2026, 09:15",
            "“laptop” 2 10 min 5 Mar 2026, 09:00 5 Mar 2026, 11:05",
            "5 min of the game, which is all of the stretch",
            "Total xp",
        ):
            self.assertIn(words, page.text)
        self.assertNotIn(json.loads(self.read("claim.json"))["seed"], page.text)
        self.assertEqual((self.folder / "page.html").stat().st_mode & 0o077, 0)

        # The stretch holds the pack that only the store has, and the commands make the same bytes.
        self.shell(page.commands)
        self.assertEqual(
            page.downloads(), {"failed-claim.replay": self.read("failed-claim.replay")}
        )
        self.reprise("check failed-claim.replay")

        token = "0123456789abcdef"
        self.write("tokens", f"auditor eve {token}\n")
        self.write("token", token)
        server = self.serve("--store", STORE, "--tokens", "tokens")
        remote = self.page(f"--server {server} --token-file token --player ada")
        self.assertEqual((remote.rows, remote.downloads()), (page.rows, page.downloads()))
        self.assertNotIn(token, remote.source)

        morning = self.page(f"--store {STORE} --player ada --from {at(8)} --to {at(30)}", code=0)
        self.assert_rows(morning, "09:10 Play Played for 5 min on “phone”", "09:20 Purchase")
        self.assertIn("Nothing unusual was found", morning.text)
        self.assertNotIn("script", [tag for tag, _ in morning.tags])

    def test_a_log_that_comes_late_in_slices_was_no_absence(self) -> None:
        self.call("create", 0, "ada", "idle")
        self.call("catch-up ada -o head.save", 0)
        for hour in (1, 2, 3):
            self.write("log", json.dumps({"mark": 36_000 * hour}) + "\n")
            self.reprise("run head.save --ticks 36000 -o claim.save")
            commit = f"commit ada claim.save --counter {hour} --commands log -o head.save"
            self.call(commit + " --partial" * (hour < 3), 180)
        self.assert_rows(
            self.page(f"--store {STORE} --player ada", code=0),
            "09:00 Start",
            "09:00 Play Opened the game",
            "09:00 Play Played for 3 h on “cli” Counters 2 to 4.",
            "12:00 Sent late 3 h of play arrived late",
        )

    def test_hostile_text_stays_text(self) -> None:
        self.call("create", 0, "--", HOSTILE, "idle")
        paperwork = [f"--{flag}={HOSTILE}" for flag in ("actor", "reason", "receipt")]
        self.call("send", 1, *paperwork, "--", HOSTILE, '{"grant": {"coins": 1}}')
        self.sit(HOSTILE, HOSTILE, 2, forge=True)

        summary = self.page(f"--store {STORE}")
        self.assertIn("Of 1 player whose play was checked, 1 player showed signs", summary.text)
        self.assertIn(f"{HOSTILE} in idle A failed claim", summary.text)
        self.assertEqual({"script", "img", "a"} & {tag for tag, _ in summary.tags}, set())
        self.shell(summary.commands)
        page = Page(self.read("dossier.html").decode())
        self.assertIn(f"Player dossier {HOSTILE} Game idle", page.text)
        self.assertIn(f"Played for 5 min on “{HOSTILE}”", page.text)
        self.assertIn(f"By “{HOSTILE}”. Reason: “{HOSTILE}”. Receipt “{HOSTILE}”.", page.text)
        self.assertNotIn("<img", page.source)
        self.shell(page.commands)
        self.assertEqual(self.read("failed-claim.replay"), page.downloads()["failed-claim.replay"])
        self.assertFalse((self.folder / "x").exists())

    def test_a_shared_desync_counts_against_nobody(self) -> None:
        self.mine()
        with self.editing("end.json") as claim:
            claim["state"]["coins"] = str(int(claim["state"]["coins"]) + 1)
        case = {"save": "start.save", "log": "log.jsonl", "claim": "end.json"}
        cases = [{**case, "player": f"p{i}", "now": at(i)} for i in range(6)]
        self.write_lines("cases.jsonl", cases)
        self.assertIn("idle coins is a little off 6", self.page("cases.jsonl", code=0).text)
        row = self.page("cases.jsonl --player p3", code=0).rows[-1]
        self.assertIn("Desync A save did not follow from the play", row)
        self.assertIn("6 players had saves fail in this way", row)

    def test_a_copy_comes_with_its_original_even_where_there_is_no_viewer(self) -> None:
        self.reprise("new platformer --seed 3 -o start.save")
        self.reprise("run start.save --ticks 3000 --bot 1 --replay run.replay")
        cases = [{"replay": "run.replay", "player": f"p{i}", "now": at(i)} for i in (1, 2)]
        self.write_lines("cases.jsonl", cases)
        moved = shutil.copy(PROGRAM, self.folder)
        line = "investigate cases.jsonl --player p2 --html page.html"
        done = subprocess.run([moved, *line.split()], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 1, done.stderr)
        page = Page(self.read("page.html").decode())
        self.assertEqual(list(page.downloads()), ["copied.replay", "original.replay"])
        self.assertIn("From “p1”: 49 s of the game", page.text)
        self.assertIn("This page has no viewer", page.text)
        self.assertEqual({"script", "button"} & {tag for tag, _ in page.tags}, set())

    def test_a_damaged_file_is_owned_up_to(self) -> None:
        self.mine()
        self.write("half.replay", self.read("run.replay")[:-20])
        cases = [{"replay": name, "player": "ada"} for name in ("run.replay", "half.replay")]
        self.write_lines("cases.jsonl", cases)
        page = self.page("cases.jsonl --player ada", code=2)
        self.assertRegex(page.text, "Some of the history is missing here: .* truncated")
        self.assertEqual(len(page.rows), 1)

    def test_mail_and_a_native_plugin(self) -> None:
        self.flags = ["--plugin", str(Path(PROGRAM).parent / "stakes-plugin.so")]
        self.call("create", 0, "bob", "stakes")
        self.call("create -o head.save", 0, "ada", "stakes")
        self.write("log", '{"tick": 0, "command": {"give": {"coins": 3, "to": "bob"}}}\n')
        self.reprise("run head.save --ticks 0 --commands log -o claim.json")
        with self.editing("claim.json") as claim:
            claim["state"]["tips"] = "900"
        self.call("commit ada claim.json --counter 0 --commands log", 1, code=1)

        page = self.page(f"--store {STORE} --player ada")
        self.assertIn("Mail to “bob”: 3 coins It is waiting to be given to “bob”.", page.text)
        self.assertIn("or its WebAssembly build with --module", page.text)
        self.assertEqual(list(page.downloads()), ["failed-claim.replay"])
        self.call("catch-up bob", 2)
        page = self.page(f"--store {STORE} --player bob", code=0)
        self.assertIn("Mail from “ada”: 3 coins It was given to “bob” on 2 Mar 2026", page.text)

    def test_years_of_sittings_are_merged_and_none_is_lost(self) -> None:
        self.mine()
        cases = [{"replay": "run.replay", "player": "ada", "now": at(i * DAY)} for i in range(1000)]
        self.write_lines("cases.jsonl", cases)
        page = self.page("cases.jsonl --player ada", code=0)
        self.assertIn("This history is long", page.text)
        self.assertLessEqual(len(page.rows), 200)
        counts = [re.search(r"Play (\d+) sittings", row) for row in page.rows]
        self.assertEqual(sum(int(count[1]) if count else 1 for count in counts), 1000)
        self.assertLess(len(page.source), 200_000)
