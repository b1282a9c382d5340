import assert from "node:assert/strict";
import { test } from "node:test";
import { TestGame } from "@reprise/sdk/testing";
import first from "./season-1.js";
import second from "./season-2.js";

test("golden apples are paid for in the move, and can buy a hive", () => {
  const before = TestGame.start(first);
  before.sendAsServer({ gift: 12 });
  const game = before.migrate(second);
  assert.equal(game.send({ type: "hive" }), undefined);
  assert.equal(game.state.apples.toNumber(), 200); // 12 * 100 - 1000
});
