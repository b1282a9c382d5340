// It lists the orders that it is given, and says so. Only one of them can claim each prize.
import { defineGame, eventType } from "@reprise/sdk";
import { z } from "zod";

export default defineGame({
  name: "tally",
  rulesVersion: 1,
  clock: "always-on",
  ticksPerSecond: 10,
  cap: () => 36_000,
  command: z.object({ name: z.string(), prize: z.number().optional() }),
  events: eventType<string>(),
  start: () => ({ names: [] as string[], prizes: [] as number[] }),
  apply({ emit }, state, { name, prize }) {
    if (prize !== undefined) {
      if (state.prizes.includes(prize)) return "it has been claimed";
      state.prizes.push(prize);
    }
    state.names.push(name);
    emit(name);
  },
  step({ tick, emit }) {
    if (tick % 10 === 0) emit(`tick ${tick}`);
  },
});
