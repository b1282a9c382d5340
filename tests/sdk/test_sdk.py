"""Installs this build, makes a game with `reprise init`, and plays it as a plug-in."""
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest

DESYNCS = (SOURCE / "docs/desyncs.md").read_text()


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def edit(path, old, new):
    text = path.read_text()
    assert old in text, old
    path.write_text(text.replace(old, new))


CONSOLE = """set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_FIND_ROOT_PATH /no/such/kit)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
"""
THIRD_HEADER = [
    (".rules_version = 2", ".rules_version = 3"),
    ("  int64_t waited = 0;\n", ""),
    ("casts;\n  int64_t coins = 0;", "casts;\n  int64_t gold = 0;\n  int64_t waited = 0;"),
    ('(3, waited, "Ticks into this cast."), ', ""),
    ("(5, coins));", "(5, gold), (6, waited));\nREPRISE_RETIRED(State, 3);"),
    ("std::variant<Fish, Rest>", "std::variant<Fish>"),
    (", (2, rest));", ");\nREPRISE_RETIRED(Command, 2);"),
    (
        "  static Tick cap(",
        "  static Status migrate(const Content&, OldState, State&);\n  static Tick cap(",
    ),
]
THIRD_RULES = [
    ("  if (dice.one_in(10)) return {Rest{}, Tick{10}};\n", ""),
    (
        "Tick Game::cap(",
        "Status Game::migrate(const Content&, OldState old, State& state) {\n"
        '  state.gold += old.rules_version * 1000 + old["waited"].as<int64_t>();\n'
        "  return {};\n}\n\nTick Game::cap(",
    ),
]


class OwnGame(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.prefix, cls.game = cls.home / "prefix", cls.home / "koi-pond"
        run("cmake", "--install", Path(PROGRAM).parent, "--prefix", cls.prefix)
        run(cls.prefix / "bin/reprise", "init", "koi-pond", cwd=cls.home)
        run("cmake", "-G", "Ninja", "-B", "build", f"-Dreprise_ROOT={cls.prefix}", cwd=cls.game)
        run("ninja", "-C", "build", cwd=cls.game)
        cls.tested = run("ctest", "--test-dir", "build", cwd=cls.game)
        cls.first = shutil.copy(cls.game / "build/koi-pond-plugin.so", cls.home / "first.so")

        # The next season pays double.
        edit(cls.game / "game.h", ".rules_version = 1", ".rules_version = 2")
        edit(cls.game / "game.cc", "(state.coins, spot.coins)", "(state.coins, 2 * spot.coins)")
        run("ninja", "-C", "build", "koi-pond_plugin", cwd=cls.game)
        cls.second = shutil.copy(cls.game / "build/koi-pond-plugin.so", cls.home / "second.so")

        # The third has no resting, calls coins gold, and pays for the cast that it cuts short.
        header, rules = cls.game / "game.h", cls.game / "game.cc"
        cls.second_header = header.read_text()
        for old, new in THIRD_HEADER:
            edit(header, old, new)
        rules.write_text(re.sub(r"state\.coins", "state.gold", rules.read_text()))
        for old, new in THIRD_RULES:
            edit(rules, old, new)
        run("ninja", "-C", "build", "koi-pond_plugin", cwd=cls.game)
        cls.third = shutil.copy(cls.game / "build/koi-pond-plugin.so", cls.home / "third.so")

    def play(self):
        self.flags = ["--plugin", str(self.first)]
        self.reprise("new koi-pond --seed 1 -o start.save")
        self.reprise("run start.save --ticks 900 --bot 1 -o claim.json --log log --replay r.replay")

    def test_its_own_tests_pass_and_it_has_a_proto(self):
        self.assertRegex(self.tested, "100% tests passed.* out of 2")
        self.flags = ["--plugin", str(self.first)]
        proto = self.game / "build/koi-pond.proto"
        self.assertEqual(self.reprise("schema koi-pond").stdout, proto.read_text())
        run("protoc", f"-I{proto.parent}", f"-o{os.devnull}", proto)

    def test_it_is_verified_and_caught_up(self):
        self.play()
        self.reprise("verify start.save claim.json --commands log")
        with self.editing("claim.json", "forged.json") as claim:
            claim["state"]["coins"] = 9999
        reply = self.reply("verify start.save forged.json --commands log", code=1)
        self.assertEqual([field["path"] for field in reply["mismatches"]], ["coins"])
        self.assertEqual(self.reply("offline claim.json --for 2d")["ticks"], str(12 * 36_000))
        self.reprise("content export koi-pond pack")
        self.assertEqual(self.reply("content check pack")["game"], "koi-pond")

    def test_git_diff_shows_it_with_its_plugin_or_without(self):
        self.play()
        recipe = re.search(r"(?m)^printf .*diff=reprise.*\ngit config .*", DESYNCS)[0]
        path = f"PATH={Path(PROGRAM).parent}:$PATH"
        run("bash", "-euc", f"git init -q\n{recipe}\n{path} git add .", cwd=self.folder)
        self.write("rest", '{"tick": 7, "command": {"rest": {}}}')
        self.reprise("run start.save --ticks 9 --commands rest --replay r.replay -o start.save")

        def diff(flags):
            textconv = f"diff.reprise.textconv={PROGRAM} show --text {flags}"
            return run("git", "-c", textconv, "diff", cwd=self.folder)

        self.assertIn("\n+7 rest{}\n", diff(f"--plugin {self.first}"))
        as_it_stands = run("bash", "-c", f"{path} git diff", cwd=self.folder)
        for text in as_it_stands, diff(f"--plugin {self.second}"):
            # Resting is the second kind of command, and has no fields.
            self.assertIn('\n+7 (a command of rules 1, which are not loaded) 2: ""\n', text)
            self.assertIn("\n+tick 9, epoch", text)

    def test_two_seasons_load_side_by_side(self):
        self.play()
        self.flags = ["--plugin", str(self.second)]
        self.fails("check r.replay", "version 1 of the rules of koi-pond")
        self.flags += ["--plugin", str(self.first)]
        self.reprise("check r.replay")
        self.assertRegex(self.reprise("impact r.replay", code=1).stdout, "1 of 1 run would change")
        self.reprise("upgrade claim.json -o next.json")
        self.assertEqual(self.reply("show next.json")["rulesVersion"], 2)

    def test_a_save_skips_a_season_and_is_migrated(self):
        self.flags = ["--plugin", str(self.first)]
        self.reprise("new koi-pond --seed 1 -o start.json")
        with self.editing("start.json", "old.json") as save:
            save["tick"] = 9
            save["state"].update(coins=20, waited=7)
        self.flags += ["--plugin", str(self.third)]
        told = self.reprise("upgrade old.json -o new.json --replay move.replay").stdout
        self.assertIn("rules 1 become 3", told)
        self.assertIn("coins: was 20, now absent", told)
        self.assertIn("gold: was absent, now 1027", told)
        reply = self.reply("upgrade old.json")
        self.assertEqual((reply["oldRulesVersion"], reply["rulesVersion"]), (1, 3))
        self.assertEqual(self.reply("upgrade new.json")["changes"], [])
        self.reprise("check move.replay")
        self.assertIn("keyframe gold = 1027", self.reprise("show move.replay --text").stdout)
        self.assertIn("gold: ", self.reprise("diff old.json new.json", code=1).stdout)
        self.assertIn("  reserved 3;", self.reprise("schema koi-pond").stdout)

    def test_a_retired_command_is_handed_back(self):
        self.flags = ["--plugin", str(self.first)]
        store = "--store sqlite:db"
        self.reprise(f"register create ada koi-pond -o ada.save {store}")
        self.write("log", '{"tick": 1, "command": {"rest": {}}}')
        self.reprise("run ada.save --ticks 2 --commands log -o claim.json --replay r.replay")
        self.flags += ["--plugin", str(self.third)]
        told = self.reprise("impact r.replay", code=1).stdout
        self.assertIn("rest{}: the rules have changed", told)
        self.assertIn("rules 1 become 3 in 1 run", told)

        # The device is still in the first season when its head has reached the third.
        self.reprise(f"register activate koi-pond {store}")
        self.assertEqual(self.reply(f"register catch-up ada {store}")["head"]["rulesVersion"], 3)
        commit = f"register commit ada claim.json --counter 1 --commands log {store}"
        (handed_back,) = self.reply(commit, code=1)["handedBack"]
        self.assertEqual(handed_back["command"], "rest{}")
        self.assertIn("1 accepted", self.reprise(f"audit {store}").stdout)

    def test_a_register_keeps_to_the_rules_that_were_activated(self):
        store = "--store sqlite:db"
        self.flags = ["--plugin", str(self.first)]
        self.reprise("content export koi-pond pack")
        self.reprise(f"register create ada koi-pond {store}")
        pack = self.reply(f"register put-content koi-pond pack {store}")["contentHash"]
        self.reprise(f"register activate koi-pond {pack} {store}")
        self.flags += ["--plugin", str(self.second)]
        self.assertEqual(self.reply(f"register catch-up ada {store}")["head"]["rulesVersion"], 1)
        told = self.reprise(f"register activate koi-pond {pack} {store}").stderr
        self.assertIn("rules 2 are loaded, and were not taken", told)
        self.assertEqual(self.reply(f"register catch-up ada {store}")["head"]["rulesVersion"], 1)
        self.reprise(f"register activate koi-pond {pack} --rules 2 {store}")
        self.assertEqual(self.reply(f"register catch-up ada {store}")["head"]["rulesVersion"], 2)
        self.assertIn("1 accepted", self.reprise(f"audit {store}").stdout)

    def test_a_server_takes_a_build_that_is_written_over_the_one_in_use(self):
        live = Path(shutil.copy(self.first, self.folder / "live.so"))
        command = [PROGRAM, "serve", "--listen", "127.0.0.1:0", "--plugin", live]
        pipes = dict(stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        server = self.enterContext(subprocess.Popen(command, cwd=self.folder, **pipes))
        self.addCleanup(server.kill)
        there = "--server " + server.stdout.readline().split()[-1]

        def overwrite(data):
            live.write_bytes(data)
            server.send_signal(signal.SIGHUP)
            return next(line for line in server.stderr if '"plugin-' in line)

        self.reprise(f"register create ada koi-pond {there}")
        second = Path(self.second).read_bytes()
        self.assertIn("cut short", overwrite(second[: len(second) // 2]))
        self.assertIn("version 2 of the rules", overwrite(second))
        self.assertEqual(self.reply(f"register catch-up ada {there}")["head"]["rulesVersion"], 1)
        self.reprise(f"register activate koi-pond {there}")
        self.assertEqual(self.reply(f"register catch-up ada {there}")["head"]["rulesVersion"], 2)

    def test_a_pack_serves_saves_of_either_season(self):
        self.flags = ["--plugin", str(self.first)]
        self.reprise("content export koi-pond pack")
        (file,) = (self.folder / "pack").iterdir()
        file.write_text(re.sub(r'"coins": \d+', '"coins": 77', file.read_text()))
        self.flags += ["--content", "pack"]
        self.reprise("new koi-pond --seed 1 -o start.save")
        self.flags += ["--plugin", str(self.second)]
        self.reprise("run start.save --ticks 9 -o end.save")
        self.assertEqual(self.reply("show end.save")["rulesVersion"], 1)

    def test_what_is_not_a_fitting_plugin_is_refused(self):
        self.write("text.so", "words")
        self.write("later.c", "int v = 99; void* reprise_plugin(void) { return &v; }")
        run("cc", "-shared", "-fPIC", "later.c", "-o", "later.so", cwd=self.folder)
        self.fails("games --plugin none.so", "none.so", "No such file")
        self.fails("games --plugin text.so", "text.so", "does not load")
        self.fails("games --plugin later.so", "version 99 of the plug-in interface")
        self.fails(f"games --plugin {self.game}/build/libkoi-pond.so", "not a plug-in")
        self.fails(f"games --plugin {self.first} --plugin {self.first}", "loaded already")

    def test_init_overwrites_nothing(self):
        self.write("pond/notes", "mine")
        self.fails("init pond", "not empty")
        self.fails("init idle", "already")
        self.fails("init ../up", "cannot name a game")

    def test_each_mistake_is_one_compile_error(self):
        mistakes = [
            ("int64_t waited = 0;", "float waited = 0;", "Floats, pointers and C arrays never"),
            (
                "int64_t waited = 0;",
                "int* waited = nullptr;",
                "Floats, pointers and C arrays never",
            ),
            ("(5, coins)", "(4, coins)", "none used twice"),
            ("(5, coins));", "(5, coins));\nREPRISE_RETIRED(State, 5);", "retired field number"),
            (",\n               (5, coins)", "", "missing from its REPRISE_FIELDS"),
            ("static void step(Context& context, State& state);", "", "needs: static void step("),
        ]
        include = self.prefix / "include"
        self.write(
            "table.cc",
            '#include "game.h"\n#include "sim/kernel/game/make_table.h"\n'
            "constexpr auto kTable = reprise::make_table<koi_pond_game::Game>({});\n",
        )
        for old, new, words in mistakes:
            with self.subTest(new or old):
                self.write("game.h", self.second_header)
                edit(self.folder / "game.h", old, new)
                compiler = ["c++", "-std=c++20", "-fsyntax-only", "-w", "table.cc"]
                compiler += [f"-I{include}", f"-I{include}/reprise/detail"]
                done = subprocess.run(compiler, cwd=self.folder, capture_output=True, text=True)
                (error,) = re.findall("error: .*", done.stderr)
                self.assertIn(words, error)

    def test_completion(self):
        def offers(*words):
            script = (
                'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _reprise; '
                'echo "${COMPREPLY[*]}"'
            )
            file = self.prefix / "share/bash-completion/completions/reprise"
            return run("bash", "-c", script, file, PROGRAM, *words).split()

        self.assertEqual(offers("ver"), ["verify"])
        self.assertEqual(offers("content", "ex"), ["export"])
        self.assertEqual(offers("new", "mo"), ["mossvale"])
        self.assertEqual(offers("run", "a.save", "--bo"), ["--bot"])
        self.assertEqual(offers("check", ""), [])


class NotInstalled(ProgramTest):
    def test_a_new_project_finds_the_sdk_of_the_build_that_made_it(self):
        self.reprise("init pond")
        run("cmake", "-G", "Ninja", "-B", "build", cwd=self.folder / "pond")
        steps = run("ninja", "-C", "build", "-t", "inputs", "pond_static", cwd=self.folder / "pond")
        self.assertIn("reprise_kernel.dir", steps)

    def test_it_is_configured_for_a_console(self):
        """That has no shared libraries, and its toolchain looks only inside its own kit."""
        self.reprise("init pond")
        self.write("console.cmake", CONSOLE)
        pond = self.folder / "pond"
        run("cmake", "-G", "Ninja", "-B", "build", "--toolchain", "../console.cmake", cwd=pond)
        targets = run("ninja", "-C", "build", "-t", "targets", "all", cwd=pond)
        self.assertIn("libpond-static.a", targets)
        self.assertNotIn("\npond_client:", targets)
