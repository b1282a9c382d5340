"""What a program written against a release can lean on, beside the .proto files."""
import re
from pathlib import Path
from typing import Any


def interface(source: Path, completion: str) -> list[str]:
    """Every command and flag, and every declaration of the C header, one to a line."""
    lines = []
    for command, flags in re.findall(r"'([^']*)'\) names='[^']*' flags='([^']*)'", completion):
        lines.append(f"reprise{command}: {flags}")
    header = (source / "client/include/reprise/reprise.h").read_text()
    header = " ".join(re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL).split())
    lines += re.findall(r"(?:REPRISE_API (?!__)|typedef (?:struct \w+ \{.*?\})?)[^;]*;", header)
    return lines + re.findall(r"REPRISE_\w+ = \d+", header)


def missing_from(now: list[str], released: list[str]) -> list[str]:
    def facts(lines: list[str]) -> set[str]:
        found = set()
        for line in lines:
            # The header's version goes up as functions are added.
            command, _, flags = re.sub(r"(?<=ABI_VERSION) \d+", "", line).partition(": ")
            found |= {command, *(f"{command} {flag}" for flag in flags.split())}
        return found

    return sorted(facts(released) - facts(now))


# The wording of these may be mended, and these tell the time.
FREE = {"now", "recapText", "message", "reason", "text", "summary", "advice"}


def lost_from(now: Any, released: Any, path: str = "") -> list[str]:
    """Where JSON output no longer says what it did. It may say more."""
    if isinstance(released, dict) and isinstance(now, dict):
        lost = [f"{path}.{key} is gone" for key in released.keys() - now.keys()]
        for key in released.keys() & now.keys() - FREE:
            lost += lost_from(now[key], released[key], f"{path}.{key}")
        return lost
    if isinstance(released, list) and isinstance(now, list) and len(now) == len(released):
        pairs = enumerate(zip(now, released))
        return [line for i, (a, b) in pairs for line in lost_from(a, b, f"{path}[{i}]")]
    return [] if now == released else [f"{path} was {released!r}, and is {now!r}"]
