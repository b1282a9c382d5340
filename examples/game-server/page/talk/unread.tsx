import type { ReactNode } from "react";
import { MOST_UNREAD, type Place } from "../../api/talk.ts";
import { Tag } from "../kit/index.ts";
import { useStore } from "../kit/store.ts";
import { addressOf, useHearing, watched } from "./hearing.ts";

/** How many words wait in one talk. Given none, in all but the wheel's, which is for its table. */
export function Unread({ at }: { at?: Place }): ReactNode {
  const onScreen = useStore(watched);
  const counts = (address: string) =>
    address !== onScreen &&
    (at ? address === addressOf(at) : address !== addressOf({ room: "wheel" }));
  const waiting = (useHearing()?.talks ?? [])
    .filter(({ place }) => counts(addressOf(place)))
    .reduce((sum, { unread }) => sum + unread, 0);
  if (waiting === 0) return null;
  return (
    <Tag tone="gold">
      {waiting < MOST_UNREAD ? waiting : `${MOST_UNREAD - 1}+`}
      <span className="unseen"> unread</span>
    </Tag>
  );
}
