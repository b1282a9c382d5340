"""Pricing an exploit, worked by hand."""
import contextlib
import json
import sqlite3

from desk import MINE, SINCE, STOP, TAKE_BACK, WHO, Desk, at, ore, sell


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
        self.assertEqual(rows["ada"]["scores"]["wealth"], 600 * 4 + 500 + 50)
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
        self.assertEqual(self.catch_up("ada", 130)["coins"], str(500 + 50 + 60 * 4))
        again = self.statuses(TAKE_BACK + " --despite-doubts")
        self.assertEqual(again, {"ada": "taken", "bob": "waiting"})
        self.call("register take-back gains.csv --report --csv taken.csv")
        self.assertEqual(json.loads(self.table("taken.csv")[0]["events"]), ada["expected"])
        _, sent = self.call("register commands ada")[0]["commands"]
        self.assertEqual((sent["actor"], sent["reason"]), ("desk", "copper"))

        # It is deducted whether it has landed within the period or after it, or still waits.
        for flags in "", f"--to {at(111)}":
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
        self.refuses(
            f"impact --with mended {SINCE}", "more than one pack", self.faulty, "xp: 30, mended 20"
        )
        for flags in f"--instead-of {self.faulty}", f"--to {at(30)}":
            row = self.price(flags)["ada"]
            self.assertEqual((row["command"], row["gained"]), (ore(270), {"wealth": 270 * 4}))

    def test_an_older_patch_is_not_priced_for_one_who_missed_the_fault(self) -> None:
        self.pack("old", 2)
        old = self.activate("old", 0)
        self.join("ada", 50, (0, MINE), (40, STOP))
        self.activate("faulty", 60)
        self.activate("mended", 70)
        self.refuses(
            f"impact --with mended {SINCE} --player ada", "more than one pack", old, self.faulty
        )
        for flags in f"--instead-of {self.faulty}", f"--from {at(60)}":
            self.assertFalse(self.price(flags, code=0)["ada"]["changed"])
        for name in self.faulty[:8], "1":
            self.refuses(f"impact --with mended --instead-of {name}", f'--instead-of: "{name}"')

    def test_a_reward_that_only_came_early_is_left(self) -> None:
        self.join("ada", 5, (0, MINE))
        self.activate("mended", 5)
        row = self.price()["ada"]
        self.assertEqual((row["gained"], row["command"]), ({"wealth": 45 * 4 + 50}, ore(45)))
        self.statuses()
        self.catch_up("ada", 5)
        state = self.catch_up("ada", 20)
        self.assertEqual((state["coins"], state["bank"]), ("50", {"copper-ore": "20"}))

    def test_period_by_period(self) -> None:
        self.join("ada", 100, (0, MINE))
        self.activate("mended", 100)
        self.call(f"impact --with mended --from {at(50)} --to {at(100)} --csv late.csv", code=1)
        self.assertEqual(self.price(f"--to {at(50)}")["ada"]["command"], ore(450))
        self.statuses()
        self.catch_up("ada", 100)
        self.assertEqual(self.price(f"--from {at(50)}")["ada"]["command"], ore(450))
        self.refuses(f"impact --with mended --from {at(40)}", "--from 2026-01-01T00:00:50Z to")
        self.refuses(f"impact --with mended {SINCE} --to {at(40)}", "--to 2026-01-01T00:00:50Z to")
        self.assertEqual(self.statuses(f"register take-back late.csv {WHO}"), {"ada": "waiting"})
        self.assertEqual(self.catch_up("ada", 100)["bank"], {"copper-ore": "100"})

    def test_a_command_where_two_periods_meet_is_priced_once(self) -> None:
        self.pack("dear", 1)
        with self.editing("dear/items.json") as items:
            next(item for item in items if item.get("id") == "copper-ore")["value"] = 40
        self.activate("dear", 0)
        self.join("ada", 30, (0, MINE), (20, sell(10)), (30, sell(1)))
        self.assertIsNone(self.price(f"--to {at(20)}", code=0)["ada"]["command"])
        row = self.price(f"--from {at(20)}")["ada"]
        self.assertEqual(row["command"], {"revoke": {"coins": str(11 * 36)}})
        self.statuses()
        self.refuses(f"impact --with mended --from {at(30)}", "--from 2026-01-01T00:00:30.001Z")
        self.assertIsNone(self.price("--from 2026-01-01T00:00:30.001Z", code=0)["ada"]["command"])

    def test_a_mend_that_changes_more_is_doubted_and_a_loser_pays_nothing(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.pack("richer", 12, xp=21)
        ada, last = self.call(f"impact --with richer {SINCE}", code=1)
        self.assertEqual((ada["gained"]["mining-xp"], ada["command"]), (-10, None))
        self.assertEqual(ada["notes"], ["they lost goods worth 80 coins by it"])
        self.assertIn("the mend makes 2 changes", ada["doubts"][0])
        paths = [one["path"] for one in last["totals"]["faultyPacks"][0]["differences"]]
        self.assertIn("rocks.json[copper-vein].xp", paths)

    def test_a_number_that_is_only_spelt_otherwise_is_no_change(self) -> None:
        self.join("ada", 10, (0, MINE))
        with self.editing("mended/rocks.json") as rocks:
            rocks[1].update(xp=20.0, durationTicks="10")
        self.assertEqual(self.price()["ada"]["doubts"], [])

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
