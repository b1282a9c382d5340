"""Usage: in_terminal.py COMMAND... Runs a game in a terminal of 80 by 24, and quits it."""
import contextlib
import os
import pty
import subprocess
import sys
import termios


def main(command):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    env = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=env) as game:
        os.close(theirs)
        os.read(ours, 1)
        # Its first letter quits a game played by keys. A typed game may ask for two names first.
        os.write(ours, b"quit\n" * 3)
        with contextlib.suppress(OSError):  # How Linux says that the other side has closed.
            while os.read(ours, 65536):
                pass
    return game.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
