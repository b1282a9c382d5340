// A hundred generators, whose state is about 10 KB.
import { defineGame } from "@reprise/sdk";
import { z } from "zod";

const GENERATORS = 100;

const start = () => ({
  coins: 1e6,
  generators: Array.from({ length: GENERATORS }, (_, i) => ({
    id: `generator-${i}`,
    count: 1 + (i % 7),
    speed: 0.01 + i / 997,
    progress: 0,
    made: 0.1,
  })),
});
type State = ReturnType<typeof start>;

function apply(_context: unknown, state: State, command: { buy: number }): string | undefined {
  const generator = state.generators[command.buy];
  if (generator === undefined) return "there is no such generator";
  const price = 10 * 1.15 ** generator.count;
  if (state.coins < price) return "not enough coins";
  state.coins -= price;
  generator.count += 1;
  return undefined;
}

function step(_context: unknown, state: State): void {
  for (const generator of state.generators) {
    generator.progress += generator.speed;
    if (generator.progress < 1) continue;
    generator.progress -= 1;
    generator.made += generator.count * 1.1;
    state.coins += generator.count * 1.1;
  }
}

// So that the benchmark can call this very code with nothing of Reprise's around it.
Object.assign(JSON, { bareRules: { start, apply, step } });

export default defineGame({
  name: "generators",
  rulesVersion: 1,
  clock: "always-on",
  ticksPerSecond: 10,
  cap: () => 864_000,
  command: z.object({ buy: z.number().int().min(0) }),
  start,
  apply,
  step,
  scores: (_context, state) => ({ coins: state.coins }),
});
