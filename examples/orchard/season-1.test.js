import assert from "node:assert/strict";
import { test } from "node:test";
import { TestGame } from "@reprise/sdk/testing";
import rules from "./season-1.js";

test("a tree is paid for, and bears an apple a second", () => {
  const game = TestGame.start(rules, { seed: 7 });
  assert.equal(game.send({ type: "plant", tree: "crab" }), "not enough apples");
  game.sendAsServer({ gift: 1 });
  game.send({ type: "sell" });
  assert.equal(game.send({ type: "plant", tree: "crab" }), undefined);
  assert.equal(game.advance(600).state.apples.toFixed(6), "150.000000"); // 100 - 10 + 60
});

test("the bot plants a russet within five minutes", () => {
  assert.ok(TestGame.start(rules).bot(3000).state.planted.russet > 0);
});
