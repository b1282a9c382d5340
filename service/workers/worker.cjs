// A worker: what Node runs to answer requests with one bundle. docs/workers.md gives the frames.
// It blocks on its socket and never returns to the event loop, which would cost a call more than
// most rules do.
"use strict";
const fs = require("node:fs");
const { isMainThread, Worker, workerData } = require("node:worker_threads");

const SOCKET = 3;
const HEAD = 5;
const [REPLY, LAST_REPLY, STILL_WORKING] = [0, 1, 2];

const { mostMs, mostBytes, shared } = workerData ?? {
  mostMs: Number(process.argv[1]),
  mostBytes: Number(process.argv[2]),
  shared: new Int32Array(new SharedArrayBuffer(12)),
};
// What the two threads share. PROGRESS is 0 between calls, and rises as work is done.
const [PROGRESS, BEAT_IS_DUE, IS_LAST_CALL] = [0, 1, 2];
let steps = 0;
let rules;

// One for both ways, so that a call of the usual size allocates none.
const buffer = Buffer.allocUnsafeSlow(1 << 20);

function receive() {
  let frame = buffer;
  let size = HEAD;
  for (let filled = 0; filled < size;) {
    const count = fs.readSync(SOCKET, frame, filled, frame.length - filled, null);
    if (count === 0) return undefined;
    filled += count;
    if (filled >= HEAD) size = HEAD + frame.readUInt32LE(0);
    if (size > frame.length) frame = Buffer.concat([frame], size);
  }
  return frame.toString("utf8", HEAD, size);
}

function send(kind, text) {
  const fits = HEAD + 3 * text.length <= buffer.length;
  const frame = fits ? buffer : Buffer.allocUnsafeSlow(HEAD + Buffer.byteLength(text));
  const size = HEAD + frame.write(text, HEAD);
  frame.writeUInt32LE(size - HEAD, 0);
  frame[4] = kind;
  for (let sent = 0; sent < size;) sent += fs.writeSync(SOCKET, frame, sent, size - sent);
}

function noteProgress() {
  steps = (steps % 0x7fffffff) + 1;
  Atomics.store(shared, PROGRESS, steps);
  if (Atomics.load(shared, BEAT_IS_DUE) === 0) return;
  Atomics.store(shared, BEAT_IS_DUE, 0);
  send(STILL_WORKING, "");
}

function finishCall(reply) {
  Atomics.store(shared, PROGRESS, 0);
  send(Atomics.load(shared, IS_LAST_CALL) === 0 ? REPLY : LAST_REPLY, reply);
}

// The host ends a worker that has given its last reply.
function giveUp(why) {
  try {
    send(LAST_REPLY, JSON.stringify({ failed: why }));
    receive();
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

// Gives up at the line that is running.
function stop(why) {
  Error.stackTraceLimit = Infinity;
  const place = rules?.locate(new Error().stack);
  giveUp(place ? `${place}: ${why}` : why);
}

// It runs on a thread of its own. The inspector is the one way to interrupt the
// main thread where it stands and still see its stack. No port is opened.
function watchdog() {
  const never = new Int32Array(new SharedArrayBuffer(4));
  const sleep = (ms) => Atomics.wait(never, 0, 0, ms);
  // Time on a processor, so that a busy machine is not taken for an endless loop.
  const cpuMs = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) / 1000;
  let seen = 0;
  let since = 0;
  let why = "";
  while (!why) {
    sleep(40);
    const now = Atomics.load(shared, PROGRESS);
    if (now !== seen) [seen, since] = [now, cpuMs()];
    if (now === 0) continue;
    const bytes = process.memoryUsage.rss();
    Atomics.store(shared, BEAT_IS_DUE, 1);
    // What rules leak must not be blamed on a later call, so a worker that has grown gives way.
    if (bytes > mostBytes * 0.75) Atomics.store(shared, IS_LAST_CALL, 1);
    if (bytes > mostBytes) {
      why = `they took more than ${mostBytes / 2 ** 20} MiB of memory; --worker-memory raises that`;
    } else if (cpuMs() - since > mostMs) {
      why = `they ran for ${mostMs / 1000} s and got no further, as in an endless loop`;
    }
  }
  Atomics.store(shared, IS_LAST_CALL, 1);
  // If the call has just ended, the next must not take its blame.
  if (Atomics.load(shared, PROGRESS) === 0) return watchdog();
  const session = new (require("node:inspector").Session)();
  session.connectToMainThread();
  session.post("Runtime.evaluate", { expression: `repriseStop(${JSON.stringify(why)})` });
  // The main thread may be somewhere that takes no interrupt, and then there is no line to name.
  sleep(2000);
  giveUp(why);
}

function watch() {
  Object.defineProperty(globalThis, "repriseStop", { value: stop });
  process.exit = process.abort = () => stop("they ended their process");
  // Node's own console would wait for the event loop, and make the host's stderr non-blocking.
  const write = (text) => {
    try {
      fs.writeSync(2, text);
    } catch {
      // A log that is full or has no reader must not change what the rules do.
    }
  };
  // Merely to ask about colours would open Node's own stderr.
  const options = { stdout: { write }, ignoreErrors: false, colorMode: false };
  Object.assign(console, new console.Console(options));
  const source = process.execArgv[process.execArgv.indexOf("-e") + 1];
  const workerData = { mostMs, mostBytes, shared };
  new Worker(source, { eval: true, execArgv: [], stdout: true, stderr: true, workerData });
}

async function load(source) {
  const url = `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`;
  const found = (await import(url)).default;
  if (typeof found?.serve !== "function") throw new Error("its default export is not a game's");
  rules = found;
  return rules.serve(noteProgress);
}

async function main() {
  process.title = "reprise-worker";
  watch();
  const source = receive();
  noteProgress();
  let answer;
  try {
    answer = await load(source);
  } catch (error) {
    const why = String(error)
      .replace(/data:text\/javascript;base64,[\w+/=]*/g, "the file")
      .slice(0, 200);
    stop(`it does not load as a bundle that reprise-build made: ${why}`);
  }
  finishCall("{}");
  for (let request; (request = receive()) !== undefined;) {
    noteProgress();
    finishCall(answer(request));
  }
}

if (isMainThread) {
  main()
    .catch((error) => giveUp(String(error)))
    .finally(() => process.kill(process.pid, "SIGKILL"));
} else {
  watchdog();
}
