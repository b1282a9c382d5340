"""What the question `take-back` leaves to a hero."""
from typing import Any

from desk import ore
from program import ProgramTest


class Netting(ProgramTest):
    def take_back(self, played: dict[str, Any], mended: dict[str, Any]) -> Any:
        self.reprise("new idle --seed 1 -o new.json")
        for name, state in ("played.json", played), ("mended.json", mended):
            with self.editing("new.json", name) as save:
                save["state"].update(state)
        return self.reply("ask idle take-back --save played.json --save mended.json")

    def test_what_is_left_for_a_loss_is_rounded_up(self) -> None:
        answer = self.take_back({"bank": {"copper-ore": 10}}, {"coins": 9})
        self.assertEqual(answer["command"]["revoke"]["items"], ore(7)["revoke"]["items"])

    def test_a_ware_goes_only_if_none_of_their_own_coins_bought_it(self) -> None:
        lamp = {"wares": {"lamp": 1}, "coins": 100}
        self.assertEqual(
            self.take_back(lamp, {"coins": 100})["command"]["revoke"]["wares"], ["lamp"]
        )
        self.assertIsNone(self.take_back(lamp, {"coins": 101}).get("command"))

    def test_a_bounty_that_only_came_early_is_left(self) -> None:
        slab = [{"fish": "raw-minnow", "grams": 90, "trophy": True}]
        played = {"coins": 30_007, "slab": slab}
        self.assertEqual(self.take_back(played, {})["command"]["revoke"]["coins"], "7")
        both = self.take_back(played, {"coins": 30_000, "slab": slab})
        self.assertEqual(both["command"]["revoke"]["coins"], "7")
        # Nor is what they bought with it taken.
        self.assertIsNone(
            self.take_back({"bank": {"copper-ore": 9}, "slab": slab}, {}).get("command")
        )

    def test_coins_count_at_the_wheel_and_experience_stays(self) -> None:
        played = {"coins": 5, "stats": {"boughtIn": 100}, "xpTenths": {"mining": 10}}
        answer = self.take_back(played, {"coins": 30})
        self.assertEqual(answer["command"]["revoke"]["coins"], "75")
        self.assertEqual(answer["notes"], ["it cannot take back experience"])
