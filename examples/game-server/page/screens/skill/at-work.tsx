import { useState, type ReactNode } from "react";
import { useEvents, useHero } from "../../game/hero.ts";
import { Button, Card, count, Facts, Icon, percent, ticks } from "../../kit/index.ts";
import { CycleMeter } from "../../shell/bar.tsx";

function XpPop(): ReactNode {
  const [pop, setPop] = useState<{ key: number; tenths: string }>();
  useEvents(({ key, event: { gained } }) => gained && setPop({ key, tenths: gained.xpTenths }));
  if (!pop || pop.tenths === "0") return null;
  return (
    <b key={pop.key} className="xp-pop" aria-hidden>
      +{count(Number(pop.tenths) / 10)} xp
    </b>
  );
}

/** What the hero is doing, in whichever skill. It is as tall at rest, so the list under it stays put. */
export function AtWork(): ReactNode {
  const { state, catalog, ask, send } = useHero();
  const { action } = state;
  const thing = action && catalog.activity(action.activity);
  const rate = action && ask("rates", { activity: action.activity }).rates[0];
  const [next] = state.queue;
  const plan = [
    action?.remaining !== "0" && `${count(action?.remaining ?? 0)} to go`,
    next && `Then ${catalog.activity(next.activity).name}`,
  ].filter(Boolean);
  return (
    <Card title="At work" className="at-work">
      <div className="now">
        {thing && <Icon thing={thing} size={44} />}
        <div className="label">
          <span>{thing?.name ?? "Resting"}</span>
          <small>{thing ? plan.join(". ") || thing.description : "Choose something below."}</small>
        </div>
        <XpPop />
        <Button isDisabled={!action} onPress={() => send({ stop: {} })}>
          Stop
        </Button>
      </div>
      <CycleMeter />
      <Facts
        facts={{
          Cycle: rate ? ticks(rate.cycleTicks) : "–",
          Success: rate ? percent(rate.successBp) : "–",
          "Xp / h": rate ? count(rate.xpPerHour) : "–",
          "Coins / h": rate ? count(rate.coinsPerHour) : "–",
        }}
      />
    </Card>
  );
}
