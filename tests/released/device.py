"""A device's sync, through the C library, as far as it takes to make and open a stored record."""
import ctypes
import json
from ctypes import byref, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

STORE_RECORD, CATCH_UP = 1, 3
JSON = 1
START_MS = 1_767_297_600_000  # 20:00 on 1 January 2026.


def first_field(message: bytes) -> bytes:
    """As protobuf writes a message's field 1."""
    size, length = len(message), b""
    while size >= 0x80:
        size, length = size >> 7, length + bytes([size & 0x7F | 0x80])
    return b"\x0a" + length + bytes([size]) + message


class Device:
    def __init__(self, library: Path, now: int, record: bytes = b"") -> None:
        self.c = ctypes.CDLL(str(library))
        self.c.reprise_buffer_new.restype = self.c.reprise_buffer_data.restype = c_void_p
        self.c.reprise_buffer_size.restype = c_size_t
        self.out = c_void_p(self.c.reprise_buffer_new())
        self.sync, games = c_void_p(), c_void_p()
        self.record = record
        self.check(self.c.reprise_library_new(byref(games), self.out))
        stored = record, c_size_t(len(record)), b"", c_size_t(0)
        self.check(self.c.reprise_sync_new(games, b"a" * 32, *stored, byref(self.sync), self.out))
        self.c.reprise_sync_update(self.sync, c_int64(0), c_int64(now))

    def result(self) -> bytes:
        data, size = self.c.reprise_buffer_data(self.out), self.c.reprise_buffer_size(self.out)
        return ctypes.string_at(data, size)

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.result().decode())

    def next_call(self) -> tuple[int, bytes]:
        """Stores what it is asked to, until it has a call to make or nothing to do."""
        while (task := self.c.reprise_sync_next(self.sync, self.out)) == STORE_RECORD:
            self.record = self.result()
            self.c.reprise_sync_stored(self.sync, 0)
        return task, self.result()

    def catch_up(self, save: bytes) -> None:
        if self.next_call()[0] != CATCH_UP:
            raise RuntimeError("a new device did not catch up")
        reply = first_field(first_field(first_field(save)))  # Its head's save's data.
        self.c.reprise_sync_answered(self.sync, reply, c_size_t(len(reply)))

    def send(self, command: Any) -> None:
        text = json.dumps(command).encode()
        self.check(self.c.reprise_sync_send(self.sync, JSON, text, c_size_t(len(text)), self.out))
        self.next_call()

    def report(self) -> Any:
        self.check(self.c.reprise_sync_report(self.sync, JSON, self.out))
        return json.loads(self.result())
