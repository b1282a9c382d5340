"""Times the built program from outside, and takes its peak memory."""
import json
import os
import random
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

TICKS_AN_HOUR = 216_000


@dataclass(frozen=True, order=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    megabytes: float


class Program:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path.resolve()
        self.scratch = scratch

    def run(self, line: str) -> Cost:
        began = time.perf_counter()
        command = [str(self.path), *line.split()]
        with subprocess.Popen(command, cwd=self.scratch, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"reprise {line} failed")
        wall = time.perf_counter() - began
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)

    def best(self, *lines: str, tries: int = 3) -> list[Cost]:
        """The commands take turns, so that a busy moment favours none."""
        turns = [[self.run(line) for line in lines] for _ in range(tries)]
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

    def idle_server_megabytes(self) -> float:
        """Once it has loaded every game."""
        command = [str(self.path), "serve", "--listen", "127.0.0.1:0", "--json", "--log-level=off"]
        with subprocess.Popen(command, cwd=self.scratch, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout is not None
                self.run(f"games --server {json.loads(server.stdout.readline())['address']}")
                status = Path(f"/proc/{server.pid}/status").read_text()
            finally:
                server.terminate()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6
