// From a bundle's `reportChance` to what `reprise investigate` says.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import process from "node:process";
import test from "node:test";
import { Dice } from "@reprise/sdk";
import { build } from "@reprise/sdk/build";
import { project, root, source } from "./support.mjs";

const CHESTS = `
  start: ({ seed }) => ({ dice: new Dice(seed, "chests") }),
  apply({ reportChance }, { dice }, { open }) {
    const gold = dice.chance(0.2);
    if (open) reportChance("gold", 0.2, gold);
  },`;

/** Opens every chest but those that `passes`, which is told whether it holds gold. */
function logOf(seed, passes) {
  const dice = new Dice(seed, "chests");
  const line = (_, tick) => JSON.stringify({ tick, command: { open: !passes(dice.chance(0.2)) } });
  return Array.from({ length: 150 }, line).join("\n");
}

test("a player who passes over empty chests shows foresight, and one who cannot does not", async () => {
  const cwd = project({
    "game.ts": source(CHESTS),
    "1.jsonl": logOf(1, () => false),
    "2.jsonl": logOf(2, (gold) => !gold),
  });
  await build({ entry: join(cwd, "game.ts"), output: join(cwd, "game.js") });
  const reprise = (words) => {
    const program = process.env.REPRISE ?? join(root, "build/reprise");
    const done = spawnSync(program, [...words.split(" "), "--plugin", "game.js"], { cwd });
    assert.ok(done.status === 0 || done.status === 1, String(done.stderr));
    return String(done.stdout);
  };
  for (const n of [1, 2]) {
    reprise(`new g --seed ${n} -o ${n}.save`);
    reprise(`run ${n}.save --ticks 150 --commands ${n}.jsonl --replay ${n}.replay -o ${n}.save`);
  }
  assert.doesNotMatch(reprise("investigate 1.replay"), /gold/);
  assert.match(reprise("investigate 2.replay"), /Of (\d+) chances of the kind "gold", \1 fell/);
});
