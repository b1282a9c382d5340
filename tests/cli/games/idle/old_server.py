"""Databases and saves as the server of Anamnesia Idle kept them."""
import json
import sqlite3
import time
from typing import Any

from program import SOURCE, ProgramTest

HOUR = 3_600_000
DAY = 24 * HOUR
NOW = int(time.time()) * 1000
SHARED_CASE = SOURCE.parent / "shared/cases/old-register.sqlite"


def old_save(name: str, at: int = NOW, **sim: Any) -> dict[str, Any]:
    """A hero in the ring, with a helm to play for."""
    usual = {
        "tick": 0,
        "rng": [1, 2, 3, 4],
        "player": {"name": name, "god": None},
        "skills": {},
        "equipment": {"head": "iron-helm"},
        "bank": [],
        "bankSlotsBought": 0,
        "coins": 0,
        "action": {"current": None, "queue": []},
        "stats": {},
        "tutorial": {"done": [], "dismissed": True},
        "combat": {"hp": 10, "eatAt": 0.25, "favour": 0, "bouts": {"open": True}},
        "hall": {"id": None, "rooms": {}, "gifts": [], "given": 0},
        "wheel": {"cart": [], "bought": 0, "paidThrough": 0},
        "bouts": {"settledThrough": 0, "owed": 0},
    }
    return {"version": 15, "saveCounter": 1, "writerId": "tab", "wallMs": at, "sim": usual | sim}


def cart(*gifts: tuple[str | None, int]) -> dict[str, Any]:
    """A save's `hall`, with these gifts to the hearth numbered from 1."""
    loads = [
        {"id": n, "room": "hearth", "tier": 2, "item": item, "qty": qty}
        for n, (item, qty) in enumerate(gifts, 1)
    ]
    return {"id": 7, "rooms": {"hearth": 1}, "gifts": loads, "given": len(loads)}


class MovingTest(ProgramTest):
    """`old` is old.sqlite, and every command is given a store."""

    def setUp(self) -> None:
        super().setUp()
        self.flags = ["--store", "sqlite:new.db"]
        self.old = sqlite3.connect(self.folder / "old.sqlite", isolation_level=None)
        self.addCleanup(self.old.close)
        self.old.execute("PRAGMA synchronous = OFF")
        self.old.executescript((SOURCE / "tests/games/idle/old-register.sql").read_text())

    def insert(self, table: str, **row: Any) -> int:
        marks = ", ".join("?" * len(row))
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})"
        return self.old.execute(statement, list(row.values())).lastrowid or 0

    def user(self, name: str, at: int = NOW, record: Any = None, **sim: Any) -> int:
        """Each has a younger account than the last."""
        (older,) = self.old.execute("SELECT COUNT(*) FROM users").fetchone()
        number = self.insert("users", name=name, created_at=NOW - 90 * DAY + older)
        text = (
            record if isinstance(record, str) else json.dumps(record or old_save(name, at, **sim))
        )
        self.insert("saves", user_id=number, record=text, updated_at=at)
        return number

    def move(self, *flags: str) -> str:
        report = self.reprise("register import idle old.sqlite", *flags).stdout
        self.reprise("books check")
        return report

    def hero(self, player: str, command: str = "get") -> Any:
        self.reprise(f"register {command} -o hero.json", player)
        return json.loads(self.read("hero.json"))["state"]

    def coins(self, player: str, command: str = "catch-up") -> int:
        return int(self.hero(player, command).get("coins", 0))

    def refusal(self, line: str) -> str:
        return self.reprise(line, code=2).stderr
