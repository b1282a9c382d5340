import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "@reprise/sdk/build";
import { transformSync } from "esbuild";
import { buildGame, caller, project, root, source } from "./support.mjs";

function run(folder, ...args) {
  const program = join(root, "web/sdk/bin/reprise-build.js");
  return spawnSync(process.execPath, [program, ...args], { cwd: folder, encoding: "utf8" });
}

test("a bundle is the same bytes from any folder, wherever npm put its libraries", async () => {
  const game = source("start: () => ({ n: twice(2) })", '\nimport twice from "twice";');
  const library = "module.exports = (n) => n * 2;";
  const near = project({ "index.ts": game, "node_modules/twice/index.js": library });
  const far = project({
    "a b/index.ts": game.replaceAll("\n", "\r\n"),
    "node_modules/twice/index.js": library,
  });
  assert.match(
    run(near, "index.ts", "-o", "out/g.js").stdout,
    /^Built out\/g.js: g, rules version 1/,
  );
  const { code, rules } = await build({ entry: join(far, "a b/index.ts") });
  assert.ok(readFileSync(join(near, "out/g.js"), "utf8") === code);
  assert.equal(caller(rules)({ call: "start" }).state, '{"n":4}');
  assert.match(readFileSync(join(near, "out/g.d.ts"), "utf8"), /game from "..\/index.js"/);
  assert.match(code, /stdlib.*Apache[^]*Sun Microsystems/);
});

test("a later season can import an earlier one's source, with its bundle beside it", async () => {
  const folder = project({
    "100%.ts": source("step() { throw new Error(); }"),
    "next.ts": `import { defineGame } from "@reprise/sdk"; import first from "./100%.js";
      export default defineGame({ ...first, rulesVersion: 2 });`,
  });
  const before = await build({ entry: join(folder, "next.ts") });
  await build({ entry: join(folder, "100%.ts"), output: join(folder, "100%.js") });
  const { code, rules } = await build({ entry: join(folder, "next.ts") });
  assert.ok(code === before.code);
  assert.match(caller(rules)({ call: "play", until: 1 }, "{}").failed, /^100%.ts:3: /);
  assert.ok(!existsSync(join(folder, "100%.d.ts")));
});

test("a bad game is not built, and the message says where and why", async () => {
  const messages = {
    "command: undefined":
      /^game.ts:2: while loading: .*`command` is missing; it must be a Standard/,
    "name: 'My Game'": /`name` must be a lower-case letter/,
    "clock: 'always-on', cap: () => 1": /must give `ticksPerSecond`/,
    "clock: 'real-time', ticksPerSecond: 1": /must give `cap`/,
    "setp() {}": /`setp` is not a key that it knows; did you mean `step`\?/,
    "*step() {}": /`step` must be a plain function/,
    "async step() {}": /game.ts:3: rules cannot be async/,
    "step() {\n const later = async () => { await 0; }; later(); }":
      /game.ts:4: rules cannot be async/,
    "serverCommand: any": /go together/,
    "questions: { q: { summary: '', saves: 3, answer() {} } }":
      /`questions.q.saves` must be one of/,
    "classes: { Big: Map }": /`classes.Big` must be a savedClass/,
    "summary: String(Date.now())": /^game.ts:3: while loading: Error: Date.now\(\) differs/,
    "keys: require('node:fs')": /game.ts:3: "node:fs" is part of Node/,
    "keys: require('nowhere')": /game.ts:3: Could not resolve "nowhere"; is it installed/,
    "keys: (": /game.ts:4: Unexpected/,
    "content: (files) => files.text('a.txt')": /content\/a.txt: the pack has no such file$/,
    "content: (files) => files.a.b": /^game.ts:3: in content: TypeError/,
  };
  for (const [members, message] of Object.entries(messages)) {
    await assert.rejects(buildGame(members), { name: "BuildError", message });
  }

  const folder = project({ "game.ts": "export const game = 1;", "plain.js": source("") });
  const { status, stderr } = run(folder, "game.ts", "-o", "game.js");
  assert.deepEqual([status, existsSync(join(folder, "game.js"))], [1, false]);
  assert.match(stderr, /^reprise-build: game.ts: it must have `export default/);
  assert.equal(run(folder, "game.ts").status, 2);
  const entry = join(folder, "plain.js");
  await assert.rejects(build({ entry, output: entry }), /the game imports this file/);
  await assert.rejects(build({ entry, output: join(folder, "game.ts") }), /ends in .js/);
  await assert.rejects(build({ entry, content: join(folder, "none") }), /no such folder/);
});

test("content is read as editors save it", async () => {
  const text = "é\r\nb\rc";
  const little = Buffer.from(`\ufeff${text}`, "utf16le");
  const { rules } = await buildGame("", "", {
    "content/marked.txt": `\ufeff${text}`,
    "content/little.txt": little,
    "content/sub/big.txt": Buffer.from(little).swap16(),
    "content/unmarked.txt": little.subarray(2),
    "content/.git/config": "",
    "content/logo.png": Buffer.from([0x89, 0x50, 0xff]),
  });
  const names = ["little.txt", "marked.txt", "sub/big.txt", "unmarked.txt"];
  assert.deepEqual(
    Object.entries(caller(rules)({ call: "describe" }).files),
    names.map((name) => [name, "é\nb\nc"]),
  );
});

test("content that the program would refuse is not built", async () => {
  for (const [text, message] of [
    ['{\n"é": 1,\n}', /a.json:2:7: JSON does not support trailing commas$/],
    ["[\n  // None yet.\n]", /a.json:2:3: JSON does not support comments$/],
    ['{"a": 1,\n "a": 2}', /a.json:2:2: Duplicate key "a"/],
  ]) {
    await assert.rejects(buildGame("", "", { "content/a.json": text }), {
      name: "BuildError",
      message,
    });
  }
});

test("a tsconfig.json gives its paths, and changes nothing else", async () => {
  const built = (options) => {
    const folder = project({
      "tsconfig.json": JSON.stringify({
        compilerOptions: { paths: { "@/*": ["./lib/*"] }, ...options },
      }),
      "lib/box.ts": "export class Box { lid?: number }",
      "lib/unused.ts": "throw new Error(); export const unused = 1;",
      "src/game.ts": source(
        "start: () => Object.keys(new Box())",
        'import { Box } from "@/box"; import { unused } from "@/unused";',
      ),
    });
    return build({ entry: join(folder, "src/game.ts") });
  };
  const { code, rules } = await built({
    target: "ES2017",
    strict: true,
    verbatimModuleSyntax: true,
  });
  assert.equal(caller(rules)({ call: "start" }).state, '["lid"]');
  assert.ok(code === (await built({})).code);
});

test("locate finds the studio's frame under foreign ones, unless the lines have moved", async () => {
  const { code, rules } = await buildGame(
    "classes: { Call: savedClass(Map, { write: () => 0, read: () => run }) }",
    'import { run } from "./my rules/run.js";',
    {
      "my rules/run.ts":
        "export const run = (f, n = 1) => [1 / n / n / n, 2 / n,\n f(),\n n / n][2];",
    },
  );
  const place = (bundle) => bundle.locate(bundle.parse('{"$Call":0}')(() => new Error().stack));
  const load = async (text) => {
    const path = join(project({}), "a (b)@c.mjs");
    writeFileSync(path, text);
    return (await import(pathToFileURL(path))).default;
  };
  assert.equal(place(rules), "my rules/run.ts:2");
  assert.equal(place(await load(code.replace(/\/\/# sourceURL.*/, ""))), "my rules/run.ts:2");
  assert.equal(rules.locate(new Error().stack), "");
  assert.equal(place(await load(`\n${code}`)), "");
  assert.equal(place(await load(transformSync(code, { minify: true }).code)), "");
});
