// Giving, and what has been given. Goods with no item are coins.
import { useState, type ReactNode } from "react";
import type { Hall, Need } from "../../../api/hall.ts";
import type { Catalog } from "../../game/catalog.ts";
import { useHero, type Hero } from "../../game/hero.ts";
import { goods } from "../../game/items.ts";
import {
  Button,
  Card,
  Coins,
  count,
  date,
  Dialog,
  Empty,
  Facts,
  Form,
  Quantity,
  Row,
  Rows,
  Tag,
  type Thing,
} from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { refresh } from "../../server.ts";

export const thingOf = (catalog: Catalog, item: string): Thing =>
  item ? catalog.item(item) : { ...catalog.sign("coin"), name: "Coins" };

export const held = ({ state }: Hero, item: string): number =>
  Number(item ? (state.bank[item] ?? 0) : state.coins);

interface GivingProps {
  room: string;
  need: Need;
  onClose: () => void;
}

export function Giving({ room, need, onClose }: GivingProps): ReactNode {
  const hero = useHero();
  const { catalog, ask, send, session } = hero;
  const { item } = need;
  const wanted = Number(need.qty) - Number(need.given);
  const most = Math.min(held(hero, item), wanted, Number(ask("sheet").limits.give));
  const [qty, setQty] = useState(1);
  const command = { give: { room, item, qty } };
  const worth = Number(ask("sheet").wealth) - Number(ask("preview", { command }).sheet.wealth);

  function give(): void {
    if (!send(command)) return;
    onClose();
    void session.sync.save().then(() => refresh("hall"));
  }

  return (
    <Dialog title={`Give to the ${catalog.room(room).name}`} onClose={onClose}>
      <Form onSubmit={give}>
        <Facts
          facts={{
            "Still wanted": count(wanted),
            "You have": count(held(hero, item)),
            "This gift is worth": <Coins amount={worth} />,
          }}
        />
        <Quantity label={thingOf(catalog, item).name} value={qty} onChange={setQty} most={most} />
        <p className="dim">A gift is for good. Only what the room no longer wants comes back.</p>
        <div className="inline ending">
          <Button onPress={onClose}>Cancel</Button>
          <Button look="primary" type="submit" isPending={qty > most}>
            Give {goods(catalog, item, qty)}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

/** One line, whatever is on it, so that the rooms below never move. */
export function Cart(): ReactNode {
  const { catalog, state } = useHero();
  const { cart } = state.hall;
  return (
    <section className="cart" aria-label="Your cart">
      <h3>Your cart</h3>
      {cart.length === 0 && <span className="dim">Nothing is on its way.</span>}
      {cart.map(({ number, room, item, qty }) => (
        <Tag key={number} tone="gold">
          {goods(catalog, item, qty)} to the {catalog.room(room).name}
        </Tag>
      ))}
    </section>
  );
}

export function LatestGifts({ hall: { gifts } }: { hall: Hall }): ReactNode {
  const { catalog } = useHero();
  return (
    <Card title="Latest gifts">
      {gifts.length === 0 && <Empty>Nothing has been given.</Empty>}
      <Rows>
        {gifts.map(({ player, time, item, qty }, i) => (
          <Row
            key={i}
            thing={thingOf(catalog, item)}
            title={goods(catalog, item, qty)}
            detail={
              <>
                <Name player={player} size={16} />, {date(time)}
              </>
            }
          />
        ))}
      </Rows>
    </Card>
  );
}
