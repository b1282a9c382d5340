"""The ring, the halls, the wheel and the books, through a real server."""
import contextlib
import sqlite3

import grpc  # type: ignore
from program import ProgramTest

STORE = "sqlite:dealings.db"


class Dealings(ProgramTest):
    def arm(self, player: str) -> None:
        goods = '{"grant": {"coins": 90, "items": [{"item": "copper-sword", "qty": 1}]}}'
        commands = (
            '{"equip": {"item": "copper-sword"}}',
            '{"setRing": {"open": true}}',
            '{"buyIn": {"coins": 40}}',
        )
        self.reprise(f"register create {player} idle")
        self.reprise(f"register send {player} --actor desk --reason test", goods)
        tick = self.reply(f"register catch-up {player} -o a.save")["head"].get("tick", 0)
        self.write("log", "".join(f'{{"tick": {tick}, "command": {c}}}\n' for c in commands))
        self.reprise("run a.save --ticks 0 --commands log -o b.save")
        self.reprise(f"register commit {player} b.save --counter 1 --commands log")

    def test_each_service_answers_and_the_audit_checks_the_books(self):
        self.flags = ["--server", self.serve("--store", STORE)]
        self.arm("ada")
        self.arm("bob")
        self.assertIn("bob", self.reprise("ring opponents ada").stdout)
        self.assertIn("copper-sword goes to", self.reprise("ring call ada bob copper-sword").stdout)
        self.assertIn("1 won of 1", self.reprise("ring board").stdout)
        self.assertRegex(self.reprise("ring card bob --caller ada").stdout, "caller.resting")
        self.reprise("ring bout 1 -o bout.replay")
        self.reprise("check bout.replay")
        hall = self.reply("hall found ada Rafters")["hall"]
        self.reprise("hall door ada invite bob")
        self.assertEqual(self.reprise(f"hall door bob ask --hall {hall}").stdout, "admitted\n")
        self.assertIn("Rafters: ada, bob", self.reprise("hall show bob").stdout)
        self.assertIn("ada has 40 chips", self.reprise("wheel table ada").stdout)
        self.assertIn("closed", self.reprise("wheel bet ada red 5 --round 1", code=2).stderr)
        self.assertIn("40 coins", self.reprise("wheel cash-out ada").stdout)
        self.assertIn("40 coins from save to chips", self.reprise("books transfers ada").stdout)
        self.reprise("books check")
        self.reprise("investigate --player ada --html ada.html")
        dossier = self.read("ada.html").decode()
        self.assertRegex(dossier, "Transfer.*Settle bout: .*copper-sword, .*opponent bob")
        self.assertRegex(dossier, "Transfer.*Pay out: .*40 coins")

        self.flags = ["--store", STORE]
        self.assertIn("ada has 0 chips", self.reprise("wheel table ada").stdout)
        self.assertIn("the books balance", self.reprise("audit").stdout)
        with contextlib.closing(sqlite3.connect(self.folder / "dealings.db")) as db, db:
            db.execute("UPDATE transfers SET qty = 41 WHERE qty = 40")
        self.assertIn("41 coins bought in", self.reprise("audit", code=1).stdout)

    def test_two_replicas_stream_the_same_round_with_one_worker_each(self):
        streams = []
        for _ in range(2):
            address = self.serve("--store", STORE, "--store-threads", "1")
            direct = [("grpc.enable_http_proxy", 0)]
            channel = self.enterContext(grpc.insecure_channel(address, direct))
            watch = channel.unary_stream("/reprise.v1.Wheel/WatchRounds")
            self.reprise(f"wheel table --server {address}")
            streams += [watch(b"\x08\x01", timeout=60) for _ in range(3)]  # From round 1.
        firsts = {next(stream) for stream in streams}
        self.assertEqual(len(firsts), 1)
        self.assertGreater(len(firsts.pop()), 32)
        self.reprise(f"hall list --server {address}")
