"""Rules in TypeScript, against the same bundle called directly."""
import json
import subprocess

from bench import SOURCE, Bench, note
from tables import COMPARISON, Findings, Table, number, rates, times


def tables(bench: Bench) -> Findings:
    note("rules in TypeScript")
    command = ["node", SOURCE / "tests/bench/script/report.mjs", bench.build, bench.script_game()]
    found = json.loads(subprocess.check_output([*map(str, command), *["quick"] * bench.quick]))
    after, before = found["megabytes"]
    rows = [
        times(work, found[name][0], peer, found[name][1])
        for work, name, peer in (
            ("A day offline", "day", "called directly"),
            ("Verify 10 s", "verify", "parsed, played and written"),
        )
    ] + [
        rates(f"{work}, two workers", 1 / found[name][0], "one", 1 / found[name][1])
        for work, name in (("Days offline", "daysOnTwo"), ("Verifying", "verifyOnTwo"))
    ]
    memory = number(after, " MB"), number(before, " MB before"), number(after / before, "x")
    yield Table("Rules in TypeScript", COMPARISON, [*rows, ("After 100,000 more calls", *memory)])
