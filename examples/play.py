#!/usr/bin/python3
"""Plays the idle game through libreprise with ctypes, and writes what a server would verify.

    examples/play.py build/libreprise.so
    reprise verify start.save claim.save --commands log.json
"""
import ctypes
import json
import sys
from ctypes import byref, c_char_p, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

BYTES, JSON = 0, 1
PART_SAVE, PART_STATE = 0, 2


class Reprise:
    def __init__(self, path: str) -> None:
        self.c = ctypes.CDLL(path)
        for name in "buffer_new", "buffer_data", "play_game":
            getattr(self.c, f"reprise_{name}").restype = c_void_p
        self.c.reprise_buffer_size.restype = c_size_t
        self.out = c_void_p(self.c.reprise_buffer_new())

    def call(self, name: str, *arguments: Any) -> bytes:
        """Any function that gives a status and fills a buffer."""
        status = getattr(self.c, f"reprise_{name}")(*arguments, self.out)
        result = ctypes.string_at(
            self.c.reprise_buffer_data(self.out), self.c.reprise_buffer_size(self.out)
        )
        if status != 0:
            raise ValueError(result.decode())
        return result


def sized(data: bytes) -> tuple[c_char_p, c_size_t]:
    return c_char_p(data), c_size_t(len(data))


def main(path: str) -> None:
    reprise = Reprise(path)
    library, play = c_void_p(), c_void_p()
    reprise.call("library_new", byref(library))
    reprise.call(
        "play_start", library, b"idle", c_uint64(7), c_int64(0), JSON, *sized(b""), byref(play)
    )
    game = c_void_p(reprise.c.reprise_play_game(play))
    Path("start.save").write_bytes(reprise.call("game_read", game, PART_SAVE, BYTES))

    for activity in "no-such-vein", "copper-vein":
        command = json.dumps({"start": {"activity": activity}}).encode()
        try:
            reprise.call("play_send", play, JSON, *sized(command))
        except ValueError as refusal:
            print("refused:", refusal)
    reprise.call("play_advance", play, c_int64(3000))

    print("bank:", json.loads(reprise.call("game_read", game, PART_STATE, JSON))["bank"])
    Path("claim.save").write_bytes(reprise.call("game_read", game, PART_SAVE, BYTES))
    Path("log.json").write_bytes(reprise.call("play_log", play, JSON))

    reprise.c.reprise_play_free(play)
    reprise.c.reprise_library_free(library)
    reprise.c.reprise_buffer_free(reprise.out)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "libreprise.so.1")
