// Gives an account its hero in the register.
import { randomUUID } from "node:crypto";
import { status } from "@grpc/grpc-js";
import { ApiError } from "../api.js";
import type { Account } from "./accounts.js";
import { ignore, register, simulator, toTimestamp } from "./reprise.js";
import type { Context } from "./routes.js";

export const GAME = "idle";
const WELCOME_GIFT = { grant: { items: [{ item: "copper-sword", qty: 1 }] } };

export class Game {
  constructor(private readonly context: Context) {}

  /** Fails, with their reason, if the rules in force would not give a hero this name. */
  async checkName(name: string): Promise<void> {
    const { reprise } = this.context;
    const { rulesVersion } = await reprise.call(register.GetContent, { game: GAME });
    const setup = { json: JSON.stringify({ name }) };
    await reprise.call(simulator.NewSave, { game: GAME, rulesVersion, setup });
  }

  async hasPlayer(player: string): Promise<boolean> {
    const found = this.context.reprise.call(register.GetSave, { player });
    return (await found.catch(ignore(status.NOT_FOUND))) !== undefined;
  }

  /** Safe to repeat, so each sign-in finishes a sign-up that was cut short. */
  async enrol(account: Account): Promise<void> {
    const { reprise, accounts, now } = this.context;
    const { id, name, origin } = account;
    if (origin === "moving-in") {
      // A new hero would stand in the way of the old one.
      if (await this.hasPlayer(name)) return accounts.noteArrival(account);
      throw new ApiError(409, "Your hero has not been moved in yet. Tell whoever runs the game.");
    }

    const player = { player: name, now: toTimestamp(now()) };
    const create = (setup: object): Promise<unknown> =>
      reprise
        .call(register.CreatePlayer, {
          ...player,
          requestId: randomUUID(),
          game: GAME,
          setup: { json: JSON.stringify(setup) },
        })
        .catch(ignore(status.ALREADY_EXISTS))
        .then(() => true);
    // An older account may have a name that the rules refuse. The page asks its hero for another.
    if (!(await create({ name }).catch(ignore(status.INVALID_ARGUMENT)))) await create({});
    if (origin !== "here") return;

    // A purchase goes the same way, with the shop's transaction id as its receipt.
    await reprise
      .call(register.SendServerCommand, {
        ...player,
        requestId: randomUUID(),
        command: { json: JSON.stringify(WELCOME_GIFT) },
        actor: "game-server",
        reason: "welcome gift",
        receipt: `welcome:${id}`,
      })
      // Neither changing the gift nor patching it out of the game may lock anyone out.
      .catch(ignore(status.ALREADY_EXISTS))
      .catch(ignore(status.INVALID_ARGUMENT));
  }
}
