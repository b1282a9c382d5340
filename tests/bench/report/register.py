"""What a commit costs on each store, what it leaves there, and the sizing that follows."""
import os
from typing import Iterator

from bench import Bench, Figures, unmeasured
from tables import COMPARISON, Findings, Headline, Row, Table
from tables import duration, number, rate, rates, size

# A player who saves every 10 s is settled after this many commits, so each load sends as many.
COMMITS_EACH = 6
# A tenth are online at the peak, and each of those saves every 10 s.
PLAYERS_FOR_A_COMMIT_A_SECOND = 100

UNARY = "Unary"
BATCHED = "Batches of 100"
FULL = "Unary, whole saves"
OFTEN = "Unary, 60 commits each"
COLD = "Unary, no cache"
OWN_REPLICA = "Two replicas, a player keeps to one"
ALTERNATING = "Two replicas, a player alternates"
SCRIPT = "Unary, a game in TypeScript"
TRUSTING = "The trusting server"
RELEASE = "Release 1.0.0"
AS_RELEASE = "Unary, with the release's load"

Loads = dict[str, Figures]


def stores() -> dict[str, str]:
    return {"SQLite": "sqlite", "PostgreSQL": os.environ["REPRISE_TEST_POSTGRES"]}


def load(bench: Bench, *flags: object, players: int = 5000) -> Figures:
    players = bench.sized(players, 130)
    return bench.load("--players", players, "--count", COMMITS_EACH * players, *flags)


def loads_on(bench: Bench, store: str) -> Loads:
    def run(*flags: object, players: int = 5000) -> Figures:
        return load(bench, "--store", store, *flags, players=players)

    few = bench.sized(1000, 130)
    loads = {
        UNARY: run(),
        TRUSTING: run("--server", "trusting"),
        BATCHED: run("--batch", bench.sized(100, 10)),
        FULL: run("--full"),
        OFTEN: bench.load("--store", store, "--players", few, "--count", 60 * few),
        COLD: run("--", "--head-cache", 0),
    }
    if store != "sqlite":
        loads[OWN_REPLICA] = run("--replicas", 2)
        loads[ALTERNATING] = run("--replicas", 2, "--alternate")
    loads[SCRIPT] = run("--script", bench.script_game(), players=1000)
    loads[RELEASE] = run("--program", bench.release, "--by-api") if bench.release else unmeasured()
    loads[AS_RELEASE] = run("--by-api")
    return loads


def micros(found: Figures, name: str) -> str:
    return duration(found[name] / 1e6)


def commits_table(name: str, loads: Loads) -> Table:
    cpu = {"Server's CPU": "server_cpu_us", "Database's CPU": "database_cpu_us"}
    if name == "SQLite":
        del cpu["Database's CPU"]
    cpu["Load's CPU"] = "load_cpu_us"
    rows = [
        (
            work,
            rate(found["rate"]),
            duration(found["p99_ms"] / 1e3),
            *(micros(found, figure) for figure in cpu.values()),
            size(found["written_bytes"]),
            "" if work in (TRUSTING, RELEASE) else number(found["commits_per_settling"]),
        )
        for work, found in loads.items()
    ]
    head = "Commits", "Rate", "p99", *cpu, "Written", "Commits a settling"
    return Table(f"Commits on {name}", head, rows)


def comparisons(bench: Bench, on: dict[str, Loads]) -> Iterator[Row]:
    def cheaper(work: str, ours: Figures, peer: str, theirs: Figures) -> Row:
        ratio = number(theirs["cpu_us"] / ours["cpu_us"], "x the commits for the CPU")
        return work, micros(ours, "cpu_us"), f"{peer}: {micros(theirs, 'cpu_us')}", ratio

    for kind, flags in (UNARY, []), (FULL, ["--full"]):
        echo = load(bench, "--server", "echo", *flags)
        yield rates(f"SQLite: {kind.lower()}", on["SQLite"][kind]["rate"], "echo", echo["rate"])
    for name, loads in on.items():
        unary, batched = loads[UNARY], loads[BATCHED]
        yield rates(f"{name}: batches", batched["rate"], "unary", unary["rate"])
        yield cheaper(f"{name}: CPU, batches", batched, "unary", unary)
        yield cheaper(f"{name}: CPU, unary", unary, "the trusting server", loads[TRUSTING])
        yield cheaper(f"{name}: CPU, unary", loads[AS_RELEASE], "release 1.0.0", loads[RELEASE])


def storage(kept: dict[str, Figures]) -> Iterator[Row]:
    for what, figure in (
        ("A player, on joining", "player_bytes"),
        ("A day of 360 commits, with its request ids", "day_bytes_at_first"),
        ("The same, once they have expired", "day_bytes"),
    ):
        yield what, *(size(found[figure]) for found in kept.values())


def sizing(setup: str, cost: Figures, kept: Figures) -> Iterator[Row]:
    for players in 10**5, 10**6, 10**7:
        peak = players / PLAYERS_FOR_A_COMMIT_A_SECOND
        request_ids = kept["day_bytes_at_first"] - kept["day_bytes"]
        yield (
            f"{setup}, {number(players)} players",
            rate(peak),
            number(peak * cost["server_cpu_us"] / 1e6),
            number(peak * cost["database_cpu_us"] / 1e6) if cost["database_cpu_us"] else "",
            f"{size(peak * cost['written_bytes'])}/s",
            size(players * (kept["player_bytes"] + request_ids)),
            size(players * kept["day_bytes"]),
            "yes" if peak <= cost["rate_with_deferred_work"] else "no",
        )


def tables(bench: Bench) -> Findings:
    on = {}
    for name, store in stores().items():
        on[name] = loads = loads_on(bench, store)
        yield commits_table(name, loads)
        figure = f"{rate(loads[UNARY]['rate'])}, or {rate(loads[BATCHED]['rate'])} in batches"
        yield Headline(f"Saves verified and durably stored on {name}", figure)
    yield Table("Commits, side by side", COMPARISON, list(comparisons(bench, on)))

    kept = {
        name: bench.load("--storage", "--store", store, "--players", bench.sized(64, 2))
        for name, store in stores().items()
    }
    yield Table("What is stored", ("For each", *kept), list(storage(kept)))
    yield Headline("Stored for an hour of play", size(kept["SQLite"]["day_bytes"]))

    head = "Setup", "Peak", "Servers' cores", "Database's cores", "Writes", "Stored", "Added a day"
    rows = [
        *sizing("SQLite", on["SQLite"][UNARY], kept["SQLite"]),
        *sizing("PostgreSQL", on["PostgreSQL"][UNARY], kept["PostgreSQL"]),
        *sizing("Two replicas", on["PostgreSQL"][ALTERNATING], kept["PostgreSQL"]),
    ]
    yield Table("Sizing", (*head, "Peak reached here"), rows)


def million_tables(bench: Bench) -> Findings:
    few = bench.sized(10_000, 130)
    small, large = (
        bench.load("--players", players, "--count", COMMITS_EACH * few, "--warm-up", few)
        for players in (few, bench.sized(1_000_000, 1300))
    )
    rows = [
        (what, show(small[name]), show(large[name]), number(large[name] / small[name], "x"))
        for what, name, show in (
            ("Rate", "rate", rate),
            ("Rate, until all is settled", "rate_with_deferred_work", rate),
            ("Server's CPU", "cpu_us", lambda us: duration(us / 1e6)),
            ("Written", "written_bytes", size),
            ("Commits a settling", "commits_per_settling", number),
            ("Server's peak memory", "server_peak_bytes", size),
        )
    ]
    yield Table("A million players", ("Unary, SQLite", "10,000", "A million", "Ratio"), rows)
