import { useEffect, useState, type ReactNode } from "react";
import type { Layout, Table } from "../../../api/wheel.ts";
import { useHero, useSession } from "../../game/hero.ts";
import { Card, count, counted, Empty, Loaded, Meter, Row, Rows, Screen } from "../../kit/index.ts";
import { Name } from "../../looks/name.tsx";
import { useCall } from "../../server.ts";
import { Talk } from "../../talk/talk.tsx";
import { OwnChips } from "./chips.tsx";
import { Cloth } from "./cloth.tsx";
import { Drawing } from "./drawing.tsx";
import { leftMs, total, useLooks, useSpin, type Look } from "./table.ts";
import { pocketOf, spotName } from "./words.ts";
import "./wheel.css";

interface Part {
  layout: Layout;
  table: Table;
}

function PocketMark({ layout, number }: { layout: Layout; number: number }): ReactNode {
  const { label, colour } = pocketOf(layout, number);
  return (
    <span className="pocket" data-colour={colour}>
      {label}
      <span className="unseen"> {colour}</span>
    </span>
  );
}

/** It counts on from the service's own reading, so this device's clock may be wrong. */
function Countdown({ look }: { look: Look }): ReactNode {
  const [now, setNow] = useState(look.arrived);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 200);
    return () => clearInterval(timer);
  }, []);
  const left = Math.max(0, leftMs(look) - Math.max(0, now - look.arrived));
  const isOpen = look.pocket === null;
  const betting = look.closes - look.opens;
  return (
    <>
      <p role="timer" className="dim">
        {isOpen ? "Bets close in" : "Next round in"} {Math.ceil(left / 1000)} s
      </p>
      <Meter label="Time left to bet" share={isOpen ? left / betting : 0} tone="gold" />
    </>
  );
}

function Outcome({ layout, table: { outcome } }: Part): ReactNode {
  if (!outcome) return <span className="dim">You have not played a round yet.</span>;
  const { pocket, staked, returned } = outcome;
  return (
    <span className={returned > staked ? "good" : "dim"}>
      Your last round fell on <PocketMark layout={layout} number={pocket} />. You staked{" "}
      {count(staked)}, and {returned > 0 ? count(returned) : "nothing"} came back.
    </span>
  );
}

function Seats({ layout, table: { seats } }: Part): ReactNode {
  const me = useSession().player;
  return (
    <Card title="At the table">
      {seats.length === 0 && <Empty>Nobody has bet on this round.</Empty>}
      <Rows>
        {seats.map(({ player, bets }) => (
          <Row
            key={player}
            look={player === me ? "current" : undefined}
            title={<Name player={player} />}
            detail={bets
              .map(({ spot, chips }) => `${count(chips)} on ${spotName(layout, spot)}`)
              .join(" · ")}
          >
            {counted(total(bets), "chip")}
          </Row>
        ))}
      </Rows>
    </Card>
  );
}

function Play({ layout, look }: { layout: Layout; look: Look }): ReactNode {
  const { shown: table, isSpinning } = useSpin(look);
  const part = { layout, table };
  const { pocket, last } = table;
  const fallen = pocket === null ? undefined : pocketOf(layout, pocket);
  const waiting = isSpinning ? "No more bets" : "Place your bets";
  return (
    <div className="columns">
      <div className="stack">
        <section className="card spin" aria-label="The wheel">
          <Drawing pockets={layout.pockets} look={look} isSpinning={isSpinning} />
          <div className="call">
            <p role="status">{fallen ? `${fallen.label}, ${fallen.colour}` : waiting}</p>
            <Countdown look={look} />
          </div>
          <div className="past">
            <ol className="strip" aria-label="Last pockets">
              {(pocket === null ? last : [pocket, ...last]).map((number, i) => (
                <li key={i}>
                  <PocketMark layout={layout} number={number} />
                </li>
              ))}
            </ol>
            <p role="status">
              <Outcome {...part} />
            </p>
          </div>
        </section>
        <Cloth {...part} isOpen={look.pocket === null} />
      </div>
      {/* The seats come last, since they come and go. */}
      <div className="stack">
        <OwnChips table={table} />
        <Card title="Table talk">
          <Talk room="wheel" />
        </Card>
        <Seats {...part} />
      </div>
    </div>
  );
}

export function Wheel(): ReactNode {
  const { catalog } = useHero();
  const layout = useCall("layout", {});
  const looks = useLooks();
  return (
    <Screen
      title="Wheel"
      thing={catalog.sign("wheel")}
      line="One table for the whole hill. The house has the edge."
    >
      <Loaded query={layout}>
        {(drawn) => <Loaded query={looks}>{(look) => <Play layout={drawn} look={look} />}</Loaded>}
      </Loaded>
    </Screen>
  );
}
