// The tab's one long poll. A hidden tab holds none, since a browser has few connections to a host.
import { useEffect } from "react";
import { ApiError } from "../../api.ts";
import { LISTEN_MS, type Hearing, type Place } from "../../api/talk.ts";
import { Store, useStore } from "../kit/store.ts";
import { call } from "../server.ts";

/** After a burst of polls there is one a second, so a busy fire stays within the allowance of calls. */
const PACE_MS = 1000;
const BURST = 15;
const RETRY_MS = 5000;
const GIVE_UP_MS = LISTEN_MS + 10_000;

const hearing = new Store<Hearing | undefined>(undefined);
/** The address of the talk that is on the screen. */
export const watched = new Store<string | undefined>(undefined);

const pause = (millis: number) => new Promise((resolve) => setTimeout(resolve, millis));

async function listen(stop: AbortSignal): Promise<void> {
  let due = -Infinity;
  while (!stop.aborted) {
    try {
      const signal = AbortSignal.any([stop, AbortSignal.timeout(GIVE_UP_MS)]);
      hearing.set(await call("listen", { stamp: hearing.get()?.stamp }, signal));
      due = Math.max(due, performance.now() - BURST * PACE_MS) + PACE_MS;
      await pause(due - performance.now());
    } catch (error) {
      // The game's next save finds the same, and tells the player.
      if (error instanceof ApiError && error.status === 401) return;
      await pause(RETRY_MS);
    }
  }
}

let users = 0;
let listening: AbortController | undefined;

function adjust(): void {
  if (users > 0 && !document.hidden) {
    if (!listening) void listen((listening = new AbortController()).signal);
  } else {
    listening?.abort();
    listening = undefined;
  }
}
document.addEventListener("visibilitychange", adjust);

/** Undefined until the first reply. */
export function useHearing(): Hearing | undefined {
  useEffect(() => {
    ++users;
    adjust();
    return () => {
      --users;
      adjust();
    };
  }, []);
  return useStore(hearing);
}

/** Such as `#fire/name=Ada`. It also serves to compare two places. */
export const addressOf = (place: Place): string => `#fire/${new URLSearchParams(place).toString()}`;
