// The skills' screens, and the news of work.
import assert from "node:assert/strict";
import { before, test } from "node:test";
import { register } from "../dist/server/reprise.js";
import { eachWay, hill, Visit } from "./visit.mjs";
import { HOUR } from "./world.mjs";

const made = hill();

/** A pack in which every catch comes with a find. */
async function makeFishersLucky({ reprise, now }) {
  const { files } = await reprise.call(register.GetContent, { game: "idle" });
  const skills = files.find(({ name }) => name === "skills.json");
  const entries = JSON.parse(skills.data);
  entries.find(({ id }) => id === "fishing").finds.nothingWeight = 0;
  skills.data = Buffer.from(JSON.stringify(entries));
  const { contentHash } = await reprise.call(register.PutContent, { game: "idle", files });
  const time = { seconds: Math.floor(now / 1000) };
  await reprise.call(register.ActivateContent, { game: "idle", contentHash, now: time });
}

eachWay((way) => {
  if (!way.isPhone) before(() => makeFishersLucky(made.world));

  test("a hero gathers, is told of levels and finds, and keeps the biggest fish", async () => {
    const visit = await Visit.open(made, way, `Fisher ${way.width}`);
    await visit.go("Fishing");
    await visit.press("Start The cistern");
    await visit.notice("The cistern needs Fishing level 10");
    await visit.press("Start Rain pool");
    const place = await visit.row("Cold spring").boundingBox();
    await visit.pass(40_000);

    await visit.page
      .locator("#level-up")
      .getByText(/Fishing level \d/)
      .waitFor();
    await visit.notice("+1 Fisher's cape");
    await visit.card("Drops").getByText("+1 Raw minnow").first().waitFor();
    assert.deepEqual(await visit.row("Cold spring").boundingBox(), place, "no row has moved");
    await visit.press("Stop");
    await visit.stored(async ({ action, slab }) => {
      assert.equal(action, undefined);
      const shown = await visit.row("Raw minnow", visit.card("The slab")).locator("b").innerText();
      assert.equal(shown, `${slab[0].grams} g`);
    });
    await visit.close();
  });

  test("a hero crafts a set number, then what was queued, and the recap says why it ended", async () => {
    const goods = { "copper-ore": 5, "pine-logs": 2 };
    const visit = await Visit.open(made, way, `Smith ${way.width}`, goods);
    await visit.go("Smithing");
    await visit.press("About Smithing");
    // 72 ticks, and 30 xp and a tenth for Tharok, 500 times an hour.
    assert.match(
      await visit.dialog.innerText(),
      /Copper bar takes 7\.2 s.*Tharok\s+\+10% xp.*Best now: .*At level \d+/s,
    );
    await visit.press("Close");
    assert.match(await visit.row("Copper bar").innerText(), /16\.5K xp\/h.*1 × Copper ore \(5\)/s);

    await visit.press("A set number");
    await visit.type("Cycles", 3);
    await visit.press("Start Copper bar");
    await visit.go("Firemaking");
    await visit.press(/^Queue .*pine/i);
    await visit.row("No end", visit.card("Queue")).waitFor();
    await visit.stored(({ queue }) => assert.equal(queue.length, 1));

    await visit.pass(9 * HOUR);
    await visit.dialog.getByText("Welcome back").waitFor();
    assert.match(
      await visit.dialog.innerText(),
      /away for 9 h\. .*at most 4 h.*stopped\s+needs 1 × Pine logs.*Copper bar\s+\+3/s,
    );
    await visit.fits();
    await visit.press("Carry on");
    await visit.stored(({ bank }) => assert.equal(bank["copper-ore"], "2"));
    await visit.close();
  });
});
