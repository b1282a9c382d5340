import assert from "node:assert/strict";
import { test } from "node:test";
import { register, ring, services, toTimestamp } from "../dist/server/reprise.js";
import { Device } from "./device.mjs";
import { CHAMPION_XP, MARKUP, neighbour } from "./neighbours.mjs";
import { eachWay, hill, Visit } from "./visit.mjs";

const made = hill();
const CHAMPION = {
  xp: CHAMPION_XP,
  worn: { weapon: "copper-spear", head: "copper-helm" },
  open: true,
};

/** The blows on the page are those of the service's own fight. */
async function assertDrawn({ page, world, name }) {
  const drawn = await page.locator(".ring-blows li").evaluateAll((items) =>
    items.reverse().map(({ dataset: { tick, side, damage } }) => ({
      tick: Number(tick),
      side: `SIDE_${side.toUpperCase()}`,
      damage: Number(damage),
    })),
  );
  const { bouts } = await world.reprise.call(ring.GetCard, { player: name });
  assert.equal(bouts.length, 1);
  const { seed, caller, called } = bouts[0].fight;
  const resolve = services["reprise.v1.Simulator"].ResolveBout;
  const { blows } = await world.reprise.call(resolve, { seed, caller, called });
  assert.ok(blows.length > 0);
  assert.deepEqual(drawn, blows);
}

eachWay((way) => {
  test("a call-out says what it risks, is fought once, and is drawn with the service's blows", async () => {
    const { world } = made;
    const [name, rival] = way.keys ? ["Bob", `z${MARKUP}2`] : ["Ada", `z${MARKUP}1`];
    await neighbour(world, rival, CHAMPION);
    // These come before the rival, and fill the first page.
    for (let i = 0; i < (way.isPhone ? 0 : 10); ++i) await neighbour(world, `Hero ${i}`, CHAMPION);
    const visitor = await world.signUp(name);
    const device = await Device.open(world, visitor);
    device.send({ swear: { god: "tharok" } });
    device.send({ equip: { item: "copper-sword" } });
    await device.sync.save();
    const visit = await Visit.begin(made, way, { name, cookie: visitor.cookie });
    const { page, dialog } = visit;
    await visit.saved();
    await visit.go("Ring");
    await visit.press("Next");
    await visit.press("See gear", visit.row(rival));
    await visit.row("Copper spear", dialog).getByText("Step into the ring first.").waitFor();
    await visit.press("Close");

    await visit.press("Step in");
    await visit.press("See gear", visit.row(rival));
    await visit.row("Copper helm", dialog).getByText("You wear nothing there").waitFor();
    // The first reply is lost.
    await page.route("**/call-out", (route) => route.fetch().then(() => route.abort()), {
      times: 1,
    });
    await visit.press("Fight for it", visit.row("Copper spear", dialog));
    await dialog.getByText("Lose, and they take your Copper sword 14").waitFor();
    await visit.press("Fight", dialog);
    await dialog.getByRole("heading", { name: `${name} calls out ${rival}` }).waitFor();
    await dialog.locator(".ring-arena").waitFor();
    await visit.press("Skip to the end");
    await dialog.getByText("You lost your Copper sword.").waitFor();
    await dialog.locator(".ring-result").getByText(rival).waitFor();
    await assertDrawn(visit);
    await visit.press("Close");
    await visit.card("Your corner").getByText("You may call again in 1 h.").waitFor();
    await visit.fits();

    await visit.press("Step out");
    await visit.stored((state) => assert.ok(!state.ring.open && !state.worn?.weapon));
    await visit.close();
  });

  test("a winner takes the prize", async () => {
    const { world } = made;
    const [name, rival] = [`Victor ${way.width}`, `A frail one ${way.width}`];
    const weapon = { worn: { weapon: "copper-sword" }, open: true };
    // Level 99 and this name put them first in the list, but they have no health to speak of.
    await neighbour(world, rival, { ...weapon, xp: CHAMPION_XP, hitpointsXp: 0 });
    // Support gives the new account a champion's save in place of its own.
    const { cookie } = await world.signUp(name);
    await world.reprise.call(register.DeletePlayer, { player: name });
    await neighbour(world, name, { ...weapon, xp: CHAMPION_XP });
    const visit = await Visit.begin(made, way, { name, cookie });
    await visit.press("Not yet");
    await visit.go("Ring");
    await visit.press("See gear", visit.row(rival));
    await visit.press("Fight for it");
    await visit.press("Fight", visit.dialog);
    await visit.press("Skip to the end");
    await visit.dialog.getByText("You won their Copper sword.").waitFor();
    await visit.stored(({ bank }) => assert.equal(bank["copper-sword"], "1"));
    await visit.close();
  });

  test("a loser who had sold the item is told of the charge and the debt", async () => {
    const { world } = made;
    const name = way.keys ? "Dee" : "Cyd";
    const device = await Device.fighter(world, name);
    const champion = await neighbour(world, `Bane of ${name}`, {
      ...CHAMPION,
      worn: { weapon: "copper-sword" },
    });
    const now = toTimestamp(world.now);
    await champion(ring.CallOut, { opponent: name, prize: "copper-sword", now });
    device.send({ swear: { god: "tharok" } });
    device.send({ unequip: { slot: "SLOT_WEAPON" } });
    device.send({ sell: { item: "copper-sword", qty: 1 } });
    await device.sync.save();

    const visit = await Visit.begin(made, way, { name, cookie: device.visitor.cookie });
    await visit.saved();
    await visit.go("Ring");
    // It sold for 14, and twice that is charged.
    const charged = "You no longer had your Copper sword, and were charged 28 coins.";
    await visit.card("Your bouts").getByText(charged).waitFor();
    await visit.card("Your corner").getByText("You owe 14").waitFor();
    await visit.fits();
    await visit.close();
  });
});

test("a player sees only the gear of those in the ring, and only their own bouts", async () => {
  const { world } = made;
  const { call } = (await Device.fighter(world, "Nosy")).visitor;
  await neighbour(world, "Shy", { ...CHAMPION, open: false });
  const hidden = await neighbour(world, "Hidden", CHAMPION);
  await hidden(register.HidePlayer, { hidden: true });
  const absent = { status: 404, message: "They are not in the ring." };
  for (const name of ["Shy", "Hidden", "Nobody"])
    await assert.rejects(call("card", { name }), absent);
  const challenge = { requestId: "1", opponent: "Hidden", prize: "copper-spear" };
  await assert.rejects(call("call-out", challenge), absent);
  await assert.rejects(call("bout", { number: "1" }), { status: 404 });
});
