// What the server does to a save is told as it happened, in the pack's own names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eachWay, grant, hill, support, Visit } from "./visit.mjs";
import { HOUR } from "./world.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const made = hill();

const loss = (number, item) => ({
  settleBout: { number, won: false, item, slot: "SLOT_WEAPON", opponent: MARKUP },
});

eachWay((way) => {
  test("grants and revocations are announced, even to a tab that was hidden", async () => {
    const visit = await Visit.open(made, way, `Ada ${way.width}`);
    await support(made.world, visit.name, { grant: { coins: 30, wares: ["second-look"] } });
    await visit.pass(10_000);
    await visit.notice("Delivered: Second look, 30 coins");
    await support(made.world, visit.name, { revoke: { coins: 100, wares: ["second-look"] } });
    await visit.pass(10_000);
    await visit.notice("Taken back: Second look, 30 coins");
    await visit.notice("You owe 70 coins");

    await visit.setHidden(true);
    await support(made.world, visit.name, loss(1, "copper-sword"));
    await visit.pass(10_000);
    await visit.stored(({ bank }) => assert.equal(bank["copper-sword"], undefined));
    await visit.saved();
    await visit.pass(60_000);
    await visit.setHidden(false);
    await visit.row("Lost Copper sword", visit.dialog).getByText("not working now").waitFor();
    await visit.press("Carry on");
    await visit.close();
  });

  test("the recap has the bouts lost meanwhile, and what each really cost", async () => {
    const visit = await Visit.open(made, way, `Bob ${way.width}`);
    const { world } = made;
    await visit.page.goto("about:blank");
    await grant(world, visit.name, { coins: 1000 });
    // He has one sword, so the second loss is charged at twice its value of 14.
    await support(world, visit.name, loss(1, "copper-sword"));
    await support(world, visit.name, loss(2, "copper-sword"));
    await visit.pass(HOUR);
    await visit.page.goto(world.origin);

    await visit.dialog.getByText("Welcome back").waitFor();
    const told = await visit.dialog.locator("li bdi").allInnerTexts();
    assert.deepEqual(told, [
      "Delivered: 1,000 coins",
      `Lost Copper sword to ${MARKUP}`,
      `Charged 28 coins for a bout lost to ${MARKUP}`,
    ]);
    assert.equal(await visit.page.locator("img[onerror]").count(), 0);
    await visit.close();
  });
});
