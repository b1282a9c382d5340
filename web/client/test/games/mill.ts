// A state of 10 KB, for bench-frame.mjs.
import { defineGame } from "@reprise/sdk";
import { z } from "zod";

export default defineGame({
  name: "mill",
  rulesVersion: 1,
  clock: "always-on",
  ticksPerSecond: 60,
  cap: () => 1_000_000,
  command: z.null(),
  start: () => ({
    flour: 0,
    wheels: Array.from({ length: 100 }, (_, i) => ({
      id: `wheel-${i}`,
      level: i,
      rate: 1.07 ** i / 7,
      turned: 0,
      unlocked: true,
    })),
  }),
  apply() {},
  step(_, state) {
    for (const wheel of state.wheels) {
      wheel.turned += wheel.rate;
      state.flour += wheel.rate * wheel.level;
    }
  },
});
