"""How time and memory grow with the size of the input."""
from typing import Iterator

from bench import Bench, note
from program import Cost
from tables import Findings, Row, Table, duration, number


def row(work: str, seconds: list[float], costs: list[Cost]) -> Row:
    small, large = seconds
    memory = " to ".join(number(cost.megabytes, " MB") for cost in costs)
    return work, duration(small), duration(large), number(large / small, "x"), memory


def rows(bench: Bench) -> Iterator[Row]:
    def sizes(full: int, quick: int) -> tuple[int, int]:
        return (quick, 2 * quick) if bench.quick else (full, 10 * full)

    note("the program")
    program = bench.program()
    verified, checked = zip(*map(program.verify_and_check, sizes(1, 1)))
    streamed = map(program.stream_replay, sizes(4, 1))
    audited = [program.run(f"audit {program.folder_of_replays(n)}") for n in sizes(10_000, 100)]
    imported, stores = zip(*map(program.import_and_audit, sizes(5000, 50)))
    for work, found in (
        ("Verify a JSON log of 1 h", verified),
        ("Check a replay of 1 h", checked),
        ("Stream a 4 h replay of every tick to a server", streamed),
        ("Audit 10,000 replays", audited),
        ("Import 5,000 players", imported),
        ("Audit a register of 5,000", stores),
    ):
        costs = list(found)
        yield row(work, [cost.cpu_seconds for cost in costs], costs)
    runs = bench.benchmarks("reprise_bench", "large_", tries=15, seconds=0.015)
    for work, name, small, run in (
        ("Verify with 200 stacks in the bank", "verify_large_bank", 200, program.verify_bank),
        ("Load a pack with 1,000 more items", "load_large_pack", 1000, program.load_pack),
    ):
        both = small, 10 * small
        yield row(work, [runs[f"{name}/{n}"]["seconds"] for n in both], [run(n) for n in both])
    yield "An idle server", "", "", "", number(program.idle_server_megabytes(), " MB")


def tables(bench: Bench) -> Findings:
    head = "Work", "Time", "At ten times that", "Growth", "Peak memory"
    yield Table("At ten times the size", head, list(rows(bench)))
