import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inEveryEngine } from "../../web/sdk/test/engines.mjs";
import { commandsOfReadme, copyExample, openPage, read, shell } from "./studio.mjs";

const folder = copyExample("orchard");
// The tutorial makes the same files, and runs their tests.
const said = shell(folder, commandsOfReadme(folder).replace("npm test", "npm run build"));
const load = (path) => import(pathToFileURL(join(folder, path)));

// Plays each season's log by the bundle's own protocol, which needs nothing but the language.
const PLAY = `import first from "./season-1.js";
import second from "./season-2.js";
import logs from "./logs.js";
export default () => [first, second].map((rules, season) => {
  const serve = rules.serve();
  const call = (header, ...state) => serve([JSON.stringify({ pack: 1, ...header }), ...state].join("\\n")).split("\\n");
  call({ call: "load", files: JSON.parse(call({ call: "describe" })[0]).files });
  const [, start] = call({ call: "start", seed: "7" });
  return call({ call: "play", tick: 0, until: 12000, commands: logs[season] }, start)[1];
});`;

test("the golden replays end in one state in every engine", async () => {
  const { Library } = await load("node_modules/@reprise/client/dist/index.js");
  const library = await Library.load();
  const [files, logs, states] = [{ "main.mjs": PLAY }, [], []];
  for (const season of ["season-1", "season-2"]) {
    files[`${season}.js`] = read(folder, `${season}.js`);
    library.addRules((await load(`${season}.js`)).default);
    const replay = library.openReplay(readFileSync(join(folder, `golden/${season}.replay`)));
    replay.seek(12_000);
    states.push(new TextDecoder().decode(replay.game.stateBytes()));
    const { divergence, stateHash } = replay.check();
    assert.deepEqual([divergence, stateHash], [undefined, replay.game.stateHash()]);
    assert.ok(said.includes(`${season}.replay: accepted, final state ${stateHash}`), said);

    const play = library.start("orchard", { seed: 7 });
    play.bot(1, 12_000);
    const { commands } = play.log();
    logs.push(commands.map((c) => ({ tick: Number(c.tick), command: JSON.stringify(c.command) })));
  }
  files["logs.js"] = `export default ${JSON.stringify(logs)}`;
  assert.deepEqual(await inEveryEngine(files), {
    node: states,
    javascriptcore: states,
    spidermonkey: states,
    chromium: states,
  });
});

test("players of season 1 move with nothing lost, and their history still audits", () => {
  const [first, second] = ["--plugin season-1.js", "--plugin season-2.js"];
  const both = `${first} ${second}`;
  const register = (line) => shell(folder, `reprise register ${line} --store sqlite:players.db`);
  const headOf = (player) => {
    register(`get ${player} -o head.json ${second}`);
    return JSON.parse(read(folder, "head.json"));
  };
  const assertNear = ({ $Decimal: [mantissa, exponent] }, expected) => {
    const apples = mantissa * 10 ** exponent;
    assert.ok(Math.abs(apples - expected) < 1e-5, `${apples} is not ${expected}`);
  };

  // Each is given 3 golden apples, sells one for 100, and plants four crab apples for 10 + 11.5 +
  // 13.225 + 15.20875. That leaves 50.06625, and the trees bear 4 ** 1.5 = 8 apples a second.
  const began = Math.floor(Date.now() / 1000) - 3600;
  const commands = [{ type: "sell" }, ...Array(4).fill({ type: "plant", tree: "crab" })];
  const log = commands.map((command) => JSON.stringify({ tick: 0, command }));
  writeFileSync(join(folder, "log.jsonl"), log.join("\n"));
  const played = {};
  for (const player of ["ada", "bo"]) {
    register(`create ${player} orchard --now @${began} ${first}`);
    register(`send ${player} '{"gift": 3}' --actor shop --reason test ${first}`);
    register(`catch-up ${player} --now @${began} -o head.json ${first}`);
    const { counter } = JSON.parse(read(folder, "head.json"));
    shell(folder, `reprise run head.json --ticks 600 --commands log.jsonl -o claim.json ${first}`);
    const claim = `claim.json --commands log.jsonl --counter ${counter}`;
    register(`commit ${player} ${claim} --now @${began + 60} ${first}`);
    played[player] = JSON.parse(read(folder, "claim.json")).state;
    assertNear(played[player].apples, 50.06625 + 480);
    assert.equal(played[player].golden, 2);
  }

  // Ada comes back. Bo does not, and is moved once the cap of eight hours has passed.
  const cap = 8 * 3600;
  const later = began + 4000 + cap;
  register(`activate orchard ${both}`);
  register(`catch-up ada --now @${began + 4000} ${both}`);
  assert.match(register(`move orchard --idle-for 0s ${both}`), /1 player must wait/);
  assert.match(register(`move orchard --idle-for 0s --now @${later} ${both}`), /1 player moved/);
  // Neither needs the old bundle any longer.
  register(`catch-up bo --now @${later} ${second}`);
  for (const [player, seconds] of Object.entries({ ada: 4000, bo: 60 + cap })) {
    const { rulesVersion, tick, state } = headOf(player);
    const { apples, harvest, ...rest } = state;
    assert.deepEqual([rulesVersion, tick], [2, `${seconds * 10}`]);
    assertNear(apples, 50.06625 + 8 * seconds + 2 * 100);
    assertNear(harvest, 8 * seconds);
    assert.deepEqual(rest, {
      hives: 0,
      planted: { crab: 4 },
      nextShake: 0,
      dice: played[player].dice,
    });
  }

  const audit = "reprise audit --store sqlite:players.db";
  assert.match(shell(folder, `${audit} ${both}`), /2 accepted/);
  assert.match(shell(folder, `${audit} ${second}`, 2), /version 1/);
});

test("its summary ends in one full stop in its schema", () => {
  const schema = shell(folder, "reprise schema orchard --plugin season-1.js");
  assert.match(schema, /spend them on trees\. Written by/);
});

test("its page plays it", async (t) => {
  const page = await openPage(t, folder);
  // Ten shakes bring down at least the price of a tree.
  for (let second = 1; second <= 10; second++) {
    await page.getByRole("button", { name: "Shake" }).click();
    await page.getByRole("button", { name: "Shake", disabled: true }).waitFor();
    await page.clock.setFixedTime(second * 1000);
  }
  await page.getByRole("button", { name: "Crab apple" }).click();
  await page.getByText(/Crab apple +1 ♣/).waitFor();

  // A day away earns eight hours, at an apple a second.
  const apples = async () => parseInt(await page.locator("#picture").textContent());
  const before = await apples();
  await page.clock.setFixedTime(86_400_000);
  await page.getByText(/^\d{5} apples, and/).waitFor();
  assert.ok(Math.abs((await apples()) - before - 28_800) <= 1);
});
