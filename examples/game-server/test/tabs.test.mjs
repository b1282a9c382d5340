// Several tabs of one browser, with its own locks, channel and storage.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { Device } from "./device.mjs";
import { DESKTOP, eventually, grant, hill, PHONE, Visit } from "./visit.mjs";
import { PASSWORD } from "./world.mjs";

const made = hill();

/** Another tab of the same browser, at the settings. */
async function anotherTab(visit) {
  const page = await visit.page.context().newPage();
  page.on("pageerror", (error) => visit.faults.push(error.message));
  await page.goto(`${visit.world.origin}/#settings`);
  const tab = Object.assign(new Visit(), visit, { page });
  await tab.saved();
  return tab;
}

const isMirror = async ({ page }) => /Mirror/.test(await page.locator("#status").innerText());
const leads = (tab, ...mirrors) =>
  eventually(async () => {
    const roles = await Promise.all([tab, ...mirrors].map(isMirror));
    assert.deepEqual(roles, [false, ...mirrors.map(() => true)]);
  });

const stepsSwitch = ({ page }) => page.getByRole("switch", { name: "Show the first steps" });

/** Gives one order, and sees that the register applies one. */
async function order(tab, meanwhile) {
  const applied = async () => {
    const { save } = await tab.world.stored(tab.name);
    return Number(JSON.parse(save.json).commandsApplied);
  };
  const before = await applied();
  await tab.press(stepsSwitch(tab));
  await meanwhile?.();
  await eventually(async () => assert.ok((await applied()) > before));
  await tab.saved();
  assert.equal(await applied(), before + 1);
}

/** Stops its scripts with no warning, as a phone may. Gives a way to wake it. */
async function freeze(tab) {
  const tools = await tab.page.context().newCDPSession(tab.page);
  await tools.send("Debugger.enable");
  await tab.saved();
  // Between writes, since a debugger, unlike a browser, would let a frozen tab hold its storage.
  const paused = once(tools, "Debugger.paused");
  await tab.page.evaluate(async () => {
    const [{ name }] = await indexedDB.databases();
    indexedDB.open(name).onsuccess = ({ target: { result } }) => {
      const last = result.transaction(result.objectStoreNames, "readwrite");
      last.oncomplete = () => {
        debugger; // eslint-disable-line no-debugger
      };
    };
  });
  await paused;
  return () => tools.detach();
}

test("a second tab mirrors the first, and plays on whatever becomes of that", async () => {
  const first = await Visit.open(made, DESKTOP, "Ada");
  const second = await anotherTab(first);
  await leads(first, second);
  const calls = [];
  second.page.on("request", (request) => calls.push(request.url()));
  await grant(made.world, "Ada", { coins: 777 });
  await second.press(stepsSwitch(second));
  await second.page.locator("#purse").getByText("777").waitFor();
  await second.stored(({ firstSteps }) => assert.ok(firstSteps.dismissed));
  assert.doesNotMatch(calls.join(), /CommitSave|CatchUp/);

  const wake = await freeze(first);
  await order(second);
  await wake();
  await leads(second, first);

  await second.setHidden(true);
  await leads(first, second);

  await freeze(first);
  await order(second, () => first.page.close());
  await leads(second);
  assert.equal(await second.page.locator("#undone").count(), 0);
  await second.close();
});

test("another device stops both tabs, and signing out in a mirror ends both", async () => {
  const first = await Visit.open(made, PHONE, "Bob");
  const second = await anotherTab(first);
  await second.fits();
  const phone = made.world.visitor();
  await phone.call("sign-in", { name: "Bob", password: PASSWORD });
  await Device.open(made.world, phone);
  await second.press(stepsSwitch(second));
  for (const tab of [first, second]) {
    await tab.page.getByText("An order was undone").waitFor();
    await tab.press("Play here");
    await tab.saved();
  }
  await leads(first, second);

  await second.press("Sign out");
  await first.page.getByText("Signed out").waitFor();
  await second.page.getByLabel("Password").waitFor();
  await first.close();
});

test("a tab that was left open does not play for the next player to sign in", async () => {
  const cy = await Visit.open(made, DESKTOP, "Cyd");
  const { cookie } = await made.world.signUp("Dee");
  const session = { name: "session", value: cookie.split("=")[1], url: made.world.origin };
  await cy.page.context().addCookies([session]);
  const dee = Object.assign(await anotherTab(cy), { name: "Dee" });
  await leads(dee);
  await cy.pass(10_000);
  await cy.page.getByText("Signed out").waitFor();
  await dee.saved();
  await cy.close();
});

test("with no Web Locks, a second tab pauses the first", async () => {
  const { cookie } = await made.world.signUp("Eve");
  const prepare = (context) => context.addInitScript(() => delete Navigator.prototype.locks);
  const first = await Visit.begin(made, DESKTOP, { name: "Eve", cookie, prepare });
  await first.saved();
  await leads(await anotherTab(first));
  await first.pass(10_000);
  await first.page.getByText("Playing elsewhere").waitFor();
  await first.close();
});
