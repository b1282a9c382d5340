"""Faults that other systems of this kind have had, tried on the built program."""
import json
import os
import unittest.mock

from program import MINE_COPPER, ProgramTest


def hold(tick, **buttons):
    return json.dumps({"tick": tick, "command": {"hold": buttons}}) + "\n"


class Logs(ProgramTest):
    def test_a_press_that_is_let_go_within_its_tick_is_recorded(self):
        self.reprise("new platformer --seed 1 -o start")
        hashes = set()
        for log in (
            hold(30),
            hold(30, jump=True) + hold(30),
            hold(30, jump=True) + hold(30) + hold(30, jump=True),
        ):
            self.write("log", log)
            ran = self.reply("run start --ticks 40 --commands log --replay replay")
            checked = self.reply("check replay")
            self.assertEqual(checked["stateHash"], ran["stateHash"])
            self.assertEqual(int(checked["commandCount"]), log.count("\n"))
            hashes.add(ran["stateHash"])
        self.assertEqual(len(hashes), 3)


class TimeAway(ProgramTest):
    def start_mining(self, clock="2026-01-01T00:00:00Z"):
        self.write("log", MINE_COPPER)
        self.reprise(f"new idle --seed 1 --clock {clock} -o start")
        self.reprise("run start --ticks 0 --commands log -o start")

    def test_counts_scale_exactly_with_the_absence(self):
        self.patch_copper("pack", durationTicks=60, success={"base": 1, "perLevel": 0})
        self.flags = ["--content", "pack"]
        self.start_mining()
        # A new hero's cap is 4 h, so longer absences come in parts.
        for hours in range(1, 25):
            save = self.reply("offline start --for 1h -o start")["save"]
            self.assertEqual(int(save["state"]["bank"]["copper-ore"]), 600 * hours)

    def test_a_cycle_of_no_ticks_is_refused(self):
        for ticks in 0, -1:
            self.patch_copper(f"pack{ticks}", durationTicks=ticks)
            self.assertIn(
                "durationTicks", self.reprise(f"content check pack{ticks}", code=1).stdout
            )

    def test_the_end_of_summer_time_changes_nothing(self):
        replies = []
        # Berlin's rule is spelt out, since a bare system has no zone files.
        for zone in "UTC0", "CET-1CEST,M3.5.0,M10.5.0/3":
            with unittest.mock.patch.dict(os.environ, TZ=zone):
                self.start_mining("2026-10-25T01:30:00+02:00")
                replies.append(self.reply("offline start --now 2026-10-25T03:30:00+01:00"))
        self.assertEqual(replies[0], replies[1])
        self.assertEqual(replies[0]["ticks"], str(3 * 36_000))


class Work(ProgramTest):
    def test_a_tiny_claim_cannot_ask_for_endless_work(self):
        self.reprise("new gen1 --seed 1 -o start")
        self.write("claim", {"tick": 200_000_000, "stateHash": "0" * 16})
        reply = self.reply("verify start claim --now now", code=1)
        self.assertEqual(reply["verdict"], "VERDICT_AHEAD_OF_CLOCK")
        self.assertEqual(reply["allowedTick"], "65536")


class Names(ProgramTest):
    SQL = "x'); DROP TABLE players; --"
    ESCAPE = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e"

    def assert_inert(self, done):
        self.assertNotRegex(done.stdout + done.stderr, "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")

    def test_sql_in_any_name_is_stored_as_it_is(self):
        self.flags = ["--store", "sqlite:db"]
        self.reprise("register create", self.SQL, "idle")
        paperwork = "--actor", self.SQL, "--reason", self.SQL, "--receipt", self.SQL
        self.reprise("register send", self.SQL, '{"grant": {"coins": 5}}', *paperwork)
        self.reprise("register catch-up", self.SQL, "--device", self.SQL)
        (sent,) = self.reply("register commands", self.SQL)["commands"]
        self.assertEqual([sent[key] for key in ("actor", "reason", "receipt")], [self.SQL] * 3)
        self.assertEqual(self.reply("register get", self.SQL)["writer"], self.SQL)
        self.assertEqual(self.reply("register board idle wealth")["top"][0]["player"], self.SQL)
        self.reprise("register get", "%", code=2)
        self.assertIn("1 accepted", self.reprise("audit").stdout)

    def test_the_terminal_obeys_no_name(self):
        fighter = {"attack": 1, "strength": 1, "defence": 1, "swingTicks": 9, "maxHp": 2}
        self.write("fighter", {**fighter, "name": self.ESCAPE})
        self.write("keys", {self.ESCAPE: 1})
        self.write(self.ESCAPE, "not a replay")
        self.reprise("new idle --seed 1 -o save.json")
        with self.editing("save.json", to="claim.json") as claim:
            claim["state"]["name"] = self.ESCAPE
            claim["state"]["bank"] = {self.ESCAPE: 1}
        store = "--store", "sqlite:db"
        self.reprise("register create ada idle", *store)
        for line, more, code in (
            ("bout fighter fighter --seed 1", (), 0),
            ("bout keys keys --seed 1", (), 2),
            ("check", (self.ESCAPE,), 2),
            ("audit", (self.ESCAPE,), 2),
            ("new", (self.ESCAPE, "--seed", "1", "-o", "x"), 2),
            ("verify save.json claim.json", (), 1),
            ("diff save.json claim.json", (), 1),
            ("show claim.json", (), 0),
            ("register create", (self.ESCAPE, "idle", *store), 2),
            ("register commit ada claim.json --counter 0", store, 1),
            ("register claims ada", store, 0),
            ("hall found ada", (self.ESCAPE, *store), 2),
        ):
            with self.subTest(line):
                self.assert_inert(self.reprise(line, *more, code=code))
