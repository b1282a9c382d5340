"""Takes the idle game out of a copy of the tree, builds what is left, and uses it."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import program
from program import SOURCE, ProgramTest


def is_idles(path):
    return "/games/idle/" in path or path.startswith("tests/golden/idle.")


class WithoutIdle(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.tree = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
        for path in subprocess.check_output(listing, cwd=SOURCE, text=True).splitlines():
            if (SOURCE / path).is_file() and not is_idles(path):
                (cls.tree / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(SOURCE / path, cls.tree / path)
        # With these, ccache finds the checkout's own objects, if it was given the same.
        cache = {"CCACHE_BASEDIR": str(cls.tree), "CCACHE_NOHASHDIR": "1"}
        cls.tested = subprocess.run(
            [cls.tree / "scripts/test"],
            env={**os.environ, **cache},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        cls.built = str(cls.tree / "build/reprise")
        cls.enterClassContext(mock.patch.object(program, "PROGRAM", cls.built))

    def test_it_builds_and_its_tests_pass(self):
        self.assertEqual(self.tested.returncode, 0, self.tested.stdout)
        for test in "kernel", "golden", "ring", "platformer", "cli_bouts":
            self.assertRegex(self.tested.stdout, rf": {test} \.+ +Passed")

    def test_nothing_of_the_game_is_left_in_the_program(self):
        symbols = subprocess.check_output(["nm", "--demangle", self.built], text=True)
        self.assertIn("reprise::ring::", symbols)
        for part in "reprise::idle::", "reprise::dealings::", "v1::CallOutRequest":
            self.assertNotIn(part, symbols)
        self.fails("new idle --seed 1 -o idle.save", "there is no game")
        self.assertNotRegex(self.reprise("--help").stdout, r"(?m)^ +(hall|wheel|books) ")

    def test_the_demo_runs(self):
        self.assertIn("every hash holds", self.reprise("demo").stdout)

    def test_every_other_game_is_played_stored_and_audited(self):
        games = [game["name"] for game in self.reply("games")["games"]]
        self.assertEqual(games, ["gen1", "gen1-battle", "mossvale", "platformer", "ring"])
        server = f"--server {self.serve('--store', 'sqlite:db')}"
        for game in games:
            self.reprise(f"register create {game}-fan {game} -o head {server}")
            self.reprise("run head --ticks 10 --bot 1 -o claim --log log --replay replay")
            self.reprise("check replay")
            commit = f"register commit {game}-fan claim --counter 0 --commands log {server}"
            self.assertEqual(self.reply(commit)["verdict"], "VERDICT_ACCEPTED")
        self.reprise("register copy sqlite:db sqlite:copy")
        self.assertIn("5 accepted", self.reprise("audit --store sqlite:copy").stdout)

    def test_a_full_build_takes_over_its_store(self):
        self.flags = ["--store", "sqlite:db"]
        self.reprise("register create ada mossvale")
        with mock.patch.object(program, "PROGRAM", os.environ["REPRISE"]):
            self.reprise("register create bob idle")
            self.assertIn("the books balance", self.reprise("audit").stdout)
        self.reprise("register catch-up ada")
        self.assertIn("idle", self.reprise("register delete bob", code=2).stderr)
