"""With no flags, forgeries are rejected and nothing is said that is not so."""
from datetime import datetime, timedelta, timezone

from program import MINE_COPPER, ProgramTest

GRANT = '{"tick": 0, "command": {"grant": {"coins": 500}}}\n'


class Verifying(ProgramTest):
    def test_a_claim_from_the_future_is_rejected(self):
        self.reprise("new idle --seed 1 --clock now -o start")
        self.reprise("run start --ticks 864000000 -o later")
        self.assertIn("ahead of clock", self.reprise("verify start later", code=1).stdout)
        self.reprise("verify start later --no-clock")
        self.write("cases.jsonl", {"save": "start", "claim": "later"})
        self.assertIn("ahead-of-clock", self.reprise("audit cases.jsonl", code=1).stdout)

    def test_the_default_moves_no_epoch(self):
        self.mine()
        line = "verify start.save end.json --commands log.jsonl"
        self.assertEqual(self.reply(line), self.reply(line, "--no-clock"))


class Auditing(ProgramTest):
    def check_is_distrusted(self, doubt):
        self.assertIn(doubt, self.reprise("audit forged.replay", code=1).stdout)
        self.reprise("audit forged.replay --trusted")
        checked = self.reprise("check forged.replay").stdout
        self.assertIn(doubt, checked)
        self.assertNotIn("accepted", checked)

    def test_an_edited_start(self):
        self.reprise("new idle --seed 1 -o start.json")
        with self.editing("start.json") as save:
            save["state"]["coins"] = "999999"
        self.reprise("run start.json --ticks 10 --replay forged.replay")
        self.check_is_distrusted("start is unproven")

    def test_a_doctored_pack(self):
        self.patch_copper("pack", xp=20000)
        self.reprise("new idle --seed 1 --content pack -o start")
        self.reprise("run start --content pack --ticks 10 --replay forged.replay --embed-content")
        self.check_is_distrusted("known only from the file")

    def test_a_run_that_ends_in_the_future(self):
        self.reprise("new idle --seed 1 --clock now -o start")
        self.reprise("run start --ticks 8640000 --replay forged.replay")
        self.check_is_distrusted("ends in the future")

    def test_an_honest_run_is_accepted(self):
        self.mine()
        self.reprise("audit run.replay")
        self.assertIn("accepted", self.reprise("check run.replay").stdout)


class Running(ProgramTest):
    def coins(self, line):
        return self.reply(line)["save"]["state"]["coins"]

    def test_a_log_that_could_be_whole_or_new_is_refused(self):
        self.write("log", GRANT)
        self.reprise("new idle --seed 1 -o start")
        self.reprise("run start --ticks 0 --commands log -o rich")
        self.fails("run rich --ticks 1 --commands log -o out", "firstIndex")
        for first, coins in (0, "500"), (1, "1000"):
            self.write("whole", f'{{"firstIndex": {first}, "commands": [{GRANT}]}}')
            self.assertEqual(self.coins("run rich --ticks 1 --commands whole"), coins)

    def test_a_new_log_on_the_same_tick_is_applied(self):
        self.write("mine", MINE_COPPER)
        self.write("log", GRANT)
        self.reprise("new idle --seed 1 -o start")
        self.reprise("run start --ticks 0 --commands mine -o busy")
        self.assertEqual(self.coins("run busy --ticks 1 --commands log"), "500")
        self.reprise("run busy --ticks 1 --commands mine")


class Diffing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.reprise("new platformer --seed 1 -o start")
        self.reprise("run start --ticks 9000 --bot 1 --log log --replay server")

    def test_a_cut_parts_from_the_other_side_where_the_whole_does(self):
        lines = self.read("log").splitlines(keepends=True)
        self.write("lossy", b"".join(lines[:199] + lines[200:]))
        self.reprise("run start --ticks 9000 --commands lossy --replay client")
        tick = int(self.reply("diff server client", code=1)["divergence"]["tick"])
        for end in tick, tick + 100:
            self.reprise(f"cut client --from {tick - 100} --to {end} -o bug")
            for sides in "server bug", "bug server":
                found = self.reply(f"diff {sides}", code=1)
                self.assertEqual(found["cause"], "CAUSE_COMMAND")
                self.assertEqual(int(found["divergence"]["tick"]), tick)

    def test_a_cut_of_the_same_run_differs_only_in_its_extent(self):
        self.reprise("cut server --from 1000 --to 2000 -o part")
        found = self.reply("diff server part", code=1)
        self.assertEqual(found["cause"], "CAUSE_LENGTH")
        self.assertEqual([field["path"] for field in found["header"]], ["firstTick", "lastTick"])


class Clocks(ProgramTest):
    def test_a_time_years_ahead_is_refused_unless_a_flag_allows_it(self):
        create = "register create ada idle --now 2200-01-01T00:00:00Z"
        refusal = self.reprise(f"{create} --server {self.serve('--store', 'sqlite:a.db')}", code=2)
        self.assertIn("--max-clock-lead", refusal.stderr)
        self.reprise(f"{create} --store sqlite:b.db", code=2)
        self.reprise(f"{create} --store sqlite:b.db --max-clock-lead 100000d")


class Patches(ProgramTest):
    def test_a_scheduled_patch_is_listed_and_cancelled(self):
        self.flags = ["--store", "sqlite:r.db"]
        self.reprise("register create ada idle")
        week = datetime.now(timezone.utc) + timedelta(days=7)
        number = self.reply(f"register activate idle --at {week:%Y-%m-%dT%H:%M:%SZ}")["number"]
        self.assertIn("will replace it", self.reprise("register activate idle --fix").stdout)
        self.assertRegex(
            self.reprise("register activations idle").stdout, "(?s)a fix: in force.*scheduled"
        )
        self.reprise(f"register cancel-activation idle {number}")
        self.assertEqual(self.reply("register activations idle")["scheduled"], [])
