// A skill's nodes or recipes, by level. A row keeps its place and its height whatever happens.
import type { idle } from "@reprise/client";
import { useState, type ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { levelOf } from "../../game/levels.ts";
import {
  Button,
  Card,
  Chips,
  count,
  Quantity,
  Row,
  Rows,
  shortCount,
  spelt,
  Tag,
  ticks,
} from "../../kit/index.ts";
import { useAddress } from "../../shell/address.ts";

interface Recipe {
  id: string;
  category?: string;
  inputs?: { item: string; qty?: number }[];
}

function Inputs({ activity }: { activity: string }): ReactNode {
  const { catalog, state } = useHero();
  return catalog
    .entries<Recipe>("recipes")
    .get(activity)
    ?.inputs?.map(({ item, qty = 1 }) => {
      const held = state.bank[item] ?? "0";
      return (
        <span key={item} className={Number(held) < qty ? "short" : ""}>
          {count(qty)} × {catalog.item(item).name} ({shortCount(held)})
        </span>
      );
    });
}

function Activity({ rate, cycles }: { rate: idle.Rate; cycles: number }): ReactNode {
  const hero = useHero();
  const { catalog, state, send } = hero;
  const { activity, open, level } = rate;
  const waitsOnAnotherSkill = !open && Number(level) <= levelOf(hero, rate.skill).level;
  const thing = catalog.activity(activity);
  const isCurrent = state.action?.activity === activity;
  const order = { activity, count: cycles };
  const detail = (
    <span className="lines">
      <span>
        Level {level}
        <span className="wide-only"> · {ticks(rate.cycleTicks)}</span>
        {waitsOnAnotherSkill && ` · ${rate.obstacle}`}
        {open && ` · ${shortCount(rate.xpPerHour)} xp/h`}
        {open && <span className="wide-only"> · {shortCount(rate.coinsPerHour)} coins/h</span>}
      </span>
      <Inputs activity={activity} />
    </span>
  );
  return (
    <Row
      thing={open ? thing : { ...thing, badges: ["locked", ...thing.badges] }}
      title={
        <>
          {thing.name} {thing.badges.includes("quick") && <Tag tone="gold">quick</Tag>}
        </>
      }
      detail={detail}
      look={isCurrent ? "current" : open ? undefined : "faded"}
    >
      {/* They can be pressed when something is lacking, and the rules then say what. */}
      <Button
        look={open ? undefined : "quiet"}
        aria-label={`Start ${thing.name}`}
        onPress={() => send({ start: order })}
      >
        {open ? "Start" : "Locked"}
      </Button>
      <Button
        look="quiet"
        aria-label={`Queue ${thing.name}`}
        isDisabled={!open}
        onPress={() => send({ enqueue: order })}
      >
        +<span className="wide-only">Queue</span>
      </Button>
    </Row>
  );
}

export function Activities({ rates }: { rates: idle.Rate[] }): ReactNode {
  const { catalog, state } = useHero();
  const recipes = catalog.entries<Recipe>("recipes");
  const categoryOf = (activity = ""): string => recipes.get(activity)?.category ?? "other";
  const categories = [...new Set(rates.map(({ activity }) => categoryOf(activity)))];
  // The address names an activity when a first step has led here.
  const wanted = useAddress()[2] ?? state.action?.activity;
  const [chosen, setChosen] = useState(categoryOf(wanted));
  const shown = categories.includes(chosen) ? chosen : categories[0];
  const [hasEnd, setHasEnd] = useState(false);
  const [cycles, setCycles] = useState(10);

  const howLong = (
    <Chips
      label="How long to work"
      choices={{ endless: "No end", counted: "A set number" }}
      chosen={hasEnd ? "counted" : "endless"}
      onChoose={(key) => setHasEnd(key === "counted")}
    />
  );
  const crafts = rates.some(({ activity }) => recipes.has(activity));
  return (
    <Card title={crafts ? "Recipes" : "Places"} aside={howLong} className="activities">
      {hasEnd && <Quantity label="Cycles" value={cycles} onChange={setCycles} />}
      {categories.length > 1 && (
        <Chips
          label="Kind of recipe"
          choices={Object.fromEntries(categories.map((key) => [key, spelt(key)]))}
          chosen={shown}
          onChoose={setChosen}
        />
      )}
      <Rows>
        {rates
          .filter(({ activity }) => categoryOf(activity) === shown)
          .map((rate) => (
            <Activity key={rate.activity} rate={rate} cycles={hasEnd ? cycles : 0} />
          ))}
      </Rows>
    </Card>
  );
}
