"""Fuzzes the register and rooms with requests that are well formed and make little sense.

REPRISE_FUZZ gives a seed and a number of calls, such as "7 100000", for a longer run.
"""

import os
import random
import time
from collections import Counter

import grpc
from cluster import make_primary
from serving import ServerTest, api, rooms

SEED, CALLS = map(int, os.environ.get("REPRISE_FUZZ", "1 2000").split())
REFUSALS = {
    "ALREADY_EXISTS",
    "FAILED_PRECONDITION",
    "INVALID_ARGUMENT",
    "NOT_FOUND",
    "OUT_OF_RANGE",
    "RESOURCE_EXHAUSTED",
}
NOW = int(time.time())
NUMBERS = [
    -(2**63),
    -(2**31),
    -1,
    1000,
    1001,
    2**31 - 1,
    2**32 - 1,
    2**53,
    2**63 - 1,
    2**64 - 1,
]
TEXTS = [" ", "\0", "a\nb", "%", "'", '"\\', "é" * 64, "x" * 129, "x" * 70_000, "-1", "9" * 20]
PLAYERS = ["ada", "bob", "cy"]
SOUND = {
    "player": PLAYERS,
    "players": PLAYERS,
    "among": PLAYERS,
    "room": [f"room-{number}" for number in range(20)],
    "game": ["gen1-battle", "gen1-battle", "gen1", "mossvale", "platformer"],
    "board": ["wins", "coins"],
    "boards": ["wins", "coins"],
    "period": ["", "", "all-time", "2026-01-01", "2026-W01", "season-2"],
    "device": ["phone"],
    "actor": ["desk"],
    "reason": ["why"],
    "json": ["{}", '{"attack": {"slot": 1}}', '{"send": {"member": 1}}', '{"tick": 0}', ""],
}
# What a reply's field gives for a later request's.
LEARNED = {
    "next_page_token": "page_token",
    "content_hash": "content_hash",
    "counter": "counter",
    "number": "number",
}


class Caller:
    def __init__(self, channel):
        self.channel = channel
        self.dice = random.Random(SEED)
        self.known = {name: list(values) for name, values in SOUND.items()}
        self.count = 0

    def is_odd(self):
        return self.dice.random() < 0.07

    def changed(self, text):
        at = self.dice.randint(0, len(text))
        return text[:at] + self.dice.choice(["", "0", ":", "-", *TEXTS]) + text[at + 1 :]

    def value(self, field):
        dice = self.dice
        known = self.known.get(field.name, [])[-20:]
        if field.type == field.TYPE_BOOL:
            return dice.random() < 0.3
        if field.type == field.TYPE_BYTES:
            return dice.randbytes(dice.randint(0, 9))
        if field.type != field.TYPE_STRING:
            return dice.choice(NUMBERS if self.is_odd() else [0, 0, 0, 1, 2, 3, *known[-3:]])
        if field.name == "request_id":
            known = [f"id-{self.count}"]
        elif field.name in ("page_token", "content_hash") and dice.random() < 0.6:
            known = []
        text = dice.choice(known or [""])
        return self.changed(text) if self.is_odd() else text

    def fill(self, message):
        for field in message.DESCRIPTOR.fields:
            held = getattr(message, field.name)
            kind = field.message_type and field.message_type.name
            try:
                if hasattr(held, "append"):
                    for _ in range(self.dice.randint(0, 2)):
                        self.fill(held.add()) if kind else held.append(self.value(field))
                elif not kind:
                    setattr(message, field.name, self.value(field))
                elif kind == "Timestamp" and not self.is_odd():
                    if field.name == "now" or self.dice.random() < 0.3:
                        held.seconds = NOW + self.count // 10 + self.dice.randint(-100, 100)
                elif field.name == "now":
                    # No time long past, from which a room would be played for decades.
                    held.seconds = self.dice.choice([-1, 2**33, 2**63 - 1])
                elif field.name != "setup" or self.is_odd():
                    self.fill(held)
            except ValueError:
                pass  # The number does not fit this field.

    def learn(self, message):
        for field, value in message.ListFields():
            if field.message_type:
                for part in value if hasattr(value, "append") else [value]:
                    self.learn(part)
            elif field.name in LEARNED:
                self.known.setdefault(LEARNED[field.name], []).append(value)

    def call(self, module, method):
        """Gives the request, and the error if there was one."""
        self.count += 1
        request = getattr(module, method.input_type.name)()
        self.fill(request)
        path = f"/{method.containing_service.full_name}/{method.name}"
        try:
            reply = self.channel.unary_unary(path)(request.SerializeToString(), timeout=120)
        except grpc.RpcError as error:
            return request, error
        self.learn(getattr(module, method.output_type.name).FromString(reply))
        return request, None


class OddRequests(ServerTest):
    def fuzz(self, store):
        server = self.serve("--store", store)
        caller = Caller(server.channel)
        methods = [
            (module, method)
            for module in (api, rooms)
            for service in module.DESCRIPTOR.services_by_name.values()
            for method in service.methods
            if method.name != "WatchRoom"
        ]
        served = Counter()
        for _ in range(CALLS):
            module, method = caller.dice.choice(methods)
            request, error = caller.call(module, method)
            if error is None:
                served[method.name] += 1
                continue
            report = f"{method.name}: {error.details()}\n{request}"[:2000]
            self.assertIn(error.code().name, REFUSALS, report)
            self.assertTrue(0 < len(error.details()) < 4096, report)
        self.assertGreater(len(served), len(methods) / 2, served)
        self.assertEqual(server.stop(), 0)
        self.reprise("audit", "--store", store)

    def test_on_sqlite(self):
        self.fuzz("sqlite:fuzzed.db")

    def test_on_postgres(self):
        self.fuzz(make_primary(self).url())
