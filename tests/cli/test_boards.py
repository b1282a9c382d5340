"""`reprise register board`: pages, friends and periods."""
from program import ProgramTest


class Boards(ProgramTest):
    def board(self, *flags: str) -> list[list[str]]:
        out = self.reprise("register board idle wealth", *flags).stdout
        return [line.split() for line in out.splitlines()]

    def test_pages_friends_and_periods(self) -> None:
        self.flags = ["--store", "sqlite:db"]
        for player, coins in ("ada", 30), ("bob", 20), ("cy", 10):
            self.reprise(f"register create {player} idle")
            grant = f'{{"grant": {{"coins": {coins}}}}}'
            self.reprise(f"register send {player}", grant, "--actor", "desk", "--reason", "a test")
            self.reprise(f"register catch-up {player} --device phone")
        *first, more = self.board("--size", "2")
        self.assertEqual([row[:2] for row in first], [["1", "ada"], ["2", "bob"]])
        second = self.board(*more[-2:], "--player", "ada")
        self.assertEqual([row[:2] for row in second], [["1", "ada"], ["3", "cy"]])
        friends = self.board("--among", "cy", "--among", "bob")
        self.assertEqual([row[:2] for row in friends], [["1", "bob"], ["2", "cy"]])
        self.assertEqual(self.board("--period", "2020-W53")[0], ["2020-W53,", "closed"])
        refused = self.reprise("register board idle wealth --period 2021-W53", code=2)
        self.assertIn('period: "2021-W53" is not', refused.stderr)
