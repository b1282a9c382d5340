// Passing news, in a corner. It takes no presses, so it never stands between a player and a button.
import type { ReactNode } from "react";
import { Icon, type Thing } from "./icon.tsx";
import type { Tone } from "./layout.tsx";
import { Store, useStore } from "./store.ts";

const SHOWN_MS = 7000;
const MOST_SHOWN = 4;

export interface Notice {
  text: string;
  note?: string;
  thing?: Thing;
  tone?: Tone;
}

const shown = new Store<(Notice & { key: number })[]>([]);
let lastKey = 0;

export function notify(notice: Notice): void {
  const key = ++lastKey;
  const others = shown.get().filter(({ text }) => text !== notice.text);
  shown.set([...others, { ...notice, key }].slice(-MOST_SHOWN));
  setTimeout(() => shown.set(shown.get().filter((other) => other.key !== key)), SHOWN_MS);
}

/** Drawn once. React Aria leaves a live region alone while a dialog hides the rest. */
export function Notices(): ReactNode {
  return (
    <div id="notices" role="status" data-live-announcer="true">
      {useStore(shown).map(({ key, text, note, thing, tone }) => (
        <div key={key} className="notice" data-tone={tone}>
          {thing && <Icon thing={thing} />}
          <div className="label">
            <bdi>{text}</bdi>
            {note && <small>{note}</small>}
          </div>
        </div>
      ))}
    </div>
  );
}
