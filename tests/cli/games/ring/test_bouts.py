"""bout and odds, both locally and through a server."""
import json

from program import SOURCE, ProgramTest

CALLER = {"attack": 15, "strength": 9, "defence": 8, "swingTicks": 30, "maxHp": 10}
CALLED = {"attack": 13, "strength": 11, "defence": 7, "swingTicks": 36, "maxHp": 11}


class Locally(ProgramTest):
    def test_the_worked_bout_its_replay_and_its_odds(self):
        self.write("a.json", CALLER)
        self.write("b.json", CALLED)
        bout = self.reply("bout a.json b.json --seed 42 --replay r")
        outcome = [bout[k] for k in ("winner", "onPoints", "ticks", "calledHp")]
        self.assertEqual(outcome, ["SIDE_CALLED", False, 216, 5])
        first = {"tick": 30, "side": "SIDE_CALLER", "damage": 0}
        self.assertEqual((bout["blows"][0], len(bout["blows"])), (first, 13))
        self.assertTrue(self.reply("check r")["finished"])

        sides = {"caller": CALLER, "called": CALLED, "note": "ignored"}
        lines = [json.dumps({"seed": seed, **sides}) for seed in range(600)]
        self.write("batch", "\n".join(lines))
        wins = sum(b["winner"] == "SIDE_CALLER" for b in self.lines("bout --batch batch"))
        for flags in "", "--plain", "--threads 1":
            odds = self.reply(f"odds a.json b.json --bouts 600 {flags}")
            self.assertEqual(odds["callerWins"], wins)

    def test_the_outside_bouts_can_be_fed_in_as_they_are(self):
        path = SOURCE.parent / "shared/cases/ring.jsonl"
        if not path.exists():
            self.skipTest("the outside cases are absent")
        cases = [json.loads(line) for line in path.read_text().splitlines()]
        for case, bout in zip(cases, self.lines("bout --batch", str(path)), strict=True):
            blows = [
                [blow["tick"], int(blow["side"] == "SIDE_CALLED"), blow["damage"]]
                for blow in bout["blows"]
            ]
            bout.update(blows=blows, winner=bout["winner"][5:].lower())
            self.assertEqual({key: bout[key] for key in case}, case)

    def test_a_bad_fighter_is_named_by_its_file(self):
        self.write("a.json", CALLER)
        self.write("weak.json", {**CALLER, "maxHp": 0})
        self.fails("bout a.json weak.json --seed 1", "weak.json: ", "maxHp")


class ThroughAServer(Locally):
    def setUp(self):
        super().setUp()
        self.flags = ["--server", self.serve()]
