import type { idle } from "@reprise/client";
import { useState, type ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { itemOf, type Slot } from "../../game/items.ts";
import {
  capitalised,
  Card,
  count,
  Details,
  enumWords,
  Facts,
  Screen,
  ticks,
  Tiles,
} from "../../kit/index.ts";
import { Fitting } from "./fitting.tsx";

function Figures({ sheet }: { sheet: idle.Sheet }): ReactNode {
  const { attack, strength, defence, swingTicks, maxHp } = sheet.fighter;
  return (
    <Card title="In a fight">
      <Facts
        facts={{
          Style: capitalised(enumWords(sheet.style)),
          Attack: count(attack),
          Strength: count(strength),
          Defence: count(defence),
          "Max hit": count(sheet.maxHit),
          Swing: ticks(swingTicks),
          Health: count(maxHp),
        }}
      />
    </Card>
  );
}

export function Equipment(): ReactNode {
  const { ask, catalog, state } = useHero();
  const [chosen, setChosen] = useState<Slot>();
  const tools = catalog
    .itemIds()
    .map((id) => itemOf(catalog, id))
    .filter((item) => item.class === "tool");
  const isTool = (slot: Slot): boolean => tools.some((tool) => tool.slot === slot);
  const slots = Object.keys(state.worn) as Slot[];
  const rack = (title: string, slots: Slot[]): ReactNode => {
    const tiles = slots.map((slot) => {
      const thing = state.worn[slot] ? catalog.item(state.worn[slot]) : undefined;
      return {
        id: slot,
        thing,
        name: thing?.name ?? "Empty",
        note: capitalised(slot),
        isFaded: !thing,
      };
    });
    return (
      <Card title={title}>
        <Tiles
          label={title}
          tiles={tiles}
          chosen={chosen}
          onChoose={(slot) => setChosen(slot as Slot | undefined)}
        />
      </Card>
    );
  };
  return (
    <Screen
      title="Equipment"
      thing={catalog.sign("equipment")}
      line="Worn things take no bank slot."
    >
      <div className="columns">
        <div className="stack">
          {rack(
            "Worn",
            slots.filter((slot) => !isTool(slot)),
          )}
          {rack("Toolbelt", slots.filter(isTool))}
          <Figures sheet={ask("sheet")} />
        </div>
        <Details
          title={capitalised(chosen ?? "Details")}
          hint="Choose a slot to see what the bank has for it."
          onClose={() => setChosen(undefined)}
        >
          {chosen && <Fitting key={chosen} slot={chosen} />}
        </Details>
      </div>
    </Screen>
  );
}
