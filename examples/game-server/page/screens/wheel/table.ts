// Following the table: when to look at it, and what to show while the ball rolls.
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Bet, Table } from "../../../api/wheel.ts";
import { call } from "../../server.ts";

const POLL_MS = 3000;
export const SPIN_MS = 3200;

/** A table, and when it arrived by this page's steady clock. */
export type Look = Table & { arrived: number };

export const total = (bets: Bet[]): number => bets.reduce((sum, { chips }) => sum + chips, 0);

/** From when the service answered until bets close or, if they have, until the next round. */
export const leftMs = ({ pocket, closes, ends, now }: Table): number =>
  (pocket === null ? closes : ends) - now;

export function useLooks(): UseQueryResult<Look> {
  return useQuery({
    queryKey: ["table"],
    queryFn: async () => ({ ...(await call("table", {})), arrived: performance.now() }),
    // An old look would show a round that is long over.
    gcTime: 0,
    refetchInterval: ({ state: { data, error } }) =>
      data && !error && leftMs(data) > 0 ? Math.min(leftMs(data) + 50, POLL_MS) : POLL_MS,
  });
}

/** Nothing gives the pocket away before the wheel stops, and the chips lie until the round ends. */
export function useSpin(look: Look): { shown: Look; isSpinning: boolean } {
  const [open, setOpen] = useState(look);
  const [landed, setLanded] = useState("");
  if (look.pocket === null && open !== look) setOpen(look);
  const sawClose = look.pocket !== null && open.pocket === null && open.round === look.round;
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const isSpinning = sawClose && !isStill && landed !== look.round;
  useEffect(() => {
    if (!isSpinning) return;
    const timer = setTimeout(() => setLanded(look.round), SPIN_MS);
    return () => clearTimeout(timer);
  }, [isSpinning, look.round]);

  if (!sawClose) return { shown: look, isSpinning };
  // The service clears each player's bets as it pays them.
  const { bets, seats } = total(look.bets) >= total(open.bets) ? look : open;
  return {
    shown: { ...(isSpinning ? open : look), bets, seats, ownBets: open.ownBets },
    isSpinning,
  };
}
