// Bouts between players.
import { status } from "@grpc/grpc-js";
import { ApiError } from "../api.js";
import type { Bout, Fighter, OpponentCard, RingCalls, Stake } from "../api/ring.js";
import type { Bout__Output } from "../generated/reprise/v1/Bout.js";
import type { GetCardResponse__Output } from "../generated/reprise/v1/GetCardResponse.js";
import type { Obstacle__Output } from "../generated/reprise/v1/Obstacle.js";
import { ignore, present, ring, toMillis, toTimestamp } from "./reprise.js";
import { asker, pageIn, writer, type Context, type Routes } from "./routes.js";

const NOT_THERE = "They are not in the ring.";

/** The service's own reasons are for support: they have ids in them, and say who is hidden. */
const OBSTACLES: Record<Obstacle__Output, string> = {
  OBSTACLE_UNSPECIFIED: "",
  OBSTACLE_CALLER_OUTSIDE: "Step into the ring first.",
  OBSTACLE_CALLER_HIDDEN: "The ring is closed to you.",
  OBSTACLE_CALLED_OUTSIDE: NOT_THERE,
  OBSTACLE_CALLED_HIDDEN: NOT_THERE,
  OBSTACLE_CALLED_AWAY: "They have been away too long.",
  OBSTACLE_CALLER_IN_DEBT: "Pay your debt first.",
  OBSTACLE_CALLED_IN_DEBT: "They have a debt to pay first.",
  OBSTACLE_CALLER_RESTING: "You are resting after your last call.",
  OBSTACLE_CALLED_RESTING: "They are resting after a bout.",
  OBSTACLE_NO_STAKE: "You wear nothing there to stake.",
  OBSTACLE_SMALL_STAKE: "Your stake is worth less.",
  OBSTACLE_CALLER_LOCKED: "Your stake is owed to someone else.",
  OBSTACLE_CALLED_LOCKED: "They have lost it already.",
};

function summarise(bout: Bout__Output): Bout {
  const { number, time, caller, called, uncollected, charged } = bout;
  const callerWon = present(bout.fight).winner === "SIDE_CALLER";
  const item = callerWon ? bout.prize : bout.stake;
  return { number, time: toMillis(time), caller, called, callerWon, item, uncollected, charged };
}

function fighterOf({ fighter, wins, boutsFought }: GetCardResponse__Output): Fighter {
  const { attack, strength, defence, maxHp } = present(fighter);
  return { attack, strength, defence, maxHp, wins, fought: boutsFought };
}

const stakeOf = ({ slot, item, worth }: Stake): Stake => ({ slot, item, worth });

export function ringRoutes(context: Context): Routes<RingCalls> {
  const { reprise, now } = context;
  const until = (time: Parameters<typeof toMillis>[0]): number =>
    Math.max(0, toMillis(time) - now());

  /** Only those who have stepped in show their gear. */
  async function opponentCard(caller: string, player: string): Promise<OpponentCard> {
    const request = { player, caller, now: toTimestamp(now()) };
    const card = await reprise.call(ring.GetCard, request).catch(ignore(status.NOT_FOUND));
    if (!card?.open || card.hidden) throw new ApiError(404, NOT_THERE);
    return {
      fighter: fighterOf(card),
      prizes: card.stakes.map((one) => ({ ...stakeOf(one), obstacle: OBSTACLES[one.obstacle] })),
    };
  }

  return {
    async opponents(account, body) {
      const request = { ...asker(context, account), ...pageIn(body) };
      const { opponents, nextPageToken } = await reprise.call(ring.ListOpponents, request);
      return {
        opponents: opponents.map(({ player, level, restEndTime }) => ({
          name: player,
          level: Number(level),
          restMs: until(restEndTime),
        })),
        next: nextPageToken,
      };
    },

    async "own-card"(account) {
      const card = await reprise.call(ring.GetCard, asker(context, account));
      return {
        fighter: fighterOf(card),
        stakes: card.stakes.map(stakeOf),
        debt: card.debt,
        callInMs: until(card.mayCallTime),
        calledInMs: until(card.mayBeCalledTime),
        bouts: card.bouts.map(summarise),
      };
    },

    card: (account, body) => opponentCard(account.name, body.text("name")),

    async "call-out"(account, body) {
      const [opponent, prize] = [body.text("opponent"), body.id("prize")];
      const request = { ...writer(context, account, body.id("requestId")), opponent, prize };
      const fought = await reprise
        .call(ring.CallOut, request)
        .catch(ignore(status.FAILED_PRECONDITION));
      if (fought) return summarise(present(fought.bout));
      const { prizes } = await opponentCard(account.name, opponent);
      const wanted = prizes.find(({ item }) => item === prize);
      throw new ApiError(409, wanted ? wanted.obstacle || "Try again." : "They do not wear that.");
    },

    async bout({ name }, body) {
      const request = { number: body.count("number") };
      const found = await reprise.call(ring.GetBout, request).catch(ignore(status.NOT_FOUND));
      const bout = found?.bout;
      if (bout?.caller !== name && bout?.called !== name)
        throw new ApiError(404, "You fought no such bout.");
      return { replay: present(bout.fight).replay.toString("base64") };
    },
  };
}
