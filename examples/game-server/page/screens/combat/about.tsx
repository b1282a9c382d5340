// The fight's `?` card.
import type { ReactNode } from "react";
import { bestSafeFight, prospectsOf, styleSkill, usualFoe } from "../../game/fights.ts";
import { useHero } from "../../game/hero.ts";
import { changes } from "../../game/items.ts";
import { count, Tag, ticks } from "../../kit/index.ts";
import { Lifts, Outlook, Topic } from "../skill/help.tsx";
import { deathCost } from "./risks.tsx";
import { boonOf } from "./supplies.tsx";
import { VERDICTS } from "./verdicts.ts";

function BoonWorth({ activity }: { activity: string }): ReactNode {
  const { ask, catalog, state } = useHero();
  const boon = boonOf(catalog, state.god);
  const worth = ask("boons", { activity }).worths.find(({ god }) => god === state.god);
  const told = changes({ xp: Number(worth?.xpPerHour), damage: Number(worth?.damagePerHour) });
  if (!boon || told.length === 0) return null;
  return `Against ${catalog.activity(activity).name}, ${boon.name} makes ${told.join(" and ")} an hour.`;
}

export function AboutFights(): ReactNode {
  const hero = useHero();
  const { catalog } = hero;
  const { fighter, maxHit } = hero.ask("sheet");
  const foe = usualFoe(hero);
  const rate = prospectsOf(hero).get(foe ?? "")?.rate;
  return (
    <>
      <p>
        You and the monster each swing on your own clock. Attack against defence decides whether a
        blow lands, and strength how hard. You swing every {ticks(fighter.swingTicks)}, for up to{" "}
        {count(maxHit)}. Xp is paid for each point of damage, to your style and to your hitpoints.
      </p>
      <Topic title="Two styles">
        <p>
          A blade, a spear or bare hands train {catalog.skill(catalog.fightingSkill()).name}, and
          javelins in the ammo slot help. A staff trains{" "}
          {catalog.skill(catalog.castingSkill()).name}, and will not fight without marks there. Each
          blow that lands uses one. Every monster is weak to one style, and takes harder blows from
          it.
        </p>
      </Topic>
      <Topic title="Staying alive">
        <p>
          Wounds close by themselves only out of a fight. In one, you eat just before the monster
          swings, if you are below the share that you chose. Running out of food does not stop the
          fight. {deathCost(hero)}
        </p>
        {Object.values(VERDICTS).map(({ word, tone, meaning }) => (
          <p key={word}>
            <Tag tone={tone}>{word}</Tag> {meaning}
          </p>
        ))}
      </Topic>
      <Topic title="Favour">
        <p>
          Your god&apos;s boon holds while there is favour. Fighting uses it up, and then your
          offering is burnt for more. {foe && <BoonWorth activity={foe} />}
        </p>
      </Topic>
      <Lifts rates={rate ? [rate] : []} />
      <Topic title="How to climb">
        <p>Fight the best monster that is safe, in the style that it is weak to.</p>
        <Outlook skill={styleSkill(hero)} best={bestSafeFight(hero)} />
      </Topic>
    </>
  );
}
