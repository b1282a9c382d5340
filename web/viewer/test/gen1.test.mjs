// How the two Gen 1 scenes show a turn.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe } from "node:test";
import { root } from "./browser.mjs";
import { click, inPage, library, page, pick, seek, textsOf, withBrowser } from "./viewer-page.mjs";

/** A golden replay's path, and each turn's events and last state. */
function turnsOf(name) {
  const path = join(root, "tests/golden", name);
  const replay = library.openReplay(readFileSync(path));
  replay.advance(0);
  replay.game.listen("all");
  const last = Number(replay.outline().lastTick);
  const turns = [];
  while (replay.game.tick < last) {
    replay.advance(1);
    const events = replay.game.takeEvents().events.map(({ event }) => event);
    const fallen = events.find(({ happening }) => happening?.beat === "BEAT_FAINTED")?.happening;
    const goesOn = fallen && replay.game.state().fight !== undefined;
    turns.push({ tick: replay.game.tick, events, fallen, goesOn });
  }
  return { path, turns };
}

const [journey, link] = ["gen1.replay", "gen1-battle.replay"].map(turnsOf);

async function assertFallen({ side, species }) {
  const stand = side === 1 ? ".gen1-near" : ".gen1-far";
  assert.ok(await page.locator(`${stand} .gen1-creature.gen1-down`).isVisible());
  const [name, hp] = await textsOf(`${stand} :is(strong, .gen1-hp)`);
  assert.deepEqual([name.toLowerCase(), hp.split(" / ")[0]], [species, "0"]);
}

describe("a Gen 1 turn", () => {
  withBrowser();

  inPage("can be read to its end, however long", async () => {
    await page.setViewportSize({ width: 375, height: 667 });
    for (const { path, turns } of [journey, link]) {
      await pick(path);
      await page.getByRole("region", { name: basename(path) }).waitFor();
      for (const { tick } of [...turns]
        .sort((a, b) => b.events.length - a.events.length)
        .slice(0, 3)) {
        await seek(tick);
        const hidden = await page
          .locator(".gen1-text")
          .evaluate((box) => box.scrollHeight - box.clientHeight);
        assert.equal(hidden, 0);
        assert.ok((await textsOf(".gen1-text p")).length > 1);
      }
    }
  });

  inPage("that ends a fight shows the finishing blow, however it is reached", async () => {
    for (const { path, turns } of [link, journey]) {
      const { tick, fallen } = turns.findLast((turn) => turn.fallen && !turn.goesOn);
      await pick(path);
      await page.getByRole("region", { name: basename(path) }).waitFor();
      await seek(tick);
      await assertFallen(fallen);
      await click("Step back");
      await click("Step forward");
      await assertFallen(fallen);
    }
  });

  inPage("that fells a trainer's Pokemon shows that one fall, and then the next", async () => {
    const { tick, fallen } = journey.turns.find((turn) => turn.goesOn && turn.fallen.side === 2);
    await pick(journey.path);
    await seek(tick - 1);
    await page.evaluate(() => {
      document.querySelector("[aria-label='Step forward']").click();
      for (const animation of document.getAnimations()) animation.pause();
    });
    await assertFallen(fallen);
    await page.evaluate(() => document.getAnimations().forEach((animation) => animation.finish()));
    await page.locator(".gen1-far .gen1-creature:not(.gen1-down)").waitFor();
  });
});
