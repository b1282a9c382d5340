"""What becomes of a SQLite store's files: deleted, moved, copied, searched and read-only."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
import tarfile

from serving import NOT_SERVING, PROGRAM, SERVING, TOP, ServerTest, purchase


class Files(ServerTest):
    def serve_ada(self):
        server = self.serve("--store", "sqlite:db")
        server.call("CreatePlayer", player="ada", game="idle")
        server.call("SendServerCommand", **purchase("ada", "first"))
        return server

    def released_store(self):
        with tarfile.open(TOP / "tests/released/1.0.0/stored.tar.xz") as archive:
            (self.folder / "old").write_bytes(archive.extractfile("register.db").read())
        return self.folder / "old"

    def query(self, name, statement):
        with contextlib.closing(sqlite3.connect(self.folder / name)) as db, db:
            return db.execute(statement).fetchall()

    def modes(self, pattern):
        return {path.name: path.stat().st_mode & 0o777 for path in self.folder.glob(pattern)}

    def holds(self, pattern, text):
        return any(text.encode() in path.read_bytes() for path in self.folder.glob(pattern))

    def test_nothing_is_acknowledged_into_deleted_files(self):
        server = self.serve_ada()
        for path in self.folder.glob("db*"):
            path.unlink()
        for name in "second", "first":
            refusal = self.refusal(
                server, "SendServerCommand", "UNAVAILABLE", **purchase("ada", name)
            )
            self.assertIn("deleted", refusal)
        self.refusal(server, "GetSave", "UNAVAILABLE", player="ada")
        self.wait_for(lambda: server.health() == NOT_SERVING)
        # Nor is another store under the same name taken for it.
        self.reprise("register", "create", "ada", "idle", "--store", "sqlite:db")
        self.refusal(server, "GetSave", "UNAVAILABLE", player="ada")

        # As docs/operating.md says to.
        find = f"find /proc/{server.process.pid}/fd -lname '*/db (deleted)'"
        subprocess.run(f"cp $({find}) rescued", shell=True, cwd=self.folder, check=True)
        self.assertEqual(self.serve("--store", "sqlite:rescued").purchases("ada"), ["first"])

    def test_service_resumes_with_nothing_lost_if_the_database_is_still_there(self):
        server = self.serve_ada()
        bought = ["first"]
        for name in "db", "db-wal", "db-shm":
            (self.folder / name).rename(self.folder / "away")
            self.refusal(server, "SendServerCommand", "UNAVAILABLE", **purchase("ada", name))
            if name == "db":
                (self.folder / "away").rename(self.folder / "db")
            self.wait_for(lambda: (self.folder / name).exists() and server.health() == SERVING)
            server.call("SendServerCommand", **purchase("ada", name))
            bought.append(name)
        server.process.kill()
        self.assertEqual(self.serve("--store", "sqlite:db").purchases("ada"), bought)

    def test_a_log_that_is_deleted_while_another_process_reads_it_is_waited_for(self):
        server = self.serve_ada()
        with contextlib.closing(sqlite3.connect(self.folder / "db")) as backup:
            backup.executescript("BEGIN; SELECT * FROM players")
            server.call("SendServerCommand", **purchase("ada", "second"))
            (self.folder / "db-wal").unlink()
            self.wait_for(lambda: server.health() == NOT_SERVING)
            refusal = self.reprise(
                "register", "create", "bob", "idle", "--store", "sqlite:db", code=2
            )
            self.assertIn("-wal or -shm file is gone", refusal)
            self.refusal(server, "SendServerCommand", "UNAVAILABLE", **purchase("ada", "third"))
        self.wait_for(lambda: server.health() == SERVING)
        self.assertEqual(server.purchases("ada"), ["first", "second"])
        self.assertEqual(self.query("db", "PRAGMA integrity_check"), [("ok",)])

    def test_only_the_owner_can_read_a_store_or_its_backup(self):
        self.addCleanup(os.umask, os.umask(0))
        self.serve_ada()
        self.reprise("register", "copy", "sqlite:db", "sqlite:db2")
        self.assertEqual(self.modes("db*"), dict.fromkeys(["db", "db-wal", "db-shm", "db2"], 0o600))
        old = self.released_store()
        self.reprise("register", "migrate", "--store", "sqlite:old")
        for before, after in (0o644, 0o600), (0o640, 0o640):
            old.chmod(before)
            self.reprise("register", "catch-up", "ada", "--store", "sqlite:old")
            self.assertEqual(self.modes("old*"), {"old": after})

    def test_a_deleted_player_leaves_no_text_in_the_files(self):
        server = self.serve("--store", "sqlite:db")
        names = [f"player-{number * 7919 % 1000:03}-x" for number in range(60)]
        for name in names:
            setup = {"json": f'{{"name": "Hero {name[7:10]}x"}}'}
            server.call("CreatePlayer", player=name, game="idle", setup=setup, request_id=name)
        for name in names:
            server.call("SendServerCommand", **purchase(name, f"{name} paid " * 6))
            server.call("CatchUp", player=name, device=f"phone of {name}")
        for name in names[::3]:
            self.assertTrue(self.holds("db*", name))
            server.call("DeletePlayer", player=name)
            self.assertFalse(self.holds("db*", name), name)
            self.assertFalse(self.holds("db*", f"Hero {name[7:10]}x"), name)
        for name in names[1::3]:
            server.call("CatchUp", player=name, device="tablet")
        self.assertEqual([name for name in names[::3] if self.holds("db*", name)], [])
        self.assertEqual(self.query("db", "PRAGMA integrity_check"), [("ok",)])
        self.assertIn("40 accepted", self.reprise("audit", "--store", "sqlite:db"))

    def test_what_an_older_release_deleted_is_erased_when_its_store_is_upgraded(self):
        self.released_store()
        with contextlib.closing(sqlite3.connect(self.folder / "old")) as db:
            db.executescript(
                "PRAGMA secure_delete = FAST; PRAGMA foreign_keys = ON;"
                f"INSERT INTO requests VALUES ('ada asked', x'', {2**60}, x'');"
                f"UPDATE players SET writer = '{'a phone of long ago ' * 9000}' WHERE id = 'bob';"
                "DELETE FROM players WHERE id = 'bob'"
            )
        for text in "phone of long ago", "ada asked", "bob":
            self.assertTrue(self.holds("old*", text))
        server = self.serve("--store", "sqlite:old")
        self.assertIn('"event":"migrated"', server.log.read_text())
        for text in "phone of long ago", "ada asked", "bob":
            self.assertFalse(self.holds("old*", text), text)
        self.assertIn("accepted", self.reprise("audit", "--store", "sqlite:old", "--player", "ada"))

    def test_reading_or_copying_an_older_store_leaves_it_as_it_is(self):
        old = self.released_store()
        before = old.read_bytes()
        scratch = self.folder / "scratch"
        scratch.mkdir()
        trial = f"register import idle {TOP}/tests/games/idle/old-save.json --dry-run"
        for line in "audit", "register get ada", "hall show ada", "books check", trial:
            self.reprise(*line.split(), "--store", "sqlite:old", env={"TMPDIR": str(scratch)})
        self.reprise("register", "copy", "sqlite:old", "sqlite:backup")
        self.assertEqual(self.query("backup", "SELECT version FROM reprise"), [(2,)])
        # A store that has been served but never used is empty too.
        self.serve("--store", "sqlite:newer").stop()
        self.reprise("register", "copy", "sqlite:old", "sqlite:newer")
        for copy in "backup", "newer":
            self.assertIn("3 accepted", self.reprise("audit", "--store", f"sqlite:{copy}"))
        self.assertEqual(old.read_bytes(), before)
        self.assertEqual([*self.folder.glob("old-*"), *scratch.iterdir()], [])

    def test_a_backup_that_cannot_be_written_is_audited_and_restored(self):
        self.serve_ada()
        shelf = self.folder / "shelf #1?%41"
        shelf.mkdir()
        self.reprise("register", "copy", "sqlite:db", f"sqlite:{shelf}/new")
        shutil.copy(self.released_store(), shelf)
        # As a snapshot of the disk has it, with its commits still in the log.
        for end in "", "-wal":
            shutil.copy(self.folder / f"db{end}", shelf / f"raw{end}")
        self.addCleanup(shelf.chmod, 0o700)
        # Without this right, root is held to a file's mode like anyone else.
        as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        for folder_mode, file_mode in (0o500, 0o400), (0o700, 0o400), (0o500, 0o600):
            shelf.chmod(folder_mode)
            for name, found in ("new", "1 accepted"), ("old", "3 accepted"), ("raw", "1 accepted"):
                (shelf / name).chmod(file_mode)
                store, copy = f"sqlite:{shelf}/{name}", f"sqlite:{name}{folder_mode}{file_mode}"
                for line, words in (
                    (["audit", "--store", store], found),
                    (["register", "copy", store, copy], "copied"),
                ):
                    said = subprocess.check_output([*as_user, PROGRAM, *line], cwd=self.folder)
                    self.assertIn(words, said.decode())
            self.assertEqual(
                sorted(path.name for path in shelf.iterdir()), ["new", "old", "raw", "raw-wal"]
            )

    def test_a_file_that_is_no_register_is_not_made_into_one_by_reading_it(self):
        self.query("other", "CREATE TABLE notes (text)")
        for line in "audit --store sqlite:other", "register copy sqlite:other sqlite:copy":
            self.assertIn("holds no register", self.reprise(*line.split(), code=2))
        self.assertEqual(self.query("other", "SELECT name FROM sqlite_master"), [("notes",)])
