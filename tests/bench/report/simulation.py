"""The games and the referee, on one thread, with no server."""
import json
import math
import os
import subprocess
from typing import Iterator

from bench import SOURCE, Bench, Figures, note
from tables import COMPARISON, Findings, Headline, Row, Table
from tables import duration, number, rate, rates, size, times

QUICKEST = "scree", "brushwood", "bramble", "sprats"
OTHER_WORK = "copper_late", "aether", "minnows", "elder", "kindling", "cooking"
FIGHTS = "goats_early", "goats_late", "spiders", "bats", "minotaurs"
SLOW = "diff_days|seek_in_day"
BATTLES = "gen1_battles/vector"

Runs = dict[str, Figures]


def turns_beside_pkmn_engine(bench: Bench) -> tuple[float, float]:
    """Ours a second, and theirs. They take turns and each keeps its best, by the wall clock since
    that is what theirs reads."""
    program = os.environ.get("PKMN_ENGINE_BENCHMARK")
    ours, theirs = [], []
    for _ in range(bench.sized(9, 1) if program else 1):
        run = bench.benchmarks("reprise_bench", BATTLES, seconds=0.3)[BATTLES]
        ours.append(run["turns"] * run["cpu_time"] / run["real_time"])
        if program:
            # Generation 1, battles to warm up on and to time, and a seed.
            printed = subprocess.check_output([program, "1", "1000/20000", "1"], text=True)
            nanoseconds, turns, _ = printed.split(",")
            theirs.append(int(turns) * 1e9 / int(nanoseconds))
    return max(ours), max(theirs, default=math.nan)


def costs(runs: Runs) -> Iterator[Row]:
    def days(names: tuple[str, ...]) -> list[float]:
        return [runs[f"idle_day/{name}"]["seconds"] for name in names]

    verify = runs["verify_late_idle_save"]
    detail = f"a save of {size(verify['save_bytes'])}"
    yield "Verify 10 s of a late idle save", duration(verify["seconds"]), detail
    yield "24 h of mining copper", duration(runs["idle_day/copper"]["seconds"]), "a new hero"
    for work, found in ("other work", days(OTHER_WORK)), ("combat", days(FIGHTS)):
        detail = f"the slowest of {len(found)}; the quickest {duration(min(found))}"
        yield f"24 h of {work}", duration(max(found)), detail
    bouts = runs["ring_mixed_bouts"]["items_per_second"]
    yield "A bout of mixed fighters, blows listed", duration(1 / bouts), rate(bouts)
    for work, name in (
        ("An hour of Mossvale, questing", "mossvale_hour/quests"),
        ("An hour of Mossvale, four enemies at once", "mossvale_hour/all_four_enemies"),
        ("An hour of the platformer", "platformer_play/bot_hour"),
    ):
        run = runs[name]
        yield work, duration(run["seconds"]), number(run["items_per_second"], " ticks/s")
    for game, name in ("Mossvale", "mossvale"), ("the platformer", "platformer"):
        run = runs[f"check_hour/{name}"]
        detail = f"a replay of {size(run['replay_bytes'])}, at five inputs a second"
        yield f"Check an hour of {game}", duration(run["seconds"]), detail
    for detail in "sparse", "ticks":
        seconds = runs[f"diff_days/{detail}"]["seconds"]
        yield "Diff two 24 h replays", duration(seconds), f"detail `{detail}`"
    seek = max(runs[f"seek_in_day/{game}"]["seconds"] for game in ("mossvale", "platformer"))
    yield "Seek in a 24 h replay", duration(seek), "opening it too"


def comparisons(bench: Bench, runs: Runs) -> Iterator[Row]:
    vector, plain = (runs[f"ring_odds/{path}"]["items_per_second"] for path in ("vector", "plain"))
    yield rates("Bouts, for odds", vector, "the plain loop", plain)
    days = [[runs[f"idle_day{part}/{n}"]["seconds"] for part in ("", "_dice")] for n in QUICKEST]
    day, dice = max(days, key=lambda pair: pair[0] / pair[1])
    yield times("24 h of the quickest gathering", day, "its dice alone", dice)
    ours, theirs = (runs[f"{who}_late_idle_save"]["seconds"] for who in ("verify", "libprotobuf"))
    yield times("Verify 10 s of a late idle save", ours, "libprotobuf", theirs)
    ours, theirs = turns_beside_pkmn_engine(bench)
    yield rates("Gen 1 turns", ours, "pkmn/engine", theirs)
    note("Showdown")
    script = SOURCE / "tests/bench/games/gen1/gen1_showdown.mjs"
    showdown = json.loads(subprocess.check_output(["node", script, bench.build / "showdown"]))
    yield rates("Gen 1 battles", runs[BATTLES]["items_per_second"], "Showdown", showdown["battles"])


def tables(bench: Bench) -> Findings:
    runs = bench.benchmarks("reprise_bench", f"-{SLOW}|large_", tries=15, seconds=0.015)
    runs |= bench.benchmarks("reprise_bench", SLOW)
    runs |= bench.benchmarks("reprise_service_bench", "^libprotobuf", tries=15, seconds=0.03)
    yield Table("Simulation", ("Work", "Takes", "Notes"), list(costs(runs)))
    yield Table("Simulation, side by side", COMPARISON, list(comparisons(bench, runs)))
    for work, seconds in (
        ("Verifying 10 s of a late-game save", runs["verify_late_idle_save"]["seconds"]),
        ("A day of mining, exactly", runs["idle_day/copper"]["seconds"]),
        ("A million duels, for their odds", 1e6 / runs["ring_odds/vector"]["items_per_second"]),
        ("An hour of Mossvale", runs["mossvale_hour/quests"]["seconds"]),
        ("A million turns of Gen 1 battles", 1e6 / runs[BATTLES]["turns"]),
    ):
        yield Headline(work, f"{duration(seconds)} of one core")
