"""What the lines of `serve --config` mean."""
from program import SOURCE, ProgramTest

SERVE = "serve --listen 127.0.0.1:0 --store none --config settings"


class Settings(ProgramTest):
    def test_a_value_is_neither_cut_nor_split(self):
        # The server names the file that it could not read, which shows what the value came to.
        for written, meant in (
            ("postgresql://u:pa#ss@a,b/db?x=1&y=2", "postgresql://u:pa#ss@a,b/db?x=1&y=2"),
            ("[::1]:7420", "[::1]:7420"),
            ("[a, b]", "[a, b]"),
            ("two words", "two words"),
            ("a;b", "a;b"),
            ("it's # A note", "it's"),
            ("a\t# A note", "a"),
            ('"a # b"', "a # b"),
            ("' a,b '# A 'note'", " a,b "),
            ('"a" b', '"a" b'),
            ('"a', '"a'),
            ("a\\n", "a\\n"),
        ):
            with self.subTest(written):
                self.write("settings", f"  # A = note\n\ntokens = {written}\nlog_level = off\n")
                self.fails(SERVE, f"reprise: {meant}: cannot read it")

    def test_each_of_a_repeated_name_counts_wherever_it_stands(self):
        self.reprise("keygen -o key")
        for first, last in ("key.pub", "absent"), ("absent", "key.pub"):
            self.write("settings", f"trust = {first}\nlog-level = off\ntrust = {last}\n")
            self.fails(SERVE, "absent: cannot read it")

    def test_a_mistake_names_the_file_and_the_setting(self):
        for settings, words in (
            ("queue = many", "settings: --queue: "),
            ("log-level = loud", "settings: --log-level: "),
            ("queue = 1\ngrace = 1d\nqueue = 2", "settings: --queue: "),
            ("serve.queue = 1", 'settings: there is no setting "serve.queue"'),
            ("config = other", 'settings: there is no setting "config"'),
            ("\ninsecure", "settings: line 2: expected NAME = VALUE"),
            ("insecure # = false", "settings: line 1: expected NAME = VALUE"),
            ("[serve]\nqueue = 1", "settings: line 1: expected NAME = VALUE"),
        ):
            with self.subTest(settings):
                self.write("settings", settings)
                self.fails(SERVE, words)

    def test_the_packaged_file_is_read(self):
        self.reprise("games --server", self.serve("--config", str(SOURCE / "packaging/settings")))
