import { useState, type ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { banked, itemOf, stockOf, type Item } from "../../game/items.ts";
import {
  Button,
  Card,
  Chips,
  Coins,
  confirm,
  count,
  Details,
  Empty,
  notify,
  Screen,
  sentence,
  shortCount,
  TextField,
  Tiles,
  useSteady,
} from "../../kit/index.ts";
import { Stack } from "./stack.tsx";

const KINDS = {
  all: "All",
  materials: "Materials",
  gear: "Gear",
  food: "Food",
  offerings: "Offerings",
  other: "Other",
};
type Kind = keyof typeof KINDS;

function kindOf({ slot, stats, class: sort = "resource" }: Item): Kind {
  if (slot) return "gear";
  if (stats?.heal) return "food";
  if (stats?.favour) return "offerings";
  return sort === "resource" || sort === "gem" ? "materials" : "other";
}

function BuySlot(): ReactNode {
  const { ask, send } = useHero();
  const { slotPrice } = ask("sheet");
  if (slotPrice === undefined) return null;
  const price = <Coins amount={slotPrice} />;
  const buy = async (): Promise<void> => {
    const command = { buySlot: {} };
    const { refusal } = ask("preview", { command });
    if (refusal) return notify({ text: sentence(refusal), tone: "bad" });
    const body = <>Room for one more stack costs {price}.</>;
    if (await confirm({ title: "Buy a bank slot?", body, action: "Buy" })) send(command);
  };
  return <Button onPress={() => void buy()}>Buy a slot {price}</Button>;
}

export function Bank(): ReactNode {
  const hero = useHero();
  const { catalog } = hero;
  const { slotsUsed, bankSlots, bankWorth, debt } = hero.ask("sheet");
  const [kind, setKind] = useState<Kind>("all");
  const [search, setSearch] = useState("");
  const [chosen, setChosen] = useState<string>();

  const stacks = useSteady(banked(hero));
  const tiles = stacks
    .filter((id) => kind === "all" || kindOf(itemOf(catalog, id)) === kind)
    .map((id) => {
      const [thing, stock] = [catalog.item(id), stockOf(hero, id)];
      return { id, thing, name: thing.name, note: shortCount(stock), isFaded: stock === 0 };
    })
    .filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));

  const line = (
    <span className="one-line">
      <span className={Number(slotsUsed) >= Number(bankSlots) ? "bad" : ""}>
        {count(slotsUsed)} of {count(bankSlots)} slots
      </span>
      , worth <Coins amount={bankWorth} short />
    </span>
  );
  return (
    <Screen title="Bank" thing={catalog.sign("bank")} line={line} aside={<BuySlot />}>
      <div className="columns">
        <Card
          title="Stacks"
          aside={
            debt !== "0" && (
              <span className="bad">
                You owe <Coins amount={debt} />
              </span>
            )
          }
        >
          <TextField
            label="Search"
            placeholder="Search"
            type="search"
            value={search}
            onChange={setSearch}
          />
          <Chips label="Kind" choices={KINDS} chosen={kind} onChoose={setKind} />
          {tiles.length > 0 ? (
            <Tiles label="Stacks" tiles={tiles} chosen={chosen} onChoose={setChosen} />
          ) : (
            <Empty>
              {stacks.length > 0
                ? "Nothing like that."
                : "Nothing yet. What you gather is kept here."}
            </Empty>
          )}
        </Card>
        <Details
          title={chosen ? catalog.item(chosen).name : "Details"}
          hint="Choose a stack to sell, open or use it."
          onClose={() => setChosen(undefined)}
        >
          {chosen && <Stack key={chosen} id={chosen} />}
        </Details>
      </div>
    </Screen>
  );
}
