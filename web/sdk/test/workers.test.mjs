// A bundle under the `reprise` program, whose workers run it.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { constants, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const program = process.env.REPRISE ?? here("../../../build/reprise");
const cwd = mkdtempSync(join(tmpdir(), "reprise-workers-"));
const write = (name, text, mode) => writeFileSync(join(cwd, name), text, { mode });
const readJson = (name) => JSON.parse(readFileSync(join(cwd, name), "utf8"));
const LIMITS = ["--worker-timeout", "3s", "--worker-memory", "256"];

/** Gives the exit code, and all that was printed. */
function run(words, { env = {}, plugin = "faulty.js" } = {}) {
  const all = [...words.split(" "), "--plugin", plugin, ...LIMITS];
  return new Promise((resolve) => {
    execFile(program, all, { cwd, env: { ...process.env, ...env } }, (error, out, errors) =>
      resolve({ code: error?.code ?? 0, said: out + errors, out }),
    );
  });
}

async function expect(code, words, pattern = /(?:)/, options = {}) {
  const result = await run(words, options);
  assert.equal(result.code, code, result.said);
  assert.match(result.said, pattern);
  return result.out;
}

function lineOf(fault) {
  const lines = readFileSync(here("games/faulty.ts"), "utf8").split("\n");
  return `faulty\\.ts:${lines.findIndex((line) => line.endsWith(`// ${fault}`)) + 1}: `;
}

function writeLog(name, ...commands) {
  write(name, commands.map(([tick, command]) => `${JSON.stringify({ tick, command })}\n`).join(""));
}

/** Under a save's own envelope. */
function writeClaim(name, save, tick, state) {
  write(name, JSON.stringify({ ...readJson(save), tick, state }));
}

const FAULTS = {
  throw: new RegExp(`${lineOf("throw")}in step, on tick 1: Error: a bug in step`),
  loop: new RegExp(`${lineOf("loop")}.*endless loop`),
  memory: new RegExp(`${lineOf("memory")}.*more than 256 MiB`),
  exit: new RegExp(`${lineOf("exit")}they ended their process`),
  crash: /signal 11/,
  nan: /bag\.a: .*NaN/,
};
const HONEST = { fault: "", coins: 7, ticks: 10, bag: { b: 1, a: 2 } };

describe("workers", () => {
  before(async () => {
    const build = [here("../bin/reprise-build.js"), here("games/faulty.ts"), "-o", "faulty.js"];
    execFileSync(process.execPath, build, { cwd });
    await expect(0, "new faulty --seed 1 -o start.json");
    writeLog("honest.jsonl", [2, { add: 3 }], [4, { add: 4 }]);
    writeClaim("honest.json", "start.json", 10, HONEST);
    for (const fault of [...Object.keys(FAULTS), "apply"])
      writeLog(`${fault}.jsonl`, [0, { fault }]);
  });
  after(() => rmSync(cwd, { recursive: true }));

  const verify = (claim, log) => `verify start.json ${claim} --commands ${log}`;

  test("a claim is judged by field, whatever the order of its keys", async () => {
    writeClaim("sorted.json", "start.json", 10, { ...HONEST, bag: { a: 2, b: 1 } });
    await expect(0, verify("sorted.json", "honest.jsonl"), /accepted/i);
    writeClaim("forged.json", "start.json", 10, { ...HONEST, bag: { b: 1, a: 3 } });
    await expect(1, verify("forged.json", "honest.jsonl"), /bag\.a\b.*3.*2/);
  });

  test("a refused command is illegal at its index, and changes nothing", async () => {
    for (const [command, why] of [
      [{ add: -9 }, "that is too dear"],
      [{ grant: 9 }, "only the server may give this command"],
    ]) {
      writeLog("illegal.jsonl", [2, { add: 3 }], [4, command]);
      const out = await expect(1, `${verify("honest.json", "illegal.jsonl")} -o true.json --json`);
      const { index, reason } = JSON.parse(out).illegalCommand;
      assert.deepEqual([Number(index), reason], [1, why]);
      assert.deepEqual(readJson("true.json").state, { ...HONEST, coins: 3, ticks: 4 });
    }
  });

  test("replays are checked, shown and compared", async () => {
    writeLog("other.jsonl", [2, { add: 3 }], [4, { add: 5 }]);
    for (const name of ["honest", "other"]) {
      const record = `--replay ${name}.replay --detail fields`;
      await expect(0, `run start.json --ticks 50 --commands ${name}.jsonl ${record}`);
    }
    await expect(0, "check honest.replay");
    await expect(0, "show honest.replay --tick 3", /coins\b.*\b3\n/);
    await expect(1, "diff honest.replay other.replay", /tick 4[^]*coins\b.*7.*8/);
    await expect(0, "offline start.json --for 2h -o away.json");
    assert.equal(readJson("away.json").state.ticks, 36_000);
  });

  test("a throw in apply is an error, and no verdict", async () => {
    const said = new RegExp(`${lineOf("apply")}in apply.*RangeError: a bug in apply`);
    await expect(2, verify("honest.json", "apply.jsonl"), said);
  });

  test("the register hands back a command that throws, and plays the rest", async () => {
    const store = "--store sqlite:thrown.db";
    await expect(0, `register create ada faulty -o ada.json ${store}`);
    writeLog("mixed.jsonl", [2, { add: 3 }], [3, { fault: "apply" }], [4, { add: 4 }]);
    writeClaim("mixed.json", "ada.json", 10, { ...HONEST, coins: 1007 });
    const commit = `register commit ada mixed.json --counter 0 --commands mixed.jsonl ${store}`;
    const reply = JSON.parse(await expect(2, `${commit} -o head.json --json`));
    assert.equal(reply.verdict, "VERDICT_UNSPECIFIED");
    assert.equal(reply.handedBack.length, 1);
    assert.match(reply.handedBack[0].reason, new RegExp(lineOf("apply")));
    assert.deepEqual(readJson("head.json").state, HONEST);
    await expect(0, `register claims ada --kind handed-back ${store}`, /a bug in apply/);
    await expect(0, `audit ${store}`);
  });

  test("a server command that throws keeps waiting, and its player plays on", async () => {
    const store = "--store sqlite:grants.db";
    await expect(0, `register create bo faulty ${store}`);
    for (const grant of [13, 5]) {
      await expect(0, `register send bo {"grant":${grant}} --actor shop --reason sale ${store}`);
    }
    const waiting = new RegExp(`still waiting: .*${lineOf("grant")}.*an unlucky grant`);
    await expect(0, `register catch-up bo -o bo.json ${store}`, waiting);
    assert.equal(readJson("bo.json").state.coins, 5);
  });

  test("play cannot pass through a state that cannot be saved, or end on an invalid one", async () => {
    writeLog("spoilt.jsonl", [1, { fault: "spoil" }], [1, { fault: "mend" }]);
    await expect(2, verify("honest.json", "spoilt.jsonl"), /coins: it is NaN/);
    writeLog("rich.jsonl", [1, { add: 2e6 }]);
    await expect(2, verify("honest.json", "rich.jsonl"), /in validate.*too many coins/);
  });

  test("what the rules print is no part of a result, even if it cannot be written", async () => {
    writeLog("print.jsonl", [0, { fault: "print" }]);
    const words = "run start.json --ticks 0 --commands print.jsonl --json";
    const printed = /a line for the log\n\{ shown: 1 \}\n[^]*a cell/;
    assert.doesNotMatch(await expect(0, words, printed), /a line|shown|a cell/);
    const stdio = ["ignore", "ignore", openSync("/dev/full", "w")];
    execFileSync(program, [...words.split(" "), "--plugin", "faulty.js"], { cwd, stdio });

    const script = `"$0" ${words} --plugin faulty.js >/dev/null; cat /proc/self/fdinfo/2`;
    const shown = execFileSync("sh", ["-c", script, program], { cwd, stdio: "pipe" });
    assert.equal(parseInt(/flags:\s*(\d+)/.exec(shown)[1], 8) & constants.O_NONBLOCK, 0);
  });

  test("each fault names its place, and harms no call beside it", async (t) => {
    const listen = ["--listen", "unix:socket", "--plugin", "faulty.js", "--threads", "8"];
    const server = spawn(program, ["serve", ...listen, ...LIMITS], { cwd, stdio: "ignore" });
    t.after(() => server.kill() && once(server, "exit"));
    const remote = "--server unix:socket";
    for (let tries = 0; (await run(`games ${remote}`)).code !== 0; tries++) {
      assert.ok(tries < 100, "the server did not start");
      await sleep(50);
    }
    let isFailing = true;
    const faults = Promise.all(
      Object.entries(FAULTS).map(([fault, said]) =>
        expect(2, `${verify("honest.json", `${fault}.jsonl`)} ${remote}`, said),
      ),
    ).finally(() => (isFailing = false));
    const honest = () => expect(0, `${verify("honest.json", "honest.jsonl")} ${remote}`);
    const beside = async () => {
      while (isFailing) await honest();
    };
    await Promise.all([faults, beside()]);

    // Nor does the death of a worker that was idle.
    const children = execFileSync("sh", ["-c", `cat /proc/${server.pid}/task/*/children`]);
    const workers = String(children).trim().split(/\s+/).map(Number);
    assert.ok(workers.length > 0 && workers.every((id) => id > 0));
    for (const id of workers) process.kill(id, "SIGKILL");
    await sleep(200);
    await honest();
  });

  test("synctest names the field that module-level state reaches", async () => {
    await expect(0, "synctest faulty --seeds 2", /No command was given/);
    for (const fault of ["counter", "once"]) {
      await expect(1, `synctest faulty --setup {"fault":"${fault}"}`, /module-level[^]*coins/);
    }
  });

  test("a missing or old Node, or a file that is no bundle, is said to be so", async () => {
    const needed = (why) => new RegExp(`need Node\\.js 18 or later, but .*${why}`);
    await expect(2, "games", needed("No such file"), { env: { PATH: cwd, REPRISE_NODE: "" } });
    write("old-node", "#!/bin/sh\necho v16.20.2\n", 0o755);
    await expect(2, "games", needed("is v16\\.20\\.2"), { env: { REPRISE_NODE: "./old-node" } });
    write("page.js", "document.title = 1;");
    await expect(2, "games", /page\.js: .*reprise-build/, { plugin: "page.js" });
    await expect(2, "games", /it is source/, { plugin: here("games/faulty.ts") });
  });
});
