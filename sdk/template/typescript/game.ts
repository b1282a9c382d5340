// The rules: a pure function of content, seed and commands.
import { defineGame, Dice, eventType, type BotMove } from "@reprise/sdk";
import * as z from "zod";

// Strict, so that a misspelt key is an error.
const Spot = z.strictObject({
  id: z.string(),
  name: z.string(),
  rod: z.int().min(1),
  biteOneIn: z.int().min(1),
  coins: z.int().min(0),
});

const Command = z.discriminatedUnion("type", [
  z.object({ type: z.literal("go"), spot: z.string().max(40) }),
  z.object({ type: z.literal("buy-rod") }),
]);
type Command = z.infer<typeof Command>;

const rodPrice = (rod: number) => Math.round(5 * 1.5 ** (rod - 1));

export default defineGame({
  name: "newgame",
  summary: "Fish, and buy a better rod.",
  // A store knows each version by its bundle's bytes, so once one has used this version, any change of
  // code needs the next. While developing, delete your scratch store instead.
  rulesVersion: 1,
  clock: "always-on",
  ticksPerSecond: 10,

  content: (files) => ({ spots: files.json("spots.json", z.tuple([Spot], Spot)) }),
  events: eventType<{ caught: number }>(),
  command: Command,

  // The state is JSON, and dice.
  start: ({ content, seed }) => ({
    spot: content.spots[0].id,
    rod: 1,
    fish: 0,
    coins: 0,
    dice: new Dice(seed, "bites"),
  }),

  // A string refuses the command.
  apply({ content }, state, command) {
    if (command.type === "go") {
      const spot = content.spots.find(({ id }) => id === command.spot);
      if (!spot) return "there is no such spot";
      if (state.rod < spot.rod) return `that needs a rod of level ${spot.rod}`;
      state.spot = spot.id;
    } else {
      if (state.coins < rodPrice(state.rod)) return "not enough coins";
      state.coins -= rodPrice(state.rod);
      state.rod += 1;
    }
  },

  step({ content, emit, reportChance }, state) {
    const spot = content.spots.find(({ id }) => id === state.spot) ?? content.spots[0];
    const bites = state.dice.oneIn(spot.biteOneIn);
    // So that `reprise investigate` can find a player who looks ahead.
    reportChance("bite", 1 / spot.biteOneIn, bites);
    if (!bites) return;
    const coins = spot.coins * state.rod;
    state.fish += 1;
    state.coins += coins;
    emit({ caught: coins });
  },

  // Time away earns eight hours at most.
  cap: () => 8 * 60 * 60 * 10,
  scores: (_, state) => ({ fish: state.fish }),
  picture: (_, state) => `${state.fish} fish, ${state.coins} coins, a rod of level ${state.rod}`,

  // It plays in tests, so it should give every kind of command.
  bot({ content }, state, dice): BotMove<Command> {
    const wait = dice.between(10, 100);
    if (state.coins >= rodPrice(state.rod)) return { command: { type: "buy-rod" }, wait };
    const best = content.spots.filter(({ rod }) => rod <= state.rod).at(-1);
    if (!best || best.id === state.spot) return { wait };
    return { command: { type: "go", spot: best.id }, wait };
  },

  // The page asks, so that no rule is written twice.
  questions: {
    offers: {
      summary: "What the player might do next.",
      saves: 1,
      answer: ({ content }, _, { state }) => [
        ...content.spots.map(({ id, name, rod }) => ({
          label: name,
          note: id === state.spot ? "You are here" : `For a rod of level ${rod} or more`,
          command: { type: "go", spot: id },
          ready: id !== state.spot && state.rod >= rod,
        })),
        {
          label: "Buy a better rod",
          note: `${rodPrice(state.rod)} coins`,
          command: { type: "buy-rod" },
          ready: state.coins >= rodPrice(state.rod),
        },
      ],
    },
  },
});
