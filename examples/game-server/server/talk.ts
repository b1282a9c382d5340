// The calls for talk, and the long poll by which a page hears of it.
import { ApiError } from "../api.js";
import { Listen, LISTEN_MS, MarkRead, Say, Turn, Words } from "../api/talk.js";
import type { Hearing, Place, TalkCalls } from "../api/talk.js";
import { digest, type Account } from "./accounts.js";
import type { Context, Line, Routes } from "./routes.js";
import { WordStore, type Talk } from "./words.js";

/** A browser has six connections to a host, and needs some for the game. */
const MOST_HELD = 4;
/** Another process may end a session, by resetting its password, and cannot tell us so. */
const CHECK_MS = 1000;

/** The polls that are held. */
class Listeners {
  private readonly held = new Map<string, Set<() => void>>();

  constructor(private readonly now: () => number) {}

  /** Those of the accounts with these ids. Left out, all. */
  wake(ids: Iterable<string> = this.held.keys()): void {
    for (const id of ids) for (const wake of this.held.get(id) ?? []) wake();
  }

  /** Waits until the account is woken, the time is up, or the line is closed. */
  wait({ id }: Account, until: number, line: Line): Promise<void> {
    const polls = this.held.get(id) ?? new Set();
    if (polls.size >= MOST_HELD) throw new ApiError(429, "Too many windows are listening.");
    return new Promise((resolve) => {
      const wake = () => {
        clearInterval(timer);
        line.closed.removeEventListener("abort", wake);
        polls.delete(wake);
        if (polls.size === 0) this.held.delete(id);
        resolve();
      };
      const timer = setInterval(() => {
        if (this.now() >= until || !line.isSignedIn()) wake();
      }, CHECK_MS);
      line.closed.addEventListener("abort", wake);
      this.held.set(id, polls.add(wake));
    });
  }
}

export function talkRoutes({ database, accounts, now }: Context): Routes<TalkCalls> {
  const store = new WordStore(database, now);
  const listeners = new Listeners(now);

  function otherThan(me: Account, name: string): Account {
    const other = accounts.find(name);
    if (!other) throw new ApiError(404, "Nobody on the hill has that name.");
    if (other.id === me.id) throw new ApiError(400, "That is your own name.");
    return other;
  }

  const talkAt = (me: Account, place: Place): Talk =>
    "room" in place ? place.room : otherThan(me, place.name);

  function hear(me: Account): Hearing {
    const hearing = store.hearing(me);
    return { ...hearing, stamp: digest(JSON.stringify(hearing)) };
  }

  return {
    listen: async (me, body, line) => {
      const { stamp } = body.parse(Listen);
      const until = now() + LISTEN_MS;
      let hearing = hear(me);
      while (hearing.stamp === stamp && now() < until && !line.closed.aborted) {
        await listeners.wait(me, until, line);
        if (line.closed.aborted) break;
        if (!line.isSignedIn()) throw new ApiError(401, "Please sign in.");
        hearing = hear(me);
      }
      return hearing;
    },
    words: (me, body) => {
      const { place, after, before } = body.parse(Words);
      const talk = talkAt(me, place);
      const page = store.page(me, talk, after, before);
      return { ...page, place: typeof talk === "string" ? place : { name: talk.name } };
    },
    say: (me, body) => {
      const { requestId, place, text } = body.parse(Say);
      const talk = talkAt(me, place);
      store.say(me, talk, text, requestId);
      listeners.wake(typeof talk === "string" ? undefined : [me.id, talk.id]);
      return {};
    },
    "mark-read": (me, body) => {
      const { place, upTo } = body.parse(MarkRead);
      store.markRead(me.id, talkAt(me, place), upTo);
      listeners.wake([me.id]);
      return {};
    },
    turn: (me, body) => {
      const { name, away } = body.parse(Turn);
      store[away ? "turnAway" : "turnBack"](me.id, otherThan(me, name).id);
      listeners.wake([me.id]);
      return {};
    },
  };
}
