"""Runs the programs that do the measuring."""
import json
import math
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from program import Program

SOURCE = Path(__file__).resolve().parents[3]

Figures = dict[str, float]


def unmeasured() -> Figures:
    return defaultdict(lambda: math.nan)


def note(text: str) -> None:
    print(f"Measuring {text}", file=sys.stderr, flush=True)


@dataclass
class Bench:
    build: Path
    scratch: Path
    quick: bool
    release: Path | None

    def sized(self, full: int, quick: int) -> int:
        return quick if self.quick else full

    def program(self) -> Program:
        return Program(self.build / "reprise", self.scratch, tries=self.sized(3, 1))

    def benchmarks(
        self, program: str, pattern: str, tries: int = 1, seconds: float = 0.1
    ) -> dict[str, Figures]:
        """The best try of each Google Benchmark, the tries being shuffled together. One that was
        skipped for want of its input has no figures."""
        note(pattern)
        tries = self.sized(tries, 1)
        flags = f"filter={pattern} repetitions={tries} min_time={seconds} format=json"
        flags += f" enable_random_interleaving={str(tries > 1).lower()}"
        command = [str(self.build / program), *(f"--benchmark_{flag}" for flag in flags.split())]
        best: dict[str, Figures] = {}
        for run in json.loads(subprocess.check_output(command) or "{}").get("benchmarks", []):
            error = run.get("error_message", "")
            if run["run_type"] != "iteration" or error.endswith("are absent"):
                continue
            if error:
                raise RuntimeError(f"{run['name']}: {error}")
            clock = "real_time" if "real_time" in run["name"] else "cpu_time"
            run["seconds"] = run[clock] * {"ns": 1e-9, "us": 1e-6, "ms": 1e-3}[run["time_unit"]]
            parts = run["name"].split("/")
            name = "/".join(p for p in parts if p != "real_time" and "iterations:" not in p)
            if name not in best or run["seconds"] < best[name]["seconds"]:
                best[name] = run
        return defaultdict(unmeasured, best)

    def load(self, *flags: object) -> Figures:
        """What reprise_load prints."""
        words = [str(flag) for flag in flags]
        note(" ".join("postgresql://..." if "://" in word else word for word in words))
        printed = subprocess.check_output([self.build / "reprise_load", "--json", *words])
        return unmeasured() | json.loads(printed)

    def script_game(self) -> Path:
        """The bundle of tests/bench/script/game.ts."""
        bundle = self.scratch / "generators.mjs"
        builder = SOURCE / "node_modules/.bin/reprise-build"
        subprocess.check_output([builder, SOURCE / "tests/bench/script/game.ts", "-o", bundle])
        return bundle
