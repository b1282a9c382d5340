from program import SOURCE, ProgramTest


class ScriptTest(ProgramTest):
    def script(self, name, *arguments, code=0):
        return self.run_other(SOURCE / "scripts" / name, *arguments, code=code)
