"""What the tests of other platforms share."""
import re
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest

BUILD = Path(PROGRAM).parent
HEADER = (SOURCE / "client/include/reprise/reprise.h").read_text()
DECLARED = set(re.findall(r"(reprise_\w+)\(", HEADER))
GOLDEN = sorted((SOURCE / "tests/golden").rglob("*.replay"))


class PlatformTest(ProgramTest):
    def execute(self, *command, code=0, **options):
        done = self.run_other(*command, code=code, timeout=1800, **options)
        return done.stdout + (done.stderr if code else "")

    def assert_native_hashes(self, printed, replays):
        """`printed` has a line "PATH: HASH" for each replay."""
        native = [f"{path}: {self.reply('check', str(path))['stateHash']}" for path in replays]
        self.assertTrue(native)
        self.assertEqual(printed.splitlines(), native)
