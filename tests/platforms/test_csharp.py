"""The C# binding and its sample, under Mono and under .NET."""
import os
import re
import shutil
import signal
import subprocess

import game_server
from program import SOURCE
from support import BUILD, GOLDEN, PlatformTest

PACKAGE = SOURCE / "csharp"
SAMPLE = PACKAGE / "Samples~/Console"
TESTS = SOURCE / "tests/platforms/csharp"
WITH_LIBRARY = os.environ | {"LD_LIBRARY_PATH": str(BUILD), "no_proxy": "127.0.0.1"}
CLASS_LIBRARIES = (
    "mscorlib",
    "Mono.Security",
    "System",
    *(
        f"System.{part}"
        for part in ("Configuration", "Core", "Net.Http", "Numerics", "Security", "Xml")
    ),
)
# A line for each request and each reply, with tabs for the line feeds in them.
ANSWER = """
import { createInterface } from "node:readline";
import farm from "./farm.mjs";
for await (const line of createInterface({ input: process.stdin }))
  console.log(farm.serve()(line.trim().replaceAll("\\t", "\\n")).replaceAll("\\n", "\\t"));
"""


def count_tests(*files):
    return sum((TESTS / file).read_text().count(" Run(") for file in files)


class BindingTest(PlatformTest):
    def lay_out_files(self):
        self.patch_copper("patch", xp=99)
        shutil.copy(SOURCE / "tests/golden/rooms/gen1-battle.replay", self.folder / "room.replay")

    def serve_players(self):
        farm = SOURCE / "tests/support/farm.js"
        address = self.serve("--store", "sqlite:db", "--plugin", str(farm))
        self.flags = ["--server", address]
        shutil.copy(farm, self.folder / "farm.mjs")
        self.write("answer.mjs", ANSWER)
        pack = self.reply("register put-content idle patch")["contentHash"]
        self.reprise(f"register activate idle {pack}")
        for player in "ada idle", "bob idle", "cy idle", "dee idle", "farmer farm":
            self.reprise(f"register create {player}")
        self.reprise('register send bob {"grant":{"coins":5}} --actor shop --reason order')
        return game_server.start(self, address)

    def compile(self, *sources):
        mcs = "mcs", "-warnaserror", "-warn:4", "-r:System.Net.Http"
        binding = "Reprise.Client.dll"
        self.execute(*mcs, "-t:library", f"-out:{binding}", *PACKAGE.glob("Runtime/**/*.cs"))
        self.execute(*mcs, f"-r:{binding}", "-out:program.exe", *sources)

    def run_the_tests(self, *command):
        self.lay_out_files()
        printed = self.execute(*command, self.serve_players(), env=WITH_LIBRARY)
        self.assertEqual(printed.count("ok "), count_tests("PlayTests.cs", "SyncTests.cs"))
        self.assertIn("copper-vein", self.reprise("register get ada --json").stdout)
        self.assertEqual(self.reply("register get farmer")["head"]["save"]["state"]["trees"], 5)


class Mono(BindingTest):
    def sample(self, *arguments, code=0):
        return self.execute("mono", "program.exe", *arguments, env=WITH_LIBRARY, code=code)

    def test_the_binding(self):
        self.compile(*TESTS.glob("*.cs"), SAMPLE / "Sodium.cs")
        self.run_the_tests("mono", "program.exe")

    def test_the_sample_checks_the_golden_replays(self):
        self.compile(*SAMPLE.glob("*.cs"))
        self.assert_native_hashes(self.sample("check", *GOLDEN), GOLDEN)
        self.write("cut.replay", GOLDEN[0].read_bytes()[:-9])
        self.assertIn("truncated", self.sample("check", "cut.replay", code=2))

    def test_the_sample_plays_the_idle_game(self):
        self.compile(*SAMPLE.glob("*.cs"))
        self.reprise(re.search("Now run: reprise (.*)", self.sample("play"))[1])
        self.assertIn("copper-ore", self.reprise("show claim.save").stdout)

        self.lay_out_files()
        url = f"{self.serve_players()}/ada"
        tick = re.search(r"Saved at tick (\d+)", self.sample("sync", url, "kept"))[1]
        save = self.reply("register get ada")["head"]["save"]
        self.assertIn("copper-vein", str(save["state"]))
        self.assertIn(int(save["tick"]), range(10, int(tick) + 1))

    def test_a_second_copy_of_the_game_leaves_the_storage_alone(self):
        self.compile(*SAMPLE.glob("*.cs"))
        self.lay_out_files()
        arguments = "sync", f"{self.serve_players()}/ada", "kept"
        command = "mono", "program.exe", *arguments
        with subprocess.Popen(
            command, cwd=self.folder, env=WITH_LIBRARY, stdout=subprocess.PIPE
        ) as first:
            first.stdout.readline()
            first.send_signal(signal.SIGSTOP)
            try:
                self.assertIn("another copy of the game", self.sample(*arguments, code=2))
            finally:
                first.send_signal(signal.SIGCONT)
            self.assertIn(b"Saved", first.stdout.read())


class AheadOfTime(BindingTest):
    def test_the_binding_with_no_compiler_at_run_time(self):
        """Mono then refuses what IL2CPP would: any code that was not made beforehand."""
        self.compile(*TESTS.glob("*.cs"), SAMPLE / "Sodium.cs")
        for name in CLASS_LIBRARIES:
            shutil.copy(f"/usr/lib/mono/4.5/{name}.dll", self.folder)
        mono = "env", f"MONO_PATH={self.folder}", "mono"
        for assembly in [*self.folder.glob("*.dll"), "program.exe"]:
            self.execute(*mono, "--aot=full", assembly)
        self.run_the_tests(*mono, "--full-aot", "program.exe")


class DotNet(BindingTest):
    def test_the_binding(self):
        self.run_the_tests("dotnet", BUILD / "csharp/bin/Checks/debug/Checks.dll")
