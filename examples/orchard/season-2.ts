import { defineGame, Dice, eventType, type BotMove } from "@reprise/sdk";
import Decimal from "break_infinity.js";
import * as z from "zod";
import { applesPerSecond, drawTrees, format, priceOf, savedDecimal, Tree } from "./trees.js";
import type { Planted } from "./trees.js";

const TICKS_PER_SECOND = 10;
const GOLDEN_PRICE = 100;

const hivePrice = (hives: number) => Decimal.pow(10, hives).mul(1000);

const Command = z.discriminatedUnion("type", [
  z.object({ type: z.literal("shake") }),
  z.object({ type: z.literal("plant"), tree: z.string().max(40) }),
  z.object({ type: z.literal("hive") }),
]);
type Command = z.infer<typeof Command>;

const newOrchard = (seed: bigint) => ({
  apples: new Decimal(0),
  harvest: new Decimal(0), // All that the trees ever bore.
  hives: 0,
  planted: {} as Planted,
  nextShake: 0,
  dice: new Dice(seed, "shakes"),
});

type State = ReturnType<typeof newOrchard>;
type FirstState = Omit<State, "harvest" | "hives"> & { picked: Decimal; golden: number };

const OldSave = z.object({ apples: z.number().min(0), trees: z.int().min(0).max(1000) });

export default defineGame({
  name: "orchard",
  summary: "Grow apples, and spend them on trees.",
  rulesVersion: 2,
  clock: "always-on",
  ticksPerSecond: TICKS_PER_SECOND,

  content: (files) => ({ trees: files.json("trees.json", z.tuple([Tree], Tree)) }),
  classes: { Decimal: savedDecimal },
  events: eventType<{ fell: number } | { passed: string }>(),
  command: Command,
  serverCommand: z.object({ gift: z.int().min(1).max(1000) }),

  start: ({ seed }) => newOrchard(seed),

  apply({ content, tick, emit }, state, command) {
    switch (command.type) {
      case "shake": {
        // A cheat can send many commands on one tick, so the rules set the pace.
        if (tick < state.nextShake) return "the hedge is still swaying";
        state.nextShake = tick + TICKS_PER_SECOND / 2;
        const fell = state.dice.between(1, 3);
        state.apples = state.apples.add(fell);
        emit({ fell });
        if (state.dice.oneIn(20)) state.apples = state.apples.add(GOLDEN_PRICE);
        return;
      }
      case "plant": {
        const tree = content.trees.find(({ id }) => id === command.tree);
        if (!tree) return "there is no such tree";
        const price = priceOf(tree, state.planted);
        if (state.apples.lt(price)) return "not enough apples";
        state.apples = state.apples.sub(price);
        state.planted[tree.id] = (state.planted[tree.id] ?? 0) + 1;
        return;
      }
      case "hive":
        if (state.apples.lt(hivePrice(state.hives))) return "not enough apples";
        state.apples = state.apples.sub(hivePrice(state.hives));
        state.hives += 1;
    }
  },

  applyServerCommand(_, state, { gift }) {
    state.apples = state.apples.add(gift * GOLDEN_PRICE);
  },

  step({ content, emit }, state) {
    const bees = 1.25 ** state.hives;
    const crop = (bees * applesPerSecond(content.trees, state.planted)) / TICKS_PER_SECOND;
    const before = state.harvest.exponent;
    state.apples = state.apples.add(crop);
    state.harvest = state.harvest.add(crop);
    const after = state.harvest.exponent;
    if (after > before && after >= 3) emit({ passed: `1e${after}` }, "notable");
  },

  cap: () => 8 * 60 * 60 * TICKS_PER_SECOND,
  scores: (_, state) => ({ apples: state.harvest.toNumber() }),

  picture: ({ content }, state) =>
    [
      `${format(state.apples)} apples, and ${state.hives} hives`,
      "",
      ...drawTrees(content.trees, state.planted),
    ].join("\n"),

  bot({ content, tick }, state, dice): BotMove<Command> {
    const wait = dice.between(5, 30);
    if (state.apples.gte(hivePrice(state.hives))) return { command: { type: "hive" }, wait };
    const tree = content.trees.filter((t) => state.apples.gte(priceOf(t, state.planted))).at(-1);
    if (tree) return { command: { type: "plant", tree: tree.id }, wait };
    return tick < state.nextShake ? { wait } : { command: { type: "shake" }, wait };
  },

  questions: {
    offers: {
      summary: "What the player might do next.",
      saves: 1,
      answer: ({ content, tick }, _, { state }) => [
        {
          label: "Shake the hedge",
          note: "Some apples are golden",
          command: { type: "shake" },
          ready: tick >= state.nextShake,
        },
        {
          label: "Build a hive",
          note: `${format(hivePrice(state.hives))} apples, for 25% more`,
          command: { type: "hive" },
          ready: state.apples.gte(hivePrice(state.hives)),
        },
        ...content.trees.map((tree) => ({
          label: `Plant: ${tree.name}`,
          note: `${format(priceOf(tree, state.planted).ceil())} apples`,
          command: { type: "plant", tree: tree.id },
          ready: state.apples.gte(priceOf(tree, state.planted)),
        })),
      ],
    },
  },

  recap(_, before, after, events) {
    const grown = format(after.state.apples.sub(before.state.apples));
    const passed = events.flatMap(({ event }) => ("passed" in event ? [event.passed] : []));
    const record = passed.length > 0 ? ` Your harvest passed ${passed.at(-1)}.` : "";
    return { data: { grown, passed }, text: `${grown} apples grew while you were away.${record}` };
  },

  importSave({ content, seed }, json) {
    const old = OldSave.safeParse(json);
    if (!old.success) return z.prettifyError(old.error);
    const state = newOrchard(seed);
    state.apples = new Decimal(old.data.apples);
    state.planted[content.trees[0].id] = old.data.trees;
    return { state, notes: ["the old game kept no harvest, so it starts at 0"] };
  },

  // Golden apples are now sold as they fall, so those in hand are sold here.
  migrate({ picked, golden, ...kept }: FirstState) {
    return { ...kept, apples: kept.apples.add(golden * GOLDEN_PRICE), harvest: picked, hives: 0 };
  },
});
