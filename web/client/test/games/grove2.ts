// The second season: apples are called fruit, and fall twice as fast.
import { defineGame } from "@reprise/sdk";
import { common, Jar } from "./grove.js";

export default defineGame({
  ...common,
  rulesVersion: 2,
  start: () => ({ trees: 1, fruit: 0, jar: new Jar(0) }),
  apply(_, state, command) {
    if (command === "wassail") throw new RangeError("out of season");
    if (typeof command === "string" || !("plant" in command)) return "only planting is left";
    state.trees += command.plant;
  },
  step(_, state) {
    state.fruit += 2 * state.trees;
  },
  migrate: ({ trees, apples, jar }: { trees: number; apples: number; jar: Jar }) => ({
    trees,
    fruit: apples,
    jar,
  }),
});
