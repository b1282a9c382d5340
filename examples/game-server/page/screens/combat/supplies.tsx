// What a fight uses up: food, and the offerings that keep a god's boon.
import { useState, type ReactNode } from "react";
import type { Catalog } from "../../game/catalog.ts";
import { godsOf } from "../../game/gods.ts";
import { useHero } from "../../game/hero.ts";
import { banked, effectsOf, stockOf } from "../../game/items.ts";
import {
  Button,
  Card,
  Chips,
  count,
  Dialog,
  duration,
  Empty,
  percent,
  Row,
  Rows,
  Tag,
  ticks,
  useSteady,
} from "../../kit/index.ts";

const EAT_AT_BP = ["2500", "5000", "7500"];

const SUPPLIES = {
  food: { stat: "heal", set: "setFood", use: "eat", verb: "Eat", lack: "Cook some fish." },
  offering: {
    stat: "favour",
    set: "setOffering",
    use: "offer",
    verb: "Burn",
    lack: "Forage for some.",
  },
} as const;
type Kind = keyof typeof SUPPLIES;

function Stock({ item }: { item: string }): ReactNode {
  const hero = useHero();
  const parts = [`${count(stockOf(hero, item))} left`, effectsOf(hero, item)];
  return <span className="one-line">{parts.filter(Boolean).join(", ")}</span>;
}

function Choice({ kind, onClose }: { kind: Kind; onClose: () => void }): ReactNode {
  const hero = useHero();
  const { stat, set, lack } = SUPPLIES[kind];
  const items = useSteady(banked(hero, ({ stats }) => stats?.[stat]));
  const choose = (item: string): void => {
    if (hero.send({ [set]: { item } })) onClose();
  };
  const actions = (
    <>
      {hero.state.combat[kind] && <Button onPress={() => choose("")}>Use none</Button>}
      <Button onPress={onClose}>Close</Button>
    </>
  );
  return (
    <Dialog title={`Your ${kind}`} onClose={onClose} actions={actions}>
      {items.length === 0 && <Empty>The bank has nothing that will do. {lack}</Empty>}
      <Rows>
        {items.map((item) => {
          const thing = hero.catalog.item(item);
          const look = hero.state.combat[kind] === item ? "current" : undefined;
          return (
            <Row
              key={item}
              thing={thing}
              title={thing.name}
              detail={<Stock item={item} />}
              look={look}
            >
              <Button aria-label={`Use ${thing.name}`} onPress={() => choose(item)}>
                Use
              </Button>
            </Row>
          );
        })}
      </Rows>
    </Dialog>
  );
}

function Supply({ kind }: { kind: Kind }): ReactNode {
  const { state, catalog, send } = useHero();
  const { use, verb } = SUPPLIES[kind];
  const [isChoosing, setChoosing] = useState(false);
  const item = state.combat[kind];
  const thing = item ? catalog.item(item) : undefined;
  return (
    <Rows>
      <Row
        thing={thing}
        title={<span className="one-line">{thing?.name ?? `No ${kind}`}</span>}
        detail={item ? <Stock item={item} /> : "None is chosen."}
      >
        <Button aria-label={`Choose ${kind}`} onPress={() => setChoosing(true)}>
          Choose
        </Button>
        <Button isDisabled={!item} onPress={() => send({ [use]: {} })}>
          {verb}
        </Button>
        {isChoosing && <Choice kind={kind} onClose={() => setChoosing(false)} />}
      </Row>
    </Rows>
  );
}

export function Food(): ReactNode {
  const { state, send } = useHero();
  const { eatAtBp } = state.combat;
  const choices = Object.fromEntries([...EAT_AT_BP, eatAtBp].map((bp) => [bp, percent(bp)]));
  return (
    <Card title="Food" className="supply">
      <Supply kind="food" />
      <div className="inline">
        <span className="dim">Eat below</span>
        <Chips
          label="Eat below"
          choices={choices}
          chosen={eatAtBp}
          onChoose={(bp) => send({ setEatAt: { bp } })}
        />
      </div>
    </Card>
  );
}

/** A god's help in a fight, in words. */
export function boonOf(
  catalog: Catalog,
  god: string,
): { name: string; effect: string } | undefined {
  const boon = godsOf(catalog).get(god)?.perks?.combat;
  if (!boon) return undefined;
  const { name, kind, fraction = 0, everyTicks } = boon;
  const effect = everyTicks
    ? `a hitpoint back every ${ticks(everyTicks)}`
    : `+${percent(fraction * 10_000)} ${kind}`;
  return { name, effect };
}

export function Favour(): ReactNode {
  const { state, catalog, ask } = useHero();
  const boon = boonOf(catalog, state.god);
  const { favour } = state.combat;
  const holds = ask("sheet").boonHolds;
  const aside = (
    <Tag tone={holds ? "good" : undefined}>
      {favour === "0" ? "None" : `${duration(Number(favour) * 1000)} of fighting`}
    </Tag>
  );
  return (
    <Card title="Favour" className="supply" aside={aside}>
      <Supply kind="offering" />
      <p className="dim">
        {boon ? (
          <>
            <b className={holds ? "good" : ""}>{boon.name}</b>, from {catalog.god(state.god).name}:{" "}
            {boon.effect} while there is favour.
          </>
        ) : (
          "You have no god's boon to spend favour on."
        )}
      </p>
    </Card>
  );
}
