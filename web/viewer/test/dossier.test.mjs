// A dossier's stretches, in Chromium. tests/cli/test_dossier.py has what the page says.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { pathToFileURL } from "node:url";
import { first, folder } from "../../client/test/grove.mjs";
import { launch, reprise, repriseJson } from "./browser.mjs";

const MARKUP = "</script><img src=x onerror=alert(1)>";

it("a dossier plays a sign's stretch of a script's game, with no network", async (t) => {
  const [save, claim, dossier] = ["a.save", "b.json", "c.html"].map((name) => join(folder, name));
  const rules = ["--plugin", first.path];
  const register = ["--store", `sqlite:${join(folder, "dossier.db")}`, ...rules];
  reprise(
    "register",
    "create",
    MARKUP,
    "grove",
    "--now=2026-01-01T20:00Z",
    "-o",
    save,
    ...register,
  );
  reprise("run", save, "--ticks", 600, "-o", claim, ...rules);
  const forged = JSON.parse(readFileSync(claim, "utf8"));
  writeFileSync(claim, JSON.stringify({ ...forged, state: { ...forged.state, apples: 9e6 } }));
  const commit = ["commit", MARKUP, claim, "--counter=0", "--now=2026-01-01T20:10Z"];
  const { head } = repriseJson("register", ...commit, ...register);
  const investigate = ["investigate", "--player", MARKUP, "--html", dossier, ...register];
  assert.throws(() => reprise(...investigate), { status: 1 });

  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width: 375, height: 740 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  await page.goto(pathToFileURL(dossier).href);
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download" }).click();
  assert.equal(
    repriseJson("check", await (await download).path(), ...rules).stateHash,
    head.stateHash,
  );

  await page.getByRole("button", { name: "Watch this stretch" }).click();
  const viewer = page.frameLocator("dialog iframe");
  assert.equal(await viewer.locator(".final-hash").textContent(), head.stateHash);
  await viewer.getByRole("button", { name: "Play", exact: true }).click();
  const tick = await viewer.getByLabel("Tick", { exact: true }).elementHandle();
  await (await tick.ownerFrame()).waitForFunction((box) => Number(box.value) > 0, tick);

  await page.getByRole("button", { name: "Close" }).click();
  await page.locator("dialog iframe").waitFor({ state: "detached" });
  assert.deepEqual(faults, []);
});
