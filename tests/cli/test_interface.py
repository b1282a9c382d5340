"""The commands that are calls to the service, both locally and through a server."""
import json

from program import EVENING, MINE_COPPER, ProgramTest

VERIFY = "verify start.save end.json --commands log.jsonl"


class Locally(ProgramTest):
    def test_every_game_plays_verifies_and_checks_the_same_on_the_plain_path(self):
        games = [game["name"] for game in self.reply("games")["games"]]
        self.assertLessEqual({"idle", "mossvale", "platformer", "ring"}, set(games))
        for game in games:
            with self.subTest(game):
                self.reprise(f"new {game} --seed 5 -o a")
                run = "run a --ticks 2000 --bot 1 -o b --log log --replay replay"
                fast = self.reply(run), self.files()
                self.assertEqual((self.reply(run, "--plain"), self.files()), fast)
                self.reprise("verify a b --commands log -o true")
                self.assertEqual(self.read("true"), self.read("b"))
                checked = self.reprise("check replay --untrusted").stdout
                self.assertIn(fast[0]["stateHash"], checked)

    def test_each_verdict_has_its_exit_code_and_the_true_save(self):
        self.mine()
        self.assertIn("cap was not tested", self.reprise(VERIFY).stdout)
        honest = self.reply(VERIFY, "--now", "2026-01-01T21:05:00+01:00")
        self.assertEqual(honest["verdict"], "VERDICT_ACCEPTED")
        self.assertEqual(honest["save"], json.loads(self.read("end.json")))
        self.assertEqual(honest["save"]["epoch"], EVENING)

        early = self.reply(VERIFY, "--now", "2026-01-01T20:01:00Z", code=1)
        self.assertEqual(early["verdict"], "VERDICT_AHEAD_OF_CLOCK")
        self.assertEqual((early["claimedTick"], early["allowedTick"]), ("3000", "650"))

        with self.editing("end.json") as save:
            ore = save["state"]["bank"]["copper-ore"]
            save["state"]["bank"]["copper-ore"] = 9999
        self.assertIn(
            f"bank[copper-ore]: claimed 9999, simulated {ore}",
            self.reprise(VERIFY, "-o", "true.json", code=1).stdout,
        )
        self.assertEqual(json.loads(self.read("true.json")), honest["save"])

        self.write("end.json", {"tick": 3000, "stateHash": honest["stateHash"]})
        self.reprise(VERIFY)
        self.write("log.jsonl", MINE_COPPER + '{"tick": 9, "command": {"grant": {}}}')
        illegal = self.reply(VERIFY, code=1)["illegalCommand"]
        self.assertEqual((illegal["index"], illegal["tick"]), ("1", "9"))

    def test_a_run_in_two_parts_is_the_same_run(self):
        self.mine()
        self.reprise("run start.save --ticks 1234 --commands log.jsonl -o half")
        self.assertEqual(
            self.reply("run half --ticks 1766")["save"]["state"],
            json.loads(self.read("end.json"))["state"],
        )

    def test_time_away_is_paid_once_and_up_to_the_cap(self):
        self.mine()
        hour = self.reply("offline end.json --for 1h -o a")
        self.assertEqual(hour["ticks"], "36000")
        self.assertIn("copper-ore", json.dumps(hour["recap"]))
        self.reprise("offline end.json --now 2026-01-01T21:05:00Z --plain -o b")
        self.assertEqual(self.read("a"), self.read("b"))
        self.assertEqual(self.reply("offline a --now 2026-01-01T21:05:00Z")["ticks"], "0")
        self.assertIn("past the cap", self.reprise("offline a --for 30d").stdout)

    def test_saves_answer_questions(self):
        self.mine()
        self.write("twice", "{}\n\n{}\n")
        answers = self.lines("ask idle fighter twice --save start.save")
        self.assertEqual([json.dumps(a).count('"maxHp": 10') for a in answers], [1, 1])
        self.fails("ask idle luck", '"luck"', "rates")

    def test_a_bad_question_spoils_only_its_own_line(self):
        mew = {"species": "Mew", "level": 50}
        asked = [{"attacker": mew, "defender": mew, "move": m} for m in ("Pound", "Pond", "Pound")]
        text = "".join(json.dumps(question) + "\n" for question in asked)
        self.write("asked", text)
        first, bad, last = self.lines("ask gen1 damage asked", code=2)
        self.assertEqual((len(first["damage"]), last), (39, first))
        self.assertIn('no move "Pond"', bad["error"])
        self.assertEqual(self.lines("ask gen1 damage", code=2, piped=text), [first, bad, last])
        self.fails("ask gen1 damage", "needs a FILE")

    def test_diff_tells_commands_from_headers(self):
        self.mine()
        self.write("stop", MINE_COPPER + '{"tick": 1000, "command": {"stop": {}}}')
        self.reprise("run start.save --ticks 3000 --commands stop --replay b -o b.save")
        self.assertEqual(self.reprise("diff b b").stdout, "identical\n")
        found = self.reply("diff run.replay b", code=1)
        self.assertEqual(found["cause"], "CAUSE_COMMAND")
        self.assertEqual(found["rightCommand"], {"tick": "1000", "text": "stop{}"})
        self.assertEqual(found["divergence"]["tick"], "1000")
        self.assertIn("bank[copper-ore]", self.reprise("diff end.json b.save", code=1).stdout)
        self.fails("diff b b.save", "b.save", "not a replay")

    def test_an_old_save_is_imported_with_a_note_of_what_was_dropped(self):
        old = {
            "tick": 50,
            "rng": [1, 2, 3, 4],
            "skills": {"mining": {"xp": 83}},
            "player": {"name": "Ada"},
            "bank": [{"item": "copper-ore", "qty": 4}, {"item": "moon", "qty": 1}],
            "equipment": {},
            "action": {"current": None, "queue": []},
            "log": [],
        }
        self.write("old", {"version": 2, "wallMs": 1750000000000, "sim": old})
        self.assertIn("moon", self.reprise("import old -o new.json").stdout)
        self.assertEqual(self.reply("import old --rules 1 -o first")["save"]["rulesVersion"], 1)
        save = json.loads(self.read("new.json"))
        self.assertEqual(save["state"]["bank"], {"copper-ore": "4"})
        self.reprise("run new.json --ticks 10 --replay r")
        self.assertEqual(self.reply("check r")["origin"], "ORIGIN_IMPORTED")
        self.reprise("check r --untrusted", code=1)
        self.write("old", {"version": 16})
        self.fails("import old -o new.json", "old: ", "version: 16")

    def test_bad_input_names_its_cause_and_place_and_writes_nothing(self):
        self.mine()
        self.write("broken.json", '{\n"game": "idle",\n"tick": }')
        self.write("typo.jsonl", MINE_COPPER + '{"tick": 1, "command": {"strat": {}}}')
        self.write("short.replay", self.read("run.replay")[:-1])
        self.write("short.save", self.read("start.save")[:-1])
        with self.editing("end.json", to="debtor.json") as save:
            save["state"]["coins"] = -1
        run = "run --ticks 9 -o end.json --replay run.replay"
        self.fails(f"{run} broken.json", "broken.json: line 3")
        self.write("noted.json", b"// A note\n" + self.read("end.json"))
        self.fails(f"{run} noted.json", "noted.json: line 1, column 1")
        self.fails(f"{run} short.save", "short.save: ")
        self.fails(f"{run} debtor.json", "debtor.json: ", "coins")
        self.fails(f"{run} absent", "absent: ", "No such file")
        self.fails(f"{run} start.save --commands typo.jsonl", "typo.jsonl: line 2", "start")
        self.fails(f"{run} start.save --log nowhere/log", "nowhere/log")
        self.fails(f"{run} start.save --bot many", "--bot", '"many"')
        self.fails(f"{run} start.save --fast", '"--fast"')
        self.fails("new chess --seed 1 -o end.json", '"chess"', "idle")
        self.fails("new ring --seed 4294967296 -o end.json", "seed", "2^32")
        self.fails("offline end.json --now 2026-01-02T08:00 -o end.json", "time zone")
        self.fails("check short.replay", "short.replay: ", "truncated", "tick 3000")

    def test_a_fault_in_a_field_is_laid_to_its_file(self):
        self.mine()
        self.write("late", {"firstIndex": 5, "commands": []})
        self.write("odd", {"colour": "red"})
        for line, start in (
            ("run start.save --ticks 9 --commands late", "late: it begins at command 5"),
            ("run odd --ticks 9 --commands log.jsonl", "odd: "),
            ("new idle --seed 1 -o a --setup odd", "odd: "),
            ("diff start.save odd", "odd: "),
            ("ask idle rates --save odd", "odd: "),
        ):
            with self.subTest(line):
                self.fails(line, f"reprise: {start}")

    def test_a_refused_command_stops_a_run_and_writes_nothing(self):
        self.mine()
        self.write("log", '{"tick": 3, "command": {"start": {"activity": "coper-vein"}}}')
        before = self.files()
        done = self.reprise("run start.save --ticks 9 --commands log -o end.json", code=1)
        self.assertIn('did you mean "copper-vein"?', done.stderr)
        self.assertEqual(self.files(), before)


class ThroughAServer(Locally):
    def setUp(self):
        super().setUp()
        self.flags = ["--server", self.serve()]

    def test_the_server_gives_the_same_bytes(self):
        self.mine()
        remote = self.files()
        self.flags = []
        self.mine()
        self.assertEqual(self.files(), remote)
