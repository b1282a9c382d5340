"""Runs every benchmark, and prints the tables of docs/performance.md.

Usage: report.py BUILD-FOLDER. scripts/bench builds what it needs, and then runs it.
"""
import json
import math
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Iterator

from program import Cost, Program

# Peers that cannot be run here, as measured on another machine; see docs/performance.md.
ORIGINAL_BOUTS_A_SECOND = 0.22e6
ORIGINAL_MINING_SECONDS = 0.185
ORIGINAL_COMBAT_SECONDS = 0.330
PKMN_ENGINE_TURNS_A_SECOND = 4.0e6

QUICKEST = "scree", "brushwood", "bramble", "sprats"
OTHER_WORK = "copper_late", "aether", "minnows", "elder", "kindling", "cooking"
FIGHTS = "goats_early", "goats_late", "spiders", "bats", "minotaurs"
SLOW = "diff_days|seek_in_day"

Row = tuple[str, ...]
Figures = dict[str, float]


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def measure(
    program: Path, pattern: str, tries: int = 1, seconds: float = 0.1
) -> dict[str, Figures]:
    """The best try of each benchmark, the tries being shuffled together. One that was skipped
    for want of its input has no figures."""
    note(f"Measuring {pattern}")
    flags = f"filter={pattern} repetitions={tries} min_time={seconds} format=json"
    flags += " enable_random_interleaving=true"
    command = [str(program), *(f"--benchmark_{flag}" for flag in flags.split())]
    best: dict[str, Figures] = {}
    for run in json.loads(subprocess.check_output(command))["benchmarks"]:
        if run["run_type"] != "iteration" or run.get("error_message", "").endswith("are absent"):
            continue
        if "error_message" in run:
            raise RuntimeError(f"{run['name']}: {run['error_message']}")
        clock = "real_time" if "real_time" in run["name"] else "cpu_time"
        run["seconds"] = run[clock] * {"ns": 1e-9, "us": 1e-6, "ms": 1e-3}[run["time_unit"]]
        parts = run["name"].split("/")
        name = "/".join(p for p in parts if p != "real_time" and not p.startswith("iterations:"))
        if name not in best or run["seconds"] < best[name]["seconds"]:
            best[name] = run
    return best


def number(n: float) -> str:
    """To three figures."""
    if math.isnan(n):
        return "skipped"
    if n >= 1e6:
        return f"{number(n / 1e6)} million"
    rounded = float(f"{n:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def duration(seconds: float) -> str:
    units = (1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")
    size, unit = next((pair for pair in units if seconds >= pair[0]), units[-1])
    return f"{number(seconds / size)} {unit}"


def rate(n: float) -> str:
    return f"{number(n)}/s"


def at_least(work: str, detail: str, found: float, target: float, unit: str = "x") -> Row:
    met = "" if math.isnan(found) else "yes" if found >= target else "**no**"
    return work, detail, number(found) + unit, f"{number(target)}{unit} or more", met


def at_most(work: str, detail: str, found: float, target: float, unit: str = "x") -> Row:
    met = "yes" if found <= target else "**no**"
    return work, detail, number(found) + unit, f"{number(target)}{unit} or less", met


class Report:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.runs: dict[str, Figures] = defaultdict(lambda: defaultdict(lambda: math.nan))
        core, service = build / "reprise_bench", build / "reprise_service_bench"
        self.runs |= measure(core, f"-{SLOW}", tries=15, seconds=0.015)
        self.runs |= measure(core, SLOW)
        self.runs |= measure(service, "^libprotobuf|^call_", tries=15, seconds=0.03)
        self.runs |= measure(service, "^loopback|^dealings")
        self.bout = 1 / self.rate("ring_odds/plain")

        note("Measuring Showdown")
        script = Path(__file__).parent / "games/gen1/gen1_showdown.mjs"
        self.showdown = json.loads(subprocess.check_output(["node", script, build / "showdown"]))

        note("Measuring the program")
        program = Program(build / "reprise", scratch)
        few, many = (program.folder_of_replays(count) for count in (10_000, 100_000))
        *self.audit, self.two_audits = program.on_two_cores(f"audit {few}", tries=15)
        self.large_audit = program.best(f"audit {many} --threads 1", f"audit {many} --threads 2")
        self.hours = [program.verify_and_check(hours) for hours in (1, 10)]
        self.streamed = [program.stream_replay(hours) for hours in (4, 40)]
        self.banks = [program.verify_bank(stacks) for stacks in (200, 2000)]
        self.packs = [program.load_pack(items) for items in (1000, 10_000)]
        self.stores = [program.import_and_audit(players) for players in (10_000, 100_000)]
        self.idle_server = program.idle_server_megabytes()

    def seconds(self, name: str) -> float:
        return self.runs[name]["seconds"]

    def rate(self, name: str) -> float:
        return self.runs[name]["items_per_second"]

    def against(self, work: str, ours: float, peer: str, theirs: float, target: float) -> Row:
        detail = f"{rate(ours)}; {peer} {rate(theirs)}"
        return at_least(work, detail, ours / theirs, target)

    def on_two_cores(self, work: str, two: float, one: float) -> Row:
        row = self.against(f"{work}, two cores", two, "one", one, 1.9)
        # More than double means that the host was busy while one core was timed.
        return (*row[:-1], "unsure") if two > 2 * one else row

    def quicker(self, work: str, name: str, peer: str, theirs: float, target: float) -> Row:
        ours = self.seconds(name)
        return at_least(work, f"{duration(ours)}; {peer} {duration(theirs)}", theirs / ours, target)

    def in_bouts(self, work: str, name: str, target: float) -> Row:
        seconds = self.seconds(name)
        return at_most(work, duration(seconds), seconds / self.bout, target, " bouts")

    def slowest_day(self, names: tuple[str, ...]) -> str:
        return max((f"idle_day/{name}" for name in names), key=self.seconds)

    def simulation(self) -> Iterator[Row]:
        odds, mixed = self.rate("ring_odds/vector"), self.rate("ring_mixed_bouts")
        yield self.against("Ring odds", odds, "the plain loop", 1 / self.bout, 8)
        work = "Mixed bouts, blows listed"
        yield self.against(work, mixed, "the original", ORIGINAL_BOUTS_A_SECOND, 25)
        work = "24 h of mining copper"
        yield self.quicker(work, "idle_day/copper", "the original", ORIGINAL_MINING_SECONDS, 2000)

        days = [
            (self.seconds(f"idle_day/{n}"), self.seconds(f"idle_day_dice/{n}")) for n in QUICKEST
        ]
        day, dice = max(days, key=lambda pair: pair[0] / pair[1])
        detail = f"{duration(day)}; its dice alone {duration(dice)}"
        yield at_most("24 h of the quickest gathering, worst of 4", detail, day / dice, 1.5)
        for work, choose in ("best", min), ("worst", max):
            name = choose((f"idle_day/{name}" for name in FIGHTS), key=self.seconds)
            work = f"24 h of combat, {work} of 5"
            yield self.quicker(work, name, "the original", ORIGINAL_COMBAT_SECONDS, 1000)

        peer = self.seconds("libprotobuf_late_idle_save")
        work = "Verify 10 s of a late idle save"
        yield self.quicker(work, "verify_late_idle_save", "libprotobuf", peer, 1)
        for work, name in (
            ("Mossvale, questing", "mossvale_hour/quests"),
            ("Mossvale, four enemies at once", "mossvale_hour/all_four_enemies"),
            ("The platformer", "platformer_play/bot_hour"),
        ):
            detail = f"an hour in {duration(self.seconds(name))}"
            yield at_least(work, detail, self.rate(name), 20e6, " ticks/s")
        turns = self.runs["gen1_battles/vector"]["turns"]
        yield self.against("Gen 1 turns", turns, "pkmn/engine", PKMN_ENGINE_TURNS_A_SECOND, 2)

    def service(self) -> Iterator[Row]:
        calls = self.runs["loopback_simulator"]
        for work, name, target in ("ResolveBout", "bout", 90), ("VerifySave", "verify", 70):
            ours, echo = calls[name], calls[f"echo_{name}"]
            detail = (
                f"{rate(ours)}, p99 {duration(calls[name + '_p99_ms'] / 1e3)}; echo {rate(echo)}"
            )
            yield at_least(f"Unary {work}", detail, 100 * ours / echo, target, "%")
        store = self.runs["loopback_commits/10000"]
        detail = f"{rate(store['commit'])}; the bare write {rate(store['bare'])}"
        yield at_least("Durable CommitSave", detail, 100 * store["commit"] / store["bare"], 50, "%")
        for work, name in ("Batches of saves", "batch_verify"), ("Batches of bouts", "batch_bouts"):
            two, one = self.rate(f"call_{name}/2"), self.rate(f"call_{name}/1")
            yield self.on_two_cores(work, two, one)
        two, one = self.rate("call_odds/2"), self.rate("call_odds/1")
        yield self.on_two_cores("Odds", two, one)
        for count, costs in (10_000, self.audit), (100_000, self.large_audit):
            one, two = (count / cost.wall_seconds for cost in costs)
            yield self.on_two_cores(f"Audit of {count:,}", two, one)
        gain = 2 * self.audit[0].wall_seconds / self.two_audits.wall_seconds
        yield "The machine's two cores", "two separate audits at once", f"{number(gain)}x", "", ""

    def budgets(self) -> Iterator[Row]:
        yield self.in_bouts("24 h of mining copper", "idle_day/copper", 1200)
        yield self.in_bouts("24 h of other work, worst of 6", self.slowest_day(OTHER_WORK), 1200)
        yield self.in_bouts("24 h of combat, worst of 5", self.slowest_day(FIGHTS), 3400)
        yield self.in_bouts("Verify 10 s of a late idle save", "verify_late_idle_save", 200)
        for game in "mossvale", "platformer":
            name = f"check_hour/{game}"
            detail = duration(self.seconds(name))
            yield at_least(f"Check an hour of {game}", detail, self.rate(name), 10e6, " ticks/s")
            size = self.runs[name]["replay_bytes"] / 1e3
            yield at_most("Its replay", "five inputs a second", size, 100, " KB")
        for detail in "sparse", "ticks":
            seconds = self.seconds(f"diff_days/{detail}")
            yield at_most("Diff two 24 h replays", f"detail `{detail}`", seconds, 1, " s")
        seek = max(self.seconds(f"seek_in_day/{game}") for game in ("mossvale", "platformer"))
        yield at_most("Seek in a 24 h replay", "opening it too", seek * 1e3, 5, " ms")
        battles = self.runs["gen1_battles/vector"]
        ours, theirs = battles["items_per_second"], self.showdown["battles"]
        detail = f"{number(ours)} battles a second; Showdown {number(theirs)}"
        yield at_least("Gen 1", detail, battles["turns"], 6e6, " turns/s")

        calls = self.runs["loopback_simulator"]
        for name, detail in ("batch", "blows listed"), ("batch_no_blows", "blows left out"):
            yield at_least("Bouts over gRPC, 1,000 a call", detail, calls[name], 500_000, "/s")
        for players in 10_000, 100_000:
            store = self.runs[f"loopback_commits/{players}"]
            detail = f"p99 {duration(store['commit_p99_ms'] / 1e3)} under load, "
            detail += f"{duration(store['lone_commit_p99_ms'] / 1e3)} alone"
            yield at_least(f"Commits, {players:,} players", detail, store["commit"], 3000, "/s")
        ours, plain = (self.rate(f"dealings_{n}/threads:8") for n in ("call_out", "plain_commit"))
        yield self.against("Call-outs", ours, "plain commits", plain, 0.5)
        lists = "opponents", "board/top", "board/with_last_place"
        slowest = max(self.seconds(f"dealings_{name}") for name in lists)
        yield at_most("Opponents or a board", "100,000 players", slowest * 1e3, 5, " ms")
        yield at_most("An idle server", "resident", self.idle_server, 50, " MB")

    def growth(self) -> Iterator[Row]:
        def row(work: str, small: float, large: float, memory: str = "") -> Row:
            return work, duration(small), duration(large), f"{number(large / small)}x", memory

        def memory(small: Cost, large: Cost) -> str:
            return f"{number(small.megabytes)} MB to {number(large.megabytes)} MB"

        for work, small, large in (
            ("Verify a JSON log of 1 h", self.hours[0][0], self.hours[1][0]),
            ("Check a replay of 1 h", self.hours[0][1], self.hours[1][1]),
            ("Stream a 4 h replay of every tick to a server", *self.streamed),
            ("Audit 10,000 replays", self.audit[1], self.large_audit[1]),
            ("Import 10,000 players", self.stores[0][0], self.stores[1][0]),
            ("Audit a register of 10,000", self.stores[0][1], self.stores[1][1]),
        ):
            yield row(work, small.cpu_seconds, large.cpu_seconds, memory(small, large))
        for work, name, size, costs in (
            ("Verify with 200 stacks in the bank", "verify_large_bank", 200, self.banks),
            ("Load a pack with 1,000 more items", "load_large_pack", 1000, self.packs),
        ):
            times = (self.seconds(f"{name}/{n}") for n in (size, size * 10))
            yield row(work, *times, memory(*costs))
        few, many = (self.runs[f"loopback_commits/{n}"] for n in (10_000, 100_000))
        work = "One commit among 10,000 players, median"
        yield row(work, few["lone_commit_p50_ms"] / 1e3, many["lone_commit_p50_ms"] / 1e3)

    def costs(self) -> Iterator[Row]:
        calls, store = self.runs["loopback_simulator"], self.runs["loopback_commits/100000"]
        yield "A plain bout", duration(self.bout)
        yield "CPU for a VerifySave, its client's too", duration(calls["verify_cpu_us"] / 1e6)
        yield "CPU for a CommitSave, its client's too", duration(store["commit_cpu_us"] / 1e6)
        size = self.runs["verify_late_idle_save"]["save_bytes"]
        yield "A late idle save", f"{number(size)} bytes"
        yield "Stored for each player", f"{number(store['player_bytes'])} bytes"
        yield "History for each commit", f"{number(store['commit_bytes'])} bytes"
        yield "History for a day with an hour of play", f"{number(0.36 * store['commit_bytes'])} KB"
        yield "A request id, until it expires", f"{number(store['request_id_bytes'])} bytes"

    def sizing(self) -> Iterator[Row]:
        """A tenth of the players are online at the peak. Each plays an hour a day, and saves
        every 10 s."""
        store = self.runs["loopback_commits/100000"]
        for players in 10**4, 10**6, 10**7:
            peak, daily = players / 10 / 10, players * 360
            kept = players * store["player_bytes"] + daily * store["request_id_bytes"]
            yield (
                f"{players:,}",
                rate(peak),
                number(peak * store["commit_cpu_us"] / 1e6),
                f"{number(kept / 1e9)} GB",
                f"{number(daily * store['commit_bytes'] / 1e9)} GB",
                "measured" if players <= 100_000 and peak <= store["commit"] else "extrapolated",
            )


def print_table(title: str, head: Row, *parts: Iterator[Row]) -> None:
    print(f"### {title}\n\n| {' | '.join(head)} |\n{'|---' * len(head)}|")
    for rows in parts:
        for row in rows:
            print(f"| {' | '.join(row)} |")
    print()


def main(build: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        report = Report(build, Path(scratch))
    head = "Work", "Measured", "Result", "Target", "Met"
    print_table("Against peers and limits", head, report.simulation(), report.service())
    print_table("Against budgets", head, report.budgets())
    growth = "Work", "Time", "At ten times that", "Growth", "Peak memory"
    print_table("At ten times the size", growth, report.growth())
    print_table("Unit costs", ("What", "Cost"), report.costs())
    sizing = "Players", "Commits at the peak", "Busy cores", "Storage", "History a day", "Basis"
    print_table("Sizing", sizing, report.sizing())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
