"""The README's two commands, with newer libraries than Debian 12's."""
import os
import unittest

from script_test import ScriptTest


class Systems(ScriptTest):
    def check(self, system, compiler):
        printed = self.script("fresh-system", system).stdout
        for line in "every hash holds", "100% tests passed", compiler:
            self.assertIn(line, printed)

    def test_conda_forge(self):
        self.check("conda-forge", "GCC 16")

    @unittest.skipUnless(os.geteuid() == 0, "Debian 13, since only root can make a root of it")
    def test_debian_13(self):
        self.check("trixie", "GCC 14")
