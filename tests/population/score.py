"""Makes a population of simulated players, investigates it, and marks the signs against the truth.

It exits with 1 if under 95% of any kind of cheat is found, or 0.1% of honest players are flagged.
"""
import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]


@dataclass
class Marks:
    size: str  # Of the histories, in words.
    seconds: float
    peak_megabytes: float
    truth: list[Row]
    signs: dict[str, set[str]]  # By player.

    def planted(self) -> Counter[str]:
        return Counter(row["kind"] for row in self.truth if row["kind"] != "honest")

    def missed(self, kind: str) -> list[Row]:
        return [r for r in self.truth if r["kind"] == kind and kind not in self.signs[r["player"]]]

    def honest(self) -> list[Row]:
        return [row for row in self.truth if row["kind"] == "honest"]

    def flagged(self) -> list[Row]:
        return [row for row in self.honest() if self.signs[row["player"]]]

    def shortfalls(self) -> list[str]:
        faults = [
            f"under 95% of {kind} is found"
            for kind, planted in self.planted().items()
            if 20 * len(self.missed(kind)) > planted
        ]
        if 1000 * len(self.flagged()) >= len(self.honest()):
            faults.append("0.1% of honest players or more are flagged")
        return faults

    def table(self) -> str:
        lines = [f"{len(self.truth)} players, {self.size}"]
        lines += [f"investigated in {self.seconds:.1f} s and {self.peak_megabytes:.0f} MB", ""]
        lines += ["cheat         found  missed"]
        for kind, planted in sorted(self.planted().items()):
            missed = self.missed(kind)
            lines += [f"{kind:12} {planted - len(missed):3}/{planted:<3} {some_of(missed)}"]
        lines += ["", f"honest players flagged: {len(self.flagged())} of {len(self.honest())}"]
        alarms = defaultdict(list)
        for row in self.flagged():
            for sign in self.signs[row["player"]]:
                alarms[sign, row["game"], row["habit"]].append(row)
        for (sign, game, habit), rows in sorted(alarms.items()):
            lines += [f"{sign:12} {len(rows):3}  {game + ', ' + habit:26} {some_of(rows)}"]
        return "\n".join(line.rstrip() for line in lines + self.shortfalls())


def some_of(rows: list[Row]) -> str:
    return " ".join(row["player"] for row in rows[:3]) + (" ..." if len(rows) > 3 else "")


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def mark(program: Path, folder: Path, players: int, seed: int) -> Marks:
    """Uses the population that an earlier call left in the folder, if there is one."""
    store, truth, size, found = (
        folder / f"{players}-{seed}.{end}" for end in ("db", "truth.csv", "size", "signs.csv")
    )
    if not size.exists():
        generator = program.with_name("reprise_population")
        flags = [f"--players={players}", f"--seed={seed}", f"--truth={truth}"]
        size.write_bytes(subprocess.check_output([generator, *flags, f"--store=sqlite:{store}"]))

    command = [str(program), "investigate", "--store", f"sqlite:{store}", "--csv", str(found)]
    began = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.monotonic() - began
    code = os.waitstatus_to_exitcode(status)
    if code not in (0, 1):
        raise subprocess.CalledProcessError(code, command)

    signs = defaultdict(set)
    for row in read_rows(found):
        signs[row["player"]].add(row["sign"])
    return Marks(size.read_text().strip(), seconds, usage.ru_maxrss / 1024, read_rows(truth), signs)


def main() -> int:
    parser = argparse.ArgumentParser("scripts/population", description=__doc__)
    parser.add_argument("players", type=int, nargs="?", default=10_000)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the store and CSVs there, and use them again"
    )
    parser.add_argument("--program", type=Path, default=Path("build/reprise"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            marks = mark(options.program.absolute(), folder, options.players, options.seed)
        except subprocess.CalledProcessError as error:
            parser.exit(2, f"{Path(error.cmd[0]).name} failed\n")
    print(marks.table())
    return 1 if marks.shortfalls() else 0


if __name__ == "__main__":
    sys.exit(main())
