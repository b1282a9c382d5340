// Runs `reprise serve` beside the game server. In production it is a service of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Service {
  address: string;
  /** Gives its exit code and its signal. */
  ended: Promise<unknown[]>;
  stop(): Promise<void>;
}

export async function startService(program: string, store: string): Promise<Service> {
  const flags = ["--listen", "127.0.0.1:0", "--store", store, "--log-level", "error", "--json"];
  const child = spawn(program, ["serve", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  process.once("exit", () => child.kill());
  await once(child, "spawn");
  const ended = once(child, "exit");
  const stop = async (): Promise<void> => {
    child.kill();
    await ended;
  };
  for await (const line of createInterface(child.stdout)) {
    return { address: (JSON.parse(line) as { address: string }).address, ended, stop };
  }
  throw new Error(`${program} serve ended before it listened`);
}
