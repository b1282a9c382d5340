"""Pricing an exploit and taking it back, worked by hand.

The mended vein gives one ore and 20 xp each second, without fail. The faulty one gives ten ore. An
ore is worth 4 coins.
"""
import contextlib
import csv
import io
import json
import sqlite3
from typing import Any

from program import ProgramTest

NEW_YEAR = 1_767_225_600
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
        self.write(f"{name}/first-steps.json", [])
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
        rows = self.call(f"impact --with mended --csv gains.csv {flags}", code=code)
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


class Pricing(Desk):
    def test_from_exploit_to_remedy(self) -> None:
        self.join("ada", 100, (0, MINE), (60, STOP))
        self.join("bob", 100, (0, MINE), (10, STOP), (20, sell(100)))
        self.join("cy", 100, (0, {"start": {"activity": "pine-stand"}}))
        for player in "ada", "cy":
            self.call(f"register send {player} {WHO}", '{"grant": {"coins": 500}}')
            self.catch_up(player, 110)
        self.activate("mended", 120)

        rows = self.price()
        self.assertEqual(rows["ada"]["gained"], {"wealth": 540 * 4})
        self.assertEqual((rows["ada"]["command"], rows["ada"]["doubts"]), (ore(540), []))
        self.assertEqual(rows["ada"]["scores"]["wealth"], 600 * 4 + 500)
        # Bob would have had ten ore, and could not have sold a hundred.
        self.assertEqual(rows["bob"]["goods"], {"coins": "400", "items": {"copper-ore": "-10"}})
        self.assertEqual(rows["bob"]["command"], {"revoke": {"coins": "360"}})
        self.assertEqual(rows["bob"]["firstIllegal"]["command"]["sell"]["qty"], "100")
        self.assertEqual((rows["cy"]["changed"], rows["cy"]["command"]), (False, None))

        # She has sold all but a hundred since, and so pays for the rest.
        self.play("ada", 115, (112, sell(500)))
        ada, bob, _ = self.call(TAKE_BACK, "--dry-run", code=1)
        revoked = ada["expected"][0]["revoked"]
        self.assertEqual((revoked["items"][0]["qty"], revoked["owed"]["charged"]), ("100", "1760"))
        self.assertEqual((ada["status"], bob["status"]), ("unsent", "held"))
        self.assertEqual(len(self.call("register commands ada")[0]["commands"]), 1)

        self.assertEqual(self.statuses(code=1), {"ada": "waiting", "bob": "held"})
        self.assertEqual(self.catch_up("ada", 130)["coins"], str(500 + 60 * 4))
        again = self.statuses(TAKE_BACK + " --despite-doubts")
        self.assertEqual(again, {"ada": "taken", "bob": "waiting"})
        self.call("register take-back gains.csv --report --csv taken.csv")
        self.assertEqual(json.loads(self.table("taken.csv")[0]["events"]), ada["expected"])
        _, sent = self.call("register commands ada")[0]["commands"]
        self.assertEqual((sent["actor"], sent["reason"]), ("desk", "copper"))

        # It is deducted whether it has landed within the period or after it, or still waits.
        for flags in "", f"--to {at(100)}":
            self.assertEqual([row["command"] for row in self.price(flags).values()], [None] * 3)

    def test_dates_cut_through_a_catch_up(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.catch_up("ada", 100)
        row = self.price(f"--from {at(20)} --to {at(50)}")["ada"]
        self.assertEqual((row["command"], row["time"]), (ore(30 * 9), "2026-01-01T00:00:50Z"))
        self.assertFalse(self.price(f"--from {at(200)}", code=0)["ada"]["changed"])
        self.refuses(f"impact --with mended --from {at(2)} --to {at(1)}", "--to is before")

    def test_what_a_restore_undid_is_not_owed(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.play("ada", 50)
        self.assertEqual(self.price()["ada"]["command"], ore(50 * 9))
        self.call(f"register restore ada --counter 1 {WHO} --now {at(50)}")
        self.refuses(TAKE_BACK, "line 2: ada: they have been restored", "nothing was sent")
        self.assertEqual(self.price(f"--to {at(40)}")["ada"]["command"], ore(10 * 9))
        self.catch_up("ada", 55)
        self.assertEqual(self.price()["ada"]["command"], ore(15 * 9))

        # A restore past the take-back, and the first restore too, brings all the gain back.
        self.statuses()
        self.catch_up("ada", 55)
        self.call(f"register restore ada --counter 2 {WHO} --now {at(60)}")
        self.assertEqual(self.statuses(), {"ada": "undone"})
        self.assertEqual(self.price()["ada"]["command"], ore(50 * 9))

    def test_pruned_history_is_not_priced(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.call(f"register restore ada --counter 1 {WHO} --now {at(10)}")
        self.catch_up("ada", 30)
        # A restore leaves a checkpoint, to which a server with --retention cuts the history back.
        with contextlib.closing(sqlite3.connect(self.folder / "db")) as store, store:
            for table in "checkpoints", "history":
                store.execute(f"DELETE FROM {table} WHERE player = 'ada' AND counter < 2")
        row = self.price()["ada"]
        self.assertEqual(row["command"], ore(20 * 9))
        self.assertIn("before 2026-01-01T00:00:10Z is no longer kept", row["notes"][0])

    def test_an_ordinary_patch_is_not_priced(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.pack("later", 2, xp=30)
        self.activate("later", 30)
        self.catch_up("ada", 100)
        self.refuses("impact --with mended", "more than one pack", self.faulty, "xp: 30, mended 20")
        for flags in f"--instead-of {self.faulty}", f"--to {at(30)}":
            row = self.price(flags)["ada"]
            self.assertEqual((row["command"], row["gained"]), (ore(270), {"wealth": 270 * 4}))

    def test_a_mend_that_changes_more_is_doubted_and_a_loser_pays_nothing(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.pack("richer", 12, xp=21)
        ada, last = self.call("impact --with richer", code=1)
        self.assertEqual((ada["gained"]["mining-xp"], ada["command"]), (-10, None))
        self.assertEqual(ada["notes"], ["they lost goods worth 80 coins by it"])
        self.assertIn("the mend makes 2 changes", ada["doubts"][0])
        paths = [one["path"] for one in last["totals"]["faultyPacks"][0]["differences"]]
        self.assertIn("rocks.json[copper-vein].xp", paths)

    def test_a_mend_may_take_an_item_out_of_the_game(self) -> None:
        self.pack("planted", 1)
        with self.editing("planted/items.json") as items:
            items.append({"id": "test-ore", "name": "Test ore", "value": 7})
        with self.editing("planted/rocks.json") as rocks:
            rocks[1]["drops"].append({"entries": [{"item": "test-ore", "weight": 1}]})
        self.activate("planted", 0)
        self.join("ada", 10, (0, MINE))
        row = self.price()["ada"]
        self.assertEqual(
            (row["gained"], row["goods"]), ({"wealth": 70}, {"items": {"test-ore": "10"}})
        )

    def test_an_auditor_prices_through_a_server_and_cannot_take(self) -> None:
        self.join("ada", 10, (0, MINE))
        on_store = self.price()
        self.write("tokens", "auditor eve auditor-token-0000\n")
        self.write("token", "auditor-token-0000")
        address = self.serve(*self.where, "--tokens", "tokens")
        self.where = ["--server", address, "--token-file", "token"]
        self.assertEqual(self.price(), on_store)
        self.assertEqual(self.statuses(TAKE_BACK + " --dry-run"), {"ada": "unsent"})
        self.refuses(TAKE_BACK, "SendServerCommand")


class Tables(Desk):
    def test_a_table_from_a_spreadsheet(self) -> None:
        for player in "007", "7", "=cy":
            self.join(player, 10, (0, MINE))
        self.price()
        bond, seven, cy = self.table()
        for row, words in (
            (bond | {"player": "7"}, 'line 3: player: "7" has the receipt of "007"'),
            (bond | {"command": '{"stop": {}}'}, "it is not a server command"),
            (bond | {"command": json.dumps(ore(1)).replace("copper", "coper")}, "coper-ore"),
            (bond | {"command": "revoke 90"}, "line 3: command"),
            (bond | {"receipt": bond["receipt"][:-1]}, "it has been altered"),
            (seven, "has a command on line 2 too"),
        ):
            self.save_table([seven, row])
            self.refuses(TAKE_BACK, words)
        self.assertEqual(self.call("register commands 7")[0]["commands"], [])

        self.assertEqual(cy["player"], "'=cy")
        edited = bond | {"player": "'007", "command": json.dumps(ore(80), indent=1)}
        self.save_table([edited, seven | {"command": ""}, cy], delimiter=";")
        self.assertEqual(self.statuses(), {"007": "waiting", "=cy": "waiting"})
        self.assertEqual(self.catch_up("007", 10)["bank"], {"copper-ore": "20"})
        self.save_table([bond])
        self.refuses(TAKE_BACK, "was sent already")
        self.assertEqual(self.price()["007"]["command"], ore(10))

    def test_two_tables_of_one_period_do_not_both_charge(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.call(f"impact --with mended --to {at(5)} --csv early.csv", code=1)
        self.price()
        self.statuses()
        self.refuses(f"register take-back early.csv {WHO}", "price it again")


class Netting(ProgramTest):
    def take_back(self, played: dict[str, Any], mended: dict[str, Any]) -> Any:
        self.reprise("new idle --seed 1 -o new.json")
        for name, state in ("played.json", played), ("mended.json", mended):
            with self.editing("new.json", name) as save:
                save["state"].update(state)
        return self.reply("ask idle take-back --save played.json --save mended.json")

    def test_what_is_left_for_a_loss_is_rounded_up(self) -> None:
        answer = self.take_back({"bank": {"copper-ore": 10}}, {"coins": 9})
        self.assertEqual(answer["command"]["revoke"]["items"], ore(7)["revoke"]["items"])

    def test_a_ware_goes_only_if_none_of_their_own_coins_bought_it(self) -> None:
        lamp = {"wares": {"lamp": 1}, "coins": 100}
        self.assertEqual(
            self.take_back(lamp, {"coins": 100})["command"]["revoke"]["wares"], ["lamp"]
        )
        self.assertIsNone(self.take_back(lamp, {"coins": 101}).get("command"))

    def test_coins_count_at_the_wheel_and_experience_stays(self) -> None:
        played = {"coins": 5, "stats": {"boughtIn": 100}, "xpTenths": {"mining": 10}}
        answer = self.take_back(played, {"coins": 30})
        self.assertEqual(answer["command"]["revoke"]["coins"], "75")
        self.assertEqual(answer["notes"], ["it cannot take back experience"])
