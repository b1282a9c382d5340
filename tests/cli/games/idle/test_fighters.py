"""An idle hero's save in the ring, both locally and through a server."""
from program import ProgramTest


class Locally(ProgramTest):
    def test_saves_fight(self):
        self.mine()
        fighter = self.reply("bout start.save end.json --seed 1")["caller"]
        self.assertEqual(list(fighter.values()), [5, 5, 5, 30, 10])


class ThroughAServer(Locally):
    def setUp(self):
        super().setUp()
        self.flags = ["--server", self.serve()]
