// Measures rules in TypeScript against the same bundle called directly. It prints JSON: pairs of
// the seconds for one call, and then for what it is compared with.
// Usage: node report.mjs BUILD-FOLDER BUNDLE [quick]
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [build, bundle, quick] = process.argv.slice(2);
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

const host = spawn(resolve(build, "reprise_script_bench"), [bundle], {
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
  for (let i = 0; i < (quick ? 1 : tries); i++) {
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

const found = {
  verify: await best(
    15,
    () => served("verify", 1000),
    () => bare(1000, 100, 50),
  ),
  day: await best(
    9,
    () => served("offline", 1),
    () => bare(1, 864_000),
  ),
};
for (const [name, kind, calls] of [
  ["daysOnTwo", "offline", 4],
  ["verifyOnTwo", "verify", 4000],
]) {
  found[name] = await best(
    7,
    () => served(kind, calls, 2),
    () => served(kind, calls, 1),
  );
}
const before = megabytes();
await served("verify", quick ? 100 : 100_000, 2);
found.megabytes = [megabytes(), before];
host.stdin.end();
console.log(JSON.stringify(found));
