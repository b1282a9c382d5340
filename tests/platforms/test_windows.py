"""The C library as MinGW builds it, under Wine."""
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from program import SOURCE
from support import BUILD, DECLARED, GOLDEN, PlatformTest

WINDOWS = BUILD / "windows"
MINGW = "x86_64-w64-mingw32"


class Windows(PlatformTest):
    @classmethod
    def setUpClass(cls):
        cls.wine = os.environ | {
            "WINEPREFIX": cls.enterClassContext(tempfile.TemporaryDirectory()),
            "WINEDEBUG": "-all",
            # It would offer to download the first two.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
            "WINEPATH": f"/usr/{MINGW}/bin",
        }
        cls.addClassCleanup(subprocess.run, ["wineserver", "--wait"], env=cls.wine)

    def check_with(self, library, replays):
        source, include = Path(__file__).with_name("check_replays.c"), SOURCE / "client/include"
        flags = "-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{include}"
        self.execute(f"{MINGW}-gcc-posix", *flags, "-c", source)
        runtime = "-static", "-Wl,-Bdynamic", library, "-lgcrypt", "-Wl,-Bstatic"
        self.execute(f"{MINGW}-g++-posix", "check_replays.o", "-o", "check.exe", *runtime)
        self.assert_native_hashes(
            self.execute("wine", "check.exe", *replays, env=self.wine), replays
        )

    def tables_of(self, file):
        """What it exports, and the DLLs that it needs."""
        headers = self.execute(f"{MINGW}-objdump", "-p", file)
        exports = re.findall(r"(?m)^\t\[ *\d+\] (\S+)$", headers)
        return set(exports), set(re.findall(r"DLL Name: (\S+)", headers))

    def check_dll(self, dll, replays):
        self.assertEqual(self.tables_of(dll), (DECLARED, {"KERNEL32.dll", "msvcrt.dll"}))
        self.check_with(shutil.copy(dll, self.folder), replays)

    def check_archive(self, archive, replays):
        self.check_with(archive, replays)
        exports, needs = self.tables_of("check.exe")
        self.assertEqual(exports, set())
        self.assertEqual(needs, {"KERNEL32.dll", "msvcrt.dll", "libgcrypt-20.dll"})

    def test_the_dll_checks_every_golden_replay(self):
        self.check_dll(WINDOWS / "reprise.dll", GOLDEN)

    def test_so_does_the_static_library(self):
        self.check_archive(WINDOWS / "libreprise-static.a", GOLDEN)

    def test_the_plain_path_gives_the_same(self):
        alone = [path for path in GOLDEN if path.parent.name != "rooms"]
        there = self.execute("wine", WINDOWS / "check_golden.exe", *alone, env=self.wine)
        self.assertEqual(there, self.execute(BUILD / "check_golden", *alone))

    def test_a_games_own_libraries_are_built_as_the_manual_says(self):
        self.execute("cmake", "--install", BUILD, "--prefix", "prefix")
        self.reprise("init pond")
        pond = self.folder / "pond"
        prefix = self.folder / "prefix"
        self.execute("cmake", "-G", "Ninja", "-B", "build", f"-Dreprise_ROOT={prefix}", cwd=pond)
        self.execute("ninja", "-C", "build", "pond_plugin", cwd=pond)
        self.flags = ["--plugin", "pond/build/pond-plugin.so"]
        self.reprise("new pond --seed 1 -o start.save")
        self.reprise("run start.save --ticks 6000 --bot 1 --replay pond.replay")

        manual = (SOURCE / "docs/clients.md").read_text()
        commands = re.search(r"(?m)^cmake -B windows .*\n.*", manual)[0].replace("NAME", "pond")
        where = {"SDK": str(prefix / "share/reprise/sdk"), "CMAKE_PREFIX_PATH": str(prefix)}
        self.execute("bash", "-euc", commands, cwd=pond, env=os.environ | where)
        self.check_dll(pond / "windows/pond.dll", ["pond.replay"])
        self.check_archive(pond / "windows/libpond-static.a", ["pond.replay"])
