import type { ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { Card, count, counted, Empty, Row, Rows } from "../../kit/index.ts";

const MOST_SHOWN = 12;

/** The orders that wait their turn. */
export function Queue(): ReactNode {
  const { catalog, state } = useHero();
  const { queue } = state;
  return (
    <Card title="Queue">
      {queue.length === 0 && <Empty>What is queued begins when the present work ends.</Empty>}
      <Rows>
        {queue.slice(0, MOST_SHOWN).map((order, index) => (
          <Row
            key={index}
            thing={catalog.activity(order.activity)}
            title={catalog.activity(order.activity).name}
            detail={order.count === "0" ? "No end" : counted(order.count, "cycle")}
          />
        ))}
      </Rows>
      {queue.length > MOST_SHOWN && (
        <p className="dim">And {count(queue.length - MOST_SHOWN)} more.</p>
      )}
      {queue.length > 0 && <p className="dim">Start and Stop both empty the queue.</p>}
    </Card>
  );
}
