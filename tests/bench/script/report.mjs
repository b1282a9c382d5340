// Measures rules in TypeScript against the same bundle called directly, and prints the table of
// docs/performance.md. Usage: node report.mjs BUILD-FOLDER.
import { execFileSync, spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";

const bundle = resolve(process.argv[2], "generators.mjs");
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
execFileSync(here("../../../node_modules/.bin/reprise-build"), [here("game.ts"), "-o", bundle]);
await import(pathToFileURL(bundle));
const { start, apply, step } = JSON.bareRules;

function playBare(text, ticks, commandTick) {
  const state = JSON.parse(text);
  for (let tick = 1; tick <= ticks; tick++) {
    step(undefined, state);
    if (tick === commandTick) apply(undefined, state, { buy: 3 });
  }
  return JSON.stringify(state);
}
const save = playBare(JSON.stringify(start()), 1000);

/** Each of these gives the seconds for one call. */
function bare(calls, ticks, commandTick) {
  const begun = performance.now();
  for (let i = 0; i < calls; i++) playBare(save, ticks, commandTick);
  return (performance.now() - begun) / 1000 / calls;
}

const host = spawn(resolve(process.argv[2], "reprise_script_bench"), [bundle], {
  stdio: ["pipe", "pipe", "inherit"],
});
const lines = createInterface(host.stdout)[Symbol.asyncIterator]();
async function served(kind, calls, threads = 1) {
  host.stdin.write(`${kind} ${calls} ${threads}\n`);
  const { value, done } = await lines.next();
  if (done) throw new Error("the calls failed");
  return Number(value) / calls;
}

/** The best of each, taken in turns. */
async function best(tries, ...measures) {
  const found = measures.map(() => Infinity);
  for (let i = 0; i < tries; i++) {
    for (const [at, measure] of measures.entries())
      found[at] = Math.min(found[at], await measure());
  }
  return found;
}

/** Of the host and its workers together. */
function megabytes() {
  const statuses = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((id) => {
      try {
        return readFileSync(`/proc/${id}/status`, "utf8");
      } catch {
        return ""; // It has ended since.
      }
    });
  return statuses
    .filter((status) => new RegExp(`^P?Pid:\\s+${host.pid}$`, "m").test(status))
    .reduce((sum, status) => sum + Number(/^VmRSS:\s+(\d+)/m.exec(status)[1]) / 1000, 0);
}

const figure = (n) => Number(n.toPrecision(3)).toLocaleString("en");
const time = (seconds) =>
  seconds < 1e-3 ? `${figure(seconds * 1e6)} µs` : `${figure(seconds * 1e3)} ms`;
function row(work, measured, ratio, target, side) {
  const met = side === "less" ? ratio <= target : ratio >= target;
  const cells = [
    work,
    measured,
    `${figure(ratio)}x`,
    `${target}x or ${side}`,
    met ? "yes" : "**no**",
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

console.log("### Rules in TypeScript\n");
console.log("| Work | Measured | Result | Target | Met |\n|---|---|---|---|---|");
const [verify, bareVerify] = await best(
  15,
  () => served("verify", 1000),
  () => bare(1000, 100, 50),
);
const [day, bareDay] = await best(
  9,
  () => served("offline", 1),
  () => bare(1, 864_000),
);
row("A day offline", `${time(day)}; called directly ${time(bareDay)}`, day / bareDay, 1.2, "less");
row(
  `Verify 10 s of a state of ${Math.round(save.length / 1000)} KB`,
  `${time(verify)}; parsed, played and written ${time(bareVerify)}`,
  verify / bareVerify,
  2,
  "less",
);
for (const [work, kind, calls] of [
  ["Days offline", "offline", 4],
  ["Verifying", "verify", 4000],
]) {
  const [two, one] = await best(
    7,
    () => served(kind, calls, 2),
    () => served(kind, calls, 1),
  );
  row(
    `${work}, two workers`,
    `${figure(1 / two)}/s; one ${figure(1 / one)}/s`,
    one / two,
    1.8,
    "more",
  );
}
const before = megabytes();
await served("verify", 100_000, 2);
const after = megabytes();
row(
  "Memory after 100,000 more calls",
  `${figure(after)} MB with two workers; before ${figure(before)} MB`,
  after / before,
  1.1,
  "less",
);
host.stdin.end();
