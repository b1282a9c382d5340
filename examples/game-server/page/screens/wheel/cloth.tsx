// The spots, with everyone's chips on them, and the bet.
import { useState, type CSSProperties, type ReactNode } from "react";
import { Radio, RadioGroup } from "react-aria-components";
import type { Bet, Layout, Table } from "../../../api/wheel.ts";
import { Button, Card, count, counted, Form, Quantity, shortCount } from "../../kit/index.ts";
import { refresh, useTask, write } from "../../server.ts";
import { pocketOf, spotName } from "./words.ts";

const EVENS = ["low", "even", "red", "black", "odd", "high"];
const DOUBLE_ZERO = 37;

/** Each spot in reading order, and its `grid-area` on a wide table, which has 14 columns. */
function places(): [spot: string, area: string][] {
  const upTo = (most: number): number[] => Array.from({ length: most }, (_, i) => i + 1);
  const place = (spot: string, ...area: [number, number, number, number]): [string, string] => {
    const [row, column, rows, columns] = area;
    return [spot, `${row} / ${column} / span ${rows} / span ${columns}`];
  };
  // A number is two rows high, so that the zeros can share three numbers' height.
  const rowOf = (n: number): number => 5 - ((n - 1) % 3) * 2;
  return [
    place("straight:0", 4, 1, 3, 1),
    place(`straight:${DOUBLE_ZERO}`, 1, 1, 3, 1),
    ...upTo(36).map((n) => place(`straight:${n}`, rowOf(n), 1 + Math.ceil(n / 3), 2, 1)),
    ...upTo(3).map((n) => place(`column:${n}`, rowOf(n), 14, 2, 1)),
    ...upTo(3).map((n) => place(`dozen:${n}`, 7, n * 4 - 2, 2, 4)),
    ...EVENS.map((spot, i) => place(spot, 9, 2 + i * 2, 2, 2)),
  ];
}
const PLACES = places();

const chipsOn = (bets: Bet[], spot: string): number =>
  bets.reduce((sum, bet) => sum + (bet.spot === spot ? bet.chips : 0), 0);

interface ClothProps {
  layout: Layout;
  table: Table;
  isOpen: boolean;
}

export function Cloth({ layout, table, isOpen }: ClothProps): ReactNode {
  const [chosen, choose] = useState("red");
  const [typed, setTyped] = useState<number>();
  const [run, busy] = useTask();
  const most = Math.min(table.chips, layout.betLimit);
  const chips = typed ?? Math.max(1, Math.min(10, most));
  const spotOf = (name: string) => layout.spots.find(({ spot }) => spot === name);
  const { pockets: covered = [], returns = 0 } = spotOf(chosen) ?? {};
  const canBet = isOpen && chips <= most;

  async function bet(): Promise<void> {
    try {
      await write("bet", { round: table.round, spot: chosen, chips });
    } finally {
      await refresh("table");
    }
  }

  function cell([spot, area]: [string, string]): ReactNode {
    const [kind = "", n] = spot.split(":");
    const pocket = kind === "straight" ? pocketOf(layout, Number(n)) : undefined;
    const [all, own] = [chipsOn(table.bets, spot), chipsOn(table.ownBets, spot)];
    const name = spotName(layout, spot);
    const lying =
      all > 0 ? `, ${counted(all, "chip")}${own > 0 ? `, ${count(own)} yours` : ""}` : "";
    return (
      <Radio
        key={spot}
        value={spot}
        aria-label={name + lying}
        className="spot"
        style={{ "--area": area } as CSSProperties}
        data-kind={kind}
        data-colour={pocket?.colour ?? (["red", "black"].includes(spot) ? spot : undefined)}
        data-covered={(pocket && covered.includes(pocket.number)) || undefined}
        data-won={spotOf(spot)?.pockets.includes(table.pocket ?? -1) || undefined}
      >
        {kind === "column" ? `Col ${n}` : name}
        {all > 0 && <i data-own={own > 0 || undefined}>{shortCount(all)}</i>}
      </Radio>
    );
  }

  return (
    <Card title="The table" className="table">
      <RadioGroup aria-label="Spot" className="cloth" value={chosen} onChange={choose}>
        {PLACES.map(cell)}
      </RadioGroup>
      <Form className="betting" onSubmit={() => canBet && run(bet)}>
        <Quantity label="Stake" value={chips} onChange={setTyped} most={most} />
        {/* A pending button keeps the focus from one round to the next. */}
        <Button look="primary" type="submit" isPending={busy || !canBet}>
          Bet {count(chips)} on {spotName(layout, chosen)}
        </Button>
      </Form>
      <p className="dim">
        It wins on {covered.length} of {layout.pockets.length} pockets, and brings back{" "}
        {count(chips * returns)}. A bet is final.
      </p>
    </Card>
  );
}
