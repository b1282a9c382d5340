"""Reading and writing one large board."""
from bench import Bench
from tables import Findings, Headline, Table, duration

PAGES = "first_ms", "deep_ms", "lowest_first_ms", "lowest_first_deep_ms"


def tables(bench: Bench) -> Findings:
    players = bench.sized(1_000_000, 100_000)
    runs = bench.benchmarks("reprise_service_bench", f"^board_.*/{players}/")
    rows, slowest = [], []
    for store, name in ("SQLite", "sqlite"), ("PostgreSQL", "postgres"):
        for scores, ties in ("no ties", "untied"), ("all tied", "tied"):
            page, busy, post = (
                runs[f"board_{work}/{name}/{players}/{ties}"]
                for work in ("page", "overlay", "post")
            )
            slowest.append(max(page[kind] for kind in PAGES))
            millis = page["first_ms"], slowest[-1], busy["first_ms"], post["score_ms"]
            rows.append((f"{store}, {scores}", *(duration(ms / 1e3) for ms in millis)))
    head = "Board", "First page", "Slowest kind of page", "Under load", "Posting a score"
    yield Table("A board of a million players", head, rows)
    yield Headline(
        "A leaderboard's page and one's own rank, among a million", duration(max(slowest) / 1e3)
    )
