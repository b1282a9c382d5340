// A player at the page, in Chromium. Its clock runs, and a test can move it on with the server's.
import assert from "node:assert/strict";
import { after, before, describe } from "node:test";
import { setTimeout } from "node:timers/promises";
import { launch } from "../../../web/viewer/test/browser.mjs";
import { register } from "../dist/server/reprise.js";
import { Device } from "./device.mjs";
import { World } from "./world.mjs";

/** The desktop is driven by mouse and the phone by keys, unless this swaps them. */
const isSwapped = !!process.env.REPRISE_TEST_SWAP_HANDS;
export const DESKTOP = { isPhone: false, width: 1280, height: 800, keys: isSwapped };
export const PHONE = { isPhone: true, width: 375, height: 667, keys: !isSwapped };

const PATIENCE_MS = 20_000;

/** Tries `check` until it stops throwing. */
export async function eventually(check) {
  const deadline = performance.now() + PATIENCE_MS;
  for (; ; await setTimeout(40)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}

/** One service and one browser for a file's tests. Gives `{ world, browser }`, once they run. */
export function hill() {
  const made = {};
  before(async () => {
    [made.world, made.browser] = await Promise.all([World.start(), launch()]);
    made.world.letTimeRun();
  });
  after(async () => {
    await made.browser.close();
    await made.world.stop();
  });
  return made;
}

/** Declares the same tests for a desktop and for a phone. */
export function eachWay(declare) {
  for (const way of [DESKTOP, PHONE])
    describe(`${way.width} px wide, by ${way.keys ? "keys" : "mouse"}`, () => declare(way));
}

export class Visit {
  faults = [];

  /** A new player who has sworn to a god, and been granted `goods`, on the page. */
  static async open(made, way, name, goods) {
    const { world } = made;
    const visitor = await world.signUp(name);
    if (goods) await grant(world, name, goods);
    const device = await Device.open(world, visitor);
    device.send({ swear: { god: "tharok" } });
    await device.sync.save();
    device.library.free();
    const visit = await Visit.begin(made, way, { name, cookie: visitor.cookie });
    await visit.saved();
    return visit;
  }

  /** Without a cookie, it is at the gate. `prepare` is given the context before the page loads. */
  static async begin({ world, browser }, way, { name, cookie, origin = world.origin, prepare }) {
    const { width, height } = way;
    const context = await browser.newContext({
      viewport: { width, height },
      reducedMotion: "reduce",
    });
    context.setDefaultTimeout(PATIENCE_MS);
    await context.clock.install({ time: world.now });
    if (cookie)
      await context.addCookies([{ name: "session", value: cookie.split("=")[1], url: origin }]);
    await prepare?.(context);
    const page = await context.newPage();
    const visit = Object.assign(new Visit(), { world, way, name, page });
    page.on("pageerror", (error) => visit.faults.push(error.message));
    page.on("console", (message) => {
      // The browser itself tells of each request that fails or is refused.
      if (message.type() === "error" && !message.text().includes("Failed to load resource"))
        visit.faults.push(message.text());
    });
    await page.goto(origin);
    return visit;
  }

  /** It fails if the page has thrown. */
  async close() {
    await this.page.context().close();
    assert.deepEqual(this.faults, []);
  }

  /** A card, by its title. */
  card(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  /** The row of a list that holds this text. */
  row(hasText, within = this.page) {
    return within.getByRole("listitem").filter({ hasText }).first();
  }

  get dialog() {
    return this.page.getByRole("dialog").last();
  }

  /** Moves the focus to it, or into it, by Tab alone. */
  async reach(target) {
    const element = await target.elementHandle();
    for (let presses = 0; presses < 400; ++presses) {
      const key = await element.evaluate((wanted) => {
        const now = document.activeElement;
        if (wanted.contains(now)) return undefined;
        const isBehind = now.compareDocumentPosition(wanted) & Node.DOCUMENT_POSITION_PRECEDING;
        return isBehind ? "Shift+Tab" : "Tab";
      });
      if (!key) return;
      await this.page.keyboard.press(key);
    }
    assert.fail(`Tab never reaches ${target}`);
  }

  /** Presses a locator, or the button of that name, with the mouse or by keys as the way has it. */
  async press(what, within = this.page) {
    const isName = typeof what === "string" || what instanceof RegExp;
    const target = isName ? within.getByRole("button", { name: what, exact: true }).first() : what;
    await eventually(async () => assert.ok(await target.isEnabled(), `${target} is disabled`));
    const isBox = await target.evaluate(({ tagName }) => tagName === "INPUT");
    // A switch's own box is hidden under its label.
    if (!this.way.keys) return (isBox ? target.locator("xpath=ancestor::label") : target).click();
    await this.reach(target);
    await this.page.keyboard.press(isBox ? "Space" : "Enter");
  }

  /** Replaces the text of the field with that label, and leaves the focus in it. */
  async type(label, text, within = this.page) {
    const field = within.getByLabel(label, { exact: true }).and(this.page.locator("input"));
    await (this.way.keys ? this.reach(field) : field.click());
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(String(text));
  }

  /** Goes to a screen through the navigation, by its name there. */
  async go(title) {
    const link = (name) => this.page.getByRole("link", { name: new RegExp(`\\b${name}\\b`) });
    for (const menu of ["More", "Skills"]) {
      if ((await link(title).count()) > 0) break;
      await this.press(link(menu));
      await this.page.getByRole("heading", { name: menu, level: 1 }).waitFor();
    }
    await this.press(link(title).last());
    await this.page.getByRole("heading", { name: title, level: 1 }).waitFor();
    await this.fits();
  }

  /** Nothing runs off the side. */
  async fits() {
    const over = await this.page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.ok(over <= 0, `the page is ${over} px too wide`);
  }

  tile(name) {
    return this.page.getByRole("option", { name });
  }

  /** Opens a tile's details. By keys, Tab reaches its grid and the arrows reach the tile. */
  async choose(grid, name) {
    const { page } = this;
    if (!this.way.keys) return this.tile(name).click();
    await this.reach(page.getByRole("listbox", { name: grid }));
    await page.keyboard.press("Home");
    await eventually(async () => {
      if (await this.tile(name).evaluate((wanted) => wanted === document.activeElement)) return;
      await page.keyboard.press("ArrowRight");
      assert.fail(`the arrows never reach ${name}`);
    });
    await page.keyboard.press("Enter");
  }

  /** On a phone a tile's details are a dialog. */
  async leaveDetails() {
    if (this.way.isPhone) await this.press("Close", this.dialog);
  }

  /** Without a screen, every tab thinks that it is in sight. */
  setHidden(hidden) {
    return this.page.evaluate((hidden) => {
      Object.defineProperties(document, {
        visibilityState: { value: hidden ? "hidden" : "visible", configurable: true },
        hidden: { value: hidden, configurable: true },
      });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  }

  saved() {
    return this.page.locator("#status[data-state=saved]").waitFor();
  }

  /** Moves both clocks on. A save is made every 10 s, and a minute or more brings the recap. */
  async pass(millis) {
    this.world.now += millis;
    await this.page.clock.fastForward(millis);
  }

  /** Waits until `check` passes on the state that the register holds. */
  stored(check) {
    return eventually(async () => check((await this.world.stored(this.name)).state));
  }

  /** Waits for a notice with this text. */
  notice(text) {
    return this.page.locator("#notices").getByText(text).first().waitFor();
  }
}

/** Has support queue a server command, which arrives with the player's next save. */
export function support(world, player, command) {
  const request = { player, command: { json: JSON.stringify(command) } };
  return world.reprise.call(register.SendServerCommand, { ...request, actor: "test", reason: "-" });
}

/** `goods` is such as `{ coins: 500, "copper-ore": 20 }`. */
export function grant(world, player, { coins = 0, ...items }) {
  const stacks = Object.entries(items).map(([item, qty]) => ({ item, qty }));
  return support(world, player, { grant: { coins, items: stacks } });
}
