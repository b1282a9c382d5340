import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import Database from "better-sqlite3";
import { services, wheel } from "../dist/server/reprise.js";
import { MARKUP, neighbour } from "./neighbours.mjs";
import { eachWay, eventually, hill, Visit } from "./visit.mjs";

const made = hill();

/**
 * The wheel takes its time from no caller, but it is the store that decides whether a round has
 * closed. So this keeps every round open, until the function that it gives drops the ball.
 */
function holdTheBall(world) {
  const run = (script) => {
    const store = new Database(join(world.folder, "reprise.db"));
    store.exec(`BEGIN IMMEDIATE; ${script}; COMMIT`).close();
  };
  run(`UPDATE rounds SET closed = 0; DELETE FROM bets;
       CREATE TRIGGER hold BEFORE UPDATE ON rounds BEGIN SELECT RAISE(IGNORE); END`);
  return (pocket) =>
    run(
      `DROP TRIGGER hold; UPDATE rounds SET pocket = ${pocket}, closed = number * 30 <= unixepoch()`,
    );
}

/** The label of the pocket that is highest on the page, under the marker. */
const atTheTop = (page) =>
  page.locator(".wheel text").evaluateAll((labels) => {
    const top = (label) =>
      label.getBoundingClientRect().y + label.getBoundingClientRect().height / 2;
    return labels.sort((a, b) => top(a) - top(b))[0].textContent;
  });

eachWay((way) => {
  test("a player buys in, bets among others, sees the wheel stop, and cashes out", async () => {
    const { world } = made;
    const [name, other] = way.keys ? ["Bob", `${MARKUP}2`] : ["Ada", `${MARKUP}1`];
    const dropOn = holdTheBall(world);
    const asOther = await neighbour(world, other);
    await asOther(services["reprise.v1.Books"].ImportHoldings, { chips: 500 });
    const visit = await Visit.open(made, way, name, { coins: 1000 });
    const { page } = visit;
    if (!way.keys) await page.emulateMedia({ reducedMotion: "no-preference" });
    await visit.go("Wheel");
    const chips = visit.card("Your chips");
    const holds = (inHand, staked) =>
      eventually(async () =>
        assert.deepEqual(await chips.getByRole("definition").allInnerTexts(), [inHand, staked]),
      );
    const mistype = async (label, typed, mistake) => {
      await visit.type(label, typed);
      await page.keyboard.press("Enter");
      await page.getByRole("alert").getByText(mistake).waitFor();
      const field = page.getByRole("textbox", { name: label });
      assert.equal(await field.inputValue(), typed);
      assert.equal(await field.getAttribute("aria-invalid"), "true");
    };
    await mistype("Chips to buy", "3,000", "At most 1,000");
    await visit.type("Chips to buy", 300);
    await page.keyboard.press("Enter");
    await holds("300", "0");

    // The spots are one stop for Tab, and the arrows move among them: Red, Even, 1–18, 25–36.
    const spot = (label) => page.getByRole("radio", { name: new RegExp(`^${label}(,|$)`) });
    if (way.keys) {
      await visit.reach(spot("Red"));
      for (let i = 0; i < 3; ++i) await page.keyboard.press("ArrowLeft");
    } else {
      await visit.press(spot("25–36"));
    }
    await mistype("Stake", "400", "At most 300");
    await visit.type("Stake", 40);
    await page.getByText("It wins on 12 of 38 pockets, and brings back 120.").waitFor();
    await visit.press("Bet 40 on 25–36");
    await holds("260", "40");

    // A new round may begin at any moment, with an empty table.
    await eventually(async () => {
      const { round, seats } = await asOther(wheel.GetTable);
      const bet = { spot: "straight:37", chips: 7 };
      if (!seats.some(({ player }) => player === other))
        await asOther(wheel.PlaceBet, { round: round.number, bet });
      await visit.pass(3000);
      await visit
        .row(other, visit.card("At the table"))
        .getByText("7 on 00")
        .waitFor({ timeout: 1500 });
      assert.equal(await spot("00").getAttribute("aria-label", { timeout: 500 }), "00, 7 chips");
    });
    await visit.fits();

    dropOn(32);
    await visit.pass(3000);
    await visit.card("The wheel").getByText("You staked 40, and 120 came back.").waitFor();
    await holds("380", "0");
    await eventually(async () => assert.equal(await atTheTop(page), "32"));
    const strip = page.getByRole("list", { name: "Last pockets" }).getByRole("listitem");
    assert.equal(await strip.first().textContent(), "32 red");

    await visit.type("Your words", `${name} won`);
    await visit.press("Say");
    await visit.card("Table talk").getByRole("log").getByText(`${name} won`).waitFor();

    await visit.press("Cash out");
    await holds("0", "0");
    await visit.stored((state) => assert.equal(state.coins, "1080"));
    await visit.close();
  });
});

test("the wheel's refusals are worded for a player", async () => {
  const { world } = made;
  const dropOn = holdTheBall(world);
  const { call } = await world.signUp("Cyd");
  const { round } = await call("table", {});
  const bet = (round, chips) => call("bet", { requestId: round, round, spot: "red", chips });
  await assert.rejects(bet("1", 5), { message: /^Bets have closed\./ });
  await assert.rejects(bet(round, 5), { message: "You have only 0 chips." });
  dropOn(1);
});
