"""Runs the commands of the README and docs/, each page in a folder of its own."""
import contextlib
import os
import re
import sqlite3
import subprocess
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest

# These are run by CI's own stages, by the slow tests or by the viewer's tests.
LEFT_TO_OTHER_TESTS = re.compile(r"scripts/|cmake |cpack|apt|build/test_|reprise view\b")
# A server starts on a free loopback port and is stopped. A game gets a terminal, and is quit once
# it has drawn. Exit code 1 is a verdict, and the pages show some on purpose.
PRELUDE = """
reprise() {
  case $1 in
    serve)
      local flags=${*:2}
      coproc server { exec reprise serve ${flags/--listen 0.0.0.0:7420/} --listen 127.0.0.1:0; }
      local pid=$server_PID
      read -r <&"${server[0]}"
      kill "$pid"
      wait "$pid" ;;
    play) python3 -B tests/sdk/in_terminal.py reprise "$@" ;;
    *) command reprise "$@" || (($? == 1)) ;;
  esac
}
git init --quiet
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=server -keyout server.key -out server.pem
"""


class Manual(ProgramTest):
    def test_every_page(self):
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        pages = {SOURCE / "README.md", *SOURCE.glob("docs/*.md")}
        # The tutorials have tests of their own.
        pages -= {SOURCE / f"docs/{name}.md" for name in ("rooms", "sdk", "typescript")}
        old_save = (SOURCE / "tests/games/idle/old-save.json").read_bytes()
        ran = 0
        for page in sorted(pages):
            blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.M | re.S)
            lines = "".join(blocks).replace("\\\n", "").splitlines()
            lines = [line for line in lines if not LEFT_TO_OTHER_TESTS.search(line)]
            if page.name == "operating.md":
                lines.insert(0, "reprise register create ada idle --store sqlite:reprise.db")
            self.write(f"{page.stem}/old-saves/cy.json", old_save)
            if page.name == "moving-in.md":
                lines.insert(0, "reprise content export idle my-content")
                old = self.folder / page.stem / "old.sqlite"
                with contextlib.closing(sqlite3.connect(old)) as db:
                    db.executescript((SOURCE / "tests/games/idle/old-register.sql").read_text())
            (self.folder / page.stem / "tests").symlink_to(SOURCE / "tests")
            with self.subTest(page.name):
                done = subprocess.run(
                    ["bash", "-euc", PRELUDE + "\n".join(lines)],
                    cwd=self.folder / page.stem,
                    env={**os.environ, "PATH": path},
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    text=True,
                    timeout=300,
                )
                self.assertEqual(done.returncode, 0, done.stderr)
            ran += len(lines)
        self.assertGreater(ran, 50)

    def test_no_command_is_in_a_block_that_is_not_run(self):
        for page in SOURCE / "README.md", *SOURCE.glob("docs/*.md"):
            rest = re.sub(r"(?ms)^```sh\n.*?^```", "", page.read_text())
            self.assertNotRegex(rest, r"(?m)^\s*(reprise |scripts/)", page.name)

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
