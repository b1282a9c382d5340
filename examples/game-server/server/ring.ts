// Bouts between players.
import type { Bout, RingCalls } from "../api/ring.js";
import type { Bout__Output } from "../generated/reprise/v1/Bout.js";
import { present, ring, toMillis, toTimestamp } from "./reprise.js";
import { asker, writer, type Context, type Routes } from "./routes.js";

function summarise({ number, time, caller, called, prize, stake, fight }: Bout__Output): Bout {
  const callerWon = present(fight).winner === "SIDE_CALLER";
  const item = callerWon ? prize : stake;
  return { number, time: toMillis(time), caller, called, callerWon, item };
}

export function ringRoutes(context: Context): Routes<RingCalls> {
  const { reprise, now } = context;
  return {
    async opponents(account) {
      const { opponents } = await reprise.call(ring.ListOpponents, asker(context, account));
      return {
        opponents: opponents.map(({ player, level, resting }) => ({
          name: player,
          level: Number(level),
          resting,
        })),
      };
    },

    async card(_, body) {
      const request = { player: body.text("name"), now: toTimestamp(now()) };
      const { stakes, bouts } = await reprise.call(ring.GetCard, request);
      return { stakes, bouts: bouts.map(summarise) };
    },

    async "call-out"(account, body) {
      const { bout } = await reprise.call(ring.CallOut, {
        ...writer(context, account, body.id("requestId")),
        opponent: body.text("opponent"),
        prize: body.id("prize"),
      });
      return summarise(present(bout));
    },

    async bout(_, body) {
      const { bout } = await reprise.call(ring.GetBout, { number: body.count("number") });
      return { replay: present(bout?.fight).replay.toString("base64") };
    },
  };
}
