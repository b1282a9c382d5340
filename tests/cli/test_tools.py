"""The tools for replays, content and seals, the demo, and the examples."""
import csv
import json
import os
import re
import shutil
import subprocess
import sys
from unittest import mock

from program import MINE_COPPER, PROGRAM, SOURCE, ProgramTest


class Replays(ProgramTest):
    def test_show_gives_a_summary_a_state_and_lists(self):
        self.mine()
        self.assertIn("ticks 0 to 3000 (5 min)", self.reprise("show run.replay").stdout)
        self.assertEqual(
            self.reply("show run.replay --tick 3000")["state"], self.reply("show end.json")["state"]
        )
        commands = self.reprise("show run.replay --commands").stdout
        self.assertEqual(commands, "0 start{activity: copper-vein}\n")
        for flag in "--dates", "--to 2026-01-01T20:01Z":
            dated = self.reprise(f"show run.replay --commands {flag}").stdout
            self.assertEqual(dated, "0 2026-01-01T20:00:00Z     start{activity: copper-vein}\n")
        self.assertIn("copper", self.reprise("show run.replay --events").stdout)
        history = self.lines("show run.replay --field bank[copper-ore]")
        ore = self.reply("show end.json")["state"]["bank"]["copper-ore"]
        self.assertEqual(history[-1]["text"], f"bank[copper-ore] = {ore}")
        self.fails("show run.replay --tick 3001", "0 to 3000")
        self.fails("show run.replay --field bnak", "bnak")

    def test_git_diff_reads_replays_as_text(self):
        if not shutil.which("git"):
            self.skipTest("git is not on PATH")
        self.mine()
        self.write("stop", MINE_COPPER + '{"tick": 1000, "command": {"stop": {}}}')
        self.reprise("run start.save --ticks 3000 --commands stop --replay b.replay")
        self.write(".gitattributes", "*.replay diff=reprise\n")
        subprocess.run(["git", "init", "-q"], cwd=self.folder, check=True)
        done = subprocess.run(
            ["git", "-c", f"diff.reprise.textconv='{PROGRAM}' show --text"]
            + ["diff", "--no-index", "--no-color", "run.replay", "b.replay"],
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        self.assertIn("\n+1000 stop{}\n", done.stdout)

    def test_text_needs_no_plugin(self):
        farm = f"--plugin {SOURCE}/tests/support/farm.js"
        self.write("log", '{"tick": 3, "command": {"plant": 2}}')
        self.reprise(f"new farm --seed 1 -o a.save {farm}")
        self.reprise(f"run a.save --ticks 5 --commands log -o b.json --replay r {farm}")
        text = self.reprise("show --text r").stdout
        self.assertIn('not loaded) {"plant":2}\n', text)
        # One tree for three seconds, and three for two.
        self.assertIn('\n5 keyframe   "apples": 9,\n', text)
        self.assertIn('"trees": 1,', self.reprise("show --text a.save").stdout)
        self.assertIn('"apples": 9,', self.reprise("show --text b.json").stdout)
        for name in "a.save", "b.json", "r":
            self.fails(f"show {name}", 'no game "farm"')
        self.fails("show --text log", "not a save")

    def test_cut_and_repair_make_replays_that_check(self):
        self.reprise("new mossvale --seed 1 -o a")
        self.reprise("run a --ticks 9000 --bot 1 --replay whole")
        self.reprise("cut whole --from 3000 --to 4000 -o part")
        state = self.reply("check part")["stateHash"]
        self.assertIn(state, self.reprise("show whole --tick 4000").stdout)
        self.fails("cut whole --from 5 --to 9001 -o part", "0 to 9000")

        self.write("torn", self.read("whole")[: len(self.read("whole")) * 3 // 4])
        self.fails("check whole torn", "torn: it is truncated")
        last = self.reply("repair torn -o mended")["lastTick"]
        self.assertGreaterEqual(int(last), 3600)
        self.assertTrue(self.reply("check mended")["repaired"])
        self.assertEqual(self.reply("diff whole mended", code=1)["cause"], "CAUSE_LENGTH")

    def test_untrusted_rejects_a_start_a_pack_and_a_payout(self):
        self.mine()
        self.patch_copper("rich", xp=2000)
        self.reprise("new idle --seed 7 -o rich.save --content rich")
        self.reprise("run rich.save --ticks 9 --content rich --replay pack --embed-content")
        self.reprise("new idle --seed 7 -o edited.json")
        with self.editing("edited.json") as save:
            save["state"]["coins"] = 1000
        self.reprise("run edited.json --ticks 9 --replay start")
        self.write("pay", {"tick": 1, "command": {"payOut": {"number": 1, "coins": 9}}})
        self.reprise("run start.save --ticks 9 --commands pay --replay payout")
        doubts = {"start": "unproven", "pack": "only from the file", "payout": "server"}
        for name, doubt in doubts.items():
            self.reprise(f"check {name}")
            (found,) = self.reply(f"check {name} --untrusted", code=1)["doubts"]
            self.assertIn(doubt, found)
        files = "run.replay start pack payout"
        totals = self.lines(f"audit {files}", code=1)[-1]["totals"]
        self.assertEqual(totals["byVerdict"], {"untrusted": 3, "accepted": 1})
        totals = self.lines(f"audit {files} --trusted")[-1]["totals"]
        self.assertEqual(totals["byOrigin"], {"fresh": 3, "unproven": 1})

    def test_synctest_and_schema_take_any_game(self):
        found = self.reply("synctest platformer --seeds 2 --ticks 200")
        self.assertGreater(int(found.pop("commands")), 0)
        self.assertEqual(found, {"seeds": 2, "ticks": "200"})
        self.assertIn("package reprise.games.ring.v1;", self.reprise("schema ring").stdout)


class Content(ProgramTest):
    def test_an_exported_pack_is_the_built_in_one(self):
        for game in self.reply("games")["games"]:
            if game["name"] != "ring":
                self.reprise(f"content export {game['name']} {game['name']}")
                checked = self.reply(f"content check {game['name']}")
                self.assertEqual([checked["contentHash"]], game["contentHashes"])
                self.assertEqual(checked["game"], game["name"])
                self.assertEqual(checked["unread"], [])

    def test_check_lists_every_problem_and_export_overwrites_nothing(self):
        self.patch_copper("pack", durationTicks=0, level="low")
        problems = self.reply("content check pack", code=1)["problems"]
        self.assertEqual([p["file"] for p in problems], ["rocks.json"] * 2)
        self.fails("new idle --seed 1 -o a --content pack", "rocks.json", "durationTicks")
        self.fails("content export idle pack", "rocks.json", "exists")

    def test_missing_content_is_named_by_its_hash(self):
        self.patch_copper("pack", xp=21)
        self.mine("--content", "pack")
        needed = json.loads(self.read("end.json"))["contentHash"]
        for line in "check run.replay --untrusted", "verify start.save end.json":
            self.fails(line, needed, "--content")
        self.assertIn(needed, self.reprise("show run.replay").stdout)
        self.reprise("check run.replay --untrusted --content pack")
        self.reprise("check run.replay --server", self.serve("--content", "pack"))

    def test_a_stray_pack_cannot_move_a_stores_players(self):
        self.patch_copper("pack", durationTicks=1)
        self.reprise("register create ada idle --store sqlite:db")
        self.fails("register catch-up ada --store sqlite:db --content pack", "put-content")

    def test_upgrade_follows_a_rename(self):
        self.mine()
        self.reprise("content export idle pack")
        for path in (self.folder / "pack").glob("*.json"):
            path.write_text(path.read_text().replace('"copper-ore"', '"red-ore"'))
        self.fails("upgrade end.json --content pack -o new.json", "copper-ore")
        self.write("pack/renamed.json", {"item": {"copper-ore": "red-ore"}})
        self.reprise("upgrade end.json --content pack -o new.json --replay r")
        old, new = (json.loads(self.read(n))["state"] for n in ("end.json", "new.json"))
        self.assertEqual(new["bank"]["red-ore"], old["bank"]["copper-ore"])
        self.reprise("check r --content pack")

    def test_impact_reports_departures_refusals_and_scores(self):
        self.mine()
        self.reprise("run start.save --ticks 3000 --replay asleep.replay")
        line = {"save": "start.save", "log": "log.jsonl", "claim": "end.json"}
        self.write("manifest.jsonl", line)
        impact = "impact asleep.replay run.replay manifest.jsonl --with"
        self.patch_copper("reworded", description="Another line.")
        self.assertIn("0 of 3 runs", self.reprise(impact, "reworded").stdout)

        self.patch_copper("faster", xp=40)
        asleep, mined, claimed, last = self.lines(impact, "faster", code=1)
        self.assertEqual([asleep["changed"], claimed["changed"]], [False, True])
        self.assertEqual(mined["departure"]["fields"][0]["path"], "xpTenths[mining]")
        self.assertEqual(last["totals"]["scores"]["mining-xp"]["up"], "2")

        self.patch_copper("gated", level=5)
        self.assertIn("now illegal: 1 command", self.reprise(impact, "gated", code=1).stdout)

        self.write("named.jsonl", {"player": "ada", "replay": "run.replay"})
        row, _ = self.lines("impact named.jsonl --csv rows.csv --with gated", code=1)
        known = [row[key] for key in ("player", "game", "time", "seed")]
        self.assertEqual(known, ["ada", "idle", "2026-01-01T20:05:00Z", "7"])
        start = {"start": {"activity": "copper-vein"}}
        self.assertEqual(row["illegal"][0]["data"], start)
        self.assertEqual(row["departure"]["commandsBefore"][0]["command"], start)
        self.assertIn(b'"ada","idle","2026-01-01T20:05:00Z",7,', self.read("rows.csv"))
        (wealth,) = (score for score in row["scores"] if score["name"] == "wealth")
        (cells,) = csv.DictReader(self.read("rows.csv").decode().splitlines())
        self.assertEqual(json.loads(cells["scores"])["wealth"], int(wealth["before"]))
        self.assertEqual(json.loads(cells["scoresAfter"])["wealth"], 0)


class Seals(ProgramTest):
    def test_a_key_is_private_and_is_never_overwritten(self):
        self.reprise("keygen -o key")
        self.assertEqual((self.folder / "key").stat().st_mode & 0o077, 0)
        self.fails("keygen -o key", "never overwritten")
        self.fails("games --key key.pub", "key.pub", "not a secret key")

    def test_a_server_seals_requires_seals_and_rotates_its_key(self):
        self.reprise("keygen -o old")
        self.reprise("keygen -o new")
        self.reprise("new idle --seed 1 -o bare.save")
        first = "--server " + self.serve("--key", "old", "--require-seals")
        self.reprise(f"new idle --seed 1 -o a.json {first}")
        self.reprise(f"bout a.json a.json --seed 1 --replay bout {first}")
        self.reprise("check-seal a.json bout --trust old.pub")
        self.reprise("check-seal a.json bout --trust new.pub", code=1)
        self.reprise("check-seal bare.save --trust old.pub", code=1)
        self.assertIn("a.json", self.reprise("check-seal no a.json --trust old.pub", code=2).stdout)
        self.fails(f"offline bare.save --for 1h -o b {first}", "no seal")
        with self.editing("a.json", to="edited.json") as save:
            save["state"]["coins"] = 1
        self.fails(f"offline edited.json --for 1h -o b {first}", "has been changed")

        self.fails("offline a.json --for 1h -o b --key new", "not trusted")
        self.reprise("offline a.json --for 1h -o b --key new --trust old.pub")
        self.reprise("check-seal b --trust new.pub")

    def test_an_edited_save_does_not_earn_a_seal_by_shedding_its_own(self):
        self.reprise("keygen -o key")
        self.reprise("new idle --seed 1 -o sealed.json --key key")
        with self.editing("sealed.json", to="edited.json") as save:
            save["state"]["coins"] = 1000
            del save["seal"]
        self.reprise("run edited.json --ticks 10 -o claim.save")
        for line in (
            "verify edited.json claim.save --no-clock",
            "offline edited.json --for 1h",
            "upgrade edited.json",
        ):
            with self.subTest(line):
                self.fails(f"{line} -o out --key key", "edited.json", "no seal", "--seal-unproven")
                self.reprise(f"{line} -o out --key key --seal-unproven")
                self.reprise("check-seal out --trust key.pub")

        self.reprise("new idle --seed 1 -o untouched.save")
        self.reprise("offline untouched.save --for 1h -o out --key key")
        self.fails("games --seal-unproven", "needs --key")


class FirstSteps(ProgramTest):
    def test_every_command_has_help_with_an_example(self):
        commands = re.findall(r"^  ([a-z][a-z-]+) {4,}", self.reprise("--help").stdout, re.M)
        self.assertGreater(len(commands), 20)
        manual = (SOURCE / "docs/cli.md").read_text()
        for command in commands:
            text = self.reprise(f"{command} --help").stdout
            self.assertIn(f"Example:\n  reprise {command}", text)
            self.assertIn(f"`{command}", manual)
        self.fails("frobnicate", '"frobnicate" is not a command')

    def test_the_demo_does_the_main_job_whatever_proxy_is_set(self):
        proxy = {"grpc_proxy": "http://" + self.serve(), "no_grpc_proxy": ""}
        with mock.patch.dict(os.environ, proxy):
            out = self.reprise("demo -o bout.replay").stdout
        for line in "accepted", "bank[copper-ore]: claimed 9999", "Copper vein", "wins":
            self.assertIn(line, out)
        self.reprise("check bout.replay")

    def example(self, name):
        shell = sys.executable if name.endswith(".py") else "bash"
        command = [shell, str(SOURCE / "examples" / name), self.serve()]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def test_the_python_client(self):
        self.assertRegex(
            self.example("client.py"),
            r"honest: VERDICT_ACCEPTED\nforged: VERDICT_MISMATCH\n"
            r"  bank\[copper-ore\]: claimed 9999, really \d+\nbout: SIDE_CALLE",
        )

    def test_grpcurl_by_reflection(self):
        if not shutil.which("grpcurl"):
            self.skipTest("grpcurl is not on PATH")
        expected = "verify: VERDICT_ACCEPTED\nbout: SIDE_CALLED\n"
        self.assertEqual(self.example("grpcurl.sh"), expected)
        health = ["grpcurl", "-plaintext", self.serve(), "grpc.health.v1.Health/Check"]
        self.assertIn(b'"SERVING"', subprocess.check_output(health))
