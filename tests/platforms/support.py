"""What the tests of other platforms share."""
import re
import subprocess
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest

BUILD = Path(PROGRAM).parent
HEADER = (SOURCE / "client/include/reprise/reprise.h").read_text()
DECLARED = set(re.findall(r"(reprise_\w+)\(", HEADER))
GOLDEN = sorted((SOURCE / "tests/golden").rglob("*.replay"))


class PlatformTest(ProgramTest):
    def execute(self, *command, code=0, **options):
        options.setdefault("cwd", self.folder)
        done = subprocess.run(command, capture_output=True, text=True, timeout=1800, **options)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout + (done.stderr if code else "")

    def assert_native_hashes(self, printed, replays):
        """`printed` has a line "PATH: HASH" for each replay."""
        native = [f"{path}: {self.reply('check', str(path))['stateHash']}" for path in replays]
        self.assertTrue(native)
        self.assertEqual(printed.splitlines(), native)
