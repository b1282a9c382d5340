import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createConnection } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { connect, transportOf } from "../dist/page/call.js";
import { register } from "../dist/server/reprise.js";
import { HOUR, PASSWORD, World } from "./world.mjs";

let world, ada;
before(async () => {
  world = await World.start();
  ada = await world.signUp("Ada");
});
after(() => world.stop());

/** Makes a call of the register through the game server, as a page's sync does. */
async function relay({ call }, name, fields) {
  const request = register[name].requestSerialize(fields).toString("base64");
  const { reply } = await call(name, { request });
  return register[name].responseDeserialize(Buffer.from(reply, "base64"));
}

const fails = (status, call) => assert.rejects(call, { status });

test("a name is taken once, and opens only to its password", async () => {
  const { call } = world.visitor();
  await fails(409, call("sign-up", { name: "ada", password: PASSWORD }));
  await fails(400, call("sign-up", { name: "line\nbreak", password: PASSWORD }));
  await fails(400, call("sign-up", { name: "Short", password: "1234567" }));
  await fails(401, call("sign-in", { name: "Ada", password: "not her password" }));
  await fails(401, relay({ call }, "CatchUp", { requestId: "1", device: "a" }));
  assert.deepEqual(await call("sign-in", { name: "ADA", password: PASSWORD }), { name: "Ada" });

  const { serverCommands } = await relay({ call }, "CatchUp", { requestId: "1", device: "a" });
  assert.deepEqual((await world.stored("Ada")).state.bank, { "copper-sword": "1" }, "not two");
  assert.equal(serverCommands[0].reason, "", "support's paperwork is not the player's");
});

test("a player who is in the register already cannot be claimed", async () => {
  await world.reprise.call(register.CreatePlayer, { player: "veteran", game: "idle" });
  await fails(409, world.visitor().call("sign-up", { name: "veteran", password: PASSWORD }));
});

test("a deleted player begins anew, but only by signing in", async () => {
  const { call } = await world.signUp("Gone");
  await world.reprise.call(register.DeletePlayer, { player: "Gone" });
  assert.deepEqual(await call("me", {}), { name: null });
  await call("sign-in", { name: "Gone", password: PASSWORD });
  await relay({ call }, "CatchUp", { requestId: "1", device: "a" });
  assert.deepEqual((await world.stored("Gone")).state.bank, {});
});

test("no script can read the cookie, and no other site can send it", () => {
  assert.match(ada.setCookie, /; HttpOnly; SameSite=Strict$/);
});

test("the page is not believed about who it is, the time, or a server command", async () => {
  const eve = await world.signUp("Eve");
  const hers = await world.stored("Ada");
  // The request id is one that Ada has used, too.
  const write = { requestId: "1", device: "e", player: "Ada", now: { seconds: world.now } };
  const { head } = await relay(eve, "CatchUp", write);
  assert.deepEqual(await world.stored("Ada"), hers);
  assert.equal(head.tick, "0");

  const log = JSON.stringify({ commands: [{ tick: 0, command: { grant: { coins: 1000 } } }] });
  const commit = {
    ...write,
    requestId: "2",
    counter: head.counter,
    log: { json: log },
    claim: head.save,
  };
  assert.equal((await relay(eve, "CommitSave", commit)).verdict, "VERDICT_ILLEGAL_COMMAND");
  assert.equal((await world.stored("Eve")).state.coins, "0");
});

test("bad requests are refused, each with its reason", async () => {
  const post = async (type, body) => {
    const headers = { "content-type": type, cookie: ada.cookie };
    return (await fetch(`${world.origin}/api/me`, { method: "POST", headers, body })).status;
  };
  assert.equal(await post("application/json", "{}"), 200);
  assert.equal(await post("text/plain", "{}"), 415);
  assert.equal(await post("application/json", "{"), 400);
  assert.equal(await post("application/json", "{}".padEnd(2 ** 20)), 200);
  assert.equal((await fetch(`${world.origin}/..%2fserver/app.js`)).status, 404);
  await fails(404, ada.call("constructor", {}));
  await fails(400, ada.call("recording", { counter: "../1", replay: "" }));
  await fails(404, ada.call("recording", { counter: "1", replay: "" }));
  const commit = { requestId: "3", device: "a", counter: "1", claim: { json: "nonsense" } };
  await assert.rejects(relay(ada, "CommitSave", commit), { status: 400, message: /claim/ });
  await fails(400, ada.call("CommitSave", { request: "////" }));
  assert.deepEqual(world.logged, []);
});

test("too long a body is refused before it ends, and no more of it is read", async () => {
  const over = 2 ** 20 + 1;
  for (const [length, sent] of [
    [{ "content-length": over }, "{"],
    [{ "transfer-encoding": "chunked" }, " ".repeat(over)],
  ]) {
    const headers = { "content-type": "application/json", ...length };
    const post = request(`${world.origin}/api/me`, { method: "POST", headers });
    post.write(sent);
    const [reply] = await once(post, "response");
    assert.deepEqual([reply.statusCode, reply.headers.connection], [413, "close"]);
    await once(reply.resume().socket, "close");
  }
});

test("only the game server's own refusal is one, and a gateway's reply is no answer", async () => {
  const commit = (call) => transportOf(call)("CommitSave", Uint8Array.of(255));
  await assert.rejects(commit(ada.call), { trouble: "refused" });
  for (const status of [200, 400, 401, 404, 413]) {
    const gateway = async () => Response.json({ error: "no", reply: "" }, { status });
    await fails(0, commit(connect("", gateway)));
  }
});

test("guessing is slowed, for a minute", async () => {
  world.now += 60_000;
  const signIn = (password) => world.visitor().call("sign-in", { name: "Ada", password });
  await Promise.all(Array.from({ length: 10 }, (_, i) => fails(401, signIn(`guess ${i}`))));
  await fails(429, signIn(PASSWORD));
  world.now += 60_000;
  await signIn(PASSWORD);
});

test("one account cannot flood the service", async () => {
  const { call } = await world.signUp("Flood");
  for (let i = 0; i < 240; ++i) await fails(400, call("bout", {}));
  await fails(429, call("bout", {}));
  await fails(400, ada.call("bout", {}));
});

test("a session ends at sign-out, or after 30 days", async () => {
  const bob = await world.signUp("Bob");
  const copy = Object.assign(world.visitor(), { cookie: bob.cookie, setCookie: bob.setCookie });
  assert.deepEqual(await copy.call("me", {}), { name: "Bob" });
  await bob.call("sign-out", {});
  assert.deepEqual(await copy.call("me", {}), { name: null });

  assert.deepEqual(await ada.call("me", {}), { name: "Ada" });
  world.now += 30 * 24 * HOUR;
  assert.deepEqual(await ada.call("me", {}), { name: null });
});

test("the program starts the service, and stops it on Ctrl-C", async (t) => {
  const main = fileURLToPath(new URL("../dist/server/main.js", import.meta.url));
  const flags = ["--port", "0", "--data", join(world.folder, "other"), "--https"];
  const child = spawn(process.execPath, [main, ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => child.kill());
  const ports = [];
  for await (const line of createInterface(child.stdout)) {
    if (ports.push(Number(/127\.0\.0\.1:(\d+)/.exec(line)[1])) === 2) break;
  }
  const reply = await fetch(`http://127.0.0.1:${ports[0]}/api/sign-up`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ name: "Ada", password: PASSWORD }),
  });
  assert.match(reply.headers.get("set-cookie"), /^__Host-session=.*; Secure$/);

  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [0, null]);
  await assert.rejects(once(createConnection(ports[1], "127.0.0.1"), "connect"), {
    code: "ECONNREFUSED",
  });
});
