"""Holds this build to what each release stored and printed. No release's folder is ever edited."""
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

from device import START_MS, Device
from surface import interface, lost_from, missing_from

sys.path.append(str(Path(__file__).parents[1] / "cli"))
from program import EVENING, PROGRAM, SOURCE, ProgramTest  # noqa: E402

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.tar.xz"))
STORE = "sqlite:register.db"


class Released(ProgramTest):
    def unpack(self, release):
        self.setUp()
        with tarfile.open(release / "stored.tar.xz") as archive:
            archive.extractall(self.folder)

    def each_release(self, releases=RELEASES):
        self.assertTrue(releases)
        for release in releases:
            self.unpack(release)
            yield release

    def test_what_it_stored_opens_and_gives_the_same_answers(self):
        for release in self.each_release():
            for entry in map(json.loads, self.read("transcript.jsonl").splitlines()):
                # All that comes before is read from the store as the release left it.
                if entry["command"].startswith("register create"):
                    self.reprise(f"register migrate --store {STORE}")
                with self.subTest(release.name, command=entry["command"]):
                    output = self.lines(entry["command"], code=entry["exit"])
                    self.assertEqual(lost_from(output, entry["output"]), [])

    def test_its_register_can_be_played_on_and_copied(self):
        for _ in self.each_release():
            self.flags = ["--store", STORE]
            self.reprise("register migrate")
            for player in "ada", "bob", "cy":
                before = int(self.reply(f"register get {player}")["head"]["counter"])
                after = int(self.reply(f"register catch-up {player}")["head"]["counter"])
                self.assertEqual(after, before + 1)
            self.assertIn("Rafters", self.reprise("hall show ada").stdout)
            self.assertIn("3 accepted", self.reprise("audit").stdout)
            self.flags = []
            self.reprise(f"register copy {STORE} sqlite:copy.db")
            self.assertIn("3 accepted", self.reprise("audit --store sqlite:copy.db").stdout)

    def test_its_register_is_migrated_on_postgres_and_copied_there_once_migrated(self):
        server = os.environ.get("REPRISE_TEST_POSTGRES")
        if not server:
            self.skipTest("the register on PostgreSQL, since REPRISE_TEST_POSTGRES is not set")

        def copied(name):
            schema = f"reprise_released_{os.getpid()}_{name}"
            psql = ["psql", "-Xq", server, "-c"]
            subprocess.run([*psql, f"CREATE SCHEMA {schema}"], check=True)
            self.addCleanup(subprocess.run, [*psql, f"DROP SCHEMA {schema} CASCADE"], check=True)
            url = f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{schema}"
            self.reprise(f"register copy {STORE} {url}")
            return url

        def played_on(store):
            self.flags = ["--store", store, "--now", "2027-01-01T00:00:00Z"]
            self.flags += ["--max-clock-lead", "3650d"]
            heads = [self.reply(f"register catch-up {name}") for name in ("ada", "bob", "cy")]
            self.flags = ["--store", store]
            self.assertIn("3 accepted", self.reprise("audit").stdout)
            board = self.reply("register board idle wealth --player ada")
            self.flags = []
            return heads, board

        for number, _ in enumerate(self.each_release()):
            # A copy keeps the version of its tables.
            unmigrated = copied(f"old{number}")
            for store in STORE, unmigrated:
                self.reprise(f"register migrate --store {store}")
            migrated = copied(f"new{number}")
            expected = played_on(STORE)
            self.assertEqual(played_on(unmigrated), expected)
            self.assertEqual(played_on(migrated), expected)
            if number > 0:
                continue
            # How a replica of 1.0.0 would activate, begin any dealing, and keep house.
            for statement, state in (
                ("INSERT INTO activations VALUES ('idle', 9, 1, '', 0)", "23502"),
                ("SELECT seen FROM dealers", "42703"),
                ("UPDATE reprise SET heartbeat = 1", "42703"),
            ):
                psql = ["psql", "-Xv", "VERBOSITY=sqlstate", unmigrated, "-c", statement]
                self.assertIn(state, subprocess.run(psql, capture_output=True, text=True).stderr)

    def test_its_rooms_go_on_and_its_mail_arrives(self):
        for _ in self.each_release(RELEASES[1:]):
            self.reprise("register migrate --store sqlite:rooms.db")
            self.flags = ["--store", "sqlite:rooms.db", "--plugin", "built"]
            self.reprise('room send open bob {"play":1} --now', EVENING)
            self.reprise('room send owls ada {"take":{"card":"wolf","count":2}}')
            saves = {
                player: self.reply(f"register catch-up {player}")["head"]["save"]["state"]
                for player in ("ada", "bob")
            }
            # Each began with three wolves and a dragon.
            self.assertEqual(saves["ada"]["cards"], {"rat": 4, "wolf": 5, "bear": 2, "dragon": 0})
            self.assertEqual(saves["bob"]["cards"], {"rat": 4, "wolf": 0, "bear": 2, "dragon": 2})
            (gift,) = self.reply("register catch-up cy")["serverCommands"]
            self.assertEqual(gift["broadcast"], "1")
            self.reprise("audit")

    def test_what_a_device_had_not_sent_is_still_there(self):
        for _ in self.each_release(RELEASES[1:]):
            library = Path(PROGRAM).with_name("libreprise.so")
            report = Device(library, START_MS, self.read("device.record")).report()
            self.assertEqual(report["unsentCount"], 2)
            self.assertEqual([news["kind"] for news in report["news"]], ["NEWS_KIND_OPENED"])

    def test_the_first_store_is_migrated_only_when_that_is_asked_for(self):
        self.unpack(RELEASES[0])
        self.flags = ["--store", STORE]
        for line in "register catch-up ada", "register create dee idle", "wheel table ada":
            self.fails(line, "older release", "register migrate")
        for migrated in True, False:
            self.assertEqual(self.reply("register migrate"), {"migrated": migrated})

    def test_the_first_store_takes_new_rules_only_when_they_are_activated(self):
        self.unpack(RELEASES[0])
        newest = {game["name"]: game["rulesVersion"] for game in self.reply("games")["games"]}
        self.flags = ["--store", STORE]
        self.reprise("register migrate")
        before = self.reply("register catch-up ada")["head"]
        self.assertEqual(before["rulesVersion"], 1)
        for game in newest:
            created = self.reply(f"register create new-{game} {game}")
            self.assertEqual(created["head"]["rulesVersion"], 1)
        self.reprise("register activate idle")
        after = self.reply("register catch-up ada")["head"]
        self.assertEqual(after["rulesVersion"], newest["idle"])
        for item, count in before["save"]["state"]["bank"].items():
            self.assertGreaterEqual(int(after["save"]["state"]["bank"][item]), int(count))
        self.assertIn("the books balance", self.reprise("audit").stdout)

    def test_the_first_runs_are_compared_under_their_own_rules(self):
        self.unpack(RELEASES[0])
        for flag, changed in ("", 0), ("--rules 1", 0), ("--rules 2", 1):
            told = self.reprise(f"impact idle.replay --with packs/idle {flag}", code=changed)
            self.assertIn(f"{changed} of 1 run would change", told.stdout)

    def test_its_commands_flags_and_c_declarations_are_all_still_here(self):
        now = interface(SOURCE, self.reprise("completion").stdout)
        for release in self.each_release():
            released = (release / "interface.txt").read_text().splitlines()
            self.assertEqual(missing_from(now, released), [])

    def test_a_loss_would_be_noticed(self):
        self.assertEqual(
            missing_from(["run: --a --c"], ["run: --a --b", "cut: "]), ["cut", "run --b"]
        )
        self.assertEqual(
            lost_from({"a": [1], "c": 3}, {"a": [2], "b": 0}),
            [".b is gone", ".a[0] was 2, and is 1"],
        )
