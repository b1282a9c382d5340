"""Holds `reprise investigate` to its rates, on simulated players whom it was not tuned on."""
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import PROGRAM
from score import mark

# Tune on seeds under 200, and never on this one.
SEED = 201


class Population(unittest.TestCase):
    def test_the_cheats_are_found_and_the_honest_are_left_alone(self) -> None:
        program = Path(PROGRAM)
        subprocess.check_call(["cmake", "--build", program.parent, "-t", "reprise_population"])
        with tempfile.TemporaryDirectory() as folder:
            marks = mark(program, Path(folder), 10_000, SEED)
        print(marks.table())
        self.assertEqual(list(marks.planted().values()), [20] * 10)
        self.assertEqual(len(marks.honest()), 9_800)
        self.assertEqual(marks.shortfalls(), [])
