import type { ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { levelOf } from "../../game/levels.ts";
import { Meter, xp } from "../../kit/index.ts";
import "./skill.css";

/** A skill's level and the way to the next, for a screen's heading. */
export function Level({ skill }: { skill: string }): ReactNode {
  const hero = useHero();
  const { level, xpTenths, tenthsToGo, share } = levelOf(hero, skill);
  return (
    <div className="level">
      <p>
        <b>Level {level}</b>
        <small>{xp(xpTenths)}</small>
      </p>
      <Meter
        label={`${hero.catalog.skill(skill).name}, to the next level`}
        share={share}
        tone="gold"
      />
      <small>{tenthsToGo > 0 ? `${xp(tenthsToGo + 9)} to go` : "The top"}</small>
    </div>
  );
}
