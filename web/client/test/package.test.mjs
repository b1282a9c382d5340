import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const home = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(home, path));

test("the module is under 450 KB gzipped", () => {
  const size = gzipSync(read("dist/reprise.wasm"), { level: 9 }).length;
  assert.ok(size < 450_000, `it is ${size} bytes`);
});

test("the header, the module and the package name the same functions", () => {
  const named = (path, pattern) =>
    new Set([...String(read(path)).matchAll(pattern)].map(([, name]) => name));
  const declared = named(
    "../../client/include/reprise/reprise.h",
    /^REPRISE_API .*?reprise_(\w+)\(/gm,
  );
  const exported = WebAssembly.Module.exports(new WebAssembly.Module(read("dist/reprise.wasm")));
  assert.deepEqual(
    new Set(exported.flatMap(({ name }) => /^reprise_(.*)/.exec(name)?.[1] ?? [])),
    declared,
  );
  assert.deepEqual(named("src/abi.ts", /^ {2}(\w+): \(/gm), declared);
});

test("the tarball installs elsewhere, where the README's example runs and is typed", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "reprise-package-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: folder, encoding: "utf8" }).trim();
  writeFileSync(join(folder, "package.json"), '{"type": "module"}');
  const tarball = run("npm", "pack", "--silent", "--ignore-scripts", home);
  run("npm", "install", "--silent", "--offline", "--no-audit", `./${tarball}`);

  const [, example] = /```js\n(.*?)```/s.exec(read("README.md"));
  const mistake = "// @ts-expect-error\nconst wrong = () => play.send({ start: { activity: 1 } });";
  writeFileSync(join(folder, "example.ts"), example + mistake);
  const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
  run(
    process.execPath,
    tsc,
    "--strict",
    "--module",
    "nodenext",
    "--skipDefaultLibCheck",
    "example.ts",
  );
  assert.match(run(process.execPath, "example.js"), /^\d+\ntrue$/);
});
