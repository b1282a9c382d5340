// Usage: node web/client/bench-frame.mjs
// Times one frame of a script's game with a 10 KB state: `advance(1)`, and then `state()`.
import process from "node:process";
import { fileURLToPath } from "node:url";
import { Library } from "@reprise/client";
import { build } from "@reprise/sdk/build";

const RUNS = 5;
const FRAMES = 500;

const entry = fileURLToPath(new URL("test/games/mill.ts", import.meta.url));
const { rules } = await build({ entry });
const library = await Library.load();

/** In processor time, which other work disturbs least. */
function microseconds(frame) {
  const times = Array.from({ length: RUNS }, () => {
    const start = process.cpuUsage();
    for (let i = 0; i < FRAMES; i++) frame();
    const { user, system } = process.cpuUsage(start);
    return Math.round((user + system) / FRAMES);
  });
  return { "µs a frame": Math.min(...times) };
}

const rows = {};
let text;
for (const detail of ["nothing", "sparse", "ticks", "fields"]) {
  const play = library.start(rules, { seed: 1 });
  play.record(detail);
  rows[`recording ${detail}`] = microseconds(() => {
    play.advance(1);
    play.game.state();
  });
  text = JSON.stringify(play.game.state());
  play.free();
}
rows["JSON alone: read, write, read"] = microseconds(() =>
  JSON.parse(JSON.stringify(JSON.parse(text))),
);
console.log(`The state is ${text.length} bytes.`);
console.table(rows);
