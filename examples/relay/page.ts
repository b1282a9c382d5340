// The page's side of server.js: a save that the register verifies, its boards, and a room.
import { browserStorage, CallError, Library } from "@reprise/client";
import type { MessagesOf, Play, Rules, RulesWanted, Sync } from "@reprise/client";

let player = "";

async function post(name: string, type: string, body: BodyInit): Promise<Response> {
  const headers = { "Content-Type": type, ...(player && { "Reprise-Player": player }) };
  const signal = AbortSignal.timeout(15_000);
  const reply = await fetch(`/api/${name}`, { method: "POST", headers, body, signal });
  if (reply.status === 401) throw new CallError("signed-out", await reply.text());
  if (!reply.headers.has("Reprise-Reply")) throw new Error("the server cannot be reached");
  if (reply.status === 400) throw new CallError("refused", await reply.text());
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

const ask = async <Reply>(name: string, request = {}) =>
  (await (await post(name, "application/json", JSON.stringify(request))).json()) as Reply;

let signingIn: Promise<string> | undefined;

/** Gives the player's id. The functions below call it for you. */
export function signIn(): Promise<string> {
  signingIn ??= ask<{ player: string }>("sign-in").then((reply) => (player = reply.player));
  signingIn.catch(() => (signingIn = undefined));
  return signingIn;
}

export async function transport(call: string, request: BodyInit): Promise<Uint8Array> {
  const reply = await post(call, "application/octet-stream", request);
  return new Uint8Array(await reply.arrayBuffer());
}

export async function loadRules({ bundleHash }: RulesWanted): Promise<Rules> {
  // It is fetched first, since a browser may never retry an `import` that has failed.
  const reply = await fetch(`/api/rules/${bundleHash}`, { signal: AbortSignal.timeout(30_000) });
  if (reply.status === 404) throw new CallError("refused", await reply.text());
  if (!reply.ok) throw new Error("the rules cannot be fetched");
  const file = URL.createObjectURL(new Blob([await reply.text()], { type: "text/javascript" }));
  return ((await import(/* @vite-ignore */ file)) as { default: Rules }).default;
}

export interface ServedOptions<R extends Rules> {
  /** Called on every frame. Give commands to the sync, and not to the play. */
  draw: (play: Play<MessagesOf<R>>, sync: Sync<MessagesOf<R>>) => void;
  tell: (news: string) => void;
}

/** In place of `playLocally`. */
export async function playOnServer<R extends Rules>(
  rules: R,
  { draw, tell }: ServedOptions<R>,
): Promise<void> {
  const name = await signIn().catch((error: unknown) => {
    tell(`You could not be signed in. ${String(error)}`);
    throw error;
  });
  let play: Play | undefined;
  let wasOffline = false;
  const library = await Library.load();
  library.addRules(rules);
  const sync = await library.openSync({
    storage: browserStorage(name),
    transport,
    loadRules,
    tell(news) {
      if (news.kind === "opened") play = news.play;
      if (news.kind === "caught-up") tell(news.text);
      if (news.kind === "handed-back") tell("Some of what you did could not be kept.");
      if (news.kind === "stopped") tell(`The game has stopped (${news.why}). ${news.detail}`);
      if (news.kind === "status" && news.status.state !== "stopped") {
        const isOffline = news.status.state === "offline";
        if (isOffline !== wasOffline) tell(isOffline ? "The server cannot be reached." : "");
        wasOffline = isOffline;
      }
    },
  });
  setInterval(() => sync.update(), 100);
  document.addEventListener("visibilitychange", () => void sync.save());
  requestAnimationFrame(function frame() {
    if (play) draw(play as Play<MessagesOf<R>>, sync as Sync<MessagesOf<R>>);
    requestAnimationFrame(frame);
  });
}

type Standing = { rank: string; player: string; score: string };

/** The first 20 by one of the game's scores, or with `inRooms` by one of the rooms' results. */
export async function getBoard(
  board: string,
  inRooms = false,
): Promise<{ top: Standing[]; own: Standing | null }> {
  await signIn();
  return ask("board", { board, inRooms });
}

export interface Update<View> {
  seat: number;
  number: number;
  view: View;
  /** What the seat was told since the update before. */
  events: unknown[];
  /** The room has ended, or the player has left. */
  last: boolean;
}

export interface Seat {
  /** Gives the reason if the command is refused, and otherwise "". */
  send(command: unknown): Promise<string>;
  leave(): Promise<unknown>;
}

/** Takes a seat, or goes back to the one that the player has, and draws each update. */
export async function playRoom<View>(draw: (update: Update<View>) => void): Promise<Seat> {
  await signIn();
  const { room } = await ask<{ room: string }>("match");
  let latest = await ask<Update<View>>("view", { room });
  draw(latest);
  void (async () => {
    while (!latest.last) {
      await new Promise((resolve) => setTimeout(resolve, 500));
      const asked = ask<Update<View>[]>("updates", { room, after: latest.number });
      const updates = await asked.catch((error: unknown) => {
        if (error instanceof CallError) throw error;
        return []; // The next try brings them.
      });
      for (latest of updates) draw(latest);
    }
  })();
  return {
    send: async (command) =>
      (await ask<{ refusalReason: string }>("send", { room, command })).refusalReason,
    leave: () => ask("leave", { room }),
  };
}
