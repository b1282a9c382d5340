// The bar over every screen: what the hero is doing, the purse, and whether all is saved.
import type { SyncStatus } from "@reprise/client";
import type { ReactNode } from "react";
import { useHero, useLiveState, useSession } from "../game/hero.ts";
import { Coins, count, Icon, Meter } from "../kit/index.ts";
import { useStore } from "../kit/store.ts";

function inWords({ state, unsent, unstored }: SyncStatus): string {
  const waiting = `${count(unsent)} ${unstored > 0 ? "unsaved" : "kept here"}`;
  return {
    "catching-up": "Catching up",
    saved: "Saved",
    saving: "Saving",
    offline: unsent > 0 ? `Offline, ${waiting}` : "Offline",
    stopped: "Paused",
  }[state];
}

function Status(): ReactNode {
  const status = useStore(useSession().status);
  return (
    <span id="status" data-state={status?.state}>
      {status && inWords(status)}
      {status?.mirror && (
        <small title="Another tab runs the game. Orders go through it.">Mirror</small>
      )}
    </span>
  );
}

/** How far the hero is through this cycle of work, or this swing. */
export function CycleMeter(): ReactNode {
  const { action } = useLiveState();
  const share = action ? (Number(action.elapsedTicks) + 1) / Number(action.durationTicks) : 0;
  return <Meter label="This cycle" share={share} />;
}

export function Bar(): ReactNode {
  const { state, catalog } = useHero();
  const doing = state.action && catalog.activity(state.action.activity);
  return (
    <header className="bar">
      <div className="doing">
        {doing && <Icon thing={doing} size={28} />}
        <div>
          <span className={doing ? "" : "dim"}>{doing?.name ?? "Resting"}</span>
          {doing && <CycleMeter />}
        </div>
      </div>
      <span id="purse">
        <Coins amount={state.coins} />
      </span>
      <Status />
    </header>
  );
}
