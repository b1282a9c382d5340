// Two replays side by side, held to what `reprise diff` says of them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { Library } from "@reprise/client";
import { battle } from "../../client/test/rooms.mjs";
import { reprise, repriseJson, root } from "./browser.mjs";
import {
  click,
  folder,
  inPage,
  library,
  mining,
  page,
  pick,
  pickFolder,
  renewing,
  seek,
  textsOf,
  tickOf,
  withBrowser,
  write,
} from "./viewer-page.mjs";

const on = write("on.replay", mining());
const off = write(
  "off.replay",
  mining((play) => play.send({ stop: {} })),
);
const pack = join(folder, "pack");
reprise("content", "export", "idle", pack);

function cut(from, to) {
  const path = join(folder, `${from}-${to}.replay`);
  reprise("cut", on, "--from", from, "--to", to, "-o", path);
  return path;
}

function saveAtEnd(path) {
  const replay = library.openReplay(readFileSync(path));
  replay.seek(Number(replay.outline().lastTick));
  return replay.game.saveBytes();
}

async function compareWith(path) {
  const chooser = page.waitForEvent("filechooser");
  await click("Compare…");
  await renewing(async () => (await chooser).setFiles(path));
}

describe("two replays", () => {
  withBrowser();

  inPage("are taken to where they first differ", async () => {
    await pick(on, off);
    await click("Jump to the first difference");
    assert.equal(await tickOf(), 250);
    assert.deepEqual(await textsOf(".idle-subject strong"), ["Copper vein", "Resting"]);
    assert.deepEqual(await textsOf(".differs .key"), ["action"]);
    await click("Step back");
    assert.equal(await page.locator(".differs").count(), 0);
  });

  inPage("under different packs are taken to the tick and the field that diff names", async () => {
    const rocks = readFileSync(join(pack, "rocks.json"), "utf8");
    write("pack/rocks.json", rocks.replace(/"xp": \d+/, '"xp": 21'));
    const other = await Library.load();
    const files = readdirSync(pack).map((name) => ({ name, data: readFileSync(join(pack, name)) }));
    other.addContent("idle", files);
    const tuned = write("tuned.replay", mining(undefined, other));
    const { header, divergence } = repriseJson("diff", on, tuned, "--content", pack);
    assert.ok(divergence.tick > 0);

    await renewing(() => pickFolder(pack));
    await pick(on, tuned);
    await click("Jump to the first difference");
    assert.equal(await tickOf(), Number(divergence.tick));
    assert.deepEqual(
      await textsOf(".comparison td"),
      [...header, ...divergence.fields].flatMap(({ path, left, right }) => [path, left, right]),
    );
  });

  inPage("have every path that the command line prints", async () => {
    const journey = library.start("gen1", { seed: 1 });
    journey.record("sparse");
    journey.bot(1, 60);
    const others = [
      write("journey.replay", journey.recording()),
      join(root, "tests/golden/platformer.replay"),
    ];
    for (const replay of [on, off, ...others]) {
      const save = write("last.save", saveAtEnd(replay));
      const printed = reprise("show", save).match(/\S+ = .*/g);
      await renewing(() => pick(replay));
      await click("To the end");
      const lost = await page.getByLabel("Find a field").evaluate(
        (box, lines) =>
          lines.filter((line) => {
            box.value = line.split(" = ")[0];
            box.dispatchEvent(new Event("input"));
            const rows = [...document.querySelectorAll(".inspector .row")];
            return !rows.some((row) => row.textContent === line.replace(" = ", " "));
          }),
        printed,
      );
      assert.deepEqual(lost, []);
    }
  });

  inPage("say when one has nothing on the clock's tick, and are not compared there", async () => {
    await pick(on, cut(200, 400));
    await page.getByText("They are the same over the ticks that both hold").waitFor();
    for (const [tick, words] of [
      [199, "It has not begun. This is its first tick, 200."],
      [200, ""],
      [400, ""],
      [550, "It has ended. This is its last tick, 400."],
    ]) {
      await seek(tick);
      assert.deepEqual(await textsOf(".outside"), ["", words]);
      assert.equal(await page.locator(".differs").count(), 0);
      if (!words) assert.equal(new Set(await textsOf(".hash")).size, 1);
    }
    await renewing(() => pick(off, cut(100, 600)));
    await click("Jump to the first difference");
    assert.equal(await tickOf(), 250);
  });

  inPage("keep the reader's place as files come and go", async () => {
    await pick(on);
    await seek(321);
    await page.getByLabel("Speed").selectOption("16");
    await page.locator("summary", { hasText: /^bank / }).click();
    await page.locator(".key", { hasText: "copper-ore" }).waitFor();
    await page.getByLabel("Find a field").fill("coins");
    for (const act of [
      () => compareWith(off),
      () => renewing(() => pickFolder(pack)),
      () => renewing(() => pick(write("notes.txt", "Notes."))),
      () => renewing(() => click("Close on.replay")),
    ]) {
      await act();
      assert.equal(await tickOf(), 321);
      assert.equal(await page.getByLabel("Speed").inputValue(), "16");
      for (const box of await page.getByLabel("Find a field").all())
        assert.equal(await box.inputValue(), "coins");
    }
    await page.getByLabel("Find a field").fill("");
    assert.deepEqual(await textsOf("details[open] > summary .key"), ["bank"]);

    await renewing(() => pick(on));
    assert.equal(await tickOf(), 0);
  });

  inPage("keep a room's place, though one goes by steps and two by ticks", async () => {
    await pick(battle);
    await click("To the end");
    await compareWith(battle);
    assert.equal(await tickOf(), Number(repriseJson("check", battle).lastTick));
    await renewing(() => page.getByRole("button", { name: "Close" }).last().click());
    assert.equal(await page.getByLabel("Step", { exact: true }).inputValue(), "13");
  });
});
