"""Restarts the PostgreSQL of scripts/with-postgres as one would run it in earnest, with its syncs
and with memory to work in, and then runs a command.

Usage: scripts/with-postgres python3 tests/bench/durably.py COMMAND [ARGUMENT...]
"""
import os
import subprocess
import sys
from pathlib import Path

SETTINGS = "-c listen_addresses= -c fsync=on -c shared_buffers=1GB -c max_wal_size=4GB"


def restart(url: str) -> None:
    data = Path(subprocess.check_output(["psql", "-XAtc", "SHOW data_directory", url], text=True))
    folder = data.parent
    subprocess.run(
        ["pg_ctl", "restart", "-D", "data", "-l", "log", "-o", f"{SETTINGS} -k {folder} -p 5432"],
        cwd=folder,
        # PostgreSQL refuses to run as root.
        user=folder.stat().st_uid,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        check=True,
    )


if __name__ == "__main__":
    restart(os.environ["REPRISE_TEST_POSTGRES"])
    os.execvp(sys.argv[1], sys.argv[1:])
