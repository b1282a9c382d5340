// The least game server: it says who each player is, and relays their calls to `reprise serve`.
import { Buffer } from "node:buffer";
import { createHash, randomBytes, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Client, credentials, Metadata, status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { blake2b } from "@noble/hashes/blake2";

const MAX_BODY_BYTES = 8 << 20; // The largest commit that the register takes.

const { values: flags } = parseArgs({
  options: {
    game: { type: "string" },
    "room-game": { type: "string" },
    plugins: { type: "string", default: "plugins" },
    server: { type: "string", default: "127.0.0.1:7420" },
    host: { type: "string", default: "127.0.0.1" },
    port: { type: "string", default: "7421" },
  },
});
const { game, "room-game": roomGame } = flags;
if (!game && !roomGame) throw new Error("give --game NAME, --room-game NAME or both");

const protos = loadSync(["reprise/v1/register.proto", "reprise/v1/rooms.proto"], {
  includeDirs: [fileURLToPath(new URL("proto", import.meta.url))],
  longs: String,
  defaults: true,
});
const methods = { ...protos["reprise.v1.Register"], ...protos["reprise.v1.Rooms"] };
const client = new Client(flags.server, credentials.createInsecure(), {
  "grpc.enable_http_proxy": 0,
  "grpc.max_receive_message_length": -1,
  "grpc.max_reconnect_backoff_ms": 2000,
});
const metadata = new Metadata();
if (process.env.REPRISE_TOKEN) metadata.set("authorization", `Bearer ${process.env.REPRISE_TOKEN}`);

function call(name, request) {
  const { path, requestSerialize: write, responseDeserialize: read } = methods[name];
  const options = { deadline: Date.now() + 10_000 };
  return new Promise((resolve, reject) => {
    const done = (error, reply) => (error ? reject(error) : resolve(reply));
    client.makeUnaryRequest(path, write, read, request, metadata, options, done);
  });
}

const refusal = (http, details) => Object.assign(new Error(details), { http, details });

// REPLACE THIS with your own sign-in: it gives the player's id, or nothing if nobody is signed in.
// Here a guest is whoever holds a random cookie. Boards show ids, so the id is only its hash.
function playerOf(request, response, isSigningIn) {
  let secret = /(?:^|; *)guest=([0-9a-f]{64})(?:;|$)/.exec(request.headers.cookie ?? "")?.[1];
  if (isSigningIn) {
    secret ??= randomBytes(32).toString("hex");
    const secure = request.headers["x-forwarded-proto"] === "https" ? "; Secure" : "";
    const terms = `Path=/api; Max-Age=${400 * 86_400}; HttpOnly; SameSite=Strict${secure}`;
    response.setHeader("Set-Cookie", `guest=${secret}; ${terms}`);
  }
  return secret && createHash("sha256").update(secret).digest("hex").slice(0, 32);
}

// A request is made of the fields named here, so a page cannot choose `player`, `game` or `now`.
const pick = (sent, names) => Object.fromEntries(names.split(" ").map((key) => [key, sent[key]]));
// Request ids are one set for all players, so each player gets a part of it.
const as = (player, id = randomUUID()) => ({ player, requestId: `${player}:${id}` });

/** The sync's calls, in protobuf. */
const syncCalls = {
  CatchUp: (player, sent) => ({
    ...pick(sent, "device onlyIfWriter alreadyLostToCap"),
    ...as(player, sent.requestId),
  }),
  CommitSave: (player, sent) => ({
    ...pick(sent, "device counter log claim contentHash rulesVersion partial omitKnownState"),
    ...as(player, sent.requestId),
  }),
  GetContent: (_, sent) => ({ ...pick(sent, "contentHash rulesVersion"), game }),
};

async function relaySync(name, player, body) {
  const sent = decode(methods[name].requestDeserialize, body);
  const reply = await call(name, syncCalls[name](player, sent));
  return methods[name].responseSerialize(reply);
}

/** Gives the player's open room, or else a seat in the oldest that has one, or else a new room. */
async function match(player) {
  const open = { game: roomGame, state: "ROOM_STATE_OPEN", pageSize: 1000 };
  const { rooms: theirs } = await call("ListRooms", { ...open, player });
  const seated = theirs.find(({ seats }) => seats.some((seat) => seat.player === player));
  if (seated) return { room: seated.room };
  for (const { room, seats, seatLimit } of (await call("ListRooms", open)).rooms) {
    if (seats.length >= seatLimit) continue;
    if ((await call("JoinRoom", { ...as(player), room })).seat) return { room };
  }
  const room = randomUUID();
  const request = { requestId: room, room, game: roomGame, players: [player] };
  const { refusalReason } = await call("CreateRoom", request);
  if (refusalReason) throw refusal(400, refusalReason);
  return { room };
}
// One at a time, or two who ask together would each wait in a room of their own.
let matching = Promise.resolve();

const replyForm = "PAYLOAD_FORM_JSON";
const plainUpdate = ({ seat, number, view, events, last }) => ({
  seat,
  last,
  number: Number(number),
  view: view && JSON.parse(view.json),
  events: events.map(({ json }) => JSON.parse(json)),
});

/** The page's other calls, in JSON. */
const pageCalls = {
  // A sync creates no player. If your rules take a `setup`, give it here.
  async "sign-in"(player) {
    try {
      if (game) await call("CreatePlayer", { ...as(player), game });
    } catch (error) {
      if (error.code !== status.ALREADY_EXISTS) throw error;
    }
    return { player };
  },
  board: (player, { board, inRooms }) =>
    call("GetBoard", { game: inRooms ? roomGame : game, board, inRooms, player, pageSize: 20 }),
};
const roomCalls = {
  match: (player) => (matching = matching.catch(() => {}).then(() => match(player))),
  async view(player, { room }) {
    return plainUpdate((await call("GetRoomView", { room, player, replyForm })).update);
  },
  async updates(player, { room, after }) {
    const { updates } = await call("ListRoomUpdates", { room, player, after, replyForm });
    return updates.map(plainUpdate);
  },
  async send(player, { room, command }) {
    const request = { ...as(player), room, command: { json: JSON.stringify(command) } };
    return pick(await call("SendRoomCommand", request), "refusalReason");
  },
  leave: (player, { room }) => call("LeaveRoom", { ...as(player), room }),
};
if (roomGame) Object.assign(pageCalls, roomCalls);

/** Only a head gives a bundle's hash away, so a season that has not begun stays private. */
const hashes = new Map();
function bundleOf(hash) {
  for (const name of readdirSync(flags.plugins).filter((name) => /\.m?js$/.test(name))) {
    const path = join(flags.plugins, name);
    const key = `${statSync(path).mtimeMs} ${name}`;
    if (!hashes.has(key)) hashes.set(key, Buffer.from(blake2b(readFileSync(path), { dkLen: 32 })));
    if (hashes.get(key).toString("hex") === hash) return readFileSync(path);
  }
  throw refusal(404, "there is no such bundle");
}

function decode(read, body) {
  try {
    return read(body);
  } catch (error) {
    throw refusal(400, `the request cannot be read: ${error.message}`);
  }
}

async function answer(request, response) {
  const [, name = "", hash] = /^\/api\/([\w-]+)(?:\/(\w+))?$/.exec(request.url) ?? [];
  if (name === "rules") return bundleOf(hash);
  const isSync = game && Object.hasOwn(syncCalls, name);
  if (!isSync && !Object.hasOwn(pageCalls, name)) throw refusal(404, "there is no such call");
  // Another site's page can send neither type, so it cannot act for a player or replace their cookie.
  const type = isSync ? "application/octet-stream" : "application/json";
  if (request.method !== "POST" || request.headers["content-type"]?.split(";")[0] !== type)
    throw refusal(415, `${name} takes a POST of ${type}`);
  const length = request.headers["content-length"];
  if (!length) throw refusal(411, "a request needs a Content-Length");
  if (length > MAX_BODY_BYTES) throw refusal(400, `a request is at most ${MAX_BODY_BYTES} bytes`);

  // Tabs share a cookie, so each says whom it plays for, in case that has changed.
  const player = playerOf(request, response, name === "sign-in");
  if (!player || (request.headers["reprise-player"] ?? player) !== player)
    throw refusal(401, "please sign in");

  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  const body = Buffer.concat(chunks);
  if (isSync) return relaySync(name, player, body);
  return JSON.stringify(await pageCalls[name](player, { ...decode(JSON.parse, body) }));
}

// A sync gives a request up at 400, and sends it again after any other failure.
const REFUSED = [status.INVALID_ARGUMENT, status.NOT_FOUND, status.OUT_OF_RANGE];

const server = createServer(async (request, response) => {
  // So that a proxy's own page is not taken for the register's answer.
  response.setHeader("Reprise-Reply", "1");
  response.setHeader("Content-Type", "application/octet-stream");
  try {
    response.end(await answer(request, response));
  } catch (error) {
    response.statusCode = error.http ?? (REFUSED.includes(error.code) ? 400 : 503);
    if (response.statusCode === 503) console.error(`${request.url}: ${error.message}`);
    response.end(response.statusCode === 503 ? "the server cannot answer" : error.details);
  }
});
server.listen(Number(flags.port), flags.host, () => {
  console.log(`relaying on http://${flags.host}:${server.address().port}/api/`);
});
