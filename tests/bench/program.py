#!/usr/bin/python3
"""Times `reprise audit` on one thread and on two, and takes its peak memory.

Usage: tests/bench/audit_bench.py [PROGRAM]
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

KINDS = 20


def audit(program: str, folder: Path, threads: int) -> tuple[float, int]:
    """Returns the seconds that it took, and its peak resident memory in KiB."""
    began = time.perf_counter()
    command = [program, "audit", str(folder), "--threads", str(threads)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit("the audit failed")
    return time.perf_counter() - began, usage.ru_maxrss


def main(program: str, top: Path) -> None:
    # Each is a minute of Mossvale, played by the bot.
    for kind in range(KINDS):
        for line in (
            f"new mossvale --seed {kind} -o save",
            f"run save --ticks 3600 --bot {kind} --replay {kind}",
        ):
            subprocess.run([program, *line.split()], cwd=top, check=True, capture_output=True)
    for count, tries in (10_000, 3), (100_000, 1):
        folder = top / f"cases-{count}"
        folder.mkdir()
        for n in range(count):
            os.link(top / str(n % KINDS), folder / f"{n}.replay")
        one, two = (min(audit(program, folder, t) for _ in range(tries)) for t in (1, 2))
        print(
            f"{count:,} files: {one[0]:.2f} s on one thread, {two[0]:.2f} s on two "
            f"({one[0] / two[0]:.2f}x); peak memory {two[1] / 1024:.1f} MiB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(os.path.abspath(sys.argv[1] if sys.argv[1:] else "build/reprise"), Path(scratch))
