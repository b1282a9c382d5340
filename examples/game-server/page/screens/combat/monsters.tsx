// The zones, and what lives in each.
import type { idle } from "@reprise/client";
import { useState, type ReactNode } from "react";
import {
  foeOf,
  isRisky,
  monstersOf,
  prospectsOf,
  usualFoe,
  type Monster,
  type Prospect,
} from "../../game/fights.ts";
import { useHero, type Hero } from "../../game/hero.ts";
import {
  Button,
  Card,
  Chips,
  Coins,
  confirm,
  count,
  Dialog,
  Facts,
  notify,
  percent,
  Quantity,
  Row,
  Rows,
  sentence,
  shortCount,
  Switch,
  Tag,
  ticks,
} from "../../kit/index.ts";
import { Topic } from "../skill/help.tsx";
import { deathCost } from "./risks.tsx";
import { VERDICTS } from "./verdicts.ts";

/** Why to think twice, if there is a reason. Even a safe fight kills once the food is gone. */
function warningOf({ ask }: Hero, threat: idle.Threat, isEndless: boolean): string | undefined {
  if (isRisky(threat)) return VERDICTS[threat.verdict].meaning;
  const lasts = Number(threat.foodTicks) + Number(threat.ticksToFall);
  const wouldFall =
    isEndless && threat.ticksToFall !== "0" && lasts < Number(ask("sheet").capTicks);
  if (!wouldFall || !ask("danger").atRisk.some(({ lost }) => lost)) return undefined;
  return `Left alone, with the food that you have, you would fall in about ${ticks(lasts)}.`;
}

/** Starts or queues a fight, and asks first if the hero may well die of it. */
async function fight(
  hero: Hero,
  { threat, rate }: Prospect,
  how: "start" | "enqueue",
  swings = 0,
): Promise<boolean> {
  const thing = hero.catalog.activity(threat.monster);
  const warning = warningOf(hero, threat, swings === 0);
  if (warning && !rate.obstacle) {
    const body = `${warning} ${deathCost(hero)}`;
    const question = { title: `Fight ${thing.name}?`, body, action: "Fight anyway", danger: true };
    if (!(await confirm(question))) return false;
  }
  const isTaken = hero.send({ [how]: { activity: threat.monster, count: swings } });
  if (isTaken && how === "enqueue") notify({ thing, text: `Queued: ${thing.name}` });
  return isTaken;
}

function Verdict({ prospect }: { prospect: Prospect }): ReactNode {
  const { word, tone } = VERDICTS[prospect.threat.verdict];
  return <Tag tone={tone}>{word}</Tag>;
}

function Drops({ prospect }: { prospect: Prospect }): ReactNode {
  const { catalog } = useHero();
  const often = (perHour: number): string =>
    perHour >= 2 / 3
      ? `${count(Math.round(perHour))} an hour`
      : `one in ${count(Math.round(1 / perHour))} h`;
  return (
    <Topic title="Drops">
      <Rows>
        {prospect.rate.yields.map(({ item, perThousandHours }) => (
          <Row key={item} thing={catalog.item(item)} title={catalog.item(item).name}>
            <small className="dim">{often(Math.max(1, Number(perThousandHours)) / 1000)}</small>
          </Row>
        ))}
      </Rows>
    </Topic>
  );
}

interface MonsterProps {
  monster: Monster;
  prospect: Prospect;
}

function Study({ monster, prospect, onClose }: MonsterProps & { onClose: () => void }): ReactNode {
  const hero = useHero();
  const thing = hero.catalog.activity(monster.id);
  const { threat, rate } = prospect;
  const [swings, setSwings] = useState(0);
  const isFed = threat.mealsPerHour !== "0";
  const order = async (how: "start" | "enqueue"): Promise<void> => {
    if (await fight(hero, prospect, how, swings)) onClose();
  };
  const actions = (
    <>
      <Button onPress={onClose}>Close</Button>
      <Button isDisabled={!rate.open} onPress={() => void order("enqueue")}>
        Queue
      </Button>
      <Button isDisabled={!rate.open} look="primary" onPress={() => void order("start")}>
        Fight
      </Button>
    </>
  );
  return (
    <Dialog title={thing.name} onClose={onClose} actions={actions}>
      <Rows>
        <Row
          thing={thing}
          title={`Level ${monster.level}, weak to ${monster.weak}`}
          detail={thing.description}
        />
      </Rows>
      <p>
        <Verdict prospect={prospect} /> {VERDICTS[threat.verdict].meaning}
      </p>
      {rate.obstacle && <p className="bad">{sentence(`${thing.name} ${rate.obstacle}`)}</p>}
      <div className="odds">
        <Facts
          facts={{
            "You hit": `${percent(threat.hero.hitBp)}, up to ${count(threat.hero.maxHit)}`,
            "It hits": `${percent(threat.foe.hitBp)}, up to ${count(threat.foe.maxHit)}`,
            "Its health": count(monster.hp),
            "A kill takes": ticks(threat.ticksToKill),
            "Unfed, you last": threat.ticksToFall === "0" ? "For ever" : ticks(threat.ticksToFall),
            "Meals an hour": isFed && count(threat.mealsPerHour),
            "Your food lasts": isFed && ticks(threat.foodTicks),
            "Xp an hour": count(rate.xpPerHour),
            "Loot an hour": <Coins amount={rate.coinsPerHour} />,
          }}
        />
      </div>
      <Switch isSelected={swings > 0} onChange={(isCounted) => setSwings(isCounted ? 100 : 0)}>
        Stop after a number of swings
      </Switch>
      {swings > 0 && <Quantity label="Swings" value={swings} onChange={setSwings} />}
      <Drops prospect={prospect} />
    </Dialog>
  );
}

function MonsterRow({ monster, prospect }: MonsterProps): ReactNode {
  const hero = useHero();
  const thing = hero.catalog.activity(monster.id);
  const [isStudied, setStudied] = useState(false);
  const isFoe = foeOf(hero)?.id === monster.id;
  const detail = (
    <span className="brief">
      <Verdict prospect={prospect} />
      <span className="one-line">Weak to {monster.weak}</span>
      <span className="one-line pay">{shortCount(prospect.rate.xpPerHour)} xp an hour</span>
    </span>
  );
  return (
    <Row
      thing={thing}
      title={thing.name}
      detail={detail}
      look={isFoe ? "current" : prospect.rate.open ? undefined : "faded"}
    >
      <Button
        look="quiet"
        aria-label={`Odds and drops of ${thing.name}`}
        onPress={() => setStudied(true)}
      >
        Odds
      </Button>
      <Button
        aria-label={`Fight ${thing.name}`}
        isDisabled={!prospect.rate.open}
        isPending={isFoe}
        onPress={() => void fight(hero, prospect, "start")}
      >
        Fight
      </Button>
      {isStudied && (
        <Study monster={monster} prospect={prospect} onClose={() => setStudied(false)} />
      )}
    </Row>
  );
}

export function Monsters(): ReactNode {
  const hero = useHero();
  const { catalog } = hero;
  const monsters = monstersOf(catalog);
  const zones = [...catalog.entries("zones").keys()];
  const [zone, setZone] = useState(
    () => monsters.get(usualFoe(hero) ?? "")?.zone ?? zones[0] ?? "",
  );
  const prospects = prospectsOf(hero);
  const rows = [...monsters.values()].flatMap((monster) => {
    const prospect = prospects.get(monster.id);
    return prospect && monster.zone === zone ? [{ monster, prospect }] : [];
  });
  const level = rows[0]?.prospect.rate.level;
  return (
    <Card title="Monsters" className="monsters">
      <Chips
        label="Zone"
        choices={Object.fromEntries(zones.map((id) => [id, catalog.zone(id).name]))}
        chosen={zone}
        onChoose={setZone}
      />
      <p className="dim">
        {level && (
          <Tag tone={rows[0]?.prospect.rate.open ? undefined : "bad"}>From level {level}</Tag>
        )}{" "}
        {catalog.zone(zone).description}
      </p>
      <Rows>
        {rows.map((row) => (
          <MonsterRow key={row.monster.id} {...row} />
        ))}
      </Rows>
    </Card>
  );
}
