import type { idle } from "@reprise/client";
import type { ReactNode } from "react";
import { styleSkill } from "../../game/fights.ts";
import { useHero } from "../../game/hero.ts";
import { Screen } from "../../kit/index.ts";
import { Feed } from "../skill/feed.tsx";
import { Help } from "../skill/help.tsx";
import { Level } from "../skill/level.tsx";
import { Queue } from "../skill/queue.tsx";
import { AboutFights } from "./about.tsx";
import { Fight } from "./fight.tsx";
import { Monsters } from "./monsters.tsx";
import { Ferryman, Road } from "./risks.tsx";
import { Favour, Food } from "./supplies.tsx";
import "./combat.css";

export function Combat(): ReactNode {
  const hero = useHero();
  const fighting = hero.catalog.fightingSkill();
  const thing = hero.catalog.skill(fighting);
  const skill = styleSkill(hero);
  const isOfFights = ({ killed, died, ambushed, found }: idle.Event): boolean =>
    !!(killed ?? died ?? ambushed) || found?.skill === fighting;
  return (
    <Screen
      title={thing.name}
      thing={thing}
      line={`Your weapon trains ${hero.catalog.skill(skill).name}.`}
      aside={<Level skill={skill} />}
      help={
        <Help title={thing.name}>
          <AboutFights />
        </Help>
      }
    >
      <div className="columns">
        <div className="stack">
          <Fight />
          <Monsters />
          <Feed title="Kill log" hint="Nothing has fallen yet." shows={isOfFights} />
        </div>
        <div className="stack">
          <Food />
          <Favour />
          <Queue />
          <Road />
          <Ferryman />
        </div>
      </div>
    </Screen>
  );
}
