// A game whose rules are a script, in Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { Library } from "@reprise/client";
import { first, folder, second } from "../../client/test/grove.mjs";
import { Service } from "../../client/test/service.mjs";
import { launch, reprise, repriseJson, root, viewerUrl } from "./browser.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";

function write(name, data) {
  writeFileSync(join(folder, name), data);
  return join(folder, name);
}

/** Two trees, a sale on tick 100, and whatever is given on tick 200, until tick 300. */
async function record(name, command, pack) {
  const library = await Library.load();
  library.addRules(first.rules);
  if (pack) library.addContent("grove", pack);
  const play = library.start("grove", { seed: 1, setup: { trees: 2, name: MARKUP } });
  play.record("ticks");
  for (const given of ["sell", command, "wassail"]) {
    play.advance(100);
    play.send(given);
  }
  return { path: write(name, play.recording()), hash: play.game.stateHash() };
}

/** The first season's bundle, with this run before each request. */
function altered(name, code) {
  const text = readFileSync(first.path, "utf8").replace("export default ", "const rules = ");
  const serve = `(progress) => {
    const answer = rules.serve(progress);
    return (request) => { ${code}; return answer(request); };
  }`;
  return write(name, `${text}\nexport default { ...rules, serve: ${serve} };`);
}

describe("a script's game", () => {
  const asked = [];
  const site = createServer(({ url }, response) => {
    asked.push(url);
    const path = url === "/grove.js" ? first.path : join(root, "web/client/dist", url);
    if (!/\.(js|wasm)$/.test(url)) return response.setHeader("content-type", "text/html").end();
    response.setHeader("content-type", "text/javascript").end(readFileSync(path));
  });
  let browser;
  let origin;
  before(async () => {
    browser = await launch();
    await once(site.listen(0, "127.0.0.1"), "listening");
    origin = `http://127.0.0.1:${site.address().port}`;
  });
  after(async () => {
    await browser?.close();
    site.close();
  });

  function inPage(name, body) {
    it(name, async () => {
      const page = await browser.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      await body(page, (...paths) => page.setInputFiles("#files", paths));
      await page.close();
      assert.deepEqual(faults, []);
    });
  }

  async function goTo(page, tick) {
    await page.getByLabel("Tick", { exact: true }).fill(String(tick));
    await page.keyboard.press("Enter");
  }

  inPage("is accepted by the service, and rejected by field if tampered with", async (page) => {
    const imports = { "#crypto": "/crypto.js", "#read-url": "/read-url.js" };
    await page.goto(origin);
    await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports }) });
    const service = await Service.start(join(folder, "chromium.db"), [first.path]);
    const commit = async (player, gain) => {
      const created = { player, game: "grove", replyForm: "PAYLOAD_FORM_JSON" };
      const { head } = await service.call("CreatePlayer", created);
      const { log, claim } = await page.evaluate(async (save) => {
        const library = await (await import("/index.js")).Library.load();
        library.addRules((await import("/grove.js")).default);
        const play = library.openSave(save);
        play.bot(1, 95);
        return { log: play.log(), claim: play.game.save() };
      }, head.save.json);
      claim.state.apples += gain;
      service.now += 10_000;
      const [logJson, claimJson] = [log, claim].map((each) => ({ json: JSON.stringify(each) }));
      const request = { player, device: "d", counter: head.counter };
      return service.call("CommitSave", { ...request, log: logJson, claim: claimJson });
    };
    try {
      assert.equal((await commit("honest", 0)).verdict, "VERDICT_ACCEPTED");
      const { verdict, mismatches } = await commit("forger", 1000);
      assert.equal(verdict, "VERDICT_MISMATCH");
      assert.deepEqual(mismatches.map(Object.values), [["apples", "1005", "5"]]);
    } finally {
      await service.stop();
    }
  });

  inPage("is shown by the page that view writes, with its own bundles alone", async (page) => {
    const [a, b] = [await record("a.replay", { plant: 1 }), await record("b.replay", { plant: 3 })];
    const plugins = [first, second].flatMap(({ path }) => ["--plugin", path]);
    const output = join(folder, "page.html");
    const attached = () => JSON.parse(/json">(\{"replays.*?)</.exec(readFileSync(output))[1]);
    reprise("view", join(root, "tests/golden/ring.replay"), ...plugins, "-o", output);
    assert.deepEqual(attached().scripts, []);
    assert.throws(() => reprise("view", a.path, "-o", output), /give its bundle with --plugin/);
    reprise("view", a.path, b.path, ...plugins, "-o", output);
    assert.equal(attached().scripts.length, 2);

    await page.goto(pathToFileURL(output).href);
    await page.getByText("The commands differ at tick 200").waitFor();
    assert.deepEqual(await page.locator(".final-hash").allTextContents(), [a.hash, b.hash]);
    await page.keyboard.press("End");
    const pane = page.getByRole("region", { name: "a.replay" });
    await pane.locator(".hash", { hasText: a.hash }).waitFor();
    assert.equal(
      (await pane.locator(".picture").textContent()).trim(),
      `${MARKUP}\nY Y Y \n500 apples`,
    );
    assert.deepEqual(await pane.locator(".event-log span").allTextContents(), [
      'command "wassail"',
      "event planted",
      "command plant: 1",
      "sold $Jar: 400",
      'command "sell"',
    ]);
    await pane.locator(".differs").first().waitFor();
    assert.deepEqual(await pane.locator(".differs .key").allTextContents(), ["trees", "apples"]);
    const { fields } = repriseJson("diff", a.path, b.path, ...plugins).divergence;
    await page.getByRole("button", { name: "Jump to the first difference" }).click();
    for (const { path, left } of fields) {
      await pane.getByLabel("Find a field").fill(path);
      await pane.locator(".row", { hasText: `${path} ${left}` }).waitFor();
    }
  });

  inPage("waits for its bundle and its content, and then plays", async (page, pick) => {
    const { path } = await record("dear.replay", "wassail", [{ name: "price.json", data: "9" }]);
    await page.goto(viewerUrl);
    await pick(path, write("other.js", "export default 1"));
    await page.getByText("not made by reprise-build").waitFor();
    await page.getByText(".js bundle").waitFor();
    await pick(first.path);
    await page.getByText("content with hash").waitFor();
    mkdirSync(join(folder, "dear"));
    write("dear/price.json", "9");
    await page.setInputFiles("#folder", join(folder, "dear"));
    await page.getByText("Every hash held").waitFor();
    await page.getByLabel("Speed").selectOption("60");
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await page.getByText("400 apples").waitFor();
    await page.getByText("$Jar: 1800").waitFor();
  });

  inPage("has no DOM, storage or network", async (page, pick) => {
    const { path } = await record("a.replay", { plant: 1 });
    const report = `
      const can = (act) => { try { act(); return true; } catch { return false; } };
      const get = new XMLHttpRequest();
      if (request.includes('"picture"')) return JSON.stringify({ picture: JSON.stringify({
        origin,
        dom: can(() => document),
        storage: can(() => indexedDB.open("x")),
        request: can(() => { get.open("GET", "${origin}/leak", false); get.send(); }),
        script: can(() => importScripts("${origin}/grove.js")),
      }) })`;
    asked.length = 0;
    await page.goto(viewerUrl);
    await pick(path, altered("nosy.js", report));
    const seen = JSON.parse(await page.locator(".picture", { hasText: "origin" }).textContent());
    assert.deepEqual(seen, {
      origin: "null",
      dom: false,
      storage: false,
      request: false,
      script: false,
    });
    assert.deepEqual(asked, []);
  });

  inPage("shows a fault with its line, and stops an endless loop", async (page, pick) => {
    const { path } = await record("a.replay", { plant: 1 });
    const having = (field) => `request = request.replace('"${field}":0', '"${field}":250');
      if (request.includes('"play"')) return answer(request).replace('"${field}":250', '"${field}":0')`;
    await page.clock.install();
    await page.goto(viewerUrl);
    await pick(path, altered("blighted.js", having("blightOn")));
    await page.locator(".verdict").getByText(first.placeOf('"blight"')).waitFor();
    await page.keyboard.press("End");
    await page.getByText("It cannot be played past tick 249").waitFor();
    await page.getByText("347 apples").waitFor();

    await pick(altered("hanging.js", having("hangOn")));
    // It is taken to the same tick under the new bundle.
    await page.getByText("Re-running it").waitFor();
    while ((await page.getByText("no further in 10 seconds").count()) < 2) {
      await page.waitForTimeout(500);
      await page.clock.fastForward(10_000);
    }
    await goTo(page, 50);
    await page.getByText("100 apples").waitFor();
  });
});
