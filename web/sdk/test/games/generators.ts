// The benchmark's game: 100 generators, in a state of 10 KB.
import { defineGame } from "@reprise/sdk";
import * as v from "valibot";

export default defineGame({
  name: "generators",
  rulesVersion: 1,
  clock: "always-on",
  ticksPerSecond: 10,
  command: v.object({ buy: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(99)) }),
  start: () => ({
    gold: 0,
    generators: Array.from({ length: 100 }, (_, i) => ({
      id: `generator-${i}`,
      owned: 1 + i,
      rate: 1.07 ** i,
      period: 3 + (i % 17),
      progress: 0,
      made: 0,
    })),
  }),
  apply(_, state, { buy }) {
    state.generators[buy]!.owned++;
  },
  step(_, state) {
    for (const generator of state.generators) {
      if (++generator.progress < generator.period) continue;
      const made = (generator.owned * generator.rate) / generator.period;
      generator.progress = 0;
      generator.made += made;
      state.gold += made;
    }
  },
  cap: () => 864_000,
  scores: (_, state) => ({ gold: state.gold }),
});
