// A game with every part of a definition.
import { defineGame, Dice, eventType, Fixed, savedClass } from "@reprise/sdk";
import Decimal from "break_infinity.js";
import * as v from "valibot";

const ores = v.array(v.object({ id: v.string(), price: v.pipe(v.number(), v.minValue(1)) }));

export default defineGame({
  name: "mine",
  summary: "Dig, and sell.",
  rulesVersion: 2,
  clock: "always-on",
  ticksPerSecond: 10,
  keys: "h hires",
  content: (files) => ({ ores: files.json("ores.json", ores) }),
  classes: {
    Decimal: savedClass(Decimal, {
      write: (d) => [d.mantissa, d.exponent] as const,
      read: ([m, e]) => Decimal.fromMantissaExponent_noNormalize(m, e),
    }),
  },
  events: eventType<{ found: string } | { hired: number }>(),
  setup: v.object({ miners: v.optional(v.number(), 1) }),
  command: v.object({ hire: v.pipe(v.number(), v.integer(), v.minValue(1)) }),
  serverCommand: v.object({ grant: v.number() }),

  start: (context, setup) => ({
    miners: setup.miners,
    coins: new Decimal(0),
    depth: Fixed.ZERO,
    dice: new Dice(context.seed, "ore"),
  }),
  apply(context, state, { hire }) {
    const price = Decimal.pow(1.15, state.miners).mul(hire);
    state.miners += hire;
    context.emit({ hired: hire }, "notable");
    if (state.coins.lt(price)) return "not enough coins";
    state.coins = state.coins.sub(price);
  },
  applyServerCommand(_, state, { grant }) {
    state.coins = state.coins.add(grant);
  },
  step(context, state) {
    const ore = context.content.ores[state.dice.pick(context.content.ores.length)]!;
    state.coins = state.coins.add(ore.price * state.miners ** 0.9);
    state.depth = state.depth.add(Fixed.ratio(1, 10).sin());
    context.emit({ found: ore.id }, ore.price > 10 ? "notable" : "all");
  },

  cap: (_, state) => 1000.5 * state.miners,
  validate: (_, state) => (state.miners < 1 ? "miners: there must be one" : undefined),
  finished: (_, state) => state.miners >= 100,
  scores: (_, state) => ({ coins: state.coins.toNumber(), miners: BigInt(state.miners) }),
  picture: ({ tick }, state) => `${state.miners} at ${tick}`,
  bot: (_, state, dice) => ({
    command: state.coins.gt(Decimal.pow(1.15, state.miners)) ? { hire: 1 } : undefined,
    wait: dice.between(0, 30),
  }),
  press: (_context, _state, keys) => (keys.pressed.includes("h") ? { hire: 1 } : undefined),
  questions: {
    price: {
      summary: "What an ore sells for.",
      request: v.object({ id: v.string() }),
      answer: ({ content }, { id }) => content.ores.find((ore) => ore.id === id) ?? "no such ore",
    },
    lead: {
      summary: "How many more miners the first has.",
      saves: 2,
      answer: (_context, _request, a, b) => ({ by: a.state.miners - b.state.miners }),
    },
  },
  recap: (_, before, after, events) => ({
    data: { finds: events.filter(({ event }) => "found" in event).length },
    text: `${after.state.miners - before.state.miners} hired in ${after.tick - before.tick} ticks`,
  }),

  importSave({ seed }, json: { men?: number }) {
    if (!json.men) return "it has no men";
    const dice = new Dice(seed, "ore");
    const state = { miners: json.men, coins: new Decimal(0), depth: Fixed.ZERO, dice };
    return { state, tick: 7, notes: ["coins were dropped"] };
  },
  audit: ({ ores }) =>
    ores.flatMap((ore, i) =>
      ore.price > 10 ? [{ file: "ores.json", path: `[${i}]`, message: "too dear" }] : [],
    ),
  settle(_, state) {
    state.miners = Math.min(state.miners, 100);
  },
  migrate(old: { men: number; coins: Decimal; dice: Dice }, fromVersion) {
    if (old.men === 13) return "unlucky";
    return { miners: old.men + fromVersion, coins: old.coins, depth: Fixed.ZERO, dice: old.dice };
  },
});
