// Folders given to the viewer, held to what `reprise content check` says of them.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe } from "node:test";
import { Library } from "@reprise/client";
import { reprise, repriseJson } from "./browser.mjs";
import {
  click,
  folder,
  inPage,
  mining,
  page,
  pick,
  pickFolder,
  renewing,
  textsOf,
  withBrowser,
  write,
} from "./viewer-page.mjs";

const ENCODINGS = {
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16 from Windows": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16 with no mark": (text) => Buffer.from(text, "utf16le").swap16(),
};

function exported(game, name) {
  reprise("content", "export", game, join(folder, name));
  return join(folder, name);
}

async function noticesOf(path) {
  await renewing(() => pickFolder(path));
  return (await textsOf(".notice > div")).map((text) => text.trim());
}

describe("a folder", () => {
  withBrowser();

  inPage("is content only for the game whose files it has", async () => {
    write("holiday/notes.txt", "Sun.");
    write("holiday/days/plan.json", "{}");
    const [notice, ...more] = await noticesOf(join(folder, "holiday"));
    assert.match(notice, /^The folder holiday holds no content for any game/);
    assert.deepEqual(more, []);

    write("ticket/notes.txt", "See the packs.");
    const added = ["gen1", "mossvale"].map((game) => {
      const pack = exported(game, `ticket/packs/${game}`);
      write(`ticket/packs/${game}/README.md`, "Mine.");
      write(`ticket/packs/${game}/.git/world.json`, "{");
      return `${game} (${repriseJson("content", "check", pack).contentHash})`;
    });
    const [found] = await noticesOf(join(folder, "ticket/packs/gen1"));
    assert.equal(found, `Added content for ${added[0]}.`);
    const [nested] = await noticesOf(join(folder, "ticket"));
    assert.deepEqual(nested.match(/\w+ \(\w+\)/g).sort(), added);
  });

  inPage("can be dropped on a page that was opened from a disk", async () => {
    const input = await page.context().newCDPSession(page);
    async function drop(...files) {
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ["dragEnter", "dragOver", "drop"])
        await input.send("Input.dispatchDragEvent", { type, x: 100, y: 300, data });
    }
    mkdirSync(join(folder, "empty"));
    await drop(join(folder, "empty"));
    await page.getByText("It holds no files.").waitFor();
    await drop(exported("gen1", "dropped"), write("dropped.replay", mining()));
    await page.getByText("Added content for gen1").waitFor();
    await page.getByRole("region", { name: "dropped.replay" }).waitFor();
  });

  inPage("that has a fault is refused, with the file and the line", async () => {
    const pack = exported("idle", "broken");
    write("broken/rocks.json", '[\n{"id": "chalk",,}]');
    const [{ file, message }] = repriseJson("content", "check", pack).problems;
    assert.match(message, /^line 2, column 16/);
    const notices = await noticesOf(pack);
    assert.equal(notices.length, 1);
    assert.match(notices[0], /^The content in broken cannot be used. idle: /);
    assert.ok(notices[0].includes(`${file}: ${message}`));

    await renewing(() => pick(join(pack, "rocks.json")));
    await page.getByText("If it is content, give its whole folder.").waitFor();
  });

  for (const [name, encode] of Object.entries(ENCODINGS)) {
    inPage(`in ${name} is drawn as any other`, async () => {
      const pack = exported("idle", name);
      const files = readdirSync(pack).map((file) => {
        const text = readFileSync(join(pack, file), "utf8").replace("Copper vein", "Veine à 🪨");
        const data = encode(file === "rocks.json" ? text.replace(/"xp": \d+/, '"xp": 21') : text);
        write(join(name, file), data);
        return { name: file, data };
      });
      const library = await Library.load();
      library.addContent("idle", files);
      const { contentHash } = repriseJson("content", "check", pack);

      await renewing(() => pick(write("tuned.replay", mining(undefined, library))));
      assert.deepEqual(await noticesOf(pack), [`Added content for idle (${contentHash}).`]);
      await click("To the end");
      assert.deepEqual(await textsOf(".idle-subject strong"), ["Veine à 🪨"]);
    });
  }
});
