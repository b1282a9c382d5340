import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { describe } from "node:test";
import { pathToFileURL } from "node:url";
import { Library } from "@reprise/client";
import { golden } from "../../client/test/golden.mjs";
import { program, reprise, repriseJson, root } from "./browser.mjs";
import {
  click,
  folder,
  inPage,
  library,
  mining,
  page,
  pick,
  tickOf,
  withBrowser,
  write,
} from "./viewer-page.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";
const CALLER = { attack: 15, strength: 9, defence: 8, swingTicks: 30, maxHp: 40 };
const CALLED = { attack: 13, strength: 11, defence: 7, swingTicks: 36, maxHp: 44 };
const moduleBytes = readFileSync(join(root, "web/client/dist/reprise.wasm"));

describe("the viewer", () => {
  withBrowser();

  inPage("finds the native hash of every golden replay, and draws it to the end", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    for (const { name, path, stateHash } of golden) {
      await pick(path);
      const pane = page.getByRole("region", { name });
      await pane.getByText("Every hash held").waitFor();
      assert.equal(await pane.locator(".final-hash").textContent(), stateHash, name);
      await page.keyboard.press("Shift+ArrowRight");
      await page.keyboard.press("End");
      assert.equal(await pane.locator(".hash").textContent(), stateHash, name);
      assert.equal(await pane.locator(".picture, .finding.bad").count(), 0, name);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
    }
  });

  inPage("draws a bout from the service with the same blows", async () => {
    const server = spawn(program, ["serve", "--listen", "127.0.0.1:0", "--store", "none"]);
    let bout;
    try {
      const said = [server.stdout, server.stderr].map(async (input) => {
        for await (const line of createInterface({ input })) {
          const address = /127\.0\.0\.1:\d+/.exec(line);
          if (address) return address[0];
        }
        throw new Error("the server did not start");
      });
      const address = await Promise.any(said);
      const fighters = [
        write("a.json", JSON.stringify(CALLER)),
        write("b.json", JSON.stringify(CALLED)),
      ];
      const options = ["--seed", 42, "--server", address, "--replay", join(folder, "bout.replay")];
      bout = repriseJson("bout", ...fighters, ...options);
    } finally {
      if (server.kill()) await once(server, "exit");
    }

    await pick(join(folder, "bout.replay"));
    await page.getByLabel("Speed").selectOption("60");
    await click("Play");
    const winner = /caller/i.test(bout.winner) ? "Caller" : "Called";
    await page.getByText(`${winner} wins`).waitFor();
    const drawn = await page.$$eval(".ring-blows li", (rows) =>
      rows.map((row) => ({ ...row.dataset })),
    );
    assert.ok(bout.blows.length > 10);
    assert.deepEqual(
      drawn.reverse(),
      bout.blows.map(({ tick, side, damage }) => ({
        tick: String(tick),
        side: side.replace("SIDE_", "").toLowerCase(),
        damage: String(damage),
      })),
    );
    assert.deepEqual(await page.locator(".ring-name span").allTextContents(), [
      `${bout.callerHp} / 40`,
      `${bout.calledHp} / 44`,
    ]);
  });

  inPage("steps, scrubs and inspects by keyboard", async () => {
    const file = mining();
    const replay = library.openReplay(file);
    await pick(write("mining.replay", file));
    await page.getByText("Every hash held").waitFor();
    for (const key of ["Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"])
      await page.keyboard.press(key);
    replay.seek(101);
    assert.equal(await tickOf(), 101);
    assert.equal(await page.locator(".hash").textContent(), replay.game.stateHash());

    await page.getByLabel("Position").fill("500");
    replay.seek(500);
    const ore = replay.game.state().bank["copper-ore"];
    assert.equal(
      await page.locator(".idle-tiles li", { hasText: "Copper ore" }).locator("b").textContent(),
      ore,
    );
    assert.equal(
      await page.locator(".idle-feed li", { hasText: "+1 Copper ore" }).count(),
      Number(ore),
    );
    assert.match(await page.locator(".event-log .command").textContent(), /start.*copper-vein/);
    await page.getByLabel("Find a field").fill("bank.copper");
    assert.deepEqual(await page.locator(".inspector .row").allTextContents(), [
      `bank[copper-ore] ${ore}`,
    ]);
  });

  inPage("names the tick and the field on which a recording went wrong", async () => {
    const { instantiate } = WebAssembly;
    let memory;
    WebAssembly.instantiate = async (module) => {
      const instance = await instantiate(module);
      memory = instance.exports.memory;
      return instance;
    };
    const faulty = await Library.load().finally(() => (WebAssembly.instantiate = instantiate));
    const play = faulty.start("ring", {
      seed: 1,
      setup: { caller: { ...CALLER, maxHp: 987_654_321 }, called: CALLED },
    });
    play.record("fields");
    play.advance(400);
    // A flipped bit in the caller's hitpoints.
    const { hp } = play.game.state().caller;
    const words = new Int32Array(memory.buffer);
    words.forEach((word, i) => word === hp && (words[i] ^= 1 << 20));
    play.advance(100);

    await pick(write("faulty.replay", play.recording()));
    await click("Go there");
    assert.match(
      await page.locator(".verdict").textContent(),
      /Diverged at tick 40[01].*caller\.hp/,
    );
    assert.ok([400, 401].includes(await tickOf()));
    assert.equal(await page.getByText("Every hash held").count(), 0);
  });

  inPage("keeps markup in a name as text", async () => {
    const save = join(folder, "hero.save");
    reprise("new", "idle", "--seed", 1, "-o", save);
    const settleBout = { number: 1, won: true, item: "copper-sword", opponent: MARKUP };
    const log = write("log.jsonl", JSON.stringify({ tick: 1, command: { settleBout } }));
    const replay = join(folder, `${MARKUP}.replay`);
    reprise("run", save, "--ticks", 5, "--commands", log, "--replay", replay, "-o", save);
    await pick(replay);
    await click("To the end");
    for (const where of [".pane h2", ".idle-feed", ".event-log"]) {
      assert.ok((await page.locator(where).textContent()).includes(MARKUP), where);
    }

    const journey = library.start("gen1", { seed: 1, setup: { player: "<img src>", rival: "B" } });
    journey.record("sparse");
    await pick(write("journey.replay", journey.recording()));
    await page.locator(".gen1-progress").getByText("<img src>").waitFor();
    assert.equal(await page.locator("img").count(), 0);
  });

  inPage("says what is wrong with a damaged file, and never that it held", async () => {
    await pick(write("cut.replay", mining().subarray(0, -9)));
    await page.getByText("Damaged: it plays up to tick 600").waitFor();
    await click("To the end");
    assert.equal(
      await page.locator(".hash").textContent(),
      library.openReplay(mining()).check().stateHash,
    );
    assert.equal(await page.getByText("Every hash held").count(), 0);
    await pick(write("notes.txt", "These are my notes."));
    await page.getByText(/notes\.txt cannot be opened.*not a replay/i).waitFor();
  });

  inPage("says that a replay was repaired, or has lost its start", async () => {
    const [whole, part] = [write("whole.replay", mining()), join(folder, "part.replay")];
    reprise("repair", write("crashed.replay", mining().subarray(0, -9)), "-o", part);
    await pick(part);
    await page.getByText("Repaired, so its true ending is lost").waitFor();

    const play = library.start("platformer", { seed: 1 });
    play.record("fields", 20_000);
    play.bot(1, 3000);
    const rolled = write("rolled.replay", play.recording());
    const { firstTick } = repriseJson("check", rolled);
    await pick(rolled);
    await page.getByText(`It begins at tick ${Number(firstTick).toLocaleString("en")},`).waitFor();

    await pick(whole);
    await page.getByText("idle · ticks 0 to 600").waitFor();
    assert.doesNotMatch(await page.locator(".verdicts").textContent(), /Repaired|begins/);
  });

  inPage("opens a replay once its content is given, or attached by `reprise view`", async () => {
    const pack = join(folder, "pack");
    reprise("content", "export", "idle", pack);
    const rocks = readFileSync(join(pack, "rocks.json"), "utf8");
    write("pack/rocks.json", rocks.replace("Copper vein", MARKUP).replace(/"xp": \d+/, '"xp": 21'));
    const [save, replay] = [join(folder, "tuned.save"), join(folder, "tuned.replay")];
    const log = write(
      "mine.jsonl",
      '{"tick": 0, "command": {"start": {"activity": "copper-vein"}}}',
    );
    reprise("new", "idle", "--seed", 1, "--content", pack, "-o", save);
    reprise(
      "run",
      save,
      "--ticks",
      99,
      "--commands",
      log,
      "--content",
      pack,
      "--replay",
      replay,
      "-o",
      save,
    );

    await pick(replay);
    await page.getByText(/needs the idle content/).waitFor();
    await page.setInputFiles("#folder", pack);
    await page.getByText("Every hash held").waitFor();
    assert.equal(await page.locator(".idle-subject strong").textContent(), MARKUP);

    const ticket = join(folder, "ticket.html");
    reprise("view", replay, "--content", pack, "-o", ticket);
    await page.goto(pathToFileURL(ticket).href);
    const { stateHash } = repriseJson("check", replay, "--content", pack);
    assert.equal(await page.locator(".final-hash").textContent(), stateHash);
  });

  inPage("is opened, and written for a ticket, by the manual's commands", async () => {
    const commands = readFileSync(join(root, "docs/viewer.md"), "utf8").match(/^reprise view .*/gm);
    symlinkSync(join(root, "tests"), join(folder, "tests"));
    chmodSync(write("xdg-open", '#!/bin/sh\ncp "$1" opened.html\n'), 0o755);
    const PATH = [folder, dirname(program), process.env.PATH].join(":");
    execFileSync("sh", ["-ec", commands.join("\n")], {
      cwd: folder,
      env: { PATH, TMPDIR: folder },
    });

    const { stateHash } = golden.find(({ name }) => name === "ring.replay");
    for (const name of ["opened.html", "ticket.html"]) {
      await page.goto(pathToFileURL(join(folder, name)).href);
      assert.equal(await page.locator(".final-hash").textContent(), stateHash);
    }
  });

  inPage("shows a plug-in game's text picture once its module is dropped", async () => {
    // The built-in module, with a game under a name that the viewer has no art for.
    const module = Buffer.from(
      moduleBytes.toString("latin1").replaceAll("platformer", "long-jumps"),
      "latin1",
    );
    const play = (await Library.load(module)).start("long-jumps", { seed: 1 });
    play.record("sparse");
    play.bot(1, 200);
    await pick(write("plug-in.replay", play.recording()));
    await page.getByText(/no game .long-jumps/).waitFor();

    const dataTransfer = await page.evaluateHandle((base64) => {
      const transfer = new DataTransfer();
      transfer.items.add(
        new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], "game.wasm"),
      );
      return transfer;
    }, module.toString("base64"));
    await page.dispatchEvent("body", "drop", { dataTransfer });
    await click("To the end");
    assert.equal(await page.locator(".picture").textContent(), play.game.picture());
  });

  inPage("lets the bot play every game", async () => {
    for (const { name } of library.games()) {
      await click(`Watch the bot play ${name}`);
      await page.getByText("Every hash held").waitFor();
      assert.ok((await tickOf()) > 0, name);
      await click("Reprise");
    }
  });
});
