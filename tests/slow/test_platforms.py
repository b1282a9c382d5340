"""The clients, on the platforms that CI leaves out."""
from script_test import ScriptTest


class Platforms(ScriptTest):
    def test_each(self):
        for platform in "aot", "dotnet", "go", "firefox", "windows", "macos":
            with self.subTest(platform):
                self.assertIn(f"Passed: {platform}.", self.script("platforms", platform).stdout)
