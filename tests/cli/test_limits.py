"""Past each limit of docs/limits.md the refusal is clear, and comes within bounded memory."""
import json
import os
import resource
import shutil
import subprocess
import unittest

from program import PROGRAM, ProgramTest

MIB = 2**20
FIGHTER = {"attack": 1, "strength": 1, "defence": 1, "swingTicks": 1, "maxHp": 1}


def run_capped(arguments, cap, **more):
    return subprocess.run(
        [PROGRAM, *arguments],
        preexec_fn=cap and (lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))),
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **more,
    )


# A sanitizer reserves terabytes of addresses, so it runs with no cap.
CAN_CAP = run_capped(["--version"], 768 * MIB).returncode == 0


class Capped(ProgramTest):
    def refuses(self, line, *words, code=2, stdin=os.devnull, cap=768 * MIB):
        with open(self.folder / stdin, "rb") as piped:
            arguments = [*line.split(), "--threads", "1"]
            done = run_capped(arguments, cap if CAN_CAP else None, cwd=self.folder, stdin=piped)
        said = done.stdout + done.stderr
        self.assertEqual(done.returncode, code, f"{line}\n{said[-2000:]}")
        for word in words:
            self.assertIn(word, said)

    def sparse(self, name, size, start=b""):
        self.write(name, start)
        os.truncate(self.folder / name, size)


class Files(Capped):
    def test_a_huge_file_is_refused_unread(self):
        self.mine()
        self.sparse("big", 128 * MIB + 1)
        for line in "show big", "import big -o a", "run start.save --ticks 1 --commands big":
            self.refuses(line, "big: it is larger than 128 MiB")
        self.sparse("long.replay", 2**36, self.read("run.replay"))
        self.refuses("show long.replay", "long.replay: it is larger than 1024 MiB")

    def test_input_that_never_ends(self):
        self.refuses("offline - --for 1h", "input: it is larger than 128 MiB", stdin="/dev/zero")
        self.refuses("check -", "it is not a replay", stdin="/dev/zero")
        for line in "games --key", "serve --config", "serve --listen 127.0.0.1:0 --tokens":
            self.refuses(f"{line} /dev/zero", "larger than 4 MiB")

    def test_a_typed_line_that_never_ends_loses_no_play(self):
        self.sparse("script", 2**36, b"Ada\n")
        self.refuses("play gen1 --save s", "line 2 is longer than 4,096", stdin="script")
        self.assertEqual(self.reply("show s/autosave.save")["state"]["player"], "Ada")

    def test_a_manifest_of_one_enormous_line(self):
        self.sparse("claims.jsonl", 2**36)
        self.refuses("audit claims.jsonl", "line 1 is longer than 134,217,728")

    def test_a_batch_is_answered_before_it_ends(self):
        line = json.dumps({"seed": 1, "caller": FIGHTER, "called": FIGHTER}) + "\n"
        self.write("line", line)
        with subprocess.Popen(["yes", line], stdout=subprocess.PIPE) as endless:
            batch = ["timeout", "120", PROGRAM, "bout", "--batch", "-"]
            with subprocess.Popen(batch, stdin=endless.stdout, stdout=subprocess.PIPE) as fought:
                first = fought.stdout.readline().decode()
                fought.terminate()
            endless.terminate()
        self.assertEqual(first, self.reprise("bout --batch line").stdout)

    @unittest.skipUnless(CAN_CAP, "this build cannot run under a cap on its addresses")
    def test_running_out_of_memory_is_an_error_and_not_a_crash(self):
        self.mine()
        self.sparse("long.replay", 1000 * MIB, self.read("run.replay"))
        self.refuses("repair long.replay -o a", "not enough memory")


class Shapes(Capped):
    def test_depth_and_counts_of_json(self):
        self.reprise("new idle --seed 1 -o a")
        for text, words in (
            ("[" * MIB, "nested more than 64 deep"),
            ("[" + "0," * 2**21 + "0]", "more than 2097152 values"),
        ):
            self.write("log", text)
            self.refuses("run a --ticks 1 --commands log", "log: ", words)

    def test_a_log_is_counted_before_it_is_parsed(self):
        self.reprise("new idle --seed 1 -o a")
        # Eight values, by hand: the object, the list, 0, the two empty ones and three strings.
        line = r'{"a":[0,[ ],{},",["],"b":"\",","c":"\\"}' + "\n"
        for text, words in (
            (line * 2**20, "line 1: "),
            (line * 2**20 + "0", "8388608 values"),
            ('{"tick":0,"command":{"stop":{}}}\n' * (2**21 + 1), "more than 2097152 lines"),
        ):
            self.write("log", text)
            self.refuses("run a --ticks 1 --commands log", words)

    def test_ticks_and_counts(self):
        self.reprise("new idle --seed 1 -o idle")
        self.reprise("new mossvale --seed 1 -o mossvale")
        self.write("claim", {"tick": 2**35 + 1, "stateHash": "0" * 16})
        self.refuses("verify idle claim --no-clock", f"the {2**35} ticks", "--max-ticks")
        self.refuses("verify mossvale claim", f"the {2**28} ticks")
        self.refuses(f"run idle --ticks {2**40 + 1}", f"outside 0 to {2**40}")
        self.refuses(f"odds idle idle --bouts {2**32}", f"outside 1 to {2**32 - 1}")
        side = [{"species": "Mew", "level": 5, "moves": ["Pound"]}]
        self.write("asked", {"side1": side, "side2": side, "battles": 10**6 + 1})
        self.refuses("ask gen1 matchup asked", "battles is 1000001")
        self.write("setup", {"side1": {"paste": "\n" * (2**16 + 1)}})
        self.refuses("new gen1-battle --seed 1 --setup setup -o a", "larger than 64 KiB")

    def test_the_register(self):
        self.flags = ["--server", self.serve("--store", "sqlite:db")]
        self.reprise(f"register create {'a' * 128} idle")
        self.fails(f"register create {'a' * 129} idle", "player", "128")
        self.reprise("register create ada idle -o ada")
        self.write("command", " " * 2**16 + '{"grant": {"coins": 1}}')
        self.write("log", " " * 8 * MIB)
        for line, words in (
            ("register send ada command --actor desk --reason gift", "at most 65536 bytes"),
            ("register commit ada ada --counter 0 --commands log", "at most 8 MiB"),
        ):
            self.assertIn(words, self.reprise(line, code=2).stderr)


class Packs(Capped):
    def test_a_folder_with_a_loop_a_pipe_or_a_huge_file(self):
        self.write("pack/skills.json", [])
        odd = self.folder / "pack/odd"
        for make, words in (
            (lambda: odd.symlink_to("."), "more than 16 folders deep"),
            (lambda: odd.symlink_to("odd"), "pack/odd: cannot read it"),
            (lambda: os.mkfifo(odd), "pack/odd: it is neither a file nor a folder"),
            (lambda: self.sparse("pack/odd", 2**36), "pack/odd: it is larger than 64 MiB"),
        ):
            make()
            self.refuses("content check pack", words)
            odd.unlink()

    def test_a_table_that_is_referred_to_without_end(self):
        self.reprise("content export idle pack")
        with self.editing("pack/drop-tables.json") as tables:
            tables["wide"] = {"entries": [{"item": "obol", "weight": 1}] * 1000}
        with self.editing("pack/rocks.json") as rocks:
            rock = next(rock for rock in rocks if "id" in rock)
            rocks += [{**rock, "id": f"r{n}", "drops": [{"$ref": "wide"}] * 60} for n in range(999)]
        self.refuses("content check pack", "more than 1,000,000 drops", code=1)

    def test_a_giant_map(self):
        self.reprise("content export mossvale pack")
        for text, words in (".\n" * 1025, "1 by 1025 tiles"), ("." * 3 * MIB, "larger than 2 MiB"):
            self.write("pack/map.txt", text)
            self.refuses("content check pack", "map.txt", words, code=1)

    def test_small_files_that_would_take_much_memory_or_time(self):
        self.reprise("content export idle sound")
        ware = {"name": "Ware", "price": 1, "growth": 1.0001, "effect": {"kind": "second-look"}}
        for name, content, words in (
            ("drop-tables.json", {"a" * MIB: {"entries": [{}] * 1000}}, "than these 2000"),
            ("trader.json", [{**ware, "id": f"w{n}"} for n in range(1001)], "has 1001 entries"),
        ):
            shutil.copytree(self.folder / "sound", self.folder / "pack", dirs_exist_ok=True)
            self.write(f"pack/{name}", content)
            self.refuses("content check pack", words, code=1)
