import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { CHECKOUT, register } from "../dist/server/reprise.js";
import { HOUR, PASSWORD, World } from "./world.mjs";

const MANAGE = fileURLToPath(new URL("../dist/server/manage.js", import.meta.url));
const SAMPLE = fileURLToPath(new URL("../shared/cases/old-register.sqlite", CHECKOUT));
const LOOK = { v: 1, bg: 3, shapes: [], paint: "a".repeat(256) };

let scratch;
before(() => (scratch = fs.mkdtempSync(join(tmpdir(), "manage-"))));
after(() => fs.rmSync(scratch, { recursive: true }));

function manage(words, input = "", env = process.env) {
  const run = spawnSync(process.execPath, [MANAGE, ...words], { input, env, encoding: "utf8" });
  return { status: run.status, said: run.stdout + run.stderr };
}

function assertFails({ status, said }, pattern) {
  assert.match(said, pattern);
  assert.equal(status, 1);
}

async function worldFor(t, folder) {
  const world = await World.start(folder, Date.now());
  t.after(() => world.stop());
  return world;
}

async function signIn(world, name, password) {
  const visitor = world.visitor();
  return { ...visitor, ...(await visitor.call("sign-in", { name, password })) };
}

test("a password is reset while the server runs, and that ends its sessions", async (t) => {
  const world = await worldFor(t);
  const [ada, bob] = [await world.signUp("Ada"), await world.signUp("Bob")];
  const reset = (name, input, folder = world.folder) =>
    manage(["reset-password", name, "--data", folder], input);
  assertFails(reset("Cyd", "another password\n"), /no account in .* is called "Cyd"/);
  assertFails(reset("Ada", "short\n"), /A password is 8 to 256 characters/);
  assertFails(reset("Ada", ""), /no password was given/);
  assertFails(reset("Ada", "another password\n", join(scratch, "none")), /holds no game/);
  assertFails(manage(["reset-password", "Ada", "another password"]), /usage/);

  const { stamp } = await ada.call("listen", {});
  const poll = assert.rejects(ada.call("listen", { stamp }), { status: 401 });
  await ada.call("me", {});
  assert.equal(reset("ada", " another password\r\n").status, 0);
  await poll;
  assert.deepEqual(await ada.call("me", {}), { name: null });
  assert.deepEqual(await bob.call("me", {}), { name: "Bob" });
  await assert.rejects(signIn(world, "Ada", PASSWORD), { status: 401 });
  assert.equal((await signIn(world, "Ada", " another password")).name, "Ada");
});

test("a deleted account leaves nothing in any file, even if the first try fails", async (t) => {
  const world = await worldFor(t);
  const { folder } = world;
  const [gone, bob] = [await world.signUp("Zenobia"), await world.signUp("Bob")];
  await gone.call("paint", { look: LOOK });
  await gone.call("say", { requestId: "1", place: { name: "Bob" }, text: "her secret" });
  await gone.call("say", { requestId: "2", place: { room: "fire" }, text: "her boast" });
  await bob.call("say", { requestId: "1", place: { name: "Zenobia" }, text: "his answer" });
  await bob.call("say", { requestId: "2", place: { room: "fire" }, text: "his song" });
  await bob.call("mark-read", { place: { name: "Zenobia" }, upTo: 1 });
  const database = new Sqlite(join(folder, "game.db"));
  const { id, password } = database.prepare("SELECT * FROM accounts WHERE name = 'Zenobia'").get();
  database
    .exec("INSERT INTO brought VALUES ('accounts/hers.json'), ('sessions/hers.json')")
    .close();
  const hers = [`desyncs/${id}-3/verdict.json`, "accounts/hers.json", "sessions/hers.json"];
  for (const path of [...hers, "desyncs/another-3/verdict.json"]) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), hers.includes(path) ? id : "his desync");
  }
  const traces = ["Zenobia", "zenobia", id, JSON.parse(password).key, LOOK.paint, "hers.json"];
  traces.push("her secret", "her boast", "his answer", "his song", "his desync");
  // By another process, since closing a file here would drop the server's locks on it.
  const found = () =>
    traces.filter((text) => spawnSync("grep", ["-rqFe", text, folder]).status === 0);
  assert.deepEqual(found(), traces);

  const remove = (name, env) => manage(["delete", name, "--data", folder], "", env);
  assertFails(remove("zenobia"), /no account in .* is called "zenobia"/);
  assertFails(remove("Zenobia", { REPRISE: join(scratch, "no program") }), /ENOENT/);
  assert.deepEqual(await gone.call("me", {}), { name: null });
  await assert.rejects(signIn(world, "Zenobia", PASSWORD), { status: 401 });
  assert.deepEqual(remove("Zenobia"), { status: 0, said: '"Zenobia" is deleted.\n' });
  assert.deepEqual(found(), ["his song", "his desync"]);
  await assert.rejects(world.stored("Zenobia"), /NOT_FOUND/);
  await assert.rejects(signIn(world, "Zenobia", PASSWORD), { status: 401 });
  assert.deepEqual(await bob.call("me", {}), { name: "Bob" });

  await world.reprise.call(register.DeletePlayer, { player: "Bob" });
  assert.equal(remove("Bob").status, 0);
  await world.signUp("Bob");
});

// By Python's hashlib.scrypt, with the original's settings. It does not normalize a password.
const OLD_PASSWORD = "ｗide and old";
const OLD_HASH =
  "scrypt$16384$8PHy8/T19vf4+fr7/P3+/w==$wrwb94Kp7xFNj78TzOznJNu89zM7x6EfBj0NwWEOz61bgR5aIHgEq09MpXkfajn0B3Fe5gFn+MMjMcm8Kz2yTA==";

/** As a server that was killed leaves it, with every row still in the log. */
function writeOldGame(folder) {
  const live = new Sqlite(join(fs.mkdtempSync(join(scratch, "live-")), "old.sqlite"));
  live.pragma("journal_mode = WAL");
  live.exec(fs.readFileSync(new URL("tests/games/idle/old-register.sql", CHECKOUT), "utf8"));
  const add = (table, ...rows) => {
    for (const row of rows)
      live
        .prepare(`INSERT INTO ${table} VALUES (${row.map(() => "?").join()})`)
        .run(row.map((value) => (typeof value === "number" ? BigInt(value) : value)));
  };
  const today = Date.now() - HOUR;
  const user = (id, name, hash, look = null) => [id, name, name.toLowerCase(), hash, today, look];
  add("users", user(1, "Ada", OLD_HASH, JSON.stringify(LOOK)), user(2, "Old One", OLD_HASH, "{"));
  add("users", user(3, "OldOne", OLD_HASH), user(4, "Dee", "scrypt$1073741824$AA==$AA=="));
  add("sessions", ["abc", 1, today, today + HOUR]);
  add("halls", [7, "Long Table", "long table", 1, today, JSON.stringify({ ...LOOK, glow: 1 })]);
  add("members", [1, 7, today]);
  add(
    "messages",
    [1, 1, null, "fire", "long ago", today - 31 * 24 * HOUR],
    [2, 2, null, "fire", "read", today],
    [3, 2, null, "fire", "two\nlines", today],
    [4, 3, null, "fire", "unheard", today],
    [5, 2, 1, null, "for Ada", today],
    [6, 2, null, "wheel", "red", today],
    [7, 9, null, "fire", "from nobody", today],
    [8, 2, null, "cellar", "from nowhere", today],
    [9, 2, null, "fire", null, today],
  );
  add("chat_reads", [1, "room:fire", 2], [1, "user:2", 5], [1, "user:9", 1]);
  add("blocks", [1, 3, today], [1, 9, today]);
  fs.mkdirSync(folder);
  for (const suffix of ["", "-wal"])
    fs.copyFileSync(live.name + suffix, join(folder, `old.sqlite${suffix}`));
  live.close();
  return join(folder, "old.sqlite");
}

const contents = (folder) =>
  fs.readdirSync(folder).map((name) => [name, fs.readFileSync(join(folder, name))]);

test("the original's accounts, talk and looks move in, and what does not is reported", async (t) => {
  const [home, folder] = [join(scratch, "old"), join(scratch, "new")];
  const words = ["import", writeOldGame(home), "--data", folder];
  const untouched = contents(home);
  const dry = manage([...words, "--dry-run"]);
  assert.equal(dry.status, 0, dry.said);
  assert.ok(!fs.existsSync(folder));

  // The register refuses, and so nothing is kept here either.
  assertFails(manage([...words, "--content", join(scratch, "no pack")]), /no account was moved in/);
  const { status, said } = manage(words);
  assert.equal(status, 0, said);
  for (const line of [
    'Dropped the look of "Old One", which is blank or damaged',
    'Kept both "Old One" and "OldOne"',
    'Dropped the unreadable password of "Dee"',
    "Dropped all sessions (1)",
    "Dropped a room's word that is over a month old",
    "Dropped line breaks or control characters from a word",
    "Dropped a word whose speaker, listener or room is unknown (2 times)",
    "Dropped row 9 of messages, whose body is damaged",
    "Dropped a read mark",
    "Dropped a turning away",
    'Dropped unknown keys from the look of the hall "Long Table"',
    "accounts (4), words (5), read marks (2), turnings away (1), looks (2).",
  ])
    for (const report of [dry.said, said]) assert.ok(report.includes(line), `${line}\n${report}`);
  assert.match(manage(words).said, /has been moved in already/);
  assert.deepEqual(contents(home), untouched);

  const world = await worldFor(t, folder);
  await assert.rejects(signIn(world, "Ada", "wide and old"), { status: 401 });
  await assert.rejects(signIn(world, "Dee", OLD_PASSWORD), { status: 401 });
  assert.equal((await signIn(world, "old one", OLD_PASSWORD)).name, "Old One");
  assert.equal((await signIn(world, "oldone", OLD_PASSWORD)).name, "OldOne");
  const { call } = await signIn(world, "Ada", OLD_PASSWORD);
  await signIn(world, "Ada", OLD_PASSWORD);
  const { commands } = await world.reprise.call(register.ListServerCommands, { player: "Ada" });
  assert.deepEqual(
    commands.filter(({ reason }) => reason === "welcome gift"),
    [],
  );

  const { talks, turnedFrom } = await call("listen", {});
  assert.deepEqual(turnedFrom, ["OldOne"]);
  assert.deepEqual(talks, [
    { place: { room: "fire" }, last: 3, unread: 1 },
    { place: { room: "wheel" }, last: 6, unread: 1 },
    { place: { name: "Old One" }, last: 5, unread: 0 },
  ]);
  const fire = await call("words", { place: { room: "fire" } });
  assert.deepEqual(
    fire.words.map(({ text }) => text),
    ["read", "two lines"],
  );
  // LOOKS
});

test("an account whose hero is not in the register gets no new one", async (t) => {
  const folder = join(scratch, "halved");
  assert.equal(
    manage(["import", writeOldGame(join(scratch, "whole")), "--data", folder]).status,
    0,
  );
  for (const name of fs.readdirSync(folder).filter((name) => name.startsWith("reprise.db")))
    fs.rmSync(join(folder, name));
  const world = await worldFor(t, folder);
  await assert.rejects(signIn(world, "Ada", OLD_PASSWORD), { message: /not been moved in/ });
  await assert.rejects(world.stored("Ada"), /NOT_FOUND/);
});

test("what is not the original's database is refused, and so is a folder in use", async (t) => {
  const world = await worldFor(t);
  await world.signUp("Ada");
  const refuses = (file, pattern) =>
    assertFails(manage(["import", file, "--data", world.folder]), pattern);
  refuses(join(scratch, "missing.sqlite"), /missing\.sqlite: ENOENT/);
  refuses(MANAGE, /manage\.js: file is not a database/);
  refuses(join(world.folder, "game.db"), /not a database of Anamnesia Idle/);
  refuses(writeOldGame(join(scratch, "late")), /has accounts already/);
});

test("too long a cell is refused before anything moves in", () => {
  const [file, folder] = [writeOldGame(join(scratch, "bloated")), join(scratch, "unmoved")];
  new Sqlite(file).exec(`UPDATE halls SET look = '${"a".repeat(65_537)}'`).close();
  const run = manage(["import", file, "--data", folder]);
  assertFails(run, /row 7 of halls has over 65536 bytes in "look"/);
  assert.ok(!fs.existsSync(join(folder, "reprise.db")));
});

test(
  "all ten of the sample move in",
  { skip: !fs.existsSync(SAMPLE) && "no sample" },
  async (t) => {
    const folder = join(scratch, "sample");
    const { said } = manage(["import", SAMPLE, "--data", folder]);
    assert.match(said, /took accounts \(10\)/);
    // The sample has no real passwords.
    assert.equal(manage(["reset-password", ".dot", "--data", folder], PASSWORD).status, 0);
    const world = await worldFor(t, folder);
    assert.equal((await signIn(world, ".dot", PASSWORD)).name, ".dot");
    assert.equal((await world.stored("Ada")).state.coins, "1000");
  },
);
