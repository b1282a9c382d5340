// A game open in a page whose frames come only when a test asks, so that it can hit exact ticks.
import assert from "node:assert/strict";
import { repriseJson, viewerUrl } from "./browser.mjs";

const TICK_MS = 1000 / 60;

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

function holdBackFrames() {
  let now = 0;
  let asked = 0;
  const waiting = new Map();
  window.requestAnimationFrame = (callback) => {
    waiting.set(++asked, callback);
    return asked;
  };
  window.cancelAnimationFrame = (id) => waiting.delete(id);
  window.showFrames = (lengths) => {
    for (const length of lengths) {
      now += length;
      const due = [...waiting.values()];
      waiting.clear();
      for (const callback of due) callback(now);
    }
  };
}

export class PlayPage {
  #keys = [];
  #fingers = new Map();
  #protocol;

  /** The page closes with the test, which fails if anything in it threw. */
  static async open(test, browser, game, { realTime = false, prepare, ...options } = {}) {
    const context = await browser.newContext({ viewport: { width: 800, height: 900 }, ...options });
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error()));
    test.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    if (!realTime) await context.addInitScript(holdBackFrames);
    return PlayPage.#visit(context, `${viewerUrl}#play=${game}`, prepare);
  }

  static async #visit(context, url, prepare) {
    const page = await context.newPage();
    if (prepare) await page.addInitScript(prepare);
    await page.goto(url);
    const opened = new PlayPage(page);
    await opened.ready();
    return opened;
  }

  constructor(page) {
    this.page = page;
  }

  /** The same game in another tab of this browser. */
  secondTab() {
    return PlayPage.#visit(this.page.context(), this.page.url());
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  async ready() {
    await this.page.locator(".play-session").waitFor();
    await this.page.evaluate(() => window.showFrames?.([0]));
  }

  /** Shows one frame for each of these lengths, in milliseconds. */
  frames(lengths) {
    return this.page.evaluate((each) => window.showFrames(each), lengths);
  }

  /** Runs exactly so many ticks, five to a frame. */
  ticks(count) {
    const frame = (_, i) => Math.min(5, count - 5 * i) * TICK_MS;
    return this.frames(Array.from({ length: Math.ceil(count / 5) }, frame));
  }

  /** Leaves these keys down, and no others. */
  async hold(keys) {
    const { keyboard } = this.page;
    await Promise.all([
      ...this.#keys.filter((key) => !keys.includes(key)).map((key) => keyboard.up(key)),
      ...keys.filter((key) => !this.#keys.includes(key)).map((key) => keyboard.down(key)),
    ]);
    this.#keys = keys;
  }

  /** Puts a finger down or slides it, while the others stay. With no point, it lifts it. */
  async finger(id, point) {
    this.#protocol ??= await this.page.context().newCDPSession(this.page);
    const before = this.#fingers.get(id);
    if (point) {
      this.#fingers.set(id, { id, ...point });
      const [type, heardAs] = before ? ["touchMove", "pointermove"] : ["touchStart", "pointerdown"];
      await this.#touch(type, [...this.#fingers.values()], heardAs);
    } else if (before) {
      this.#fingers.delete(id);
      await this.#touch("touchEnd", [before], "pointerup");
    }
  }

  /** The browser acknowledges a touch before the page has heard it, so this waits for the page. */
  async #touch(type, touchPoints, heardAs) {
    await this.page.evaluate((name) => {
      window.heard = new Promise((done) => addEventListener(name, () => done(), { once: true }));
    }, heardAs);
    await this.#protocol.send("Input.dispatchTouchEvent", { type, touchPoints });
    await this.page.evaluate(() => window.heard);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  /** The last tick and state of the run, by its replay, which is written to `path`. */
  async outcome(path) {
    await this.download(path);
    const { lastTick } = repriseJson("check", path);
    return { tick: Number(lastTick), state: repriseJson("show", path, "--tick", lastTick).state };
  }

  async download(path) {
    const started = this.page.waitForEvent("download");
    await this.button("Download replay").click();
    await (await started).saveAs(path);
    return path;
  }
}
