"""Times the built program from outside, and takes its peak memory."""
import contextlib
import json
import os
import random
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

TICKS_AN_HOUR = 216_000


@dataclass(frozen=True, order=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    megabytes: float


def megabytes_in(status: Path, field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", status.read_text())[0]) * 1024 / 1e6


class Program:
    def __init__(self, path: Path, scratch: Path, tries: int) -> None:
        self.path = path.resolve()
        self.scratch = scratch
        self.tries = tries

    def run(self, line: str) -> Cost:
        began = time.perf_counter()
        command = [str(self.path), *line.split()]
        with subprocess.Popen(command, cwd=self.scratch, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"reprise {line} failed")
        wall = time.perf_counter() - began
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)

    def best(self, *lines: str) -> list[Cost]:
        """The commands take turns, so that a busy moment favours none."""
        turns = [[self.run(line) for line in lines] for _ in range(self.tries)]
        return [min(costs) for costs in zip(*turns)]

    def on_two_cores(self, line: str, tries: int) -> list[Cost]:
        """On one thread, on two, and as two copies that share nothing but the machine. They take
        turns, as in `best`."""
        one, two = f"{line} --threads 1", f"{line} --threads 2"
        with ThreadPoolExecutor(2) as pool:
            turns = [
                [self.run(one), self.run(two), max(pool.map(self.run, [one] * 2))]
                for _ in range(tries)
            ]
        return [min(costs) for costs in zip(*turns)]

    def folder_of_replays(self, count: int) -> str:
        """Each is 20 seconds of Mossvale, played by the bot."""
        kinds = 20
        folder = self.scratch / f"cases-{count}"
        folder.mkdir()
        for kind in range(kinds):
            self.run(f"new mossvale --seed {kind} -o save")
            self.run(f"run save --ticks 1200 --bot {kind} --replay {kind}")
        for n in range(count):
            os.link(self.scratch / str(n % kinds), folder / f"{n}.replay")
        return folder.name

    def verify_and_check(self, hours: int) -> list[Cost]:
        """Of the platformer at five inputs a second: from a JSON log, and from a replay."""
        dice = random.Random(1)
        ticks = hours * TICKS_AN_HOUR
        with (self.scratch / "log").open("w") as log:
            for tick in range(0, ticks, 12):
                held = {key: True for key in dice.sample(["left", "right", "jump", "light"], 2)}
                print(json.dumps({"tick": tick, "command": {"hold": held}}), file=log)
        self.run("new platformer --seed 1 -o save")
        self.run(f"run save --ticks {ticks} --commands log -o claim --replay replay")
        return self.best("verify save claim --commands log", "check replay")

    def pack_with(self, items: int) -> str:
        """The idle game's, with so many more."""
        folder = f"pack-{items}"
        self.run(f"content export idle {folder}")
        file = self.scratch / folder / "items.json"
        more = [{"id": f"trinket-{n}", "name": "Trinket", "value": 1} for n in range(items)]
        file.write_text(json.dumps(json.loads(file.read_text()) + more))
        return folder

    def load_pack(self, items: int) -> Cost:
        return self.best(f"new idle --seed 1 -o save --content {self.pack_with(items)}")[0]

    def verify_bank(self, stacks: int) -> Cost:
        content = f"--content {self.pack_with(stacks)}"
        with (self.scratch / "log").open("w") as log:
            for n in range(stacks):
                grant = {"items": [{"item": f"trinket-{n}", "qty": 1000}]}
                print(json.dumps({"tick": 0, "command": {"grant": grant}}), file=log)
        self.run(f"new idle --seed 1 -o save {content}")
        self.run(f"run save --ticks 0 --commands log -o save {content}")
        self.run(f"run save --ticks 100 -o claim {content}")
        return self.best(f"verify save claim {content}")[0]

    def import_and_audit(self, players: int) -> list[Cost]:
        sim = {"tick": 0, "rng": [1, 2, 3, 4], "placeholder": {"draws": 0, "checksum": 0}}
        old = json.dumps({"version": 1, "saveCounter": 1, "writerId": "w", "wallMs": 0, "sim": sim})
        folder = self.scratch / f"players-{players}"
        folder.mkdir()
        for n in range(players):
            (folder / f"{n}.json").write_text(old)
        store = f"--store sqlite:{folder.name}.db"
        return [self.run(f"register import idle {folder.name} {store}"), self.run(f"audit {store}")]

    @contextlib.contextmanager
    def serving(self) -> Iterator[tuple[str, Path]]:
        """A server's address, and the file in which the system tells of its memory."""
        command = [str(self.path), "serve", "--listen", "127.0.0.1:0", "--json", "--log-level=off"]
        with subprocess.Popen(command, cwd=self.scratch, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout is not None
                address = json.loads(server.stdout.readline())["address"]
                yield address, Path(f"/proc/{server.pid}/status")
            finally:
                server.terminate()

    def idle_server_megabytes(self) -> float:
        """Once it has loaded every game."""
        with self.serving() as (address, status):
            self.run(f"games --server {address}")
            return megabytes_in(status, "VmRSS")

    def stream_replay(self, hours: int) -> Cost:
        """One with a hash for every tick. The memory is the server's."""
        self.run("new platformer --seed 1 -o save")
        self.run(f"run save --ticks {hours * TICKS_AN_HOUR} --bot 1 --replay replay --detail ticks")
        with self.serving() as (address, status):
            cost = self.run(f"check replay --server {address}")
            return Cost(cost.wall_seconds, cost.wall_seconds, megabytes_in(status, "VmHWM"))
