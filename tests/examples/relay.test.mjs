// Adds examples/relay to a new project, as its README says, and plays against a real server.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../web/viewer/test/browser.mjs";
import { blocksOf, home, openPage, read, shell, start } from "./studio.mjs";

const TALLY = `import { defineGame } from "@reprise/sdk";
import * as z from "zod";
export default defineGame({
  name: "tally",
  rulesVersion: 1,
  command: z.object({ add: z.int().min(0).max(9) }),
  start: () => ({ sum: 0 }),
  apply: (_, state, { add }) => (add === 0 ? "add something" : void (state.sum += add)),
  finished: (_, state) => state.sum >= 10,
  room: { seats: 2, join() {}, leave() {}, view: (_, { sum }) => ({ sum }) },
});`;

const folder = join(home, "pond");
const [copy, main] = blocksOf(read(root, "examples/relay/README.md"));
shell(home, "reprise init pond --language typescript && cd pond && npm install");
shell(folder, `reprise='${root}'\n${copy.text}`);
writeFileSync(join(folder, main.title), main.text);
writeFileSync(join(folder, "tally.ts"), TALLY);
shell(folder, "npx reprise-build tally.ts -o plugins/tally.js");

test("a page plays through the relay", async (t) => {
  const serve = "reprise serve --plugin plugins --store sqlite:scratch.db --listen 127.0.0.1:0";
  const server = await start(t, folder, serve, /listening on (\S+:\d+)/);
  const relay = `node relay --game pond --room-game tally --server ${server} --port 0`;
  const origin = await start(t, folder, relay, /(http:\S+)\/api/);
  shell(folder, `sed -i 's|http://127.0.0.1:7421|${origin}|' vite.config.js`);
  const register = (line) => shell(folder, `reprise register ${line} --server ${server}`);

  const post = (name, body, headers) => {
    const type = typeof body === "string" ? "application/json" : "application/octet-stream";
    headers = { "content-type": type, ...headers };
    return fetch(`${origin}/api/${name}`, { method: "POST", body, headers });
  };
  async function guest() {
    const reply = await post("sign-in", "{}");
    assert.match(reply.headers.get("set-cookie"), /HttpOnly; SameSite=Strict/);
    const cookie = reply.headers.get("set-cookie").split(";")[0];
    const ask = (name, request) => post(name, JSON.stringify(request ?? {}), { cookie });
    return { ...(await reply.json()), cookie, ask };
  }
  const [ada, bob] = [await guest(), await guest()];

  const page = await openPage(t, folder);
  const inPage = (name, ...args) =>
    page.evaluate(async ([n, a]) => (await import("/relay/page.ts"))[n](...a), [name, args]);
  const player = await inPage("signIn");

  await t.test("its commands reach the register, and a new season reaches it", async () => {
    // A season with free rods, which the page does not have.
    shell(
      folder,
      `sed 's/rulesVersion: 1/rulesVersion: 2/; s/round(5 /round(0 /' game.ts > next.ts
      npx reprise-build next.ts -o next.js && mv next.js plugins/`,
    );
    const activate = `reprise register activate pond --rules 2 --server ${server}`;
    shell(folder, `for _ in {1..100}; do ${activate} && exit; sleep 0.2; done; exit 1`);
    await page.reload();
    const rod = page.getByRole("button", { name: /rod\s+0 coins/ });
    await rod.waitFor();
    const committed = page.waitForResponse(/CommitSave/);
    await rod.click();
    await committed;
    register(`get ${player} -o head.json --plugin plugins`);
    assert.equal(JSON.parse(read(folder, "head.json")).state.rod, 2);
    assert.equal((await inPage("getBoard", "fish")).own.player, player);
  });

  await t.test("two players are matched, and nobody else can use their room", async () => {
    await page.evaluate(async () => {
      const { playRoom } = await import("/relay/page.ts");
      window.seat = await playRoom((update) => (window.update = update));
    });
    const { room } = await (await ada.ask("match")).json();
    assert.deepEqual(await (await ada.ask("match")).json(), { room });
    assert.notEqual((await (await bob.ask("match")).json()).room, room);
    for (const name of ["view", "updates", "send", "leave"]) {
      const reply = await bob.ask(name, { room, player: ada.player, command: { add: 1 } });
      assert.equal(reply.status, 400, name);
    }
    assert.equal(await page.evaluate(() => window.seat.send({ add: 0 })), "add something");
    assert.equal(await page.evaluate(() => window.seat.send({ add: 4 })), "");
    await ada.ask("send", { room, command: { add: 7 } });
    await page.waitForFunction(() => window.update.last);
    assert.deepEqual(await page.evaluate(() => window.update.view), { sum: 11 });
  });

  await t.test("a request chooses no player, time or game", async () => {
    const { loadSync } = createRequire(join(folder, "relay/"))("@grpc/proto-loader");
    const options = { includeDirs: [join(root, "proto")], longs: Number };
    const calls = loadSync("reprise/v1/register.proto", options)["reprise.v1.Register"];
    async function call(name, request) {
      const reply = await post(name, calls[name].requestSerialize(request), { cookie: ada.cookie });
      assert.deepEqual([reply.status, reply.headers.has("reprise-reply")], [200, true]);
      return calls[name].responseDeserialize(Buffer.from(await reply.arrayBuffer()));
    }
    const now = { seconds: Math.floor(Date.now() / 1000) + 3600 };
    const reply = await call("CatchUp", { requestId: "1", device: "pad", player: bob.player, now });
    assert.ok(reply.now.seconds < now.seconds - 3000);
    const writerOf = ({ player }) =>
      JSON.parse(register(`get ${player} --json --plugin plugins`)).writer;
    assert.deepEqual([writerOf(ada), writerOf(bob) ?? ""], ["pad", ""]);
    const { files } = await call("GetContent", { game: "idle" });
    assert.equal(files.map(({ name }) => name).join(), "spots.json");
  });

  await t.test("bad requests are refused", async () => {
    const { cookie } = ada;
    for (const [status, ...request] of [
      [401, "CatchUp", Buffer.of()],
      [401, "CatchUp", Buffer.of(), { cookie: `guest=${ada.player}` }],
      [401, "CatchUp", Buffer.of(), { cookie, "reprise-player": bob.player }],
      [400, "CatchUp", Buffer.of(0xff), { cookie }],
      [400, "CommitSave", Buffer.of(), { cookie }],
      [400, "board", "{", { cookie }],
      [404, "DeletePlayer", Buffer.of(), { cookie }],
      [404, "constructor", "{}", { cookie }],
      [404, "rules/00", "{}"],
      [415, "sign-in", "{}", { "content-type": "text/plain" }],
      [400, "sign-in", "{}".padEnd((8 << 20) + 1)],
    ]) {
      assert.equal((await post(...request)).status, status, request[0]);
    }
  });
});
