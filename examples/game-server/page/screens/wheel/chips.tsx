// Coins into chips, and back.
import { useState, type ReactNode } from "react";
import type { Table } from "../../../api/wheel.ts";
import { useHero } from "../../game/hero.ts";
import { Button, Card, Coins, count, Facts, Form, Quantity } from "../../kit/index.ts";
import { refresh, useTask, write } from "../../server.ts";
import { total } from "./table.ts";

export function OwnChips({ table }: { table: Table }): ReactNode {
  const { state, ask, send, save } = useHero();
  const [typed, setTyped] = useState<number>();
  const [run, busy] = useTask();
  const most = Math.min(Number(state.coins), Number(ask("sheet").limits.buyIn));
  const coins = typed ?? Math.max(1, Math.min(100, most));
  // A round's bets stay on the cloth after its ball has fallen.
  const staked = table.pocket === null ? total(table.ownBets) : 0;

  async function buyIn(): Promise<void> {
    if (!send({ buyIn: { coins } })) return;
    await save();
    await refresh("table");
  }

  async function cashOut(): Promise<void> {
    await write("cash-out", {});
    await Promise.all([save(), refresh("table")]);
  }

  return (
    <Card title="Your chips">
      <div className="inline in-hand">
        <Facts facts={{ "In hand": count(table.chips), Staked: count(staked) }} />
        <Button isPending={busy || table.chips === 0} onPress={() => run(cashOut)}>
          Cash out
        </Button>
      </div>
      <Form onSubmit={() => run(buyIn)}>
        <Quantity label="Chips to buy" value={coins} onChange={setTyped} most={most} />
        <Button type="submit" isPending={busy || coins > most}>
          Buy in for <Coins amount={coins} />
        </Button>
      </Form>
    </Card>
  );
}
