// The golden replays in Firefox, through the npm package. It needs no driver: the page posts what it found.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import process from "node:process";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { golden } from "../../web/client/test/golden.mjs";
import { battle } from "../../web/client/test/rooms.mjs";
import { repriseJson, root } from "../../web/viewer/test/browser.mjs";
import { commandsOfReadme, copyExample, shell } from "../examples/studio.mjs";

const folder = copyExample("orchard");
shell(folder, commandsOfReadme(folder).replace("npm test", "npm run build"));
const seasons = ["season-1", "season-2"];
const paths = [
  ...golden.map(({ path }) => path),
  battle,
  ...seasons.map((season) => join(folder, `golden/${season}.replay`)),
];

const PAGE = `import { Library } from "@reprise/client";
async function checkAll() {
  const library = await Library.load();
  for (const season of ${JSON.stringify(seasons)})
    library.addRules((await import(new URL(season + ".js", location))).default);
  const hashes = [];
  for (let i = 0; i < ${paths.length}; ++i) {
    const file = await (await fetch(i + ".replay")).arrayBuffer();
    hashes.push(library.openReplay(new Uint8Array(file)).check().stateHash);
  }
  return hashes;
}
const found = await checkAll().catch(String);
await fetch("found", { method: "POST", body: JSON.stringify({ found, browser: navigator.userAgent }) });`;

/** By path, each with its type. */
function siteFiles() {
  const stdin = { contents: PAGE, resolveDir: folder };
  const { outputFiles } = buildSync({ stdin, bundle: true, format: "esm", write: false });
  return new Map([
    ["/", ["text/html", '<script type="module" src="page.js"></script>']],
    ["/page.js", ["text/javascript", outputFiles[0].text]],
    ["/reprise.wasm", ["application/wasm", readFileSync(join(root, "build/wasm/reprise.wasm"))]],
    ...seasons.map((season) => [
      `/${season}.js`,
      ["text/javascript", readFileSync(join(folder, `${season}.js`))],
    ]),
    ...paths.map((path, i) => [`/${i}.replay`, ["application/octet-stream", readFileSync(path)]]),
  ]);
}

/** A new profile calls its maker's services. This one sends all but loopback to our own server. */
function makeProfile(port) {
  const profile = join(folder, "firefox");
  const settings = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": port,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": port,
    "network.proxy.allow_bypass": false,
    "network.proxy.failover_direct": false,
    "network.connectivity-service.enabled": false,
    "network.captive-portal-service.enabled": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
  };
  const lines = Object.entries(settings).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  mkdirSync(profile);
  writeFileSync(join(profile, "user.js"), lines.join(""));
  return profile;
}

test("every golden replay has the native hash in Firefox", { timeout: 600_000 }, async (t) => {
  const files = siteFiles();
  const server = createServer(async (request, response) => {
    if (request.url === "/found") server.emit("found", await json(request));
    const [type, body] = files.get(request.url) ?? ["text/plain", ""];
    response.writeHead(body === "" ? 404 : 200, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  const { port } = server.address();
  const flags = ["--headless", "--no-remote", "--profile", makeProfile(port)];
  const firefox = spawn(
    process.env.FIREFOX ?? "firefox-esr",
    [...flags, `http://127.0.0.1:${port}/`],
    {
      stdio: "ignore",
      env: { ...process.env, HOME: folder },
    },
  );
  const ended = once(firefox, "exit");
  t.after(() => (firefox.kill(), ended));
  const [told] = await Promise.race([once(server, "found"), ended]);
  assert.match(told?.browser ?? "it ended without a word", /Firefox/);
  t.diagnostic(told.browser);

  const plugins = seasons.flatMap((season) => ["--plugin", join(folder, `${season}.js`)]);
  const native = paths.map((path) => repriseJson("check", path, ...plugins).stateHash);
  for (const hash of native) assert.match(hash, /^[0-9a-f]{16}$/);
  assert.deepEqual(told.found, native);
});
