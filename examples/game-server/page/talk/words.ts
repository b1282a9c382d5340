import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Place, WordPage } from "../../api/talk.ts";
import { call, queries } from "../server.ts";
import { addressOf, useHearing, watched } from "./hearing.ts";

/** A talk's words, kept up to date and marked as read for as long as they are drawn. */
export function useWords(place: Place): [UseQueryResult<WordPage>, earlier: () => Promise<void>] {
  const hearing = useHearing();
  // Turning away changes what a room has said, and so begins it afresh.
  const queryKey = ["words", place, "room" in place ? (hearing?.turnedFrom ?? []) : []];
  const held = () => queries.getQueryData<WordPage>(queryKey);

  const query = useQuery({
    queryKey,
    gcTime: 0,
    queryFn: async () => {
      const page = await call("words", { place, after: held()?.words.at(-1)?.id });
      const before = held();
      // If there are more, those held do not join on to these.
      return before && !page.more ? { ...before, words: [...before.words, ...page.words] } : page;
    },
  });
  const { data, refetch } = query;
  const spelt = data?.place;
  const address = addressOf(spelt ?? place);
  const { last = 0, unread = 0 } =
    hearing?.talks.find((talk) => addressOf(talk.place) === address) ?? {};
  const newest = data?.words.at(-1)?.id ?? 0;

  useEffect(() => {
    watched.set(address);
    return () => watched.set(undefined);
  }, [address]);

  // Whichever fails is tried again after the next poll.
  useEffect(() => {
    if (!spelt) return;
    if (last > newest) void refetch();
    else if (unread > 0) call("mark-read", { place: spelt, upTo: newest }).catch(() => {});
  }, [hearing, spelt, last, newest, unread, refetch]);

  async function earlier(): Promise<void> {
    const before = held()?.words[0]?.id;
    const page = await call("words", { place, before });
    const { words = [] } = held() ?? {};
    if (words[0]?.id === before)
      queries.setQueryData(queryKey, { ...page, words: [...page.words, ...words] });
  }
  return [query, earlier];
}
