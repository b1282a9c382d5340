// The wheel, which turns by the service's clock. Buying in is an order, and so comes with a save.
import { z } from "zod";
import type { Bet, WheelCalls } from "../api/wheel.js";
import type { Bet__Output } from "../generated/reprise/v1/Bet.js";
import { present, toMillis, wheel } from "./reprise.js";
import { writer, type Context, type Routes } from "./routes.js";

const BET = z.object({ spot: z.string().max(32), chips: z.int() });

const betOf = ({ spot, chips }: Bet__Output): Bet => ({ spot, chips: Number(chips) });

export function wheelRoutes(context: Context): Routes<WheelCalls> {
  const { reprise } = context;
  return {
    async layout() {
      const { pockets, spots, betLimit } = await reprise.call(wheel.GetLayout, {});
      return {
        pockets,
        spots: spots.map((spot) => ({ ...spot, returns: Number(spot.returns) })),
        betLimit: Number(betLimit),
      };
    },

    async table({ name: player }) {
      const table = await reprise.call(wheel.GetTable, { player });
      const { outcome } = table;
      const round = present(table.round);
      const ends = toMillis(round.endTime);
      return {
        now: toMillis(table.now),
        round: round.number,
        // Every round is as long as the next.
        opens: ends - (toMillis(present(table.next).endTime) - ends),
        closes: toMillis(round.closeTime),
        ends,
        pocket: round.pocket ?? null,
        last: table.last.flatMap(({ pocket }) => pocket ?? []),
        bets: table.bets.map(betOf),
        seats: table.seats.map((seat) => ({ player: seat.player, bets: seat.bets.map(betOf) })),
        chips: Number(table.chips),
        ownBets: table.ownBets.map(betOf),
        outcome: outcome && {
          pocket: outcome.pocket,
          staked: Number(outcome.staked),
          returned: Number(outcome.returned),
        },
      };
    },

    async bet(account, body) {
      await reprise.call(wheel.PlaceBet, {
        ...writer(context, account, body.id("requestId")),
        round: body.count("round"),
        bet: body.parse(BET),
      });
      return {};
    },

    async "cash-out"(account, body) {
      const request = writer(context, account, body.id("requestId"));
      return { coins: (await reprise.call(wheel.CashOut, request)).coins };
    },
  };
}
