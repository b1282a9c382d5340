// One stack of the bank, and all that can be done with it.
import { useState, type ReactNode } from "react";
import { useEvents, useHero } from "../../game/hero.ts";
import { effectsOf, goods, holdingOf, itemOf, stockOf } from "../../game/items.ts";
import {
  Button,
  capitalised,
  Coins,
  confirm,
  count,
  counted,
  Facts,
  Icon,
  notify,
  Quantity,
  sentence,
} from "../../kit/index.ts";
import "./bank.css";

/** A sale asks first from this share of the hero's wealth, unless it is a trifle. */
const LARGE_SHARE = 0.25;
const TRIFLE = 500;

interface Some {
  item: string;
  qty: number;
}

function Sell({ item, qty }: Some): ReactNode {
  const hero = useHero();
  const { ask, send, catalog } = hero;
  const command = { sell: { item, qty } };
  const now = ask("sheet");
  const { coins, sheet } = ask("preview", { command });
  const repaid = Number(now.debt) - Number(sheet.debt);
  const price = Number(coins) + repaid;

  const sell = async (): Promise<void> => {
    const thing = catalog.item(item);
    const sold = goods(catalog, item, qty);
    const isLarge = price >= Math.max(TRIFLE, Number(now.wealth) * LARGE_SHARE);
    const debt = repaid > 0 ? `${counted(repaid, "coin")} of it goes to your debt.` : "";
    const body = (
      <>
        That fetches <Coins amount={price} />. {debt} It is{" "}
        {thing.rank > 0 ? "not easy to come by" : "much of what you own"}, and nothing sold can be
        bought back.
      </>
    );
    const question = { title: `Sell ${sold}?`, body, action: "Sell", danger: true };
    if ((thing.rank > 0 || isLarge) && !(await confirm(question))) return;
    if (send(command))
      notify({ thing, text: `Sold ${sold} for ${counted(price, "coin")}`, note: debt });
  };
  return (
    <Button isPending={qty > stockOf(hero, item)} onPress={() => void sell()}>
      Sell {count(qty)} for <Coins amount={price} />
    </Button>
  );
}

function Open({ item, qty: wanted }: Some): ReactNode {
  const hero = useHero();
  const { ask, send, catalog } = hero;
  const qty = Math.min(wanted, Number(ask("sheet").limits.open));
  useEvents(({ event: { opened } }) => {
    if (!opened) return;
    const note = opened.items.map(({ item, qty }) => goods(catalog, item, qty)).join(", ");
    notify({
      thing: catalog.item(opened.item),
      text: `Opened ${goods(catalog, opened.item, opened.qty)}`,
      note,
      tone: "good",
    });
  });
  return (
    <Button
      look="primary"
      isPending={wanted > stockOf(hero, item)}
      onPress={() => send({ open: { item, qty } })}
    >
      Open {count(qty)}
    </Button>
  );
}

function Uses({ item }: { item: string }): ReactNode {
  const hero = useHero();
  const { send, state, catalog } = hero;
  const { slot, stats } = itemOf(catalog, item);
  const obstacle = holdingOf(hero, item)?.obstacle;
  const use = (isInUse: boolean, words: [string, string], onPress: () => void): ReactNode => (
    <Button look="primary" isPending={isInUse} onPress={onPress}>
      {words[isInUse ? 1 : 0]}
    </Button>
  );
  return (
    <>
      {obstacle && <p className="bad">{sentence(obstacle)}</p>}
      {slot &&
        !obstacle &&
        use(state.worn[slot] === item, ["Wear", "Worn"], () => send({ equip: { item } }))}
      {!!stats?.heal &&
        use(state.combat.food === item, ["Use as food", "Your food"], () =>
          send({ setFood: { item } }),
        )}
      {!!stats?.favour &&
        use(state.combat.offering === item, ["Use as offering", "Your offering"], () =>
          send({ setOffering: { item } }),
        )}
    </>
  );
}

export function Stack({ id: item }: { id: string }): ReactNode {
  const hero = useHero();
  const { catalog } = hero;
  const thing = catalog.item(item);
  const { value, opens, rarity = "" } = itemOf(catalog, item);
  const stock = stockOf(hero, item);
  const [qty, setQty] = useState(1);
  // It is read once, since what a meal heals is known only while there is one.
  const [effects] = useState(() => effectsOf(hero, item));
  const rank = catalog.entries<{ id: string; name: string }>("rarities").get(rarity)?.name;
  return (
    <div className="stack holding">
      <div className="portrait">
        <Icon thing={thing} size={64} />
        <p className="label">
          <span>{[rank, capitalised(effects)].filter(Boolean).join(" · ")}</span>
          <small>{thing.description}</small>
        </p>
      </div>
      <Facts
        facts={{
          Held: count(stock),
          Each: <Coins amount={value} />,
          "In all": <Coins amount={holdingOf(hero, item)?.worth ?? 0} short />,
        }}
      />
      <Uses item={item} />
      <Quantity label="How many" value={qty} onChange={setQty} most={stock} />
      {opens && <Open item={item} qty={qty} />}
      <Sell item={item} qty={qty} />
    </div>
  );
}
