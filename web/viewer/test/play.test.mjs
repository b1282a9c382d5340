// Mossvale and the platformer, played in Chromium and judged by a running service.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, it } from "node:test";
import { launch, program, reprise, repriseJson, root } from "./browser.mjs";
import { PHONE, PlayPage } from "./play-page.mjs";

const STORAGE_KEY = "reprise.mossvale.save";
const QUEST = {
  game: "mossvale",
  log: join(root, "tests/golden/mossvale-quest.jsonl"),
  ticks: 3930,
};
const BOSS = {
  game: "platformer",
  log: join(root, "tests/golden/platformer-boss.jsonl"),
  ticks: 2000,
};

const folder = mkdtempSync(join(tmpdir(), "reprise-play-"));
const file = (name) => join(folder, name);
let browser, server, address;

function commandsOf({ log, ticks }) {
  const all = readFileSync(log, "utf8").trim().split("\n").map(JSON.parse);
  return all.filter(({ tick }) => tick <= ticks);
}

function writeLog(run) {
  const lines = commandsOf(run).map((each) => JSON.stringify(each));
  writeFileSync(file("log.jsonl"), lines.join("\n"));
  return file("log.jsonl");
}

/** Has `act` do each command of a run as a player would, on its tick. */
async function perform(play, run, act) {
  let now = 0;
  for (const { tick, command } of commandsOf(run)) {
    await play.ticks(tick - now);
    now = tick;
    await act(...Object.entries(command)[0], tick);
  }
  await play.ticks(run.ticks - now);
}

/** The service accepts the page's replay, and it ends just as the program's own run does. */
async function assertAccepted(play, run) {
  reprise("new", run.game, "--seed", 1, "-o", file("start.save"));
  const flags = ["--ticks", run.ticks, "--commands", writeLog(run), "--replay", file("native")];
  reprise("run", file("start.save"), ...flags);
  const native = repriseJson("check", file("native"));
  const replay = await play.download(file("page"));
  const judged = repriseJson("check", replay, "--untrusted", "--server", address);
  assert.equal(judged.verdict, "REPLAY_VERDICT_ACCEPTED");
  assert.equal(judged.origin, "ORIGIN_FRESH");
  assert.equal(judged.stateHash, native.stateHash);
}

const outcome = (play) => play.outcome(file("page"));

function heading(direction = "") {
  const has = (way) => Number(direction.includes(way));
  return { x: has("EAST") - has("WEST"), y: has("SOUTH") - has("NORTH") };
}

describe("playing in the page", () => {
  before(async () => {
    const flags = ["--listen", "127.0.0.1:0", "--store", "none", "--json"];
    server = spawn(program, ["serve", ...flags], { stdio: ["ignore", "pipe", "ignore"] });
    const [line] = await once(createInterface(server.stdout), "line");
    address = JSON.parse(line).address;
    browser = await launch();
  });

  after(async () => {
    server?.kill();
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  it("the platformer's boss falls to real keys across a reload, and the service accepts the run", async (t) => {
    const play = await PlayPage.open(t, browser, "platformer");
    const keys = {
      ...{ left: "a", right: "ArrowRight", up: "w", down: "ArrowDown", jump: "Space", dash: "o" },
      ...{ light: "j", heavy: "k", parry: "l", vine: "i", heal: "h", sprint: "u" },
    };
    let reloaded = false;
    await perform(play, BOSS, async (_, buttons, tick) => {
      if (tick > BOSS.ticks / 2 && !reloaded) {
        reloaded = true;
        await play.hold([]);
        await play.reload();
        await play.button("Resume").click();
      }
      await play.hold(Object.keys(buttons).map((b) => keys[b]));
    });
    assert.equal(await play.text(".banner"), "The forest is free");
    await assertAccepted(play, BOSS);
  });

  it("Mossvale's quest is done by keys, and the service accepts the run and the save", async (t) => {
    const play = await PlayPage.open(t, browser, "mossvale");
    const keys = {
      ...{ attack: "Space", talk: "e", resume: "Enter", openInventory: "i", usePotion: "h" },
      ...{ equip: "2", unequip: "2", rest: "r", save: "k", load: "l" },
    };
    await perform(play, QUEST, (name, { direction }) => {
      if (name !== "move") return play.page.keyboard.press(keys[name]);
      const { x, y } = heading(direction);
      return play.hold(
        [["a", "", "d"][x + 1], ["ArrowUp", "", "ArrowDown"][y + 1]].filter(Boolean),
      );
    });
    assert.equal(await play.text(".quest"), "The moon road is open — explore Mossvale.");
    assert.match(await play.text(".panel"), /^Willow Clearing · VillagerMiraThe moon crystal!/);
    await assertAccepted(play, QUEST);

    const stored = await play.page.evaluate((key) => localStorage.getItem(key), STORAGE_KEY);
    const { tick, epoch } = JSON.parse(stored);
    assert.equal(tick, "3536");
    writeFileSync(file("claim.json"), stored);
    const log = writeLog({ ...QUEST, ticks: 3536 });
    reprise("new", "mossvale", "--seed", 1, "--clock", epoch, "-o", file("start.save"));
    const aMinuteOn = new Date(Date.parse(epoch) + 60_000).toISOString();
    const flags = ["--commands", log, "--now", aMinuteOn, "--server", address];
    const { verdict } = repriseJson("verify", file("start.save"), file("claim.json"), ...flags);
    assert.equal(verdict, "VERDICT_ACCEPTED");
  });

  it("Mossvale is played with two thumbs, and the service accepts the run", async (t) => {
    const play = await PlayPage.open(t, browser, "mossvale", PHONE);
    const { page } = play;
    // By the first slime's fall, every button has been used.
    const opening = { ...QUEST, ticks: 1822 };
    const pad = await page.locator(".pad").boundingBox();
    const armour = page.locator("li", { hasText: "Leather armour" }).getByRole("button");
    const buttons = {
      ...{ attack: "Attack", talk: "Talk", openInventory: "Inventory", usePotion: "Use" },
      ...{ rest: "Rest & return", save: "Save", load: "Load", resume: /^(Continue|Close)$/ },
    };
    const at = (box, x, y) => ({ x: box.x + box.width * x, y: box.y + box.height * y });
    await perform(play, opening, async (name, { direction }) => {
      if (name === "move") {
        const { x, y } = heading(direction);
        return play.finger(0, direction && at(pad, 0.5 + x / 3, 0.5 + y / 3));
      }
      const button = name in buttons ? play.button(buttons[name]) : armour;
      await play.finger(1, at(await button.boundingBox(), 0.5, 0.5));
      await play.finger(1);
    });
    assert.equal(await play.text(".level"), "LV 2");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await assertAccepted(play, opening);
  });

  it("Mossvale's run outlasts a reload, and its save a new game too", async (t) => {
    const play = await PlayPage.open(t, browser, "mossvale");
    const { page } = play;
    await play.button("Load").click();
    await play.ticks(1);
    assert.equal(await play.text(".toasts"), "Nothing has been saved yet");
    await play.hold(["d"]);
    await play.ticks(50);
    for (const key of ["e", "Escape", "k"]) await page.keyboard.press(key);
    await play.ticks(10);
    await play.hold([]);

    await play.reload();
    await page.keyboard.press("p");
    await play.ticks(1);
    await play.ticks(10);
    assert.equal(await play.text(".quest"), "Speak with Orin at the Old Mill");
    // The start is the middle of column 6, and the hero walked for 50 ticks at 2.5 pixels, and
    // for 10 more after saving.
    const { world, slot } = (await outcome(play)).state;
    assert.equal(Number(slot.hero.position.x) / 2 ** 32, 6.5 * 32 + 50 * 2.5);
    assert.equal(Number(world.hero.position.x) / 2 ** 32, 6.5 * 32 + 60 * 2.5);

    page.once("dialog", (dialog) => dialog.accept());
    await play.button("New game").click();
    assert.equal(await play.text(".quest"), "Find Mira in Willow Clearing");
    await page.keyboard.press("l");
    await play.ticks(1);
    assert.equal(await play.text(".quest"), "Speak with Orin at the Old Mill");
  });

  it("a save that cannot be read or written is reported, and left as it was", async (t) => {
    const prepare = `
    localStorage.setItem("${STORAGE_KEY}", '{"game": "moss');
    Storage.prototype.setItem = () => { throw new Error("the storage is full"); };`;
    const play = await PlayPage.open(t, browser, "mossvale", { prepare });
    assert.match(
      await play.text(".warning"),
      /^The game saved in this browser cannot be opened\. \S/,
    );
    await play.button("Save").click();
    assert.match(await play.text(".warning"), /until the page is closed\. The storage is full/);
    const stored = await play.page.evaluate((key) => localStorage.getItem(key), STORAGE_KEY);
    assert.equal(stored, '{"game": "moss');
  });

  it("a second is 60 ticks on any display, time away is not played, and blur frees keys", async (t) => {
    const play = await PlayPage.open(t, browser, "platformer");
    for (const rate of [30, 60, 144]) await play.frames(Array(rate).fill(1000 / rate));
    assert.equal((await outcome(play)).tick, 180);
    await play.frames([3_600_000]);
    await play.page.keyboard.press("p");
    await play.ticks(100);
    assert.equal((await outcome(play)).tick, 186);
    await play.button("Resume").click();
    await play.ticks(4);
    assert.equal((await outcome(play)).tick, 190);

    await play.hold(["d"]);
    await play.ticks(5);
    assert.equal((await outcome(play)).state.held.right, true);
    await play.page.evaluate(() => dispatchEvent(new Event("blur")));
    await play.ticks(1);
    assert.equal((await outcome(play)).state.held.right, false);
  });

  it("a run on the browser's own frames can be watched, and then played on", async (t) => {
    const play = await PlayPage.open(t, browser, "mossvale", { realTime: true });
    const { page } = play;
    await page.keyboard.press("i");
    await play.button("Use").click();
    await page.getByText("Health 100 / 100").waitFor();
    await play.button("Watch").click();
    await page.locator(".pane").getByText("Potions × 0").waitFor();
    await page.goBack();
    await page.locator(".play-session").getByText("Potions × 0").waitFor();
  });
});
