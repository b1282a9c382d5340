"""Builds a plug-in and a C program from release 1.0.0's own source, and runs them on this build."""
import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest
from test_sdk import run

RELEASE = "c3f586a"
BUILD = Path(PROGRAM).parent
PROJECT = """cmake_minimum_required(VERSION 3.25)
project(bids CXX)
add_subdirectory(release)
reprise_add_game(bids SOURCES release/examples/bids/game.cc HEADER release/examples/bids/game.h
  CONTENT release/examples/bids/content)
"""
SHARED_STRUCTS = (
    "GameInfo Listener Slice Output Root Subject HeardEvent FileSlice Cancellation Question "
    "Fighter Assets GameTable Field Access Type Plugin"
).split()


def members(headers, struct):
    body = re.search(rf"(?ms)^struct {struct} {{$(.*?)^}};", headers)[1]
    pointers = re.findall(r"(?m)^  [^ /].*?\(\*(\w+)\)", body)
    return pointers + re.findall(r"(?m)^  \w[\w *]* (\w+)(?: = [^(;]*)?;", body)


class ReleasedBuilds(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.release = cls.home / "release"
        archive = ["git", "-C", SOURCE, "archive", "--prefix=release/", RELEASE]
        archived = subprocess.run(archive, capture_output=True)
        if archived.returncode != 0:
            raise unittest.SkipTest("programs built with release 1.0.0, which is not in Git here")
        subprocess.run(["tar", "-x"], input=archived.stdout, cwd=cls.home, check=True)

    def test_its_plugin_plays_and_is_served(self):
        (self.home / "CMakeLists.txt").write_text(PROJECT)
        run("cmake", "-G", "Ninja", "-B", "build", cwd=self.home)
        run("ninja", "-C", "build", "bids_plugin", cwd=self.home)
        self.flags = ["--plugin", str(self.home / "build/bids-plugin.so")]
        self.reprise("new bids --seed 1 -o start.save")
        self.reprise("run start.save --ticks 13 --bot 1 -o claim.json --log log --replay r.replay")
        self.reprise("verify start.save claim.json --commands log")
        self.assertTrue(self.reply("check r.replay")["finished"])
        self.assertIn("north", self.reprise("show r.replay --tick 5 --picture").stdout.lower())
        self.reprise("synctest bids")

        self.flags += ["--server", self.serve("--store", "sqlite:db", *self.flags)]
        self.reprise("register create ada bids -o ada.save")
        self.reprise("run ada.save --ticks 13 --bot 2 -o ada.json --log ada.jsonl")
        reply = self.reply("register commit ada ada.json --counter 0 --commands ada.jsonl")
        self.assertEqual(reply["verdict"], "VERDICT_ACCEPTED")

    def test_what_a_plugin_shares_lies_where_it_did(self):
        kernel = self.release / "sim/kernel"
        headers = "".join((kernel / f"{h}.h").read_text() for h in ("game_table", "type", "plugin"))
        figures = [f"sizeof({struct})" for struct in SHARED_STRUCTS if struct != "GameTable"]
        figures += [f"offsetof({s}, {m})" for s in SHARED_STRUCTS for m in members(headers, s)]
        self.assertIn("offsetof(GameTable, narrate)", figures)
        prints = "".join(f'std::printf("{figure} %zu\\n", {figure});\n' for figure in figures)

        def layout(top, header):
            source = f'#include <cstdio>\n#include "{header}"\nusing namespace reprise;\n'
            self.write("layout.cc", f"{source}int main() {{\n{prints}}}\n")
            run("c++", "-std=c++20", "-w", f"-I{top}", "layout.cc", cwd=self.folder)
            return run(self.folder / "a.out").splitlines()

        released = layout(self.release, "sim/kernel/plugin.h")
        self.assertEqual(layout(SOURCE, "sim/kernel/game/plugin.h"), released)

    def test_its_c_program_runs(self):
        run(
            *("cc", "-o", self.folder / "watch", self.release / "examples/watch.c"),
            *(f"-I{self.release}/client/include", f"-Wl,-rpath,{BUILD}", BUILD / "libreprise.so.1"),
        )
        replay = str(self.release / "tests/golden/ring.replay")
        last = run(self.folder / "watch", replay).splitlines()[-1]
        self.assertEqual(json.loads(last)["stateHash"], self.reply("check", replay)["stateHash"])
