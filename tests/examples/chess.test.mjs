import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commandsOfReadme, copyExample, read, shell } from "./studio.mjs";

const folder = copyExample("chess");
const said = shell(folder, commandsOfReadme(folder));
const reprise = (line, status) => shell(folder, `reprise ${line} --plugin game.js`, status);

function writeLog(moves) {
  const lines = moves.map((move) => JSON.stringify({ tick: 0, command: { move } }));
  writeFileSync(join(folder, "moves.jsonl"), lines.join("\n"));
}

test("the Opera game is verified, and ends in its mate", () => {
  assert.match(said, /33 commands: tick 0, finished/);
  assert.match(said, /^accepted/m);
  assert.deepEqual(JSON.parse(read(folder, "mate.json")).state, {
    fen: "1n2kb1r/p4ppp/4q3/4p1B1/4P3/8/PPP2PPP/2KR4 w k - 0 17",
    moves: ["Rd8#"],
  });
});

test("an illegal move is rejected at its index", () => {
  const lines = read(folder, "opera.jsonl").trim().split("\n");
  const moves = lines.map((line) => JSON.parse(line).command.move);
  // After 12. O-O-O the knight on d7 is pinned to its king. To pass is no move either.
  for (const move of ["Nb6", "--"]) {
    writeLog([...moves.slice(0, 23), move, ...moves.slice(24)]);
    const reply = JSON.parse(
      reprise("verify start.save mate.json --commands moves.jsonl --json --now now", 1),
    );
    assert.equal(reply.verdict, "VERDICT_ILLEGAL_COMMAND");
    assert.equal(Number(reply.illegalCommand.index), 23);
    assert.equal(reply.illegalCommand.reason, `${move} is not a legal move`);
  }
});

test("a position's third coming is a draw, across a save", () => {
  writeLog(["Nf3", "Nf6", "Ng1", "Ng8"]);
  const dance = "--ticks 0 --commands moves.jsonl";
  assert.doesNotMatch(reprise(`run start.save ${dance} -o twice.save`), /finished/);
  writeLog(["Nc3", "Nc6", "Nb1", "Nb8"]);
  assert.match(reprise(`run twice.save ${dance}`), /finished/);
});
