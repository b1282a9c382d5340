"""Figures as text, and tables in a page of Markdown."""
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator

Row = tuple[str, ...]
ABSENT = "not measured"
COMPARISON = "Work", "Measured", "Against", "Ratio"


@dataclass
class Table:
    title: str
    head: Row
    rows: list[Row]

    def text(self) -> str:
        lines = [line(self.head), "|---" * len(self.head) + "|", *map(line, self.rows)]
        return "\n".join(lines) + "\n"


@dataclass
class Headline:
    """One row of the table that opens the manual, and of the README's."""

    work: str
    figure: str


Findings = Iterator[Table | Headline]


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def number(n: float, unit: str = "") -> str:
    """To three figures. What was not measured is NaN."""
    if math.isnan(n):
        return ABSENT
    rounded = float(f"{n:.3g}")
    if rounded >= 1e6:
        return number(n / 1e6, f" million{unit}")
    return (f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}") + unit


def scaled(n: float, units: dict[str, float]) -> str:
    """In the first of the units that it comes to one of, or else the last."""
    unit = next((unit for unit, one in units.items() if n >= one), list(units)[-1])
    return number(n / units[unit], f" {unit}")


def duration(seconds: float) -> str:
    return scaled(seconds, {"s": 1, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9})


def size(count: float) -> str:
    return scaled(count, {"TB": 1e12, "GB": 1e9, "MB": 1e6, "KB": 1e3, "bytes": 1})


def rate(n: float) -> str:
    return number(n, "/s")


def rates(work: str, ours: float, peer: str, theirs: float) -> Row:
    """A row of a comparison."""
    return work, rate(ours), f"{peer}: {rate(theirs)}", number(ours / theirs, "x the rate")


def times(work: str, ours: float, peer: str, theirs: float) -> Row:
    return work, duration(ours), f"{peer}: {duration(theirs)}", number(ours / theirs, "x the time")


def replace_one(page: Path, pattern: str, text: str, what: str) -> None:
    """Whatever the pattern's first group matches stays in front of the text."""
    new, count = re.subn(pattern, lambda found: found[1] + text, page.read_text(), flags=re.M)
    if count != 1:
        raise SystemExit(f"{page} should have one {what}, and has {count}")
    page.write_text(new)


def write_table(page: Path, table: Table) -> None:
    """In place of the first table under its heading. The prose around it stays."""
    pattern = rf"^(### {re.escape(table.title)}\n(?:(?![|#]).*\n)*)(?:\|.*\n)+"
    replace_one(page, pattern, table.text(), f"table under the heading {table.title!r}")


def write_headline(page: Path, headline: Headline) -> None:
    pattern = rf"^(\| {re.escape(headline.work)} \| )[^|\n]*\|$"
    replace_one(page, pattern, f"{headline.figure} |", f"row {headline.work!r}")
