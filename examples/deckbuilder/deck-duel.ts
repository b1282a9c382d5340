// A duel of five rounds. In each, both sides choose a card unseen, and then the two are compared.
import { defineGame, eventType, type Context } from "@reprise/sdk";
import * as z from "zod";
import { beats, Deck, type Card } from "./cards.js";

const ROUNDS = 5;
const TURN_TICKS = 30; // A room makes one a second.

interface Side {
  hand: Card[];
  pile: Card[];
  choice: number | null;
  points: number;
}

interface State {
  /** Seat 2's owner is away, and the rules play their deck. */
  away: boolean;
  /** Seat 1's, and then seat 2's. */
  sides: Side[];
  round: number;
  /** The tick on which this round is played, whoever has not chosen. */
  due: number | null;
  /** A seat, or 0 for neither. */
  winner: number | null;
}

type Event = { played: Card[] };

function end(state: State, winner: number) {
  state.winner ??= winner;
  state.due = null;
}

/** A side that has not chosen plays its first card. */
function playRound(context: Context<undefined, Event>, state: State) {
  const played = state.sides.map((side) => side.hand.splice((side.choice ?? 1) - 1, 1)[0]!);
  for (const [index, side] of state.sides.entries()) {
    if (beats(played[index]!, played[1 - index]!)) side.points++;
    side.hand.push(...side.pile.splice(0, 1));
    side.choice = null;
  }
  context.tell("everyone", { played });
  if (state.round < ROUNDS) {
    state.round++;
    state.due = context.tick + TURN_TICKS;
  } else {
    const lead = state.sides[0]!.points - state.sides[1]!.points;
    end(state, lead > 0 ? 1 : lead < 0 ? 2 : 0);
  }
}

const isAway = (state: State, seat: number) => state.away && seat === 2;

export default defineGame({
  name: "deck-duel",
  summary: "Five rounds against another player, or against their stored deck.",
  rulesVersion: 1,
  events: eventType<Event>(),
  setup: z.object({ away: z.boolean().default(false) }),
  command: z.object({ play: z.int().min(1).max(3) }),
  start: (context, { away }): State => ({ away, sides: [], round: 1, due: null, winner: null }),

  apply(context, state, { play }) {
    if (state.due === null) return "no round is being played";
    if (isAway(state, context.seat)) return "your deck is playing for you";
    // A refusal tells the sender something too, so these depend only on what they may see.
    const side = state.sides[context.seat - 1]!;
    if (side.choice !== null) return "you have chosen already";
    if (play > side.hand.length) return `you have no card ${play}`;
    side.choice = play;
    if (state.away || state.sides.every(({ choice }) => choice !== null)) playRound(context, state);
  },

  step(context, state) {
    if (context.tick === state.due) playRound(context, state);
  },

  finished: (context, state) => state.winner !== null,

  room: {
    seats: 2,
    spectators: true,
    brings: { game: "deck", question: "deck", answer: Deck },
    join(context, state, { cards }) {
      if (context.seat > 2) return "the duel has begun";
      const pile = context.secretDice("pile", context.seat).shuffle(cards);
      state.sides.push({ hand: pile.splice(0, 3), pile, choice: null, points: 0 });
      if (context.seat === 2) state.due = context.tick + TURN_TICKS;
    },
    leave(context, state) {
      if (!isAway(state, context.seat)) end(state, state.due === null ? 0 : 3 - context.seat);
    },
    close: (context, state) => end(state, 0),
    deadline: (context, state) => state.due,

    // A spectator is seat 0, which has no side.
    view: (context, { sides, round, due, winner }, seat) => ({
      hand: sides[seat - 1]?.hand ?? [],
      choice: sides[seat - 1]?.choice ?? null,
      points: sides.map((side) => side.points),
      round,
      due,
      winner,
    }),
    results: (context, state, seat) =>
      state.winner === seat ? { wins: { value: 1, total: true } } : {},
    picture: (context, { hand, choice, points, round, winner }, told) =>
      [
        ...told.map(({ event }) => `Played: ${event.played.join(" against ")}.`),
        `Round ${round}, ${points.join(" to ")}.`,
        ...(winner === null && hand.length > 0 ? [`You hold ${hand.join(", ")}.`] : []),
        ...(winner === null && choice ? [`You chose card ${choice}.`] : []),
        ...(winner === null ? [] : [winner ? `Seat ${winner} wins.` : "Nobody wins."]),
      ].join("\n"),
  },

  bot({ seat }, state, dice) {
    const side = state.sides[seat - 1];
    const wait = dice.between(1, TURN_TICKS + 10);
    if (state.due === null || side?.choice !== null || isAway(state, seat)) return { wait };
    return { command: { play: dice.between(1, side.hand.length) }, wait };
  },
});
