import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { DESKTOP, eachWay, eventually, hill, Visit } from "./visit.mjs";

const made = hill();
const MARKUP = `<img src=x onerror="throw 1"><b>bold</b>`;

const say = ({ call }, place, text) => call("say", { requestId: randomUUID(), place, text });
const heard = async ({ call }, place) =>
  (await call("words", { place })).words.map(({ text }) => text);

eachWay((way) => {
  test("a player talks at the fire and with a name, and turns away and back", async () => {
    const [own, theirs] = way.keys ? ["Cyd", "St. O'Neil"] : ["Ada", "Bob"];
    const other = await made.world.signUp(theirs);
    const visit = await Visit.open(made, way, own);
    const { page } = visit;
    const log = page.getByRole("log");
    const link = (name) => page.getByRole("link", { name, exact: true });
    const talks = page.getByRole("navigation", { name: "Talks" });

    await say(other, { name: own }, "a quiet word");
    await say(other, { room: "fire" }, `${MARKUP} ${own} ${"long".repeat(100)}`);
    await link(/^Fire \d+ unread$/).waitFor();
    await visit.go("Fire");
    await log.getByText(`${MARKUP} ${own}`).waitFor();
    assert.equal(await log.locator("p :is(img, b)").count(), 0);
    await link("Fire 1 unread").waitFor();
    await visit.fits();

    await visit.type("Your words", `${own} is here`);
    await visit.press("Say");
    await log.getByText(`${own} is here`).waitFor();
    assert.equal((await heard(other, { room: "fire" })).at(-1), `${own} is here`);
    assert.equal(await page.getByLabel("Your words").inputValue(), "");

    await visit.press("Speak to a name");
    await visit.type("Name", "Nobody");
    await visit.press("Find");
    await visit.dialog.getByText("Nobody on the hill has that name.").waitFor();
    await visit.type("Name", theirs.toUpperCase());
    await visit.press("Find");
    await log.getByText("a quiet word").waitFor();
    await visit.type("Your words", "and one back");
    await page.keyboard.press("Enter");
    await log.getByText("and one back").waitFor();
    assert.deepEqual(await heard(other, { name: own }), ["a quiet word", "and one back"]);

    await visit.press("Turn away");
    await page.getByText("You have turned away.").waitFor();
    await assert.rejects(say(other, { name: own }, "unsent"), { status: 403 });
    await visit.press(talks.getByRole("link", { name: "Round the fire" }));
    await log.getByText(`${own} is here`).waitFor();
    assert.equal(await log.getByText(`${MARKUP} ${own}`).count(), 0);
    await visit.press("Turn back", visit.card("Turned away from"));
    await log.getByText(`${MARKUP} ${own}`).waitFor();
    await link("Fire").waitFor();
    await visit.close();
  });
});

test("earlier words are fetched, a lost reply posts once, and a hidden tab holds no poll", async () => {
  const { world } = made;
  const talkers = await Promise.all(["Dee", "Eve", "Fay"].map((name) => world.signUp(name)));
  for (let i = 0; i < 51; ++i) await say(talkers[i % 3], { room: "wheel" }, `spin ${i}.`);
  const visit = await Visit.open(made, DESKTOP, "Gus");
  const { page } = visit;
  await visit.go("Fire");
  await visit.press(page.getByRole("link", { name: "At the table 51 unread" }));
  await visit.press("Earlier words");
  await page.getByText("spin 0.").waitFor();
  assert.equal(await page.getByRole("log").getByRole("listitem").count(), 51);

  await page.route("**/api/say", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await visit.type("Your words", "once");
  await visit.press("Say");
  await visit.notice("The server cannot be reached.");
  await visit.press("Say");
  await eventually(async () => assert.equal(await page.getByLabel("Your words").inputValue(), ""));
  assert.deepEqual((await heard(talkers[0], { room: "wheel" })).slice(-2), ["spin 50.", "once"]);

  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const isPoll = (request) => request.url().endsWith("/listen");
  await setHidden(true);
  let polls = 0;
  page.on("request", (request) => (polls += isPoll(request)));
  await say(talkers[0], { room: "wheel" }, "while you were out");
  await visit.pass(6000);
  await visit.pass(6000);
  assert.equal(polls, 0);
  await setHidden(false);
  await page.getByText("while you were out").waitFor();
  await visit.close();
});
