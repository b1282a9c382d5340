"""`register import idle FILES`."""
from old_server import DAY, NOW, MovingTest, cart, old_save

IMPORT = "register import idle saves"


class OldFiles(MovingTest):
    def test_what_is_on_a_cart_is_reported_and_not_given_back(self):
        wheel = {"cart": [{"id": 1, "coins": 500}], "bought": 1, "paidThrough": 1}
        hall = cart((None, 900), ("ash", 50))
        self.write("saves/Ada.json", old_save("Ada", coins=500, wheel=wheel, hall=hall, pet="cat"))
        report = self.reprise(IMPORT).stdout
        for words in "900 coins on the cart", '50 "ash" on the cart', "500 coins on the", "sim.pet":
            self.assertIn(words, report)
        hero = self.hero("Ada", "catch-up")
        self.assertEqual((hero["coins"], hero.get("bank", {})), ("500", {}))

    def test_a_prize_that_its_loser_may_still_hold_is_pointed_out(self):
        log = [{"type": "bout", "opponent": "Bob", "won": True, "item": "iron-helm"}]
        self.write("saves/Ada.json", old_save("Ada", log=log))
        before = self.files()
        report = self.reprise(IMPORT, "--dry-run").stdout
        self.assertIn('sim.log[0]: "iron-helm" was won from "Bob"', report)
        self.assertEqual(self.files(), before)

    def test_a_player_is_as_absent_as_their_save(self):
        self.write("saves/Ada.json", old_save("Ada"))
        self.write("saves/Cy.json", old_save("Cy", NOW - 30 * DAY))
        self.reprise(IMPORT)
        self.assertIn("away for more than 7 days", self.refusal("ring call Ada Cy iron-helm"))
        self.reprise("register catch-up Cy")
        self.reprise("ring call Ada Cy iron-helm")

    def test_a_name_may_have_dots_but_a_systems_own_files_are_passed_over(self):
        for file, name in (".dot.json", ".dot"), (".bare", ".bare"), ("St. Ives", "St. Ives"):
            self.write(f"saves/{file}", old_save(name))
        for junk in ".DS_Store", "._Ada.json", ".git/HEAD":
            self.write(f"saves/{junk}", b"\0\5\x16")
        done = self.reprise(IMPORT)
        self.assertIn("3 players imported", done.stdout)
        self.assertEqual(done.stderr.count("passed over"), 3)
        for name in ".dot", ".bare", "St. Ives":
            self.assertEqual(self.hero(name)["name"], name)

    def test_one_players_save_comes_in_once(self):
        self.write("saves/Ada.json", old_save("Ada"))
        self.write("saves/0 spare.json", old_save("Ada"))
        later = "Ada (1).json", "Ada copy 2.json", "Ada - Copy.json", "Ada.json.bak", "z/Ada.json"
        for coins, name in enumerate(later, 1):
            self.write(f"saves/{name}", old_save("Ada", coins=coins))
        for flags in ["--dry-run"], []:
            done = self.reprise(IMPORT, "saves/Ada.json", *flags, code=2)
            self.assertRegex(
                done.stdout, "1 player (would be )?imported, 0 already there, 6 errors"
            )
        self.assertEqual(self.coins("Ada"), 0)

    def test_resuming_does_not_bring_back_a_deleted_player(self):
        for name in "Ada", "Cy":
            self.write(f"saves/{name}.json", old_save(name))
        self.reprise(IMPORT)
        self.reprise("register delete Cy")
        for flags in ["--dry-run"], []:
            report = self.reprise(IMPORT, *flags).stdout
            self.assertIn("Cy.json: skipped, as its player was imported before", report)
            self.assertIn("imported, 1 already there, 1 deleted since, 0 errors", report)
        self.assertIn("no player", self.refusal("register get Cy"))
        self.write("saves/Cy.json", old_save("Cy", coins=5))
        self.assertIn("1 player imported", self.reprise(IMPORT).stdout)

    def test_folders_may_be_only_so_deep(self):
        self.write(f"saves/{'a/' * 16}Ada.json", old_save("Ada"))
        self.assertIn("1 player imported", self.reprise(IMPORT).stdout)
        self.write(f"saves/{'a/' * 17}Cy.json", old_save("Cy"))
        self.assertIn("a/a: it is more than 16 folders deep", self.refusal(IMPORT))

    def test_copies_with_no_original_come_in_once(self):
        for coins, name in enumerate(["Ada (1).json", "Ada (2).json", "Ada.json~"]):
            self.write(f"saves/{name}", old_save("Ada", coins=coins))
        done = self.reprise(IMPORT, code=2)
        self.assertIn("1 player imported, 0 already there, 2 errors", done.stdout)

    def test_files_that_are_alike_and_name_nobody_are_pointed_out(self):
        for name in "a", "b":
            self.write(f"saves/{name}.json", old_save("Nameless"))
        self.assertIn("b.json: it has the same bytes as saves/a.json", self.reprise(IMPORT).stdout)
