// Usage: node web/client/bench.mjs [REPLAY...]
// Prints the module's size, and how long it takes to check replays (the golden ones by default)
// beside the native program on one thread. That has its vector paths, so it is no slower than scalar.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { Library } from "@reprise/client";

const RUNS = 5;
const BATCH_MS = 400;
const MOST_COPIES = 2000;

const at = (path) => fileURLToPath(new URL(path, import.meta.url));
const program = process.env.REPRISE ?? at("../../build/reprise");
const golden = readdirSync(at("../../tests/golden"))
  .filter((name) => name.endsWith(".replay"))
  .map((name) => at(`../../tests/golden/${name}`));
const module = readFileSync(at("dist/reprise.wasm"));
const library = await Library.load(module);

// Both sides are timed by the processor time that they use, which other work disturbs least.
const fastest = (timeOnce) => Math.min(...Array.from({ length: RUNS }, timeOnce));

function timeModule(path, copies) {
  const file = readFileSync(path);
  return fastest(() => {
    const start = process.cpuUsage();
    for (let i = 0; i < copies; i++) {
      const replay = library.openReplay(file);
      if (replay.check().divergence) throw new Error(`${path} diverges`);
      replay.free();
    }
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
}

function timeNative(path, copies) {
  const script = 'TIMEFORMAT="%3U %3S"; { time "$@" >/dev/null; } 2>&1';
  const command = [program, "check", "--threads", "1", ...Array(copies).fill(path)];
  const options = { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } };
  return fastest(() => {
    const times = execFileSync("bash", ["-c", script, "bash", ...command], options);
    const [user, system] = times.split(" ").map(Number);
    return (user + system) * 1000;
  });
}

/** A replay of no ticks. Its time is that of starting, reading and printing, and is taken off. */
function writeEmptyReplay(like, folder) {
  const replay = library.openReplay(readFileSync(like));
  const play = library.openSave(replay.game.saveBytes());
  play.record("sparse");
  const path = join(folder, "empty.replay");
  writeFileSync(path, play.recording());
  return path;
}

const kilobytes = (bytes) => `${Math.round(bytes.length / 1000)} KB`;
console.log(
  `The module is ${kilobytes(module)}, and ${kilobytes(gzipSync(module, { level: 9 }))} gzipped.`,
);

const folder = mkdtempSync(join(tmpdir(), "reprise-bench-"));
const rows = {};
try {
  for (const path of process.argv.length > 2 ? process.argv.slice(2) : golden) {
    const empty = writeEmptyReplay(path, folder);
    const copies = Math.min(Math.ceil(BATCH_MS / timeModule(path, 1)), MOST_COPIES);
    const [native, wasm] = [timeNative, timeModule].map(
      (time) => (time(path, copies) - time(empty, copies)) / copies,
    );
    rows[basename(path)] = {
      "native ms": Number(native.toPrecision(3)),
      "module ms": Number(wasm.toPrecision(3)),
      "times as long": Number((wasm / native).toFixed(2)),
    };
  }
} finally {
  rmSync(folder, { recursive: true });
}
console.table(rows);
