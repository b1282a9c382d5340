import assert from "node:assert/strict";
import { test } from "node:test";
import { Library } from "@reprise/client";
import { golden } from "./golden.mjs";

const library = await Library.load();

test("every game has a golden replay", () => {
  const covered = golden.map(({ bytes }) => library.openReplay(bytes).outline().game);
  assert.deepEqual(new Set(covered), new Set(library.games().map(({ name }) => name)));
});

for (const { name, bytes, stateHash } of golden) {
  test(`${name} has the native hash, checked, played through or sought`, () => {
    const replay = library.openReplay(bytes);
    const check = replay.check();
    assert.equal(check.divergence, undefined);
    assert.equal(check.stateHash, stateHash);

    const last = Number(replay.outline().lastTick);
    replay.advance(last);
    assert.equal(replay.game.stateHash(), stateHash);
    replay.seek(Number(replay.outline().firstTick));
    assert.notEqual(replay.game.stateHash(), stateHash);
    replay.seek(last);
    assert.equal(replay.game.stateHash(), stateHash);
  });
}
