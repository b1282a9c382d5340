// A new player follows the first steps' own links, and is given nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DESKTOP, eventually, hill, Visit } from "./visit.mjs";

const made = hill();

test("every first step can be done on the page", async () => {
  const visit = await Visit.open(made, DESKTOP, "Ada");
  const tile = (name) => () => visit.choose(/^(Stacks|Worn)$/, name);
  const steps = {
    "Mine 10 copper ore": ["Start Copper vein"],
    "Smelt 5 copper bars": ["Start Copper bar"],
    "Smith a copper pick": ["Start Copper pick"],
    "Take up a pick": [
      tile("Weapon"),
      "Wear Copper sword",
      () => visit.choose("Toolbelt", "Pickaxe"),
      "Wear Copper pick",
    ],
    "Cut 10 pine logs": ["Start Pine stand"],
    "Make 5 ash": [/^Start .*pine/i],
    "Catch 5 minnows": ["Start Rain pool"],
    "Cook 3 minnows": [/^Start .*innow/],
    "Defeat 3 hill goats": ["Fight Hill goat"],
    "Pick 5 sprigs of thyme": [/^Start .*thyme/i],
    "Burn an offering": ["Choose offering", /^Use Thyme/, "Burn"],
    "Sell something": [tile("Bone"), /^Sell 1 /],
    "Buy a bank slot": [/^Buy a slot/, "Buy"],
  };
  for (const [step, presses] of Object.entries(steps)) {
    const link = visit.card("First steps").getByRole("link", { name: step });
    await visit.press(link);
    for (const what of presses) await (typeof what === "function" ? what() : visit.press(what));
    await eventually(async () => {
      await visit.pass(30_000);
      assert.equal(await link.count(), 0, step);
    });
  }
  await visit.stored(({ firstSteps }) => assert.equal(Object.keys(firstSteps.done).length, 13));
  await visit.close();
});
