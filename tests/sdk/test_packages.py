"""Uses Reprise as a studio gets it: from the .deb, a build or a Git URL. It needs root or sudo."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from program import SOURCE

BUILD = SOURCE / "build"
TUTORIAL = (SOURCE / "docs/sdk.md").read_text()
AS_ROOT = [] if os.geteuid() == 0 else ["sudo"]


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.M | re.S)


class Packages(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.game = shutil.copytree(SOURCE / "examples/bids", self.folder / "bids")
        self.empty = self.folder / "empty"
        self.empty.mkdir()

    def shell(self, script, cwd, **variables):
        # Output goes to a file, so that a server left by a failure cannot hold a pipe open.
        with tempfile.TemporaryFile("w+") as log:
            done = subprocess.run(
                ["bash", "-euc", "trap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n" + script],
                cwd=cwd,
                env={**os.environ, **variables},
                stdout=log,
                stderr=log,
                timeout=1200,
            )
            log.seek(0)
            output = log.read()
        self.assertEqual(done.returncode, 0, output)
        return output

    def do_the_main_job(self, program):
        out = self.shell(f"{program} demo -o bout.replay; {program} check bout.replay", self.empty)
        self.assertIn("bank[copper-ore]: claimed 9999", out)

    def test_the_tutorial_quotes_the_example(self):
        rooms = [SOURCE / "tests/sdk/stakes/game.h", SOURCE / "tests/replay/run/room_test.cc"]
        source = "".join(path.read_text() for path in [*self.game.glob("game.*"), *rooms])
        for block in blocks("cpp"):
            for part in block.split("\n\n"):
                self.assertIn(part.strip(), source)
        self.assertEqual(blocks("cmake")[0], (self.game / "CMakeLists.txt").read_text())

    def check_the_unit(self):
        unit = Path("/usr/lib/systemd/system/reprise.service").read_text()
        settings = re.search(r"(?m)^LoadCredential=settings:(.*)", unit)[1]
        self.assertEqual(Path(settings).stat().st_mode & 0o777, 0o600)
        kept = subprocess.check_output(["dpkg-query", "-Wf", "${Conffiles}", "reprise"], text=True)
        self.assertIn(settings, kept)
        self.assertIn("\nStartLimitIntervalSec=0\n", unit.split("[Service]")[0])
        self.assertIn("\nKillMode=mixed\n", unit)
        serve = ["reprise", "serve", "--config", settings, "--listen", "127.0.0.1:0"]
        with subprocess.Popen([*AS_ROOT, *serve], cwd=self.empty, stdout=subprocess.PIPE) as server:
            first_line = server.stdout.readline()
            server.terminate()
        self.assertIn(b"listening on", first_line)

    def test_the_deb(self):
        self.assertFalse(Path("/usr/bin/reprise").exists(), "it would replace an installed Reprise")
        (deb,), (npm,) = BUILD.glob("reprise_*.deb"), BUILD.glob("reprise-client-*.tgz")
        needs = subprocess.check_output(["dpkg-deb", "-f", deb, "Depends"], text=True)
        for library in "grpc++", "protobuf", "sqlite3", "pq", "sodium", "hwy", "zstd":
            self.assertIn(f"lib{library}", needs)
        subprocess.run([*AS_ROOT, "dpkg", "--install", deb], check=True)
        self.addCleanup(subprocess.run, [*AS_ROOT, "dpkg", "--purge", "reprise"], check=True)

        self.check_the_unit()
        self.do_the_main_job("reprise")
        self.shell("reprise init pond --language typescript", self.folder)
        self.assertEqual(len(list(self.folder.glob("pond/vendor/reprise-*.tgz"))), 2)
        out = self.shell(
            "".join(blocks("sh")) + "reprise check game.replay $bids",
            self.game,
            REPRISE_NPM=str(npm),
        )
        in_node = re.search(r"In Node: (\w{16})", out)[1]
        self.assertIn(f"game.replay: accepted, final state {in_node}", out)

    def test_every_link_in_the_installed_manual_leads_somewhere(self):
        (deb,) = BUILD.glob("reprise_*.deb")
        # Not by installing it, since a slim system's dpkg leaves manuals out.
        subprocess.run(["dpkg-deb", "--extract", deb, self.empty], check=True)
        manual = self.empty / "usr/share/doc/reprise"
        self.assertTrue((manual / "examples/relay/server.js").exists())
        self.assertEqual([*manual.rglob("node_modules"), *manual.glob("examples/*/data")], [])
        dead = []
        for page in manual.rglob("*.md"):
            prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text())
            for target in re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose):
                if not (page.parent / target).exists():
                    dead.append(f"{page.relative_to(manual)}: {target}")
        self.assertEqual(dead, [])

    def test_a_build_that_is_not_installed(self):
        self.shell(f"{BUILD}/reprise init pond", self.folder)
        readme = (self.folder / "pond/README.md").read_text()
        commands = re.search(r"(?ms)^```sh\n(.*?)^```", readme)[1]
        by_path = re.sub(r"(?m)^reprise ", f"{BUILD}/reprise ", commands)
        self.assertIn("accepted", self.shell(by_path, self.folder / "pond"))

    def test_a_git_url(self):
        subprocess.run(["git", "clone", "--quiet", SOURCE, self.folder / "reprise"], check=True)
        lists = self.game / "CMakeLists.txt"
        lists.write_text(re.sub("find_package.*\n", blocks("cmake")[1], lists.read_text()))
        self.shell(
            "cmake -G Ninja -B build -DCMAKE_DISABLE_FIND_PACKAGE_{gRPC,Protobuf,hwy}=ON\n"
            "cmake --build build && ctest --test-dir build --no-tests=error",
            self.game,
        )

        # With these, ccache finds the checkout's own objects, if it was given the same.
        clone = self.game / "build/_deps/reprise-src"
        cache = {"CCACHE_BASEDIR": str(clone), "CCACHE_NOHASHDIR": "1"}
        self.shell("scripts/run --version", clone, **cache)
        self.do_the_main_job(clone / "build/reprise")
        self.shell(f"{clone}/build/reprise synctest bids --plugin build/bids-plugin.so", self.game)


if __name__ == "__main__":
    unittest.main()
