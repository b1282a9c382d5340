// How screens read from the game server, and write to it.
import { notifyManager, QueryClient, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useRef, useState } from "react";
import type { Calls, ReplyOf, RequestOf } from "../api.ts";
import { connect, isTransient } from "./call.ts";
import { notify } from "./kit/notices.tsx";
import { sentence } from "./kit/words.ts";

const naming = new Headers();

export const call = connect("", (url, init) =>
  fetch(url, { ...init, headers: [...new Headers(init?.headers), ...naming] }),
);

/** Tabs share a cookie. This keeps the page from acting for whoever signs in next in another. */
export function callOnlyAs(player: string): void {
  naming.set("x-player", encodeURIComponent(player));
}

export const queries = new QueryClient({
  defaultOptions: { queries: { retry: (failures, error) => failures < 2 && isTransient(error) } },
});
notifyManager.setScheduler(queueMicrotask);

/** A call's reply, asked for again every `everyMs` while the tab is seen. Show it by `<Loaded>`. */
export function useCall<Name extends keyof Calls>(
  name: Name,
  request: RequestOf<Name>,
  everyMs?: number,
): UseQueryResult<ReplyOf<Name>> {
  return useQuery({
    queryKey: [name, request],
    queryFn: () => call(name, request),
    refetchInterval: everyMs,
  });
}

/** Has the screens that show these calls ask again. */
export async function refresh(...names: (keyof Calls)[]): Promise<void> {
  await Promise.all(names.map((name) => queries.invalidateQueries({ queryKey: [name] })));
}

/** The ids of writes whose fate is unknown, by what they asked. */
const unanswered = new Map<string, string>();

/** A write. If its reply is lost, trying it again uses the same request id, and so acts once. */
export async function write<Name extends keyof Calls>(
  name: Name,
  request: Omit<RequestOf<Name>, "requestId">,
): Promise<ReplyOf<Name>> {
  const key = JSON.stringify([name, request]);
  const requestId = unanswered.get(key) ?? crypto.getRandomValues(new BigUint64Array(2)).join("-");
  unanswered.delete(key);
  try {
    return await call(name, { ...request, requestId } as RequestOf<Name>);
  } catch (error) {
    if (isTransient(error)) unanswered.set(key, requestId);
    throw error;
  }
}

/** Runs one piece of work at a time, tells the player if it fails, and says whether it is busy. */
export function useTask(): [run: (work: () => Promise<unknown>) => void, busy: boolean] {
  const running = useRef(false);
  const [busy, setBusy] = useState(false);
  const run = (work: () => Promise<unknown>): void => {
    if (running.current) return;
    setBusy((running.current = true));
    void work()
      .catch((error: unknown) => notify({ text: sentence(error), tone: "bad" }))
      .finally(() => setBusy((running.current = false)));
  };
  return [run, busy];
}
