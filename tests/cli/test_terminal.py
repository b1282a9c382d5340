"""`play` gives help in every game, and takes each choice as it is shown."""
import os
import pty
import select
import shutil
import subprocess
import termios

from program import PROGRAM, ProgramTest


class Terminal(ProgramTest):
    def play_by_keys(self, game, *steps):
        """Types each step's keys, and waits for its text. Gives all that was drawn."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        termios.tcsetwinsize(theirs, (24, 80))
        line, env = [PROGRAM, "play", game], {**os.environ, "TERM": "vt100"}
        drawn = b""
        with subprocess.Popen(line, stdin=theirs, stdout=theirs, env=env, cwd=self.folder) as play:
            try:
                for keys, text in ("", "quit"), *steps, ("q", "saved"):
                    os.write(ours, keys.encode())
                    start = len(drawn)
                    while text.encode() not in drawn[start:]:
                        self.assertTrue(select.select([ours], [], [], 60)[0], text)
                        self.assertLess(len(drawn), 100_000, text)
                        drawn += os.read(ours, 65536)
            finally:
                play.kill()
        return drawn.decode()

    def play_typed(self, *lines):
        """What the last line is answered with, in a game that has lost its first battle."""
        opening = ["Ada", "Rex", "squirtle", *["tail whip"] * 30]
        shutil.rmtree(self.folder / "gen1-saves", ignore_errors=True)
        typed = "\n".join([*opening, *lines]) + "\n"
        told = self.reprise("play gen1 --seed 1", piped=typed).stdout
        return told.split("\n> ")[-2]

    def test_help_lists_what_a_player_may_type(self):
        drawn = self.play_by_keys("idle", (":help\n", "more"), (" ", "buy_in"))
        self.assertIn("activity=VALUE", drawn)
        self.assertNotIn("revoke", drawn)
        for game, text in ("mossvale", "talk"), ("platformer", "sprint="), ("ring", "commands"):
            self.play_by_keys(game, (":help\n", text))
        for line in ":help", "?":
            self.assertRegex(self.play_typed(line), "(?s)Travel.*Saving")

    def test_a_battle_takes_the_numbers_of_its_moves(self):
        self.play_by_keys("gen1-battle", ("11.", "PAUSED"))
        self.assertEqual(self.reply("show gen1-battle.save")["state"]["battle"]["turns"], 1)

    def test_a_choice_is_taken_as_it_is_shown(self):
        self.assertIn("[1] TALK", self.play_typed("look"))
        for line in "1", "[1]", "[1] TALK", "TALK":
            self.assertIn("Mom:", self.play_typed(line))
        self.assertIn("Experience", self.play_typed("party", "SQUIRTLE"))
        self.assertIn("You reach Route 1.", self.play_typed("Route 1"))
