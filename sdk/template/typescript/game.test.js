import assert from "node:assert/strict";
import { test } from "node:test";
import { TestGame } from "@reprise/sdk/testing";
import rules from "./game.js";

const sureSpot = { id: "pond", name: "The pond", rod: 1, biteOneIn: 1, coins: 2 };

test("a better rod costs coins, and earns more", () => {
  const game = TestGame.start(rules, { files: { "spots.json": [sureSpot] } });
  assert.equal(game.send({ type: "buy-rod" }), "not enough coins");
  assert.equal(game.advance(3).state.coins, 6);
  assert.equal(game.send({ type: "buy-rod" }), undefined);
  assert.equal(game.advance(1).state.coins, 6 - 5 + 4);
});

test("the sea needs a good rod", () => {
  const game = TestGame.start(rules);
  assert.equal(game.send({ type: "go", spot: "sea" }), "that needs a rod of level 8");
});

test("the bot reaches the sea in ten minutes", () => {
  assert.equal(TestGame.start(rules, { seed: 7 }).bot(6000).state.spot, "sea");
});
