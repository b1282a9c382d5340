"""`register import idle OLD.sqlite`."""
import json
import os
import shutil
import subprocess

from old_server import DAY, HOUR, NOW, SHARED_CASE, MovingTest, cart, old_save

IMPORT = "register import idle old.sqlite"
FIGHTER = {"attack": 5, "strength": 5, "defence": 5, "swingTicks": 30, "maxHp": 10}
CHAMPION = {"attack": 150, "strength": 150, "defence": 150, "swingTicks": 10, "maxHp": 108}


class Tables(MovingTest):
    def hall(self, founder, *members):
        self.insert("halls", id=7, name="Old Guard", founder_id=founder)
        self.insert("hall_rooms", hall_id=7, room="hearth", tier=1)
        for order, member in enumerate(members):
            self.insert("members", user_id=member, hall_id=7, joined_at=order)

    def gift(self, user, number, what, qty, taken):
        where = {"user_id": user, "gift_id": number, "hall_id": 7, "room": "hearth"}
        self.insert("gifts", **where, what=what, qty=qty, taken=taken, created_at=NOW - DAY)

    def bout(self, winner, loser, at, collected):
        """The winner called, for the loser's helm."""
        row = {"caller_id": winner, "called_id": loser, "winner_id": winner, "on_points": 0}
        row |= {"slot": "head", "prize": "iron-helm", "stake": "aether-helm", "seed": 5}
        row |= {"caller_fighter": json.dumps(CHAMPION), "called_fighter": json.dumps(FIGHTER)}
        bout = self.insert("bouts", **row, created_at=at)
        for user in winner, loser:
            row = {"user_id": user, "seq": bout, "bout_id": bout, "won": user == winner}
            item = "iron-helm" if user == winner else "aether-helm"  # As the old server wrote it.
            row |= {"opponent": "Them", "item": item, "slot": "head"}
            self.insert("bout_settlements", **row, settled=user in collected)

    def test_a_cart_gives_back_only_what_the_hall_did_not_take(self):
        gifts = cart((None, 900), ("ash", 50), ("ash", 7), ("beeswax", 3))
        ada = self.user("Ada", coins=10, hall=gifts)
        self.hall(ada, ada)
        self.gift(ada, 1, "$gp", 900, 900)
        self.gift(ada, 2, "ash", 50, 20)
        self.gift(ada, 4, "$gp", 3, 3)  # From before the save was reset.
        self.insert("hall_progress", hall_id=7, room="hearth", what="$gp", qty=903)
        self.insert("hall_progress", hall_id=7, room="hearth", what="ash", qty=20)
        self.assertIn("Ada: sim.hall.gifts[1]: 30 ash that the hall had not taken", self.move())
        hero = self.hero("Ada", "catch-up")
        self.assertEqual((hero["coins"], hero["bank"]), ("10", {"ash": "37", "beeswax": "3"}))
        hall = self.reply("hall show Ada")["hall"]
        hearth = next(room for room in hall["rooms"] if room["room"] == "hearth")
        given = {need["item"]: need["given"] for need in hearth["needs"] if need["given"] != "0"}
        self.assertEqual((hearth["tier"], given), ("1", {"": "903", "ash": "20"}))
        # Ash is worth a coin.
        self.assertEqual(hall["given"], [{"player": "Ada", "worth": "923"}])

    def test_the_tables_say_who_is_in_a_hall_and_who_is_at_its_door(self):
        before_halls = old_save("Ada") | {"version": 9}
        ada, bob = self.user("Ada", record=before_halls), self.user("Bob")
        cy, dee = self.user("Cy", hall=cart()), self.user("Dee")
        eve = self.user("Eve")
        self.hall(bob, eve, ada, bob)
        self.insert("petitions", hall_id=7, user_id=cy, kind="request")
        self.insert("petitions", hall_id=7, user_id=dee, kind="invite")
        self.insert("halls", id=8, name="Empty", founder_id=cy)
        report = self.move()
        self.assertIn("Cy: sim.hall.id: the tables have them in no hall", report)
        self.assertIn("hall Empty: dropped", report)
        hall = self.reply("hall show Ada")["hall"]
        self.assertEqual(
            [hall[key] for key in ("name", "members", "asking", "invited")],
            ["Old Guard", ["Bob", "Eve", "Ada"], ["Cy"], ["Dee"]],
        )
        self.assertEqual(self.hero("Ada", "catch-up")["hall"]["rooms"], {"hearth": "1"})
        self.assertFalse(self.hero("Cy").get("hall", {}).get("rooms"))

    def test_each_coin_at_the_wheel_arrives_once(self):
        buy_ins = [{"id": 1, "coins": 500}, {"id": 2, "coins": 30}]
        ada = self.user("Ada", coins=500, wheel={"cart": buy_ins, "bought": 2, "paidThrough": 1})
        self.insert("wheel_buyins", user_id=ada, buyin_id=1, coins=500)
        self.insert("wheel_payouts", user_id=ada, seq=1, coins=500)
        self.insert("wheel_payouts", user_id=ada, seq=2, coins=4)
        self.insert("wheel_purses", user_id=ada, coins=70)
        self.insert("wheel_bets", round_id=1, user_id=ada, stake=1000, won=0)
        self.insert("wheel_bets", round_id=2, user_id=ada, stake=6, won=None)
        self.move()
        self.assertEqual([self.coins("Ada"), self.coins("Ada")], [534, 534])
        self.write("holdings", {"player": "Ada", "chips": 70})
        self.assertIn("passed over", self.reprise("books import holdings").stdout)
        self.assertEqual(self.reply("wheel table Ada")["chips"], "76")
        self.reprise("audit")

    def test_a_stake_that_the_stored_save_never_paid_is_not_paid_back(self):
        for name, saved in ("Ada", NOW - HOUR), ("Bob", NOW):
            user = self.user(name, saved)
            self.insert("wheel_bets", round_id=NOW // 30_000, user_id=user, stake=9, won=None)
        self.assertIn("Ada: wheel_bets: an unspun stake of 9 is dropped", self.move())
        chips = [self.reply(f"wheel table {name}")["chips"] for name in ("Ada", "Bob")]
        self.assertEqual(chips, ["0", "9"])

    def test_the_ring_keeps_its_record_its_rests_and_what_waits(self):
        won = {"bank": [{"item": "iron-helm", "qty": 1}], "bouts": {"settledThrough": 1}}
        ada = self.user("Ada", stats={"bouts": 50, "taken": 50}, **won)
        bob, cy = self.user("Bob"), self.user("Cy", coins=5)
        self.user("Dee")
        self.bout(ada, bob, NOW - HOUR // 2, collected=[ada])
        self.insert("bout_ledger", user_id=cy, settled_through=0, owed=12)
        self.assertIn('loss to "Them" takes iron-helm', self.move())
        board = [(r["player"], r["wins"], r["bouts"]) for r in self.reply("ring board")["top"]]
        self.assertEqual(board[:2], [("Ada", "1", "1"), ("Bob", "0", "1")])
        self.assertEqual(self.reply("ring card Cy")["debt"], "7")
        self.assertTrue(self.reply("ring card Bob")["stakes"][0]["locked"])
        self.assertIn("may not call", self.refusal("ring call Ada Dee iron-helm"))
        self.assertIn("may not be called", self.refusal("ring call Dee Bob iron-helm"))
        self.assertNotIn("iron-helm", str(self.hero("Bob", "catch-up")))
        self.assertEqual(self.hero("Ada", "catch-up")["bank"], {"iron-helm": "1"})
        self.reprise("ring bout 1 -o bout.replay")
        # The loss is collected again after a restore that crosses it.
        self.reprise("register restore Bob --counter 0 --actor desk --reason test")
        self.assertNotIn("iron-helm", str(self.hero("Bob", "catch-up")))
        self.reprise("register delete Ada")
        self.reprise("audit")

    def test_a_prize_won_from_a_deleted_player_still_comes(self):
        self.bout(self.user("Ada"), 99, NOW - DAY, collected=[])
        self.assertIn("table bouts: rows dropped", self.move())
        self.assertEqual(self.hero("Ada", "catch-up")["bank"], {"iron-helm": "1"})
        self.reprise("audit")

    def test_a_loss_to_a_deleted_player_takes_what_was_lost(self):
        self.bout(99, self.user("Bob", coins=5), NOW - DAY, collected=[])
        self.move()
        hero = self.hero("Bob", "catch-up")
        self.assertEqual((hero["coins"], "iron-helm" in str(hero)), ("5", False))

    def test_times_are_the_old_servers(self):
        mining = {"request": {"kind": "mining", "rock": "copper-vein"}}
        action = {"current": mining | {"durationTicks": 30, "elapsedTicks": 0}}
        self.user("Zed", NOW - 30 * DAY, action=action)
        self.user("Max", NOW - HOUR, old_save("Max", NOW + DAY))
        self.user("Ada")
        self.assertIn("Max: wallMs: set back", self.move())
        board = self.reply("register board idle total-level")["top"]
        self.assertEqual([row["player"] for row in board], ["Zed", "Max", "Ada"])
        self.assertIn("away for more than 7 days", self.refusal("ring call Ada Zed iron-helm"))
        ticks = {
            p: int(self.reply(f"register catch-up {p}")["head"]["tick"]) for p in ("Zed", "Max")
        }
        self.assertEqual(ticks["Zed"], 144_000)  # The cap of 4 hours.
        self.assertGreaterEqual(ticks["Max"], 36_000)

    def test_postgresql_too(self):
        server = os.environ.get("REPRISE_TEST_POSTGRES")
        if not server:
            self.skipTest("moving into PostgreSQL, since REPRISE_TEST_POSTGRES is not set")
        schema = f"reprise_moving_{os.getpid()}"
        psql = ["psql", "-Xq", server, "-c"]
        subprocess.run([*psql, f"CREATE SCHEMA {schema}"], check=True)
        self.addCleanup(subprocess.run, [*psql, f"DROP SCHEMA {schema} CASCADE"], check=True)
        url = f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{schema}"
        self.flags = ["--store", url]
        ada, bob = self.user("Ada", hall=cart(("ash", 5))), self.user("Bob")
        self.hall(ada, ada)
        self.gift(ada, 1, "ash", 5, 5)
        self.insert("hall_progress", hall_id=7, room="hearth", what="ash", qty=5)
        self.insert("petitions", hall_id=7, user_id=bob, kind="invite")
        self.bout(ada, bob, NOW - DAY, collected=[ada])
        self.reprise(IMPORT, "--dry-run")
        self.assertIn("holds no register", self.refusal("register get Ada"))
        self.move()
        self.assertIn("already", self.move())
        self.assertNotIn("iron-helm", str(self.hero("Bob", "catch-up")))
        self.reprise("audit")


class Safety(MovingTest):
    def test_the_shared_case(self):
        if not SHARED_CASE.exists():
            self.skipTest("the outside cases are absent")
        shutil.copyfile(SHARED_CASE, self.folder / "old.sqlite")
        report = self.move()
        self.assertIn("10 players and 1 hall imported", report)
        self.assertNotIn("revoke", report)
        for name in "Old One", "St. O'Neil", ".dot", "Zoë", "ሰላም":
            self.assertEqual(self.hero(name)["name"], name)
        self.assertEqual(self.reply("hall show Dee")["hall"]["members"], ["Ada", "Bob", "Dee"])
        self.assertIn("away", self.refusal("ring call Ada Cy aether-helm"))
        self.assertEqual([self.coins("Ada", "get"), self.coins("Eve")], [1000, 50_000])
        self.assertNotIn("elder-logs", str(self.hero("Ada", "catch-up")["bank"]))
        self.assertNotIn("aether-helm", str(self.hero("Bob", "catch-up")))
        self.fails("ring bout 1 -o bout.replay", "no replay")
        self.assertEqual(self.reply("wheel table Dee")["chips"], "700")
        self.reprise("audit")

    def test_a_dry_run_writes_nothing_and_a_second_run_adds_nothing(self):
        self.user("Ada", coins=5, pet="cat")
        before = self.files()
        trial = self.lines(IMPORT, "--dry-run")
        self.assertEqual(self.files(), before)
        self.assertEqual(self.lines(IMPORT), trial)
        self.assertTrue(self.reply(IMPORT)["alreadyImported"])
        self.user("Bob")
        self.fails(IMPORT, "only into a new store")
        self.assertEqual(self.coins("Ada"), 5)

    def test_a_second_run_brings_back_nobody_even_if_all_were_deleted(self):
        self.user("Ada")
        self.move()
        self.reprise("register delete Ada")
        self.assertTrue(self.reply(IMPORT)["alreadyImported"])
        self.assertIn("no player", self.refusal("register get Ada"))

    def test_a_cell_that_is_too_large_is_refused(self):
        self.user("Ada", record="\0" + " " * 2**23)
        self.fails(IMPORT, "saves, rowid 1: record: it is larger than 8 MiB")

    def test_whatever_is_unknown_is_reported(self):
        self.user("Ada", pet="cat", stats={"jumps": 3})
        self.insert("users", name="Newt", created_at=NOW)
        self.old.executescript("CREATE TABLE pets (a); ALTER TABLE users ADD COLUMN email")
        report = self.move()
        for line in (
            "Ada: sim.pet: dropped",
            "Ada: sim.stats.jumps: dropped",
            "Newt: a new hero, as they had no save",
            "table pets: dropped",
            "table users: email: dropped",
            "table messages: left for",
        ):
            self.assertIn(line, report)
        self.assertEqual(self.hero("Newt")["name"], "Newt")

    def test_the_first_version_of_the_tables_is_enough(self):
        self.user("Ada", coins=5)
        for (table,) in self.old.execute("SELECT name FROM sqlite_master").fetchall():
            if table not in ("users", "saves", "sqlite_sequence"):
                self.old.execute(f"DROP TABLE {table}")
        self.old.execute("ALTER TABLE saves DROP COLUMN tick_base")
        self.move()
        self.assertEqual(self.coins("Ada"), 5)

    def test_an_unreadable_save_stops_everything_unless_forced(self):
        self.user("Ada")
        self.insert("wheel_payouts", user_id=self.user("Bob", coins=-1), seq=1, coins=4)
        self.user("Cy", record="{")
        self.fails(IMPORT, '"Bob": ', "sim.coins", '"Cy": ', "malformed JSON", "--force")
        report = self.move("--force")
        self.assertIn("Bob: a new hero, as their save cannot be read", report)
        self.assertIn("Bob: wheel_payouts: all are taken to have been paid", report)
        self.assertEqual(self.hero("Cy")["name"], "Cy")

    def test_the_owners_pack_is_asked_for_and_becomes_the_stores(self):
        self.user("Ada", bank=[{"item": "moon-rock", "qty": 2}])
        self.fails(IMPORT, "--content DIR")
        flags, self.flags = self.flags, []
        self.reprise("content export idle pack")
        with self.editing("pack/items.json") as items:
            items.append({"id": "moon-rock", "name": "Moon rock", "value": 3})
        self.flags = flags
        self.move("--content", "pack")
        self.flags = ["--server", self.serve(*flags)]
        self.assertEqual(self.hero("Ada", "catch-up")["bank"], {"moon-rock": "2"})
        heads = [
            self.reply(line)["head"] for line in ("register get Ada", "register create b idle")
        ]
        self.assertEqual(heads[0]["contentHash"], heads[1]["contentHash"])

    def test_a_write_ahead_log_is_read_and_left_as_it_is(self):
        self.old.execute("PRAGMA journal_mode = WAL")
        self.user("Ada", coins=5)
        (self.folder / "backup").mkdir()
        for name in "old.sqlite", "old.sqlite-wal":
            shutil.copy(self.folder / name, self.folder / "backup")
        before = {path: path.read_bytes() for path in self.folder.glob("backup/*")}
        self.reprise("register import idle backup/old.sqlite")
        self.assertEqual({p: p.read_bytes() for p in self.folder.glob("backup/*")}, before)
        self.assertEqual(self.coins("Ada"), 5)

    def test_what_is_not_that_database_is_refused(self):
        self.user("Ada")
        self.write("text.sqlite", "hello")
        self.write("short.sqlite", self.read("old.sqlite")[:5000])
        self.fails("register import idle text.sqlite", "text.sqlite", "not a SQLite database")
        self.fails("register import idle short.sqlite", "short.sqlite", "malformed")
        self.fails("register import idle none.sqlite", "none.sqlite")
        self.fails("register import ring old.sqlite", "imports no database")
        self.insert("wheel_purses", user_id=1, coins=-5)
        self.fails(IMPORT, "wheel_purses, rowid 1: coins")
        self.old.execute("ALTER TABLE saves DROP COLUMN updated_at")
        self.fails(IMPORT, "no column updated_at")
        self.old.execute("DROP TABLE users")
        self.fails(IMPORT, "not a database of Anamnesia Idle")
        self.flags = ["--store", "sqlite:./old.sqlite"]
        self.fails(IMPORT, "names the old database")
