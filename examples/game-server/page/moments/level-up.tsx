import type { idle } from "@reprise/client";
import { useEffect, useState, type ReactNode } from "react";
import { useEvents, useHero } from "../game/hero.ts";
import { Icon } from "../kit/index.ts";

const SHOWN_MS = 4500;
const MOST_NAMED = 3;

function Banner({ skill, from, to }: idle.Levelled): ReactNode {
  const { catalog, ask } = useHero();
  const thing = catalog.skill(skill);
  const opened = ask("rates", { skill })
    .rates.filter(
      ({ level, open }) => open && Number(level) > Number(from) && Number(level) <= Number(to),
    )
    .map(({ activity }) => catalog.activity(activity).name);
  return (
    <div className="level-up">
      <Icon thing={thing} size={52} />
      <div>
        <b>
          {thing.name} level {to}
        </b>
        {opened.length > 0 && (
          <p className="dim">
            Opens {opened.slice(0, MOST_NAMED).join(", ")}
            {opened.length > MOST_NAMED && " and more"}
          </p>
        )}
      </div>
    </div>
  );
}

export function LevelUp(): ReactNode {
  const [shown, setShown] = useState<{ key: number; levelled: idle.Levelled }>();
  useEvents(({ key, event: { levelled } }) => levelled && setShown({ key, levelled }));
  useEffect(() => {
    const timer = setTimeout(() => setShown(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div id="level-up" role="status">
      {shown && <Banner key={shown.key} {...shown.levelled} />}
    </div>
  );
}
