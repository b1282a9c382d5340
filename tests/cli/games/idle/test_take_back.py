"""Sending a table of gains."""
import json
import re

from desk import MINE, SINCE, STOP, TAKE_BACK, WHO, Desk, at, ore, sell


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
            (bond | {"command": '{"revoke": {"coins": "1.000"}}'}, 'coins: "1.000" is not'),
            (seven, "has a command on line 2 too"),
        ):
            self.save_table([seven, row])
            self.refuses(TAKE_BACK, words)
        self.assertEqual(self.call("register commands 7")[0]["commands"], [])

        self.assertEqual(cy["player"], "'=cy")
        edited = bond | {"player": "'007", "command": json.dumps(ore(80), indent=1)}
        self.save_table([edited, seven | {"command": ""}, cy], delimiter=";")
        self.assertEqual(self.statuses(code=1), {"007": "held", "=cy": "waiting"})
        self.assertEqual(self.statuses(TAKE_BACK + " --despite-doubts")["007"], "waiting")
        self.assertEqual(self.catch_up("007", 10)["bank"], {"copper-ore": "20"})
        self.save_table([bond])
        self.refuses(TAKE_BACK, "was sent already")
        self.assertEqual(self.price()["007"]["command"], ore(10))

    def test_commands_that_have_changed_rows_are_held(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.join("José", 20, (0, MINE))
        self.price()
        windows = self.read("gains.csv").decode().encode("cp1252")
        one, other = self.table()
        self.save_table([one | {"command": other["command"]}, other | {"command": one["command"]}])
        *rows, _ = self.call(TAKE_BACK, code=1)
        self.assertEqual(
            [(r["status"], r["doubts"][0][:6]) for r in rows], [("held", "edited")] * 2
        )
        self.write("gains.csv", windows)
        self.refuses(TAKE_BACK, "line 2: it is not UTF-8", "CSV UTF-8")

    def test_quotes_in_a_table(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.price()
        receipt = self.table()[0]["receipt"]
        command = json.dumps(ore(90), indent=1).replace('"', '""')
        for cell, words in (
            ('{"revoke": {}}', "line 2: a quote is out of place"),
            ('"{}" x', "line 2: a quote is out of place"),
            ('"{" "}"', "line 2: a quote is out of place"),
            (f'"{command}', "line 2: a quote is never closed"),
            ('"' + "x\n" * 600_000, "the row"),
        ):
            self.write("gains.csv", f"doubts,receipt,command\n,{receipt},{cell}\n")
            self.refuses(TAKE_BACK, words)
        self.write("gains.csv", f'doubts\tcommand\treceipt\r\n\r\n\t "{command}" \t{receipt}\t')
        self.assertEqual(self.statuses(), {"ada": "waiting"})
        self.assertEqual(self.catch_up("ada", 10)["bank"], {"copper-ore": "10"})

    def test_two_tables_of_one_period_do_not_both_charge(self) -> None:
        self.join("ada", 10, (0, MINE))
        self.call(f"impact --with mended {SINCE} --to {at(5)} --csv early.csv", code=1)
        self.price()
        self.statuses()
        self.refuses(f"register take-back early.csv {WHO}", "price it again")

    def test_doubts_are_not_lost_with_their_column(self) -> None:
        self.join("bob", 30, (0, MINE), (10, STOP), (20, sell(100)))
        self.price()
        self.save_table([{key: self.table()[0][key] for key in ("command", "receipt")}])
        self.refuses(TAKE_BACK, "doubts")
        self.assertEqual(self.statuses(TAKE_BACK + " --despite-doubts"), {"bob": "waiting"})

    def test_long_numbers_may_be_rounded(self) -> None:
        player = "76561197960287930"
        self.join(player, 10, (0, MINE))
        self.price()
        self.assertIn(f'\n"{player}",'.encode(), self.read("gains.csv"))
        self.save_table([self.table()[0] | {"player": "7.65612E+16", "seed": "1E+19"}])
        self.assertEqual(self.statuses(), {player: "waiting"})


class ChargingOnce(Desk):
    def setUp(self) -> None:
        super().setUp()
        self.join("ada", 100, (0, MINE), (60, STOP))
        self.activate("mended", 100)

    def test_a_restore_cancels_a_take_back_that_waits(self) -> None:
        self.price()
        self.statuses()
        self.call(f"register send ada {WHO}", '{"grant": {"coins": 7}}')
        restore = f"register restore ada {WHO} --now {at(100)} --counter"
        self.assertEqual(self.call(restore, "1")[0]["cancelled"], [])
        for flags, status in (["--dry-run"], "waiting"), ([], "cancelled"):
            (cancelled,) = self.call(restore, "0", *flags)[0]["cancelled"]
            self.assertEqual((cancelled["number"], cancelled["cancelledCounter"]), ("1", "3"))
            self.assertEqual(self.statuses(), {"ada": status})
        state = self.catch_up("ada", 110)
        self.assertEqual((state["coins"], state.get("account")), ("7", None))
        listed = self.reprise("register commands ada", *self.where).stdout
        self.assertIn("cancelled by the restore at counter 3", listed)
        self.assertEqual(
            self.call("register commands ada")[0]["commands"][0]["scores"]["wealth"], 7
        )
        self.call("audit")

        # With the restore undone, the gain is owed again.
        self.assertEqual([c["number"] for c in self.call(restore, "1")[0]["crossed"]], ["2"])
        self.assertEqual(self.price()["ada"]["command"], ore(540))

    def test_the_dossier_shows_a_take_back_and_a_restore_as_steps(self) -> None:
        self.price()
        self.statuses()
        self.catch_up("ada", 100)
        self.call(f"register restore ada {WHO} --now {at(200)} --counter 0")
        self.call("investigate --player ada --html ada.html")
        page = self.read("ada.html").decode()
        self.assertRegex(re.sub(r"\s*<.*?>\s*", " ", page), r"00:01 +Take-back +Revoke")
        self.assertNotIn("Purchase", page)
        # Her wealth is 2,450 until the take-back leaves 290, and that until the restore.
        wealth = re.search(r'"Wealth, between 0 and 2,450".*?points="(.*?)"', page, re.DOTALL)
        assert wealth is not None
        self.assertEqual(
            wealth[1].split(), ["0,10000", "5000,0", "5000,8816", "10000,8816", "10000,10000"]
        )

    def test_a_revoke_that_was_sent_by_hand_holds_the_row(self) -> None:
        self.call(f"register send ada {WHO} --now {at(-1)}", json.dumps(ore(1)))
        self.assertEqual(self.price()["ada"]["doubts"], [])
        self.call(f"register send ada {WHO} --now {at(100)}", json.dumps(ore(540)))
        row, _ = self.call(TAKE_BACK, code=1)
        self.assertEqual(row["status"], "held")
        self.assertIn("server command 2 was sent by hand", row["doubts"][0])
        self.assertEqual(self.price()["ada"]["doubts"], row["doubts"])
        self.assertEqual(self.statuses(TAKE_BACK + " --despite-doubts"), {"ada": "waiting"})
