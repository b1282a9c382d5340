// What happened while the player was away.
import type { idle } from "@reprise/client";
import { linesOf, type Line } from "@reprise/viewer/games/idle";
import { Fragment, type ReactNode } from "react";
import type { Catalog } from "../game/catalog.ts";
import { useHero } from "../game/hero.ts";
import type { Absence } from "../game/session.ts";
import { Button, count, counted, Dialog, duration, Icon, ticks, xp } from "../kit/index.ts";
import { newsOf } from "./news.ts";

/** Less than this past the cap is not worth a word. */
const NOTED_MS = 60_000;

function Lines({ title, lines }: { title: string; lines: Line[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <section className="recap">
      <h3>{title}</h3>
      <ul>
        {lines.map(({ thing, text, note, tone }, index) => (
          <li key={index} data-tone={tone}>
            <Icon thing={thing} size={28} />
            <bdi>{text}</bdi>
            <small>{note}</small>
          </li>
        ))}
      </ul>
    </section>
  );
}

function sectionsOf(recap: idle.Recap, catalog: Catalog): Record<string, Line[]> {
  const told = (events: idle.Event[]): Line[] => events.flatMap((event) => linesOf(catalog, event));
  const rare = new Set(recap.rareFinds.map(({ item }) => item));
  const stacks = (stacks: idle.Stack[], sign: string): Line[] =>
    stacks.map(({ item, qty }) => {
      const thing = catalog.item(item);
      const text = rare.has(item) ? `${thing.name}, a rare find` : thing.name;
      return { thing, text, note: sign + count(qty), tone: rare.has(item) ? "rare" : undefined };
    });
  const coin = catalog.sign("coin");
  const purse = { thing: coin, text: "Coins", note: count(recap.coins).replace(/^\d/, "+$&") };
  const ambushes = { thing: coin, text: "Ambushers driven off", note: count(recap.ambushesWon) };
  return {
    Stopped: told(recap.stops.flatMap(({ cause }) => cause ?? [])),
    Skills: recap.skills.map(({ skill, xpTenths, fromLevel, toLevel }) => {
      const thing = catalog.skill(skill);
      const rose = fromLevel !== toLevel;
      const text = rose ? `${thing.name}, level ${fromLevel} to ${toLevel}` : thing.name;
      return { thing, text, note: `+${xp(xpTenths)}`, tone: rose ? "good" : undefined };
    }),
    Work: [
      ...recap.work.map(({ activity, successes }) => {
        const thing = catalog.activity(activity);
        return { thing, text: thing.name, note: counted(successes, "time") };
      }),
      ...(recap.ambushesWon === "0" ? [] : [ambushes]),
      ...told(recap.trophies.map((trophy) => ({ trophy }))),
      ...told(recap.firstSteps.map((step) => ({ stepDone: { step, reward: "0" } }))),
    ],
    Bank: [
      ...(recap.coins === "0" ? [] : [purse]),
      ...stacks(recap.gained, "+"),
      ...stacks(recap.used, "−"),
    ],
  };
}

export function Recap({ absence, onClose }: { absence: Absence; onClose: () => void }): ReactNode {
  const { catalog, ask, session } = useHero();
  const { recaps, earlier, playedMs, lostToCapMs, arrived } = absence;
  const idleTicks = Number(recaps.at(-1)?.idleTicks ?? 0);
  const action = (
    <Button look="primary" autoFocus onPress={onClose}>
      Carry on
    </Button>
  );
  return (
    <Dialog title="Welcome back" onClose={onClose} actions={action}>
      <p className="dim">
        {playedMs > 0 && !earlier && `You were away for ${duration(playedMs + lostToCapMs)}.`}
        {lostToCapMs >= NOTED_MS &&
          ` Your hero works for at most ${ticks(ask("sheet").capTicks)} alone, so ${duration(lostToCapMs)} was not played.`}
        {idleTicks > 0 && ` For the last ${ticks(idleTicks)} of play there was nothing to do.`}
      </p>
      <Lines
        title="While you were gone"
        lines={arrived.flatMap((heard) => newsOf(session, catalog, heard))}
      />
      {earlier && (
        <section className="recap">
          <h3>Before the game was updated</h3>
          <pre>{earlier}</pre>
        </section>
      )}
      {recaps.map((recap, leg) => (
        <Fragment key={leg}>
          {(leg > 0 || earlier) && <p className="dim">And then:</p>}
          {Object.entries(sectionsOf(recap, catalog)).map(([title, lines]) => (
            <Lines key={title} title={title} lines={lines} />
          ))}
        </Fragment>
      ))}
    </Dialog>
  );
}
