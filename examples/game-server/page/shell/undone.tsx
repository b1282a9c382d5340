// Orders that did not reach the save. The list stays until the player has put it away.
import type { ReactNode } from "react";
import { useSession } from "../game/hero.ts";
import { describeOrder } from "../game/orders.ts";
import { Button, Card, count, Row, Rows, sentence } from "../kit/index.ts";
import { useStore } from "../kit/store.ts";

const MOST_SHOWN = 8;

export function Undone(): ReactNode {
  const { undone, hero } = useSession();
  const refusals = useStore(undone);
  const { length } = refusals;
  if (length === 0) return null;
  return (
    <div id="undone" role="alert">
      <Card
        title={length === 1 ? "An order was undone" : `${count(length)} orders were undone`}
        aside={<Button onPress={() => undone.set([])}>Dismiss</Button>}
      >
        <Rows>
          {refusals.slice(0, MOST_SHOWN).map(({ command, reason }, index) => (
            <Row
              key={index}
              title={describeOrder(command, hero.get()?.catalog)}
              detail={sentence(reason)}
            />
          ))}
        </Rows>
        {length > MOST_SHOWN && <p className="dim">And {count(length - MOST_SHOWN)} more.</p>}
      </Card>
    </div>
  );
}
