import assert from "node:assert/strict";
import { before, test } from "node:test";
import { register, ring, toTimestamp } from "../dist/server/reprise.js";
import { CHAMPION_XP, MARKUP, neighbour } from "./neighbours.mjs";
import { eachWay, eventually, hill, Visit } from "./visit.mjs";

const made = hill();

async function crowd(world) {
  const worn = { weapon: "copper-sword" };
  const champion = await neighbour(world, MARKUP, { xp: CHAMPION_XP, worn, open: true });
  await neighbour(world, "Loser", { worn, open: true, coins: 9000 });
  await champion(ring.CallOut, {
    opponent: "Loser",
    prize: "copper-sword",
    now: toTimestamp(world.now),
  });
  const cheat = await neighbour(world, "Cheat", { coins: 1e9 });
  await cheat(register.HidePlayer, { hidden: true });
  for (let i = 1; i <= 50; ++i) await neighbour(world, `Rich ${i}`, { coins: 10_000 + i });
}

let crowded;
eachWay((way) => {
  before(() => (crowded ??= crowd(made.world)));

  test("a player sees their standing on every board, and each board best first", async () => {
    // With the welcome gift, worth 14, they are behind the fifty and "Loser".
    const [name, coins] = way.isPhone ? ["Bob", 2000] : ["Ada", 1000];
    const visit = await Visit.open(made, way, name, { coins });
    await visit.go("Highscores");
    const standings = visit.card("Your standing");
    const rows = async (title) =>
      (await visit.card(title).getByRole("listitem").allInnerTexts()).map((text) =>
        text.replace(/\s+/g, " "),
      );
    // Total level, wealth, the ring and nine skills.
    assert.equal(await standings.getByRole("button").count(), 12);
    await eventually(async () => assert.ok((await rows("Total level"))[0].includes(MARKUP)));

    await visit.press(/^Wealth.*#52$/, standings);
    await eventually(async () => assert.equal((await rows("Wealth")).length, 51));
    const wealth = await rows("Wealth");
    assert.match(wealth[0], /^1 .*Rich 50 10,050/);
    assert.match(wealth[50], new RegExp(`^52 .*${name} ${coins / 1000},014`));
    await visit.fits();

    await visit.press(/^Ring/, standings);
    await eventually(async () =>
      assert.deepEqual(
        (await rows("Ring")).map((row) => /\d won of \d$/.exec(row)[0]),
        ["1 won of 1", "0 won of 1"],
      ),
    );
    await visit.press(/^Combat/, standings);
    await eventually(async () => assert.match((await rows("Combat"))[0], /13,034,431 xp$/));
    await visit.fits();
    await visit.close();
  });
});
