// What surrounds play in the page: runs and saves across tabs, the controls, and what players are told.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { launch, root } from "./browser.mjs";
import { PHONE, PlayPage } from "./play-page.mjs";

const GAMES = ["mossvale", "platformer"];
/** Mossvale's hero starts in the middle of column 6, and walks 2.5 pixels a tick. */
const walked = (ticks) => 6.5 * 32 + 2.5 * ticks;

const folder = mkdtempSync(join(tmpdir(), "reprise-play-"));
const outcome = (play) => play.outcome(join(folder, "page"));
const heroX = async (play) => Number((await outcome(play)).state.world.hero.position.x) / 2 ** 32;
const middleOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });
let browser;

async function walk(play, ticks) {
  await play.hold(["d"]);
  await play.ticks(ticks);
  await play.hold([]);
  await play.ticks(1);
}

describe("a session of play", () => {
  before(async () => (browser = await launch()));

  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  it("a second tab goes on with the run, and the first neither plays on nor undoes it", async (t) => {
    const first = await PlayPage.open(t, browser, "mossvale");
    await walk(first, 10);
    await first.button("Save").click();
    const second = await first.secondTab();
    await second.button("Resume").click();
    await second.ticks(1);
    assert.equal(await second.text(".toasts"), "");
    await walk(second, 20);
    await second.button("Save").click();
    await second.ticks(1);
    assert.match(await second.text(".toasts"), /Game saved/);
    await walk(second, 5);
    await second.page.goto("about:blank");

    await first.page.getByText("This run went on in another tab").waitFor();
    await first.ticks(300);
    await first.button("Resume").click();
    assert.equal(await heroX(first), walked(35));
    await first.button("Load").click();
    assert.equal(await heroX(first), walked(30));
  });

  it("a save from release 1.0.0 opens, and is not announced as a new one", async (t) => {
    const play = await PlayPage.open(t, browser, "mossvale");
    const store = (save) =>
      play.page.evaluate((text) => localStorage.setItem("reprise.mossvale.save", text), save);
    await play.button("Save").click();
    await store(readFileSync(join(root, "web/viewer/test/mossvale-1.0.0.json"), "utf8"));
    await play.button("Load").click();
    assert.equal(await heroX(play), walked(40));
    assert.equal(await play.text(".toasts"), "Save loaded");
  });

  it("a player of release 1.0.0 comes back to their save", async (t) => {
    const save = readFileSync(join(root, "web/viewer/test/mossvale-1.0.0.json"), "utf8");
    const prepare = `localStorage.setItem("reprise.mossvale.save", ${JSON.stringify(save)})`;
    const play = await PlayPage.open(t, browser, "mossvale", { prepare });
    assert.equal(await heroX(play), walked(40));
  });

  it("a run that cannot be opened is left alone, and one that does not replay goes on", async (t) => {
    const play = await PlayPage.open(t, browser, "platformer");
    const key = "reprise.platformer.run";
    const stored = () => play.page.evaluate((name) => localStorage.getItem(name), key);
    const reloadWith = async (text) => {
      await play.page.evaluate((entry) => localStorage.setItem(...entry), [key, text]);
      await play.reload();
    };
    await walk(play, 20);
    await play.button("Pause").click();
    const truth = await outcome(play);
    await reloadWith(JSON.stringify({ ...JSON.parse(await stored()), inputs: [] }));
    assert.deepEqual(await outcome(play), truth);

    await reloadWith("{");
    assert.match(await play.text(".warning"), /cannot be opened/);
    await walk(play, 200);
    assert.equal(await stored(), "{");
  });

  for (const game of GAMES) {
    it(`${game} keeps its pause through Watch, and Space from the last button used`, async (t) => {
      const play = await PlayPage.open(t, browser, game);
      const { page } = play;
      await walk(play, 9);
      await play.button("Pause").click();
      await play.button("Watch").click();
      await page.locator(".pane").waitFor();
      await page.goBack();
      await play.ready();
      await play.ticks(10);
      assert.equal((await outcome(play)).tick, 10);

      await play.button("Resume").press("Enter");
      await page.keyboard.press("Space");
      await play.ticks(1);
      const { hero } = (({ state }) => state.world ?? state)(await outcome(play));
      assert.ok(hero.jumping ?? hero.cooldownTicks > 0);
    });

    it(`${game} fits a small phone either way up`, async (t) => {
      const play = await PlayPage.open(t, browser, game, PHONE);
      for (const [width, height] of [
        [375, 553],
        [667, 331],
      ]) {
        await play.page.setViewportSize({ width, height });
        const whole = await play.page.evaluate(() => {
          const { scrollWidth, scrollHeight } = document.documentElement;
          return [scrollWidth, scrollHeight];
        });
        assert.deepEqual(whole, [width, height]);
        const uncovered = await play.page
          .locator(".play-session button:visible")
          .evaluateAll((buttons) =>
            buttons.map((button) => {
              const { left, right, bottom, top } = button.getBoundingClientRect();
              const found = button.getRootNode().elementFromPoint((left + right) / 2, bottom - 2);
              return found === button && top >= 0;
            }),
          );
        assert.ok(uncovered.length > 12 && uncovered.every(Boolean));
      }
    });
  }

  it("a thumb that was on the pad during Load lets go wherever it is lifted", async (t) => {
    const play = await PlayPage.open(t, browser, "mossvale", PHONE);
    await play.button("Save").tap();
    play.page.once("dialog", (dialog) => dialog.accept());
    await play.button("New game").tap();
    await play.finger(0, middleOf(await play.button("Right").boundingBox()));
    await play.ticks(5);
    await play.finger(1, middleOf(await play.button("Load").boundingBox()));
    await play.finger(1);
    await play.finger(0, middleOf(await play.page.locator(".field").boundingBox()));
    await play.finger(0);
    await play.ticks(10);
    assert.equal(await heroX(play), walked(0));
  });

  it("the platformer gives the goal, what is locked and when to parry", async (t) => {
    const play = await PlayPage.open(t, browser, "platformer");
    assert.equal(await play.text(".goal"), "Defeat the Blighted Guardian. Next: Double jump →");
    assert.deepEqual(await play.page.locator(".legend .locked").allTextContents(), [
      "IVine",
      "ODash",
    ]);
    await play.hold(["o"]);
    await play.ticks(1);
    assert.equal(await play.text(".advice"), "Dash is locked until you find its emblem →");

    // Over the step to the first beetle, and then a parry only when told.
    await play.hold(["d"]);
    await play.ticks(20);
    await play.hold(["d", "Space"]);
    await play.ticks(60);
    await play.hold([]);
    const cue = play.page.locator(".cue");
    for (let waited = 0; waited < 100 && !(await cue.isVisible()); ++waited) await play.ticks(5);
    assert.match(await play.text(".advice"), /^Parry/);
    await play.hold(["l"]);
    await play.ticks(12);
    const { hero } = (await outcome(play)).state;
    assert.deepEqual([hero.health, hero.mana], [100, 15]);
  });
});
