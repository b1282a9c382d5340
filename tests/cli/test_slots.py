"""The save slots of a typed game never lose play that was not given up by name."""
from program import ProgramTest


class Slots(ProgramTest):
    def play(self, *lines):
        return self.reprise("play gen1 --save s", piped="\n".join(lines) + "\n").stdout

    def players(self):
        saves = (self.folder / "s").glob("*.save")
        return {p.stem: self.reply(f"show s/{p.name}")["state"].get("player") for p in saves}

    def test_a_new_game_keeps_the_old_one(self):
        self.play("Ada", "Rex")
        self.assertIn("type load kept 1", self.play("new game", "Bob", "Rex"))
        self.assertEqual(self.players(), {"autosave": "Bob", "kept-1": "Ada"})
        self.assertIn("kept-2", self.play("load kept 1", "save list"))
        self.assertEqual(self.players(), {"autosave": "Ada", "kept-1": "Ada", "kept-2": "Bob"})
        self.reprise("check s/kept-2.replay")

    def test_nothing_is_kept_twice_or_for_a_load_that_fails(self):
        self.play("Ada", "save 3", "new game", "new game", "load 3", "Rex", "load 4")
        self.assertEqual(self.players(), {"autosave": "Ada", "slot-3": "Ada"})

    def test_a_bare_save_spares_another_games_slot(self):
        self.play("Ada", "save", "new game", "Bob", "save", "Rex", "save")
        self.assertEqual(self.players(), {"autosave": "Bob", "slot-1": "Ada", "slot-2": "Bob"})
        self.play(*(f"save {n}" for n in range(3, 11)))
        self.assertIn("every slot is in use", self.play("save"))
