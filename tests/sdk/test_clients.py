"""The examples that use the C interface, or the formats alone."""
import json
import re
import sys
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest

BUILD = Path(PROGRAM).parent
STRONG = '{"attack":90,"strength":9,"defence":80,"swingTicks":24,"maxHp":99}'
QUICK = '{"attack":70,"strength":7,"defence":95,"swingTicks":16,"maxHp":110}'


class Clients(ProgramTest):
    def run_here(self, *command, code=0):
        done = self.run_other(*command, code=code)
        return done.stdout + done.stderr

    def test_c_draws_the_same_blows(self):
        bout = self.reply(f"bout {STRONG} {QUICK} --seed 5 --replay bout.replay")
        self.run_here(
            *("cc", "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-o", "watch"),
            *(SOURCE / "examples/watch.c", f"-I{SOURCE}/client/include"),
            *(f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lreprise"),
        )
        lines = self.run_here("./watch", "bout.replay").splitlines()
        self.assertEqual(
            [e["event"]["blow"] for e in json.loads(lines[0])["events"]], bout["blows"]
        )
        checked = self.reply("check bout.replay")
        self.assertEqual(json.loads(lines[-1])["stateHash"], checked["stateHash"])

    def test_play_through_ctypes_is_accepted(self):
        out = self.run_here(sys.executable, SOURCE / "examples/play.py", BUILD / "libreprise.so")
        self.assertRegex(out, r"refused: .*no-such-vein.*\nbank: .*copper-ore")
        self.reprise("verify start.save claim.save --commands log.json")

    def test_the_library_exports_the_header_and_needs_no_grpc(self):
        header = (SOURCE / "client/include/reprise/reprise.h").read_text()
        exports = self.run_here("nm", "-D", "--defined-only", "-j", BUILD / "libreprise.so")
        self.assertEqual(set(exports.split()), set(re.findall(r"(reprise_\w+)\(", header)))
        self.assertNotRegex(self.run_here("ldd", BUILD / "libreprise.so"), "grpc|protobuf")

    def test_a_program_written_from_the_manual_gets_the_same_hashes(self):
        for detail in "sparse", "ticks":
            bout = self.reply(f"bout {STRONG} {QUICK} --seed 9 --replay r --detail {detail}")
            out = self.run_here(sys.executable, SOURCE / "examples/fight_again.py", "r")
            self.assertIn("final state " + self.reply("check r")["stateHash"], out)
        self.assertGreater(int(out.split()[0]), int(bout["ticks"]))
        self.write("r", self.read("r")[:-1])
        self.assertIn(
            "damaged",
            self.run_here(sys.executable, SOURCE / "examples/fight_again.py", "r", code=1),
        )
