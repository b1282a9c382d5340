#!/usr/bin/python3
"""Reads a ring replay, fights the bout again and compares every hash, with none of Reprise's code.

It follows docs/formats.md and docs/ring.md.

    apt install python3-protobuf python3-xxhash protobuf-compiler
    examples/fight_again.py bout.replay
"""
import importlib
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

import xxhash

PROTO = Path(__file__).resolve().parent.parent / "proto"
MAGIC = b"\x89RPL\r\n\x1a\n"
WORD = 0xFFFFFFFF
LAST_TICK = 6000


def generate_messages() -> tuple[Any, Any]:
    with tempfile.TemporaryDirectory() as out:
        files = ["reprise/v1/replay.proto", "reprise/games/ring/v1/ring.proto"]
        subprocess.run(["protoc", f"-I{PROTO}", f"--python_out={out}", *files], check=True)
        sys.path.insert(0, out)
        return (
            importlib.import_module("reprise.v1.replay_pb2"),
            importlib.import_module("reprise.games.ring.v1.ring_pb2"),
        )


def bodies(file: bytes) -> Iterator[bytes]:
    if not file.startswith(MAGIC):
        sys.exit("it is not a replay")
    at, checksum = len(MAGIC), 0
    while at < len(file):
        length = 0
        for count, byte in enumerate(file[at : at + 10]):
            length |= (byte & 0x7F) << 7 * count
            if byte < 0x80:
                break
        at += count + 1
        body = file[at : at + length]
        checksum = xxhash.xxh3_64_intdigest(body, seed=checksum)
        if file[at + length : at + length + 8] != checksum.to_bytes(8, "little"):
            sys.exit(f"it is damaged at byte {at}")
        at += length + 8
        yield body


def roll(dice: Any, sides: int) -> int:
    a, b, c, n = dice.a, dice.b, dice.c, dice.n
    output = (a + b + n) & WORD
    dice.a, dice.b = b ^ b >> 9, 9 * c & WORD
    dice.c, dice.n = ((c << 21 | c >> 11) + output) & WORD, (n + 1) & WORD
    return int(1 + (output * sides >> 32))


def step(state: Any, tick: int) -> None:
    if state.ended:
        return
    for swinger, target in (state.caller, state.called), (state.called, state.caller):
        if tick % swinger.fighter.swing_ticks or not swinger.hp:
            continue
        share = swinger.fighter.attack + 2
        whole = share + target.fighter.defence + 2
        hits = roll(state.dice, 10_000) <= (20_000 * share + whole) // (2 * whole)
        damage = roll(state.dice, 1 + swinger.fighter.strength // 2) if hits else 0
        swinger.last_swing, swinger.last_damage = tick, min(damage, target.hp)
        target.hp -= swinger.last_damage
    if not state.caller.hp or not state.called.hp or tick == LAST_TICK:
        state.ended = tick


def recorded_hashes(records: list[Any]) -> Iterator[tuple[int, int]]:
    for record in records:
        stretch = record.stretch
        for gap, state_hash in zip(itertools.accumulate(stretch.hash_gaps), stretch.hashes):
            yield stretch.tick + gap, state_hash
        if record.HasField("end"):
            yield record.end.tick, int(record.end.state_hash, 16)
            return
    sys.exit("it is cut short")


def main(path: str) -> None:
    replay, ring = generate_messages()
    records = [replay.Record.FromString(body) for body in bodies(Path(path).read_bytes())]
    if not records or records[0].header.start.game != "ring":
        sys.exit("it is not a replay of the ring")
    start = records[0].header.start
    state, tick, held = ring.State.FromString(start.state), start.tick, 0
    for at, recorded in recorded_hashes(records):
        while tick < at:
            tick += 1
            step(state, tick)
        # This state has no maps and no empty messages, so a stock library writes it canonically.
        ours = xxhash.xxh3_64_intdigest(state.SerializeToString())
        if ours != recorded:
            sys.exit(f"tick {at}: recorded {recorded:016x}, but fought {ours:016x}")
        held += 1
    print(f"{held} hashes held; final state {ours:016x}")


if __name__ == "__main__":
    main(sys.argv[1])
