// What the hero can lose, and the standing orders about it.
import type { ReactNode } from "react";
import { useHero, type Hero } from "../../game/hero.ts";
import {
  Card,
  Coins,
  count,
  counted,
  percent,
  Row,
  Rows,
  Switch,
  Tag,
  ticks,
} from "../../kit/index.ts";

/** What a death would cost just now, at worst. */
export function deathCost({ ask, catalog }: Hero): string {
  const { atRisk, fare } = ask("danger");
  const dearest = [...atRisk].sort((a, b) => Number(b.fee) - Number(a.fee));
  const lost = dearest.find((risk) => risk.lost);
  if (!dearest[0]) return "You wear nothing that a death could take.";
  if (lost) return `A death could destroy your ${catalog.item(lost.item).name}.`;
  if (fare.item)
    return `A death would cost one ${catalog.item(fare.item).name}, of your ${count(fare.qty)}.`;
  return `A death would cost up to ${counted(dearest[0].fee, "coin")}.`;
}

export function Ferryman(): ReactNode {
  const hero = useHero();
  const { state, catalog, ask, send } = hero;
  const { atRisk, fare } = ask("danger");
  return (
    <Card title="The ferryman" className="ferryman">
      <Switch
        isSelected={state.combat.payFerryman}
        onChange={(pay) => send({ setFerryman: { pay } })}
      >
        Pay him to spare what I wear
      </Switch>
      <p className="dim">{deathCost(hero)}</p>
      {!fare.item && atRisk.length > 0 && (
        <Rows label="His fee for each item">
          {atRisk.map(({ item, fee, lost }) => (
            <Row key={item} thing={catalog.item(item)} title={catalog.item(item).name}>
              {lost && <Tag tone="bad">At risk</Tag>}
              <Coins amount={fee} />
            </Row>
          ))}
        </Rows>
      )}
    </Card>
  );
}

export function Road(): ReactNode {
  const { state, catalog, ask, send } = useHero();
  const { bonusBp, gapTicks, routBp, ambusher, winBp, wound } = ask("danger").road;
  return (
    <Card title="The road">
      <Switch isSelected={state.road.open} onChange={(open) => send({ setRoad: { open } })}>
        Leave the road open
      </Switch>
      <p className="dim">
        Kills pay {percent(bonusBp)} more coins, but other work is ambushed every{" "}
        {ticks(gapTicks.least)} to {ticks(gapTicks.most)}. A rout stops the work and costs{" "}
        {percent(routBp)} of your purse.
      </p>
      {ambusher && (
        <Rows>
          <Row
            thing={catalog.activity(ambusher)}
            title={catalog.activity(ambusher).name}
            detail={`You would win ${percent(winBp)} of the time, at a cost of ${count(wound)} health.`}
          />
        </Rows>
      )}
    </Card>
  );
}
