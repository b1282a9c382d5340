"""A register with an exploit that can be priced by hand.

The mended vein gives one ore and 20 xp each second, without fail. The faulty one gives ten ore. An
ore is worth 4 coins, and the tenth earns the 50 coins of a first step.
"""
import csv
import io
import json
from typing import Any

from program import ProgramTest

NEW_YEAR = 1_767_225_600
SINCE = f"--from @{NEW_YEAR}"  # Until then, the game's own pack was in force.
MINE = {"start": {"activity": "copper-vein"}}
STOP: dict[str, Any] = {"stop": {}}
WHO = "--actor desk --reason copper"
TAKE_BACK = f"register take-back gains.csv {WHO}"


def at(seconds: int) -> str:
    return f"@{NEW_YEAR + seconds}"


def ore(qty: int) -> dict[str, Any]:
    return {"revoke": {"items": [{"item": "copper-ore", "qty": str(qty)}]}}


def sell(qty: int) -> dict[str, Any]:
    return {"sell": {"item": "copper-ore", "qty": qty}}


class Desk(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.packs: list[str] = []
        self.pack("mended", 1)
        self.pack("faulty", 10)
        self.where = ["--store", "sqlite:db"]
        self.call("register create of-another-game ring")
        self.faulty = self.activate("faulty", 0)

    def pack(self, name: str, ores: int, xp: int = 20) -> None:
        drops = [{"entries": [{"item": "copper-ore", "weight": 1, "quantity": [ores, ores]}]}]
        self.patch_copper(name, durationTicks=10, xp=xp, drops=drops, success={"base": 1})
        with self.editing(f"{name}/skills.json") as skills:
            for skill in skills:
                skill.pop("finds", None)
        self.packs += ["--content", name]

    def call(self, line: str, *more: str, code: int = 0) -> list[Any]:
        return self.lines(line, *more, *self.where, code=code)

    def activate(self, name: str, second: int) -> str:
        content_hash = str(self.call(f"register put-content idle {name}")[0]["contentHash"])
        self.call(f"register activate idle {content_hash} --at {at(second)}")
        return content_hash

    def play(self, player: str, until: int, *timed: tuple[int, Any]) -> None:
        """Commits a player's commands. All times are seconds."""
        self.call(f"register get {player} -o head.json")
        head = json.loads(self.read("head.json"))
        log = [json.dumps({"tick": 10 * second, "command": command}) for second, command in timed]
        self.write("log.jsonl", "\n".join(log))
        ticks = 10 * until - int(head["tick"])
        self.reprise(f"run head.json --ticks {ticks} --commands log.jsonl -o claim", *self.packs)
        commit = f"register commit {player} claim --commands log.jsonl --counter {head['counter']}"
        self.call(commit, "--now", at(until))

    def join(self, player: str, until: int, *timed: tuple[int, Any]) -> None:
        self.call(f"register create {player} idle --now {at(0)}")
        self.play(player, until, *timed)

    def catch_up(self, player: str, second: int) -> Any:
        return self.call(f"register catch-up {player} --now {at(second)}")[0]["head"]["save"][
            "state"
        ]

    def price(self, flags: str = "", code: int = 1) -> dict[str, Any]:
        start = "" if "--from" in flags else SINCE
        rows = self.call(f"impact --with mended --csv gains.csv {start} {flags}", code=code)
        return {row["player"]: row for row in rows[:-1]}

    def statuses(self, line: str = TAKE_BACK, code: int = 0) -> dict[str, str]:
        return {row["player"]: row["status"] for row in self.call(line, code=code)[:-1]}

    def refuses(self, line: str, *words: str) -> None:
        message = self.reprise(line, *self.where, code=2).stderr
        for word in words:
            self.assertIn(word, message)

    def table(self, name: str = "gains.csv") -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.read(name).decode())))

    def save_table(self, rows: list[dict[str, str]], **dialect: Any) -> None:
        text = io.StringIO()
        writer = csv.DictWriter(text, sorted(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
        self.write("gains.csv", "\ufeff" + text.getvalue())
