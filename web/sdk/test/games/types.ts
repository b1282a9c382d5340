// Only compiled. Each line holds a type to what the definitions beside it should give.
import { defineGame, type Bundle, type Dice, type Fixed } from "@reprise/sdk";
import type { CommandOf, ContentOf, EventOf, SetupOf, StateOf } from "@reprise/sdk";
import type { BroughtOf, MailOf, ViewOf } from "@reprise/sdk";
import { TestGame, TestRoom } from "@reprise/sdk/testing";
import type Decimal from "break_infinity.js";
import { z } from "zod";
import type mine from "./mine/game.js";
import orchard from "./orchard.js";

type Same<A, B> = 0 extends 1 & A ? false : [A, B] extends [B, A] ? true : false;
type Holds<Claims extends true[]> = Claims;
type Mine = typeof mine;

export type Inferred = Holds<
  [
    Same<StateOf<typeof orchard>, { trees: number; apples: number }>,
    Same<CommandOf<typeof orchard>, { plant: number }>,
    Same<StateOf<Mine>, { miners: number; coins: Decimal; depth: Fixed; dice: Dice }>,
    Same<SetupOf<Mine>, { miners?: number | undefined }>,
    Same<EventOf<Mine>, { found: string } | { hired: number }>,
    Same<ContentOf<Mine>, { ores: { id: string; price: number }[] }>,
  ]
>;

export const bundle: Bundle = orchard;
// @ts-expect-error It is not a command of this game's.
TestGame.start(orchard).send({ plant: "1" });

defineGame({
  name: "wrong",
  rulesVersion: 1,
  command: z.object({ add: z.number() }),
  start: () => ({ count: 0 }),
  apply(context, state, command) {
    // @ts-expect-error The game has no mail.
    context.post({ seat: 1 }, command);
    // @ts-expect-error The state has no such field.
    state.total = command.add;
  },
  // @ts-expect-error The bot's command does not fit.
  bot: () => ({ command: { take: 1 } }),
  // @ts-expect-error It must give the new state's shape.
  migrate: () => ({ total: 0 }),
  questions: {
    double: {
      summary: "",
      request: z.object({ n: z.number() }),
      // @ts-expect-error The request has no such field.
      answer: (_, request) => typeof request.m,
    },
  },
});

defineGame({
  name: "literal",
  rulesVersion: 1,
  command: z.discriminatedUnion("type", [
    z.object({ type: z.literal("wait") }),
    z.object({ type: z.literal("go"), way: z.enum(["up", "down"]) }),
  ]),
  start: () => ({ count: 0 }),
  apply() {},
  bot: () => ({ command: { type: "wait" } }),
  press: (_, __, { pressed }) => (pressed ? { type: "go", way: "up" } : undefined),
});

const table = defineGame({
  name: "table",
  rulesVersion: 1,
  command: z.object({ to: z.string() }),
  start: (context) => ({ pile: context.secretDice("pile").shuffle([1, 2, 3]) }),
  apply(context, _, { to }) {
    context.post({ player: to }, { coins: 1 });
    // @ts-expect-error The mail has no such field.
    context.post({ player: to }, { gems: 1 });
  },
  room: {
    seats: 2,
    brings: { game: "purse", question: "stake", answer: z.object({ stake: z.number() }) },
    join: (_, state, brought) => void state.pile.push(brought.stake),
    view: (_, state, seat) => ({ left: state.pile.length, seat }),
    // @ts-expect-error A view has no tick.
    results: (context) => ({ time: Number(context.tick) }),
    // @ts-expect-error It is drawn from the view alone.
    picture: (_, view) => String(view.pile),
  },
  mail: {
    body: z.object({ coins: z.number() }),
    accepts() {},
    receive: (_, state, body) => void state.pile.push(body.coins),
    takeBack() {},
  },
});

export type InferredOfRooms = Holds<
  [
    Same<ViewOf<typeof table>, { left: number; seat: number }>,
    Same<MailOf<typeof table>, { coins: number }>,
    Same<BroughtOf<typeof table>, { stake: number }>,
  ]
>;
export const left: number = TestRoom.start(table).view(1).left;
