"""Real PostgreSQL servers, which listen only on Unix sockets in a private folder."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import quote


def make_primary(test):
    if "REPRISE_TEST_POSTGRES" not in os.environ:
        raise unittest.SkipTest("faults of PostgreSQL, since REPRISE_TEST_POSTGRES is not set")
    # Not under TMPDIR, which may be too long for a socket's name or closed to the server's user.
    folder = Path(test.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
    if os.geteuid() == 0:
        shutil.chown(folder, "postgres")
    primary = Postgres(test, folder, 5001)
    primary.run("initdb", *"-U postgres -A trust -E UTF8 --no-locale --no-sync -D".split(), "5001")
    primary.start()
    return primary


class Postgres:
    def __init__(self, test, folder, port):
        self.test, self.folder, self.port = test, folder, port
        self.socket = folder / f".s.PGSQL.{port}"
        test.addCleanup(self.stop)

    def run(self, *command):
        # PostgreSQL refuses to run as root. Python's own `user=` would fork, and gRPC's handler
        # for a fork can deadlock.
        if os.geteuid() == 0:
            command = (
                *"setpriv --reuid postgres --regid postgres --clear-groups".split(),
                *command,
            )
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.test.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout.strip()

    def control(self, *arguments):
        self.run("pg_ctl", "-D", str(self.port), "-l", f"{self.port}.log", *arguments)

    def start(self):
        self.control(
            "start", "-o", f"-c listen_addresses= -c fsync=off -k {self.folder} -p {self.port}"
        )

    def stop(self):
        if (self.folder / str(self.port) / "postmaster.pid").exists():
            self.control("stop", "-m", "immediate")

    def host(self):
        return f"{quote(str(self.folder), safe='')}:{self.port}"

    def url(self, user="postgres", database="postgres"):
        return f"postgresql://{user}@{self.host()}/{database}"

    def sql(self, statement):
        return self.run("psql", "-XAt", "-c", statement, self.url())

    def set(self, name, value):
        self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql("SELECT pg_reload_conf()")
        self.test.wait_for(lambda: self.sql(f"SHOW {name}") == value)

    def make_standby(self):
        """A commit then waits for it."""
        standby = Postgres(self.test, self.folder, self.port + 1)
        self.run("pg_basebackup", "-d", self.url(), "-D", str(standby.port), "-RNc", "fast")
        standby.start()
        self.set("synchronous_standby_names", "*")
        self.test.wait_for(lambda: self.sql("SELECT sync_state FROM pg_stat_replication") == "sync")
        return standby
