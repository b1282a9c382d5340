// What interrupts: one dialog at a time, and the news that needs no answer.
import type { ReactNode } from "react";
import { useEvents, useHero, useSession } from "../game/hero.ts";
import { notify } from "../kit/index.ts";
import { useStore } from "../kit/store.ts";
import { LevelUp } from "./level-up.tsx";
import { newsOf } from "./news.ts";
import { Recap } from "./recap.tsx";
import { Welcome } from "./welcome.tsx";
import "./moments.css";

/** The events that are told on any screen. The rest are only in the feed. */
const NOTICED = new Set([
  ...["rareDrop", "found", "trophy", "stepDone", "stopped", "finished", "died", "ambushed"],
  ...["raised", "cashedOut", "settled", "granted", "revoked"],
]);

export function Moments(): ReactNode {
  const { catalog } = useHero();
  const session = useSession();
  const absence = useStore(session.absence);
  useEvents(({ event, cause }) => {
    if (document.hidden || !Object.keys(event).some((kind) => NOTICED.has(kind))) return;
    const lines = newsOf(session, catalog, { event, cause });
    for (const line of event.found ? lines : lines.slice(0, 1)) notify(line);
  }, "start");
  return (
    <>
      {absence ? (
        <Recap absence={absence} onClose={() => session.absence.set(undefined)} />
      ) : (
        <Welcome />
      )}
      <LevelUp />
    </>
  );
}
