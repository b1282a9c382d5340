import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { after, before, beforeEach, test } from "node:test";
import { openDatabase } from "../dist/server/database.js";
import { register } from "../dist/server/reprise.js";
import { PASSWORD, World } from "./world.mjs";

let world;
before(async () => (world = await World.start()));
beforeEach(() => (world.now += 60_000));
after(() => world.stop());

const signIn = (name, password = PASSWORD) => world.visitor().call("sign-in", { name, password });
const me = async (token) =>
  (await world.visitor(world.origin, `session=${token}`).call("me", {})).name;

async function write(path, text) {
  await mkdir(dirname(join(world.folder, path)), { recursive: true });
  await writeFile(join(world.folder, path), text);
}

// Release 1.0.0 wrote these. Ada's password begins with a wide letter.
const ADA = "accounts/fdee430d40bd57deeac186cd9790033d0f06f909a8806e7ce6e717ab7c7d5029.json";
const BO = "accounts/e8a2025309330ee930fdbf25bf043c0fbe9be30283a8e0f9cfbb230626dcd679.json";
const RELEASED = {
  [ADA]: `{"id":"790b06a0-97b7-4ea7-8e85-37d33b1aeacb","name":"Ada","cost":64,"salt":"cac7297f542c6f3cc5cdf8cef5663ecf","key":"a030b36133c2cf6140f48d5370b831b8f18c6086cae92a375f3b80dce19783a9"}`,
  [BO]: `{"id":"9d3442fc-119d-4309-a678-6dc1a748cf00","name":"<b>Bo</b> 🙂","cost":64,"salt":"6f395323d4681bf79baf1b11a6b9e958","key":"53181e9263404c4d9d011953387d3200b97ecbcab12228eac8defe15469c4e5c"}`,
  "sessions/0c2f8d8e7404b01a076a929ea5a4eaf344bf696d9b0ab1466a73269ea7e093b6.json": `{"id":"790b06a0-97b7-4ea7-8e85-37d33b1aeacb","name":"Ada","expires":1769817600000}`,
  "sessions/3c85151cd9abe1e9bfbeb8719a01d8ae57884eed14ad33157c2ed5fbca38cd3b.json": `{"id":"9d3442fc-119d-4309-a678-6dc1a748cf00","name":"<b>Bo</b> 🙂","expires":1769817600000}`,
};
const ADAS_TOKEN = "qhXb5HMB84XU8mRlzxMyxTF7VU5MUvr4AqboOt32wCo";
const BOS_TOKEN = "QaOxAM8paR33T5ebC5RTqWkJKb_Ft6ettKjCQ_NRyc0";

test("a damaged account file is named, and keeps its name taken", async () => {
  for (const [path, text] of Object.entries(RELEASED)) await write(path, text);
  await write(ADA, RELEASED[ADA].slice(0, 100));
  const sha = createHash("sha256").update("cyd").digest("hex");
  await write(`accounts/${sha}.json`, RELEASED[ADA].replace(/"key":"\w+"/, '"key":""'));
  await world.restart();

  const logged = world.logged.splice(0).join("\n");
  assert.match(logged, new RegExp(`${ADA} was not brought over \\(it is not JSON\\)`));
  assert.match(logged, new RegExp(`${sha}.json was not brought over \\(key: `));
  await assert.rejects(world.signUp("A D A"), { status: 409 });
  await assert.rejects(world.signUp("Cyd"), { status: 409 });
  await assert.rejects(signIn("Ada"), { status: 401 });
});

test("the files of release 1.0.0 come over once, and stay where they are", async () => {
  await write(ADA, RELEASED[ADA]);
  await world.restart();
  assert.deepEqual(await signIn("ada", "ａ long password"), { name: "Ada" });
  assert.deepEqual(await signIn("Ada"), { name: "Ada" });
  assert.equal(await me(ADAS_TOKEN), "Ada");
  const { commands } = await world.reprise.call(register.ListServerCommands, {
    player: "Ada",
  });
  assert.equal(commands[0].receipt, "welcome:790b06a0-97b7-4ea7-8e85-37d33b1aeacb");

  // The rules refuse his name, but it is still his.
  assert.deepEqual(await signIn("<b>Bo</b> 🙂"), { name: "<b>Bo</b> 🙂" });
  assert.equal((await world.stored("<b>Bo</b> 🙂")).state.name, "Nameless");

  await world.visitor(world.origin, `session=${ADAS_TOKEN}`).call("sign-out", {});
  await world.restart();
  assert.equal(await me(ADAS_TOKEN), null);
  assert.equal(await me(BOS_TOKEN), "<b>Bo</b> 🙂");
  for (const [path, text] of Object.entries(RELEASED))
    assert.equal(await readFile(join(world.folder, path), "utf8"), text);
});

test("sign-up takes the names that the rules take, and gives their reason for the rest", async () => {
  for (const name of [".dot", "St. O'Neil", "ሰላም", "می‌خواهم", "Sixteen letters1"]) {
    await world.signUp(` ${name} `);
    assert.equal((await world.stored(name)).state.name, name);
  }
  for (const [name, message] of [
    ["Al", /3 to 16 characters/],
    ["Seventeen letters", /3 to 16 characters/],
    ["<i>x</i>", /use letters, digits/],
    ["Eve 🙂", /use letters, digits/],
    ["Eve\ud800", /./],
    // The rules would take these 64 code points, but the register has room for 128 bytes.
    ["कुंँ".repeat(16), /128 bytes/],
  ]) {
    await assert.rejects(world.signUp(name), { status: 400, message }, name);
    await assert.rejects(signIn(name), { status: 401 });
  }
  await assert.rejects(world.signUp("   "), { status: 400, message: "Give a name." });
});

test("names that look alike are one name", async () => {
  await world.signUp("Old One");
  for (const name of ["old one", "OldOne", "Ｏｌｄ　Ｏｎｅ", "Ol\u200dd One"]) {
    await assert.rejects(world.signUp(name), { status: 409 }, name);
    assert.deepEqual(await signIn(name), { name: "Old One" });
  }
  const both = await Promise.allSettled([world.signUp("Twin"), world.signUp("TWIN")]);
  assert.deepEqual(both.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
});

test("the database is private, and holds no password or token", async () => {
  const { cookie } = await world.signUp("Secretive");
  const files = ["game.db", "game.db-wal"].map((name) => join(world.folder, name));
  for (const file of files) assert.equal((await stat(file)).mode & 0o777, 0o600);
  const stored = (await Promise.all(files.map((file) => readFile(file, "latin1")))).join();
  assert.match(stored, /Secretive/);
  assert.doesNotMatch(stored, new RegExp(`${cookie.split("=")[1]}|${PASSWORD}`));
});

test("a database from a newer server is refused", () => {
  const folder = join(world.folder, "newer");
  openDatabase(folder).exec("PRAGMA user_version = 99").close();
  assert.throws(() => openDatabase(folder), /newer.game\.db: a newer game server wrote it.* 99/);
});
