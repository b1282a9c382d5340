// One slot: what is in it, and the change that each piece in the bank would make.
import type { idle } from "@reprise/client";
import type { ReactNode } from "react";
import { usualFoe } from "../../game/fights.ts";
import { useHero, type Hero } from "../../game/hero.ts";
import {
  banked,
  changes,
  effectsOf,
  holdingOf,
  itemOf,
  stockOf,
  swingChange,
  type Slot,
} from "../../game/items.ts";
import {
  Button,
  count,
  Empty,
  enumWords,
  Row,
  Rows,
  sentence,
  useSteady,
} from "../../kit/index.ts";
import "./equipment.css";

function changeInFigures({ ask }: Hero, item: string): string[] {
  const [now, then] = [ask("sheet"), ask("preview", { command: { equip: { item } } }).sheet];
  const by = (key: keyof idle.Fighter): number => then.fighter[key] - now.fighter[key];
  return [
    ...(then.style === now.style ? [] : [`fight by ${enumWords(then.style)}`]),
    ...changes({ attack: by("attack"), strength: by("strength"), defence: by("defence") }),
    ...swingChange(by("swingTicks")),
  ];
}

/** Where a piece is measured: in the best work that it helps, or else in the usual fight. */
function trialOf(hero: Hero, item: string): string | undefined {
  const { stats, xpBoost } = itemOf(hero.catalog, item);
  if (!stats?.gather && !xpBoost?.skill) return usualFoe(hero);
  const helps = ({ activity }: idle.Rate): boolean =>
    hero.ask("gear", { activity }).worths.some((worth) => worth.item === item);
  return hero.ask("best-xp", { skill: xpBoost?.skill ?? "" }).rates.find(helps)?.activity;
}

function changeInRates(hero: Hero, item: string, worn: string): string {
  const activity = trialOf(hero, item);
  if (!activity) return "";
  const { worths } = hero.ask("gear", { activity });
  const by = (key: "xpPerHour" | "damagePerHour"): number => {
    const of = (id: string): number => Number(worths.find((one) => one.item === id)?.[key] ?? 0);
    return of(item) - of(worn);
  };
  const told = changes({ xp: by("xpPerHour"), damage: by("damagePerHour") }).join(" and ");
  return told && `${told} an hour at ${hero.catalog.activity(activity).name}`;
}

function Piece({ item, slot }: { item: string; slot: Slot }): ReactNode {
  const hero = useHero();
  const thing = hero.catalog.item(item);
  const worn = hero.state.worn[slot];
  const obstacle = holdingOf(hero, item)?.obstacle;
  const stock = stockOf(hero, item);
  const told = (): string => {
    if (obstacle) return sentence(obstacle);
    if (worn === item || stock === 0) return `${stock > 0 ? count(stock) : "None"} in the bank.`;
    const parts = [changeInFigures(hero, item).join(", "), changeInRates(hero, item, worn)];
    return parts.filter(Boolean).map(sentence).join(" ") || "No change.";
  };
  return (
    <Row
      thing={thing}
      title={thing.name}
      detail={told()}
      look={worn === item ? "current" : obstacle ? "faded" : undefined}
    >
      <Button
        aria-label={`Wear ${thing.name}`}
        isDisabled={!!obstacle}
        isPending={worn === item || stock === 0}
        onPress={() => hero.send({ equip: { item } })}
      >
        Wear
      </Button>
    </Row>
  );
}

export function Fitting({ slot }: { slot: Slot }): ReactNode {
  const hero = useHero();
  const { catalog, state, ask, send } = hero;
  const worn = state.worn[slot];
  const thing = worn ? catalog.item(worn) : undefined;
  const pieces = useSteady(banked(hero, (item) => item.slot === slot));
  const isIdle = slot === "ammo" && !ask("sheet").ammo;
  const effects = isIdle ? "No use with this weapon" : effectsOf(hero, worn);
  return (
    <div className="stack fitting">
      <Rows>
        <Row
          thing={thing ?? catalog.sign("equipment")}
          title={thing?.name ?? "Nothing"}
          look={thing ? undefined : "faded"}
          detail={
            thing ? `${effects && sentence(effects)} ${thing.description}` : "The slot is empty."
          }
        >
          <Button
            isPending={!worn}
            onPress={() => send({ unequip: { slot: `SLOT_${slot.toUpperCase()}` as idle.Slot } })}
          >
            Take off
          </Button>
        </Row>
      </Rows>
      <h3>In the bank</h3>
      {pieces.length === 0 && <Empty>Nothing that fits.</Empty>}
      <Rows label="In the bank">
        {pieces.map((item) => (
          <Piece key={item} item={item} slot={slot} />
        ))}
      </Rows>
    </div>
  );
}
