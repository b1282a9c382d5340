// The brush, looks beside names, and the contact sheet, in Chromium.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { BLANK } from "../dist/look.js";
import { DESKTOP, eachWay, eventually, hill, PHONE, Visit } from "./visit.mjs";

const made = hill();
const [GOLD, RED, NAVY] = [15, 22, 24];

/** What a player does at the brush, by the pointer or the keys as the visit has it. */
function handsOf(visit) {
  const { page, way } = visit;
  const canvas = page.getByRole("application", { name: "The picture" });
  let cursor = [7, 7];
  const arrows = async ([ax, ay], [bx, by], held = "") => {
    const keys = { Right: bx - ax, Left: ax - bx, Down: by - ay, Up: ay - by };
    for (const [key, times] of Object.entries(keys))
      for (let i = 0; i < times; ++i) await page.keyboard.press(`${held}Arrow${key}`);
  };
  const pixelsOf = async (cell) => {
    await canvas.scrollIntoViewIfNeeded();
    const { x, y, width } = await canvas.boundingBox();
    return { x: x + ((cell[0] + 0.3) * width) / 16, y: y + ((cell[1] + 0.3) * width) / 16 };
  };
  const drag = async (from, to) => {
    const [start, end] = [await pixelsOf(from), await pixelsOf(to)];
    await page.mouse.move(start.x, start.y);
    await page.mouse.down();
    await page.mouse.move(end.x, end.y, { steps: 2 });
    await page.mouse.up();
  };
  return {
    pixelsOf,
    async stroke(from, to = from) {
      if (!way.keys) return drag(from, to);
      await visit.reach(canvas);
      await arrows(cursor, from);
      await page.keyboard.press("Space");
      await arrows(from, (cursor = to), "Shift+");
    },
    async pull(from, to, held) {
      if (!way.keys) return drag(from, to);
      await visit.reach(canvas);
      await arrows(from, to, held);
    },
    async dip(name) {
      const colours = page.getByRole("listbox", { name: "Colours" });
      if (!way.keys) return colours.getByRole("option", { name, exact: true }).click();
      await visit.reach(colours);
      await page.keyboard.type(name);
      await page.keyboard.press("Enter");
      // Letters typed within a second of each other make one name.
      await visit.pass(1100);
    },
  };
}

async function openBrush(visit) {
  await visit.go("Settings");
  await visit.press("Paint your likeness");
  await visit.page.getByRole("application").waitFor();
}

async function callAs({ page, world }, name, request) {
  const [{ value }] = await page.context().cookies();
  return world.visitor(world.origin, `session=${value}`).call(name, request);
}

async function save(visit) {
  await visit.press("Save", visit.dialog);
  await visit.dialog.waitFor({ state: "detached" });
  return (await callAs(visit, "looks", { owners: [{ player: visit.name }] })).looks[0];
}

const rowsOf = ({ paint }, count) => paint.match(/.{16}/g).slice(0, count);

eachWay((way) => {
  let visit, hands;
  before(async () => {
    visit = await Visit.open(made, way, way.keys ? ".kim" : "Mo Mouse");
    hands = handsOf(visit);
  });
  after(() => visit.close());

  it("paints, mirrors, fills, erases and undoes, over shapes on a backdrop", async () => {
    await openBrush(visit);
    const face = visit.page.locator(".card .face");
    assert.equal(await face.getAttribute("data-letter"), way.keys ? "k" : "M");
    await visit.fits();
    const mirror = visit.page.getByRole("switch", { name: "Mirror" });
    await visit.press(mirror);
    await hands.stroke([0, 1], [7, 1]);
    await visit.press(mirror);
    await visit.press("Fill");
    await hands.dip("Red");
    await hands.stroke([7, 2]);
    await visit.press("Undo");
    await hands.stroke([7, 0]);
    await visit.press("Erase");
    await hands.stroke([5, 0], [3, 0]);
    await visit.press("Backdrop");
    await hands.dip("Navy");

    await visit.press("Shapes");
    await visit.press("Add a box");
    await hands.pull([12, 12], [6, 5], "Shift+");
    await hands.pull([4, 4], [1, 2]);
    await visit.press("Press into the paint");
    await visit.press("Add a disc");
    await visit.press("Add a line");
    await visit.press("Remove");
    await visit.press("Add a triangle");
    await hands.pull([12, 12], [12, 8], "Shift+");
    await visit.press("Turn");
    await hands.dip("Gold");
    await visit.press("Lower");

    const look = await save(visit);
    assert.deepEqual(rowsOf(look, 4), [
      "mmm...mmmmmmmmmm",
      "ffffffffffffffff",
      ".mm.............",
      "................",
    ]);
    assert.equal(look.bg, NAVY);
    assert.deepEqual(look.shapes, [
      { k: "tri", x: 6, y: 2, w: 4, h: 8, c: GOLD, r: 1 },
      { k: "disc", x: 4, y: 4, w: 8, h: 8, c: RED, r: 0 },
    ]);
    assert.equal(await face.locator("polygon").getAttribute("points"), "10,6 6,10 6,2");
  });

  it("asks before it drops unsaved paint, and only then", async () => {
    await visit.press("Paint your likeness");
    await visit.press("Clear");
    await visit.page.keyboard.press("Escape");
    await visit.press("Cancel");
    await visit.press("Undo");
    await visit.press("Close");
    await visit.dialog.waitFor({ state: "detached" });

    await visit.press("Paint your likeness");
    await visit.press("Clear");
    await visit.press("Close");
    await visit.press("Leave");
    await visit.dialog.waitFor({ state: "detached" });
    assert.equal(await visit.page.locator(".card .face ellipse").count(), 1);
  });

  it("shows the contact sheet, with swords from a seed", async () => {
    await visit.press(visit.page.getByRole("link", { name: "contact sheet" }));
    await visit.row("Minotaur", visit.card("Monsters")).locator("svg").waitFor();
    await visit
      .row("Loose scree")
      .getByRole("img", { name: /^Quick/ })
      .waitFor();
    await visit.fits();
    // Icons are clones, so a gradient inside one would fail them all when that one was hidden.
    const fill = await visit.card("Gods").locator("path").first().getAttribute("fill");
    assert.equal(await visit.page.locator(`body > svg > ${fill.slice(4, -1)}`).count(), 1);
    await visit.press("Materials");
    await visit.page.getByRole("columnheader", { name: "Legendary" }).waitFor();
    await visit.fits();
    await visit.press("Badges");
    await visit.page.getByRole("img", { name: "Locked" }).waitFor();
    await visit.press("Swords");
    const parts = () => visit.card("From a seed").locator("small").allTextContents();
    const first = await parts();
    await visit.type("Seed", "<b>");
    await visit.row("<b> 12").waitFor();
    assert.notDeepEqual(await parts(), first);
    await visit.type("Seed", "hill");
    assert.deepEqual(await parts(), first);
    await visit.fits();
  });
});

describe("a look", () => {
  it("is painted by a finger, a stroke to each undo", async () => {
    const visit = await Visit.open(made, { ...PHONE, keys: false }, "Fay");
    await openBrush(visit);
    const screen = await visit.page.context().newCDPSession(visit.page);
    const touch = async (type, ...cells) => {
      const touchPoints = await Promise.all(cells.map(handsOf(visit).pixelsOf));
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    for (const x of [1, 3]) {
      await touch("touchStart", [x, 6]);
      await touch("touchMove", [x, 3]);
      await touch("touchMove", [x, -2]);
      await touch("touchEnd");
    }
    await visit.press("Undo");
    assert.equal((await save(visit)).paint, ".f..............".repeat(7).padEnd(256, "."));
    await visit.close();
  });

  it("is read in one call with the others on the page, and again a minute on", async () => {
    const visit = await Visit.open(made, DESKTOP, "Gil");
    for (const name of ["Hal", "Ivy"]) {
      const other = await made.world.signUp(name);
      await other.call("say", { requestId: "1", place: { room: "fire" }, text: "Evening." });
    }
    const asked = [];
    visit.page.on("request", (request) => {
      if (!request.url().endsWith("/looks")) return;
      const names = request.postDataJSON().owners.map(({ player }) => player);
      if (names.includes("Hal")) asked.push(names.sort().join());
    });
    await visit.go("Fire");
    await eventually(() => assert.match(asked.join(" "), /^(Gil,)?Hal,Ivy$/));
    await callAs(visit, "paint", { look: { ...BLANK, bg: RED } });
    await visit.pass(60_000);
    await visit.page.locator(".face rect[fill='#c96a5a']").first().waitFor();
    assert.deepEqual(asked.slice(1), ["Gil,Hal,Ivy"]);
    await visit.close();
  });
});
