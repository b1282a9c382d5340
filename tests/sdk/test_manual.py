"""Runs the commands of the README and docs/, each page in a folder of its own."""
import os
import re
import subprocess
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest

# These build, install, or need a terminal, a browser or a fixed port. CI's stages and the tests of
# the packages, the terminal, the viewer and the server run them.
LEFT_TO_OTHER_TESTS = re.compile(
    r"scripts/|cmake |cpack|apt|build/test_|reprise (serve|play|watch|view)\b"
)
# Exit code 1 is a verdict, and the pages show some on purpose.
PRELUDE = """
reprise() { command reprise "$@" || (($? == 1)); }
git init --quiet
"""
OLD_SAVE = {
    "version": 1,
    "saveCounter": 1,
    "writerId": "w",
    "wallMs": 0,
    "sim": {"tick": 0, "rng": [1, 2, 3, 4], "placeholder": {"draws": 0, "checksum": 0}},
}


class Manual(ProgramTest):
    def test_every_page(self):
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        pages = {SOURCE / "README.md", *SOURCE.glob("docs/*.md")} - {SOURCE / "docs/sdk.md"}
        ran = 0
        for page in sorted(pages):
            blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)
            lines = "".join(blocks).replace("\\\n", "").splitlines()
            lines = [line for line in lines if not LEFT_TO_OTHER_TESTS.search(line)]
            if page.name == "operating.md":
                lines.insert(0, "reprise register create ada idle --store sqlite:reprise.db")
            self.write(f"{page.stem}/old-saves/old.json", OLD_SAVE)
            (self.folder / page.stem / "tests").symlink_to(SOURCE / "tests")
            with self.subTest(page.name):
                done = subprocess.run(
                    ["bash", "-euc", PRELUDE + "\n".join(lines)],
                    cwd=self.folder / page.stem,
                    env={**os.environ, "PATH": path},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                )
                self.assertEqual(done.returncode, 0, done.stderr)
            ran += len(lines)
        self.assertGreater(ran, 50)

    def test_no_command_is_in_a_block_that_is_not_run(self):
        for page in SOURCE / "README.md", *SOURCE.glob("docs/*.md"):
            for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S):
                if kind != "sh":
                    self.assertNotRegex(block, r"(?m)^\s*(reprise |scripts/)", page.name)

    def test_every_link_leads_somewhere(self):
        for page in SOURCE / "README.md", *SOURCE.glob("docs/*.md"):
            for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / file if file else page
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                        anchors = [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
                        self.assertIn(anchor, anchors)
