"""The calls that need no store, what a second core adds, and the idle game's own calls."""
from typing import Iterator

from bench import Bench, note
from tables import COMPARISON, Findings, Row, Table, duration, rate, rates


def calls(bench: Bench) -> Iterator[Row]:
    for work, flags, count in (
        ("`ResolveBout`", "--call ResolveBout", 40_000),
        ("`VerifySave`", "--call VerifySave", 20_000),
        ("Bouts, 1,000 a call, blows listed", "--call ResolveBout --batch 1000 --full", 1_000_000),
        ("Bouts, 1,000 a call, blows left out", "--call ResolveBout --batch 1000", 2_000_000),
    ):
        given = *flags.split(), "--count", bench.sized(count, 1000)
        ours, echo = bench.load(*given), bench.load(*given, "--server", "echo")
        p99, cpu = duration(ours["p99_ms"] / 1e3), duration(ours["server_cpu_us"] / 1e6)
        yield work, rate(ours["rate"]), rate(echo["rate"]), p99, cpu


def two_cores(bench: Bench) -> Iterator[Row]:
    runs = bench.benchmarks("reprise_service_bench", "^call_", tries=15, seconds=0.03)
    for work, name in (
        ("Saves verified, in batches", "batch_verify"),
        ("Bouts, in batches", "batch_bouts"),
        ("Bouts, for odds", "odds"),
    ):
        two, one = (runs[f"call_{name}/{threads}"]["items_per_second"] for threads in (2, 1))
        yield rates(work, two, "one thread", one)
    note("audits")
    program, count = bench.program(), bench.sized(10_000, 100)
    costs = program.on_two_cores(f"audit {program.folder_of_replays(count)}", bench.sized(9, 1))
    one, two, apart = (count / cost.wall_seconds for cost in costs)
    yield rates("Replays audited", two, "one thread", one)
    yield rates("Replays audited by two separate programs", 2 * apart, "one", one)


def dealings(bench: Bench) -> Iterator[Row]:
    runs = bench.benchmarks("reprise_service_bench", "^dealings")
    for work, name in ("Call-outs", "call_out"), ("Commits that play nothing", "plain_commit"):
        yield f"{work}, from 8 threads", rate(
            runs[f"dealings_{name}/threads:8"]["items_per_second"]
        )
    yield "A list of opponents", duration(runs["dealings_opponents"]["seconds"])
    seconds = runs["dealings_board/with_last_place"]["seconds"]
    yield "The ring's board, with a low rank", duration(seconds)


def tables(bench: Bench) -> Findings:
    head = "Call", "Rate", "Echo's rate", "p99", "Server's CPU"
    yield Table("Calls that need no store", head, list(calls(bench)))
    yield Table("Two cores", COMPARISON, list(two_cores(bench)))
    yield Table("The idle game's ring", ("Work", "Measured"), list(dealings(bench)))
