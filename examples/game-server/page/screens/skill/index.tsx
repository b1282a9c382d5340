// The screen of a skill that gathers or crafts.
import type { idle } from "@reprise/client";
import type { ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { Screen } from "../../kit/index.ts";
import { About, lineOf } from "./about.tsx";
import { Activities } from "./activities.tsx";
import { AtWork } from "./at-work.tsx";
import { Feed } from "./feed.tsx";
import { Help } from "./help.tsx";
import { Level } from "./level.tsx";
import { Queue } from "./queue.tsx";
import { Slab } from "./slab.tsx";

const isDrop = (event: idle.Event): boolean => !(event.swung ?? event.ate ?? event.offered);

export function Skill({ skill }: { skill: string }): ReactNode {
  const { catalog, ask } = useHero();
  const thing = catalog.skill(skill);
  // Sorcery is also a way to fight, but its monsters are on the combat screen.
  const { rates: all } = ask("rates", { skill });
  const rates = catalog
    .activityIds()
    .flatMap((id) => all.find(({ activity }) => activity === id) ?? [])
    .sort((a, b) => Number(a.level) - Number(b.level));
  const help = (
    <Help title={thing.name}>
      <About skill={skill} rates={rates} />
    </Help>
  );
  return (
    <Screen
      title={thing.name}
      thing={thing}
      line={lineOf(skill)}
      help={help}
      aside={<Level skill={skill} />}
    >
      <div className="columns">
        <div className="stack">
          <AtWork />
          <Activities rates={rates} />
        </div>
        <div className="stack">
          <Feed title="Drops" hint="What your hero brings in shows here." shows={isDrop} />
          <Slab waters={rates.map(({ activity }) => activity)} />
          <Queue />
        </div>
      </div>
    </Screen>
  );
}
