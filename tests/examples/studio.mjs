// A studio's machine: a folder outside the checkout, and Reprise as it is once installed.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { stripVTControlCharacters } from "node:util";
import { launch, program, root } from "../../web/viewer/test/browser.mjs";

export const home = fs.mkdtempSync(join(tmpdir(), "reprise-studio-"));
process.on("exit", () => fs.rmSync(home, { recursive: true }));

const packages = join(home, "usr/share/reprise");
fs.cpSync(program, join(home, "usr/bin/reprise"), { dereference: true });
for (const name of fs.readdirSync(join(root, "build"))) {
  if (name.endsWith(".tgz")) fs.cpSync(join(root, "build", name), join(packages, name));
}

const env = {
  ...process.env,
  PATH: join(home, "usr/bin") + delimiter + process.env.PATH,
  packages,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  // With this, a project's own `node --test` would take itself for part of ours.
  NODE_TEST_CONTEXT: undefined,
};

export const read = (...path) => fs.readFileSync(join(...path), "utf8");

/** Gives what the script prints. It stops at the first failure, and must exit with `status`. */
export function shell(cwd, script, status = 0) {
  const done = spawnSync("bash", ["-euc", `exec 2>&1\n${script}`], {
    cwd,
    env,
    encoding: "utf8",
    timeout: 600_000,
  });
  assert.equal(done.status, status, done.stdout);
  return done.stdout;
}

/** A page's fenced blocks. One with a `title` is the whole of that file. */
export function blocksOf(page) {
  const fences = page.matchAll(/^```(\w+)(?: title="(.*)")?\n([^]*?)^```/gm);
  return Array.from(fences, ([, language, title, text]) => ({ language, title, text }));
}

const PRELUDE = `trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT
logged() {
  until grep -qs "$1" serve.log; do kill -0 $! || { cat serve.log; exit 1; }; sleep 0.1; done
}
`;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function asScript({ language, title, text }) {
  if (title) return `cat > ${title} <<'EOF'\n${text}EOF\n`;
  if (language === "diff") return `git apply --unidiff-zero <<'EOF'\n${text}EOF\n`;
  if (language !== "sh") return "";
  return text.replace(/^reprise serve .*/m, "$& >serve.log 2>&1 &\nlogged listening");
}

/** Does what a page's blocks say, on a free port. What is printed must hold each `text` block. */
export async function follow(cwd, blocks) {
  const port = `:${await freePort()}`;
  const here = blocks.map((block) => ({ ...block, text: block.text.replaceAll(":7420", port) }));
  const said = shell(cwd, PRELUDE + here.map(asScript).join(""));
  for (const { language, text } of here) {
    if (language === "text") assert.ok(said.includes(text), said);
  }
  return said;
}

export const commandsOfReadme = (folder) => blocksOf(read(folder, "README.md"))[0].text;

export function copyExample(name) {
  const filter = (path) => !path.endsWith("node_modules");
  fs.cpSync(join(root, "examples", name), join(home, name), { recursive: true, filter });
  return join(home, name);
}

/** Runs a server until the test ends, and gives what `pattern` captures once it has printed that. */
export function start(t, cwd, command, pattern) {
  // A group of its own, since npm passes no signal on.
  const server = spawn("bash", ["-c", `exec ${command}`], { cwd, env, detached: true });
  const closed = once(server, "close");
  t.after(() => (server.exitCode === null && process.kill(-server.pid), closed));
  return new Promise((resolve, reject) => {
    let said = "";
    server.stderr.on("data", (text) => (said += text));
    server.stdout.on("data", (text) => {
      const found = pattern.exec(stripVTControlCharacters((said += text)));
      if (found) resolve(found[1]);
    });
    closed.then(() => reject(new Error(said)));
  });
}

/** Opens in Chromium what `npm start` serves, until the test ends. An error in it fails the test. */
export async function openPage(t, cwd) {
  const url = await start(t, cwd, "npm start -- --host 127.0.0.1", /(http:\S+\/)/);
  const browser = await launch();
  const errors = [];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(errors, []);
  });
  const page = await (await browser.newContext()).newPage();
  page.on("pageerror", (error) => errors.push(error.message));
  // Only the test moves the page's time on.
  await page.clock.setFixedTime(0);
  await page.goto(url);
  await page.getByRole("button").first().waitFor();
  return page;
}
