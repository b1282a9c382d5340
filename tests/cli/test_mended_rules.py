"""Pricing an exploit in a game's rules, with a command that the auditor fills in; and hiding."""
from program import SOURCE, ProgramTest

NEW_YEAR = 1_767_225_600
STORE = "--store sqlite:db"


class MendedRules(ProgramTest):
    def test_a_game_that_cannot_say_how_to_take_back(self) -> None:
        # A tree bears two fruit a second in season 2, and one in this season 3.
        farm = (SOURCE / "tests/support/farm.js").read_text()
        self.write("2.js", farm.replace("SEASON = 1;", "SEASON = 2;"))
        self.write("3.js", farm.replace("SEASON = 1;", "SEASON = 3;").replace("* SEASON", ""))
        self.flags = [*STORE.split(), "--plugin", "2.js"]
        self.reprise(f"register create ada farm --now @{NEW_YEAR}")
        self.reprise(f"register catch-up ada --now @{NEW_YEAR + 100}")

        ada, _ = self.lines("impact --plugin 3.js --rules 3", code=1)
        self.assertEqual((ada["scores"], ada["gained"]), ({"fruit": 200}, {"crop": 100}))
        self.assertEqual(ada["fields"], [{"path": "crop", "played": "200", "mended": "100"}])
        self.assertIsNone(ada["command"])

        self.write("gains.csv", f'doubts,command,receipt\n,"{{""gift"": -100}}",{ada["receipt"]}\n')
        self.reprise("register take-back gains.csv --actor desk --reason fruit --despite-doubts")
        head = self.reply(f"register catch-up ada --now @{NEW_YEAR + 100}")["head"]
        self.assertEqual(head["save"]["state"]["fruit"], 100)

    def test_a_commit_where_two_periods_meet_is_the_earlier_ones(self) -> None:
        farm = (SOURCE / "tests/support/farm.js").read_text().replace("always-on", "real-time")
        self.write("2.js", farm.replace("SEASON = 1;", "SEASON = 2;"))
        self.write("3.js", farm.replace("SEASON = 1;", "SEASON = 3;").replace("* SEASON", ""))
        self.flags = ["--plugin", "2.js"]
        self.reprise(f"register create ada farm --now @{NEW_YEAR} -o head {STORE}")
        for counter, (ticks, second) in enumerate([(30, 50), (40, 100)]):
            self.reprise(f"run head --ticks {ticks} -o claim")
            when = f"--counter {counter} --now @{NEW_YEAR + second}"
            self.reprise(f"register commit ada claim {when} -o head {STORE}")
        for flag, crop in ("--to", 30), ("--from", 40):
            ada, _ = self.lines(f"impact --plugin 3.js {flag} @{NEW_YEAR + 50} {STORE}", code=1)
            self.assertEqual(ada["gained"], {"crop": crop})


class Hiding(ProgramTest):
    def test_several_players_with_a_dry_run_and_a_record(self) -> None:
        self.flags = STORE.split()
        for player in "ada", "bob":
            self.reprise(f"register create {player} platformer")
        self.reprise("register hide ada")
        told = self.reprise("register hide ada bob --dry-run").stdout.splitlines()
        self.assertEqual(told, ["ada is already off the boards", "bob would be off the boards"])
        self.reprise("register hide bob nobody", code=2)
        for _ in range(2):
            self.reprise("register hide ada bob --undo --actor eve --reason appeal --request-id 1")
        self.assertEqual(
            [
                (h["player"], h["hidden"], h["actor"])
                for h in self.reply("register hidings")["hidings"]
            ],
            [("ada", True, ""), ("ada", False, "eve"), ("bob", False, "eve")],
        )
