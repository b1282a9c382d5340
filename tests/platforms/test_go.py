"""The Go example, with Debian's packages in place of modules from the network."""
from support import BUILD, PlatformTest


class Go(PlatformTest):
    def test_it_verifies_a_save_and_commits_one(self):
        address = self.serve("--store", "sqlite:db")
        printed = self.execute(BUILD / "go/bin/example", "-server", address, "-player", "ada")
        self.assertRegex(
            printed,
            r"(?s)^verified: VERDICT_ACCEPTED\nverified: VERDICT_MISMATCH\n"
            r".*  bank\[copper-ore\]: claimed \d+, really 0\n"
            r".*committed: COMMIT_OUTCOME_COMMITTED VERDICT_ACCEPTED at counter 1\n$",
        )
        save = self.reply("register get ada --server", address)["head"]["save"]
        self.assertEqual(int(save["tick"]), 3000)
