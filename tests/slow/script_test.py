import subprocess

from program import SOURCE, ProgramTest


class ScriptTest(ProgramTest):
    def script(self, name, *arguments, code=0):
        command = [SOURCE / "scripts" / name, *arguments]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done
