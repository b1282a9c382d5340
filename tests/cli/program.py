"""Runs the built program, whose path is in $REPRISE, in a scratch folder."""
import contextlib
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Iterator

SOURCE = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("REPRISE", SOURCE / "build/reprise")).resolve())
MINE_COPPER = '{"tick": 0, "command": {"start": {"activity": "copper-vein"}}}\n'
EVENING = "2026-01-01T20:00:00Z"


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.flags: list[str] = []  # Added to every command.

    def reprise(
        self, line: str, *more: str, code: int = 0, piped: str = ""
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [PROGRAM, *line.split(), *more, *self.flags],
            cwd=self.folder,
            input=piped,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        self.assertEqual(done.returncode, code, f"{line}\n{done.stdout}{done.stderr}")
        return done

    def run_other(
        self, *command: Any, code: int = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Runs another program, in the scratch folder unless `cwd` is given."""
        options = {"cwd": self.folder, "stdin": subprocess.DEVNULL, **options}
        done = subprocess.run(command, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done

    def lines(self, line: str, *more: str, code: int = 0, piped: str = "") -> list[Any]:
        out = self.reprise(line, *more, "--json", code=code, piped=piped).stdout
        return [json.loads(text) for text in out.splitlines()]

    def reply(self, line: str, *more: str, code: int = 0) -> Any:
        (only,) = self.lines(line, *more, code=code)
        return only

    def fails(self, line: str, *words: str) -> None:
        """It exits 2 with all of `words` in its message, and changes no file."""
        before = self.files()
        message = self.reprise(line, code=2).stderr
        for word in words:
            self.assertIn(word, message)
        self.assertEqual(self.files(), before)

    def files(self) -> dict[Path, bytes]:
        """But for SQLite's index of readers, which a running server changes by reading."""
        paths = (p for p in self.folder.rglob("*") if not p.name.endswith("-shm"))
        return {p: p.read_bytes() for p in paths if p.is_file()}

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def write(self, name: str, content: Any) -> None:
        """Anything but bytes or text is written as JSON."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    @contextlib.contextmanager
    def editing(self, name: str, to: str = "") -> Iterator[Any]:
        content = json.loads(self.read(name))
        yield content
        self.write(to or name, content)

    def mine(self, *flags: str) -> None:
        """start.save, five minutes of log.jsonl, and then end.json and run.replay."""
        self.write("log.jsonl", MINE_COPPER)
        self.reprise(f"new idle --seed 7 --clock {EVENING} -o start.save", *flags)
        self.reprise(
            "run start.save --ticks 3000 --commands log.jsonl -o end.json",
            *("--replay", "run.replay", *flags),
        )

    def patch_copper(self, folder: str, **figures: Any) -> None:
        """Exports the idle game's pack, and changes its copper vein."""
        self.reprise(f"content export idle {folder}")
        with self.editing(f"{folder}/rocks.json") as rocks:
            next(r for r in rocks if r.get("id") == "copper-vein").update(figures)

    def serve(self, *flags: str) -> str:
        """Starts a server for the rest of the test, and returns its address."""
        store = () if "--store" in flags else ("--store", "none")
        server = subprocess.Popen(
            [PROGRAM, "serve", "--listen", "127.0.0.1:0", *store, "--json", *flags],
            cwd=self.folder,
            stdout=subprocess.PIPE,
        )
        assert server.stdout is not None
        self.addCleanup(server.stdout.close)
        self.addCleanup(lambda: self.assertEqual(server.wait(60), 0))
        self.addCleanup(server.terminate)
        return str(json.loads(server.stdout.readline())["address"])
