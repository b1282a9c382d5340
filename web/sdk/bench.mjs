// Usage: node web/sdk/bench.mjs
// Times a bundle's requests against the same rules called directly, and the SDK's own arithmetic.
import { fileURLToPath } from "node:url";
import { Dice, Fixed } from "@reprise/sdk";
import { build } from "@reprise/sdk/build";
import { buildSync } from "esbuild";

const entry = fileURLToPath(new URL("test/games/generators.ts", import.meta.url));
const serve = (await build({ entry })).rules.serve();
const plain = buildSync({ entryPoints: [entry], bundle: true, format: "esm", write: false });
const code = Buffer.from(plain.outputFiles[0].contents).toString("base64");
const { default: game } = await import(`data:text/javascript;base64,${code}`);

/** The least microseconds that each piece of work took, taking turns. */
function best(rounds, repeats, ...works) {
  const least = works.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    works.forEach((work, index) => {
      const began = performance.now();
      for (let i = 0; i < repeats; i++) work();
      least[index] = Math.min(least[index], ((performance.now() - began) * 1000) / repeats);
    });
  }
  return least;
}

const stateOf = (reply) => reply.split("\n")[1];
const text = stateOf(serve(`{"call":"play","until":500}\n${stateOf(serve('{"call":"start"}'))}`));

function directly(ticks) {
  const state = JSON.parse(text);
  for (let tick = 0; tick < ticks; tick++) game.step(undefined, state);
  return JSON.stringify(state);
}

function byRequests(ticks) {
  serve(`{"call":"open","want":["cap"]}\n${text}`);
  return serve(`{"call":"play","until":${ticks},"want":["scores"]}\n${text}`);
}

console.log(`A state of ${text.length} bytes`);
for (const [name, ticks, rounds, repeats] of [
  ["Verifying 10 s", 100, 300, 10],
  ["A day offline", 864_000, 7, 1],
]) {
  const [bare, served] = best(
    rounds,
    repeats,
    () => directly(ticks),
    () => byRequests(ticks),
  );
  const times = `${served.toFixed(0)} µs, against ${bare.toFixed(0)} µs directly`;
  console.log(`${name}: ${times} (${(served / bare).toFixed(2)}x)`);
}

const dice = new Dice(1, "bench");
const [a, b] = [Fixed.PI, Fixed.ratio(10, 7)];
const works = {
  "dice.pick": () => dice.pick(6),
  "Fixed mul": () => a.mul(b),
  "Fixed sin": () => b.sin(),
};
for (const [name, work] of Object.entries(works)) {
  console.log(`${name}: ${(best(30, 5000, work)[0] * 1000).toFixed(0)} ns`);
}
