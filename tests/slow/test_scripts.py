"""Runs the scripts that CI does not."""
import os
import re
import subprocess
import tarfile

from program import SOURCE
from script_test import ScriptTest


def first_cells(page):
    return re.findall(r"(?m)^(?:### .*|\| [^|]*)", page)


class Scripts(ScriptTest):
    def test_bench_prints_the_rows_of_the_manual(self):
        page = (SOURCE / "docs/performance.md").read_text()
        figures = re.search(r"(?ms)^## Figures$(.*?)^## ", page)[1]
        self.assertEqual(first_cells(self.script("bench", "--quick").stdout), first_cells(figures))
        self.assertIn("no section 'wires'", self.script("bench", "wires", code=2).stderr)

    def test_the_cpp_tests_pass_under_the_sanitizers(self):
        done = self.script("sanitize", "units")
        for test in "kernel", "golden", "register":
            self.assertRegex(done.stdout, rf": {test} \.+ +Passed")

    def test_the_golden_replays_hold_on_32_bits_arm_and_big_endian(self):
        done = self.script("portability", "i686", "aarch64", "s390x")
        self.assertIn("The same in i686.\nThe same in aarch64.\nThe same in s390x.", done.stdout)

    def test_the_packages_install_and_work(self):
        self.assertRegex(self.script("package", "test").stderr, r"Ran [1-9]\d* tests")

    def test_the_example_game_by_keys_at_a_desktop_and_by_mouse_on_a_phone(self):
        self.script("web")
        command = ["npm", "test", "--workspace", "examples/game-server"]
        swapped = os.environ | {"REPRISE_TEST_SWAP_HANDS": "1"}
        done = subprocess.run(command, cwd=SOURCE, env=swapped, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("1280 px wide, by keys", done.stdout)

    def test_fuzz_runs_every_target(self):
        targets = list(SOURCE.glob("tests/fuzz/corpus/*.txt"))
        finished = re.findall(r"(?m)^Done [1-9]\d* runs", self.script("fuzz", "2").stderr)
        self.assertEqual(len(finished), len(targets))
        self.assertIn("no target called wires", self.script("fuzz", "2", "wires", code=2).stderr)

    def test_freeze_keeps_files_that_open_and_overwrites_nothing(self):
        release = self.folder / "release"
        self.script("freeze", release)
        kept = {path.name: path.read_bytes() for path in release.iterdir()}
        self.assertEqual(sorted(kept), ["api.binpb.gz", "interface.txt", "stored.tar.xz"])
        with tarfile.open(release / "stored.tar.xz") as archive:
            archive.extractall(self.folder)
        self.assertIn("3 accepted", self.reprise("audit --store sqlite:register.db").stdout)
        self.assertIn("exists already", self.script("freeze", release, code=2).stderr)
        self.assertEqual({path.name: path.read_bytes() for path in release.iterdir()}, kept)

    def test_record_golden_records_the_same_play_again(self):
        self.script("record-golden", self.folder)
        for game in self.reply("games")["games"]:
            rules = "" if game["rulesVersion"] == 1 else f".rules-{game['rulesVersion']}"
            name = f"{game['name']}{rules}.replay"
            self.reprise("diff", name, str(SOURCE / "tests/golden" / name))
