// A page of the viewer, and a folder to give it files from, for one file of tests.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, it } from "node:test";
import { Library } from "@reprise/client";
import { launch, viewerUrl } from "./browser.mjs";

export const library = await Library.load();
export const folder = mkdtempSync(join(tmpdir(), "reprise-viewer-"));
export let page;
const faults = [];

/** Call it within `describe`. */
export function withBrowser() {
  let browser;
  before(async () => {
    browser = await launch();
    page = await browser.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  });
  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });
}

/** A test in a freshly loaded page, which may throw nothing and ask nothing of the network. */
export function inPage(name, body) {
  it(name, async () => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto(viewerUrl);
    await page.locator(".lobby").waitFor();
    await body();
    assert.deepEqual(faults.splice(0), []);
  });
}

export function write(name, data) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data);
  return path;
}

export const pick = (...paths) => page.setInputFiles("#files", paths);
export const pickFolder = (path) => page.setInputFiles("#folder", path);
export const click = (name) => page.getByRole("button", { name, exact: true }).click();
export const textsOf = (selector) => page.locator(selector).allTextContents();
export const tickOf = async () =>
  Number(await page.getByLabel("Tick", { exact: true }).inputValue());
export const seek = (tick) => page.getByLabel("Position").fill(String(tick));

/** Does something that builds the page anew, and waits until it has. */
export async function renewing(act) {
  await page.evaluate(() => document.querySelector("main > *")?.classList.add("old"));
  await act();
  await page.locator("main > :not(.old)").waitFor();
}

/** The bytes of a minute's mining, in which `meanwhile` may act on tick 250. */
export function mining(meanwhile = () => {}, from = library) {
  const play = from.start("idle", { seed: 7, setup: { name: "Ann" } });
  play.record("fields");
  play.send({ start: { activity: "copper-vein" } });
  play.advance(250);
  meanwhile(play);
  play.advance(350);
  return play.recording();
}
