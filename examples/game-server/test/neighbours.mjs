// Other players, made to order in the register. They have no accounts, and so may have any name.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { register, toTimestamp } from "../dist/server/reprise.js";

/** Level 99, which does not lose to level 1. */
export const CHAMPION_XP = 13_034_431;
export const MARKUP = `<img src=x onerror="throw 1"><b>`;

/** Imports a save of the original game. Gives a way to call the service as that player. */
export async function neighbour(
  world,
  player,
  { xp = 0, hitpointsXp = xp, worn = {}, coins = 0, open = false } = {},
) {
  const sim = {
    ...{ tick: 0, rng: [1, 2, 3, 4], player: { name: "Hero" }, tutorial: { dismissed: true } },
    ...{ action: {}, bankSlotsBought: 0, stats: {}, bank: [], coins, equipment: worn },
    skills: { combat: { xp }, hitpoints: { xp: hitpointsXp } },
    combat: { hp: 10, eatAt: 0.5, favour: 0, bouts: { open } },
  };
  const file = Buffer.from(JSON.stringify({ version: 15, wallMs: world.now, sim }));
  const request = { game: "idle", items: [{ player, file }], now: toTimestamp(world.now) };
  const { results } = await world.reprise.call(register.ImportPlayers, request);
  assert.equal(results[0].status?.message ?? "", "");
  return (method, fields) =>
    world.reprise.call(method, { requestId: randomUUID(), player, ...fields });
}
