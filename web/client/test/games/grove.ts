// Each tree drops an apple a tick. The rules have faults, which a command can bring on.
import { defineGame, eventType, savedClass } from "@reprise/sdk";
import { z } from "zod";

export class Jar {
  constructor(public coins: number) {}
}

export const common = {
  name: "grove",
  clock: "always-on",
  ticksPerSecond: 10,
  cap: () => 36_000,
  classes: {
    Jar: savedClass(Jar, { write: (jar) => jar.coins, read: (coins: number) => new Jar(coins) }),
  },
  command: z.union([
    z.enum(["sell", "trip", "wassail"]),
    z.object({ plant: z.number().int().min(1) }),
    z.object({ blightOn: z.number() }),
    z.object({ hangOn: z.number() }),
  ]),
} as const;

export default defineGame({
  ...common,
  rulesVersion: 1,
  events: eventType<{ sold: Jar } | "planted">(),
  content: (files) => ({
    price: files.has("price.json") ? files.json("price.json", z.number()) : 2,
  }),
  setup: z.object({ trees: z.number().default(1), name: z.string().default("Ann") }),
  start: (_, setup) => ({ ...setup, apples: 0, jar: new Jar(0), blightOn: 0, hangOn: 0 }),
  apply({ content, emit }, state, command) {
    if (command === "trip") throw new RangeError("tripped on a root");
    if (command === "wassail") return;
    if (command === "sell") {
      if (state.apples === 0) return "there are no apples";
      state.jar.coins += state.apples * content.price;
      state.apples = 0;
      emit({ sold: state.jar }, "notable");
    } else if ("plant" in command) {
      state.trees += command.plant;
      emit("planted");
    } else {
      Object.assign(state, command);
    }
  },
  step({ tick }, state) {
    if (tick === state.blightOn) throw new RangeError("blight");
    while (tick === state.hangOn) state.apples = 0;
    state.apples += state.trees;
  },
  finished: (_, state) => state.trees >= 100,
  scores: (_, state) => ({ coins: state.jar.coins }),
  picture: (_, { name, trees, apples }) => `${name}\n${"Y ".repeat(trees)}\n${apples} apples`,
  bot: (_, state) => ({ command: state.apples > 0 ? ("sell" as const) : undefined, wait: 10 }),
  press: (_, __, { pressed }) => (pressed === "p" ? { plant: 1 } : undefined),
  questions: {
    worth: {
      summary: "What the apples would fetch at a price",
      request: z.number(),
      saves: 1,
      answer: (_, price, save) => new Jar(price * save.state.apples),
    },
  },
});
