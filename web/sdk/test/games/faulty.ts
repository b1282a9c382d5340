// A game that goes wrong in each way, on request. Tests find its lines by their comments.
import { defineGame } from "@reprise/sdk";
import { z } from "zod";

const hoard: number[][] = [];
let hidden = 0;
let greeted = false;

declare const console: Record<"log" | "dir" | "table", (value: unknown) => void>;
// The bundle hides its host from slips, but not from an author who means to reach it.
const host = ((() => {}).constructor as FunctionConstructor)("return process") as () => {
  pid: number;
  exit(): void;
  kill(id: number, signal: string): void;
};

export default defineGame({
  name: "faulty",
  rulesVersion: 1,
  clock: "always-on",
  ticksPerSecond: 10,
  keyframeTicks: 20,
  cap: () => 36_000,
  setup: z.object({ fault: z.string().default("") }),
  command: z.union([z.object({ add: z.number() }), z.object({ fault: z.string() })]),
  serverCommand: z.object({ grant: z.number() }),
  start: (_context, { fault }) => ({ fault, coins: 0, ticks: 0, bag: { b: 1, a: 2 } }),
  apply(_context, state, command) {
    state.coins += "add" in command ? command.add : 1000;
    if (state.coins < 0) return "that is too dear";
    if (!("fault" in command)) return;
    if (command.fault === "apply") throw new RangeError("a bug in apply"); // apply
    if (command.fault === "spoil") state.coins = NaN;
    if (command.fault === "mend") state.coins = 0;
    if (command.fault === "print") console.log("a line for the log");
    if (command.fault === "print") console.dir({ shown: 1 });
    if (command.fault === "print") console.table(["a cell"]);
    state.fault = command.fault;
  },
  applyServerCommand(_context, state, { grant }) {
    state.coins += grant;
    if (grant === 13) throw new Error("an unlucky grant"); // grant
  },
  validate: (_context, state) => (state.coins > 1e6 ? "too many coins" : undefined),
  step(context, state) {
    state.ticks += 1;
    if (state.fault === "") return context.emit({ ticked: state.ticks });
    if (state.fault === "throw") throw new Error("a bug in step"); // throw
    while (state.fault === "loop") hidden += 1; // loop
    while (state.fault === "memory") hoard.push(new Array<number>(1e4).fill(0.5)); // memory
    if (state.fault === "exit") host().exit(); // exit
    if (state.fault === "crash") host().kill(host().pid, "SIGSEGV");
    if (state.fault === "nan") state.bag.a = NaN;
    if (state.fault === "counter") state.coins = ++hidden;
    if (state.fault === "once" && !greeted) [greeted, state.coins] = [true, 5];
  },
  scores: (_context, state) => ({ coins: state.coins }),
});
