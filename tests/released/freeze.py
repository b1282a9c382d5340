"""Keeps what this build stores and prints, for every later one to be held to.

Usage: freeze.py PROGRAM FOLDER. scripts/freeze runs it.
"""
import json
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from device import START_MS, Device
from surface import interface

SOURCE = Path(__file__).resolve().parents[2]
STORE = "--store sqlite:register.db"
START, LATER = "2026-01-01T20:00:00Z", "2026-01-01T22:00:00Z"
ROOMS = "--store sqlite:rooms.db --plugin built"
BUNDLES = "deckbuilder/deck", "deckbuilder/deck-duel", "deckbuilder/deck-guild", "orchard/season-1"
TICKS = {"idle": 36_000, "gen1": 300, "gen1-battle": 10, "ring": 50}
# One figure of each pack is changed, so that it is not the built-in one and has to be read.
PATCHES = {
    "idle": ("rocks.json", "durationTicks"),
    "mossvale": ("world.json", "hp"),
    "platformer": ("enemies.json", "health"),
    "gen1": ("dex/moves.json", "pp"),
}


def raise_first(node: Any, key: str) -> bool:
    if isinstance(node, dict) and isinstance(node.get(key), int):
        node[key] += 5
        return True
    inner = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return any(raise_first(item, key) for item in inner)


class Freezer:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.folder = folder
        self.transcript: list[dict[str, Any]] = []

    def call(self, line: str, *more: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [str(self.program), *line.split(), *more]
        return subprocess.run(
            command, cwd=self.folder, stdout=subprocess.PIPE, text=True, check=check
        )

    def reply(self, line: str) -> Any:
        return json.loads(self.call(line, "--json").stdout)

    def keep(self, line: str, code: int = 0) -> None:
        done = self.call(line, "--json", check=False)
        if done.returncode != code:
            raise RuntimeError(f"reprise {line} gave {done.returncode}")
        output = [json.loads(text) for text in done.stdout.splitlines()]
        self.transcript.append({"command": line, "exit": code, "output": output})

    def play(self, game: str, name: str, flags: str = "") -> None:
        run = f"--ticks {TICKS.get(game, 600)} --bot 1 {flags}"
        self.call(f"new {game} --seed 1 --clock {START} -o {name}.save {flags}")
        self.call(f"run {name}.save {run} -o {name}.save")
        self.call(f"run {name}.save {run} -o {name}.json --log {name}.jsonl --replay {name}.replay")
        self.keep(f"verify {name}.save {name}.json --commands {name}.jsonl {flags}")
        self.keep(f"check {name}.replay {flags}")

    def games(self) -> None:
        for game in self.reply("games")["games"]:
            self.play(game["name"], game["name"])
        for game, (file, key) in PATCHES.items():
            self.call(f"content export {game} packs/{game}")
            path = self.folder / "packs" / game / file
            content = json.loads(path.read_text())
            if not raise_first(content, key):
                raise RuntimeError(f"{file} has no {key}")
            path.write_text(json.dumps(content))
            self.play(game, f"patched-{game}", f"--content packs/{game}")
        self.keep(f"offline idle.json --now {LATER[:11]}23:00:00Z")
        self.keep("bout idle.save idle.json --seed 1")
        self.keep("odds idle.save idle.json --bouts 1000")
        self.keep("diff idle.save idle.json", code=1)
        self.keep("verify mossvale.save mossvale.json", code=1)

    def recordings(self) -> None:
        self.call("keygen -o seal.key")
        self.call("new idle --seed 1 -o sealed.save --key seal.key")
        self.call("bout idle.save idle.json --seed 1 --replay sealed.replay --key seal.key")
        (self.folder / "seal.key").unlink()
        self.keep("check-seal sealed.save sealed.replay --trust seal.key.pub")
        self.call(
            "run patched-mossvale.save --ticks 20 --bot 1 --content packs/mossvale"
            " --replay embedded.replay --embed-content --detail fields"
        )
        self.keep("check embedded.replay")

    def arm(self, player: str) -> None:
        goods = '{"grant": {"coins": 90, "items": [{"item": "copper-sword", "qty": 1}]}}'
        commands = (
            {"equip": {"item": "copper-sword"}},
            {"setRing": {"open": True}},
            {"buyIn": {"coins": 40}},
            {"start": {"activity": "copper-vein"}},
        )
        self.call(f"register create {player} idle {STORE}")
        self.call(
            f"register send {player} --actor desk --reason gift --receipt {player}",
            *STORE.split(),
            goods,
        )
        tick = self.reply(f"register catch-up {player} -o head.save {STORE}")["head"]["tick"]
        lines = (json.dumps({"tick": tick, "command": command}) for command in commands)
        (self.folder / "head.jsonl").write_text("\n".join(lines))
        self.call("run head.save --ticks 10 --commands head.jsonl -o head.save")
        self.call(f"register commit {player} head.save --counter 1 --commands head.jsonl {STORE}")

    def register(self) -> None:
        """It has a row in nearly every table."""
        for player in "ada", "bob":
            self.arm(player)
        self.call(f"register commit bob idle.save --counter 2 {STORE}", check=False)
        self.call(f"register create cy mossvale --request-id first {STORE}")
        pack = self.reply(f"register put-content mossvale packs/mossvale {STORE}")["contentHash"]
        self.call(f"register activate mossvale {pack} {STORE}")
        self.call(f"register catch-up cy {STORE}")
        for line in "ring call ada bob copper-sword", "hall found ada Rafters":
            self.call(f"{line} {STORE}")
        for line in "hall door ada invite bob", "wheel cash-out bob":
            self.call(f"{line} {STORE}")
        self.call(f"wheel bet ada red 5 {STORE}", check=False)
        for player in "ada", "bob", "cy":
            for command in "get", "history", "commands", "claims":
                self.keep(f"register {command} {player} {STORE}")
        self.keep(f"register create cy mossvale --request-id first {STORE}")
        for line in "register board idle wealth", "ring bout 1", "books transfers bob", "audit":
            self.keep(f"{line} {STORE}")

    def bundles(self) -> None:
        build = SOURCE / "node_modules/.bin/reprise-build"
        for name in BUNDLES:
            source = SOURCE / f"examples/{name}.ts"
            built = self.folder / f"built/{source.stem}.js"
            subprocess.run([build, source.name, "-o", built], cwd=source.parent, check=True)
        self.play("orchard", "orchard", "--plugin built")
        self.keep(f"offline orchard.json --now {LATER} --plugin built")

    def give(self, player: str, command: dict[str, Any]) -> None:
        head = self.reply(f"register get {player} -o head.save {ROOMS}")["head"]
        (self.folder / "head.jsonl").write_text(json.dumps({"tick": 0, "command": command}))
        self.call("run head.save --ticks 0 --commands head.jsonl -o head.save --plugin built")
        self.call(
            f"register commit {player} head.save --counter {head['counter']}"
            f" --commands head.jsonl {ROOMS} --now {START}"
        )

    def rooms(self) -> None:
        """Rooms that have ended and that are open, and mail that has arrived and that waits."""
        then = f"{ROOMS} --now {START}"
        for player in "ada", "bob":
            self.call(f"register create {player} deck {then}")
        for room in "ended", "open":
            self.call(f"room create {room} deck-duel ada bob {then}")
            self.call(f'room send {room} ada {{"play":2}} {then}')
        self.call(f'room send ended bob {{"play":1}} {then}')
        self.call(f"room leave ended bob {then}")
        self.call(f"room create native gen1-battle ada bob {then}")
        self.call(f"room close native {then}")
        self.call(f"room create owls deck-guild ada bob {then}")
        self.give("bob", {"give": {"card": "wolf", "count": 3}, "guild": "owls"})
        self.give("ada", {"give": {"card": "dragon", "count": 1}, "player": "bob"})
        self.call(f"register create cy idle {then}")
        self.call(f'register broadcast idle {{"grant":{{"coins":7}}}} --actor a --reason b {ROOMS}')
        for room in "ended", "native":
            self.call(f"room replay {room} -o {room}-room.replay {ROOMS}")
            self.keep(f"check {room}-room.replay --plugin built")
        for line in "open ada", "open bob", "owls ada":
            self.keep(f"room view {line} {then}")
        for line in "mail ada", "mail bob", "board deck-duel wins", "get cy":
            self.keep(f"register {line} {ROOMS}")
        self.keep(f"room list {ROOMS}")
        self.keep(f"audit {ROOMS}")

    def device(self) -> None:
        """What a device keeps, with one command on its way and one that waits."""
        device = Device(self.program.with_name("libreprise.so"), START_MS)
        self.call(f"new idle --seed 1 --clock {START} -o head.save")
        device.catch_up((self.folder / "head.save").read_bytes())
        device.send({"start": {"activity": "copper-vein"}})
        device.send({"stop": {}})
        (self.folder / "device.record").write_bytes(device.record)


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def main(program: Path, release: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        freezer = Freezer(program, Path(scratch))
        freezer.games()
        freezer.recordings()
        freezer.register()
        freezer.bundles()
        freezer.rooms()
        freezer.device()
        for name in "head.save", "head.jsonl":
            (freezer.folder / name).unlink()
        transcript = "".join(json.dumps(entry) + "\n" for entry in freezer.transcript)
        (freezer.folder / "transcript.jsonl").write_text(transcript)
        lines = interface(SOURCE, freezer.call("completion").stdout)
        (release / "interface.txt").write_text("\n".join(lines) + "\n")
        with tarfile.open(release / "stored.tar.xz", "w:xz") as archive:
            for path in sorted(freezer.folder.iterdir()):
                archive.add(path, path.name, filter=anonymous)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]))
