// A look's format and geometry, and the calls that keep it. The pictures were worked out by hand.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, before, describe, it } from "node:test";
import { BLANK, corners, daub, flood, PALETTE, press, readLook } from "../dist/look.js";
import { halls } from "../dist/server/reprise.js";
import { World } from "./world.mjs";

/** Paint with these rows in its top left corner. */
const paintOf = (...rows) =>
  rows
    .map((row) => row.padEnd(16, "."))
    .join("")
    .padEnd(256, ".");
const shape = (k, w, h, r = 0) => ({ k, x: 0, y: 0, w, h, c: 10, r });
const LOOK = { v: 1, bg: 35, shapes: [shape("tri", 16, 3, 3)], paint: paintOf("09az") };

describe("a look", () => {
  it("is read as the original game stored it, in its colours", () => {
    assert.deepEqual(readLook(JSON.stringify(LOOK)), LOOK);
    assert.deepEqual(readLook({ ...LOOK, other: 1 }), LOOK);
    assert.equal(PALETTE.length, 36);
    const ends = [0, 15, 35].map((colour) => PALETTE[colour].hex);
    assert.deepEqual(ends, ["#101214", "#d2a04c", "#c9a4ff"]);
  });

  it("is none if it is blank or damaged", () => {
    const faults = [
      { v: 2 },
      { bg: 36 },
      { paint: LOOK.paint.slice(1) },
      { paint: paintOf("A") },
      { shapes: Array(25).fill(shape("box", 1, 1)) },
      { shapes: [shape("star", 1, 1)] },
      { shapes: [shape("box", 0, 1)] },
      { shapes: [shape("box", 1.5, 1)] },
      { shapes: [{ ...shape("box", 1, 2), y: 15 }] },
    ];
    for (const stored of [null, "", "{", BLANK, ...faults.map((fault) => ({ ...LOOK, ...fault }))])
      assert.equal(readLook(stored), null, JSON.stringify(stored));
  });

  it("is filled edge to edge, and neither across a corner nor round a side", () => {
    const walls = paintOf("..1", ".1", "1");
    assert.equal(flood(walls, [0, 0], 11), paintOf("bb1", "b1", "1"));
    assert.equal(flood(walls, [1, 1], null), paintOf("..1", "", "1"));
    assert.equal(flood(BLANK.paint, [9, 9], 0), "0".repeat(256));
    assert.equal(flood(walls, [9, 9], null), walls);
    const sides = daub(
      BLANK.paint,
      [
        [15, 0],
        [0, 1],
      ],
      1,
    );
    assert.equal(flood(sides, [15, 0], 2), paintOf("...............2", "1"));
  });

  it("turns a triangle clockwise, and ends a line in the middles of cells", () => {
    const tips = [0, 1, 2, 3].map((r) => corners(shape("tri", 4, 2, r))[0].join());
    assert.deepEqual(tips, ["2,0", "4,1", "2,2", "0,1"]);
    assert.equal(corners(shape("line", 4, 2, 1)).join(" "), "3.5,0.5 0.5,1.5");
  });

  it("takes a pressed shape in each cell whose middle it covers", () => {
    const cases = [
      [shape("box", 2, 2), "aa", "aa"],
      [shape("disc", 4, 4), ".aa", "aaaa", "aaaa", ".aa"],
      [shape("diamond", 5, 5), "..a", ".aaa", "aaaaa", ".aaa", "..a"],
      [shape("tri", 5, 3), "..a", ".aaa", "aaaaa"],
      [shape("tri", 3, 5, 1), "a", "aa", "aaa", "aa", "a"],
      [shape("line", 3, 3, 3), "..a", ".a", "a"],
      [shape("line", 3, 2), "aa", ".aa"],
      [shape("line", 1, 1), "a"],
    ];
    for (const [pressed, ...rows] of cases)
      assert.equal(press(BLANK.paint, pressed), paintOf(...rows), JSON.stringify(pressed));
    assert.equal(press(paintOf("777"), { ...shape("box", 1, 1), x: 1 }), paintOf("7a7"));
  });
});

describe("the server's looks", () => {
  let world, ada, bob;
  before(async () => {
    world = await World.start();
    [ada, bob] = [await world.signUp("Ada"), await world.signUp("Bob")];
  });
  after(() => world.stop());

  const read = async (...owners) => (await bob.call("looks", { owners })).looks;
  const deal = (method, request) =>
    world.reprise.call(method, { requestId: randomUUID(), ...request });
  const found = async (player) => (await deal(halls.FoundHall, { player, name: "Old Guard" })).hall;
  const move = (player, request) => deal(halls.ChangeMembership, { player, ...request });

  it("are each name's own, until a blank removes one", async () => {
    await ada.call("paint", { look: LOOK, player: "Bob" });
    const owners = [{ player: "Bob" }, { player: "Ada" }, { player: "' OR 1 --" }];
    assert.deepEqual(await read(...owners), [null, LOOK, null]);
    await ada.call("paint", { look: BLANK });
    assert.deepEqual(await read({ player: "Ada" }), [null]);
  });

  it("refuse a damaged look, too many names and a stranger", async () => {
    const damaged = ada.call("paint", { look: { ...LOOK, bg: 36 } });
    await assert.rejects(damaged, { status: 400, message: /^look\.bg: / });
    const owners = Array(100).fill({ player: "Ada" });
    assert.equal((await read(...owners)).length, 100);
    await assert.rejects(read(...owners, { player: "Bob" }), { status: 400 });
    await assert.rejects(world.visitor().call("paint", { look: LOOK }), { status: 401 });
  });

  it("let only the founder of the day paint a mark, which no later hall inherits", async () => {
    const hall = await found("Ada");
    await move("Ada", { move: "HALL_MOVE_INVITE", other: "Bob" });
    await move("Bob", { move: "HALL_MOVE_ASK", hall });
    await assert.rejects(bob.call("paint", { hall, look: LOOK }), { status: 403 });
    await ada.call("paint", { hall, look: LOOK });
    assert.deepEqual(await read({ hall }, { player: hall }), [LOOK, null]);

    await move("Ada", { move: "HALL_MOVE_LEAVE" });
    await assert.rejects(ada.call("paint", { hall, look: BLANK }), { status: 403 });
    await bob.call("paint", { hall, look: { ...LOOK, bg: 0 } });
    await move("Bob", { move: "HALL_MOVE_LEAVE" });
    await assert.rejects(bob.call("paint", { hall, look: LOOK }), { status: 404 });
    assert.deepEqual(await read({ hall: await found("Ada") }), [null]);
  });
});
