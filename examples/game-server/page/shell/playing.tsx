// The page of a player who is signed in.
import type { ReactNode } from "react";
import { useSession } from "../game/hero.ts";
import { Confirmation } from "../kit/index.ts";
import { Notices } from "../kit/notices.tsx";
import { useStore } from "../kit/store.ts";
import { sentence } from "../kit/words.ts";
import { Moments } from "../moments/index.tsx";
import { Calm } from "./calm.tsx";
import { Shell } from "./shell.tsx";
import { Undone } from "./undone.tsx";

const STOPS = {
  superseded: ["Playing elsewhere", "This game is now open on another device.", "Play here"],
  "signed-out": ["Signed out", "Your hero works on meanwhile.", "Sign in"],
  outdated: ["The game has been updated", "Reload to get the new version.", "Reload"],
  failed: ["The game has stopped", "Your last save is safe.", "Reload"],
} as const;

export function Playing(): ReactNode {
  const session = useSession();
  const isOpen = useStore(session.hero) !== undefined;
  const stop = useStore(session.stop);
  const status = useStore(session.status);

  if (stop) {
    const [title, text, action] = STOPS[stop.why];
    // Only the player restarts it, or two devices would take the game from each other for ever.
    return (
      <Calm title={title} action={action} more={<Undone />}>
        {stop.why === "failed" && `${sentence(stop.detail)} `}
        {text}
      </Calm>
    );
  }
  if (!isOpen) {
    return status?.state === "offline" ? (
      <Calm title="Out of reach">The server does not answer. This page keeps trying.</Calm>
    ) : (
      <Calm title="Catching up">Seeing what your hero has done meanwhile.</Calm>
    );
  }
  return GAME;
}

/** One element, so that React does not draw it all again whenever the status changes. */
const GAME = (
  <>
    <Shell />
    <Moments />
    <Confirmation />
    <Notices />
  </>
);
