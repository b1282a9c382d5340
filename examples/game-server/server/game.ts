// Gives an account its hero in the register.
import { randomUUID } from "node:crypto";
import { status } from "@grpc/grpc-js";
import type { Account } from "./accounts.js";
import { ignore, register, toTimestamp, type Reprise } from "./reprise.js";

export const GAME = "idle";
const WELCOME_GIFT = { grant: { items: [{ item: "copper-sword", qty: 1 }] } };

export class Game {
  constructor(
    private readonly reprise: Reprise,
    private readonly now: () => number,
  ) {}

  async hasPlayer(player: string): Promise<boolean> {
    const found = this.reprise.call(register.GetSave, { player });
    return (await found.catch(ignore(status.NOT_FOUND))) !== undefined;
  }

  /** Safe to repeat, so each sign-in finishes a sign-up that was cut short. */
  async enrol({ id, name }: Account): Promise<void> {
    const player = { player: name, now: toTimestamp(this.now()) };
    const create = (setup: object): Promise<unknown> =>
      this.reprise
        .call(register.CreatePlayer, {
          ...player,
          requestId: randomUUID(),
          game: GAME,
          setup: { json: JSON.stringify(setup) },
        })
        .catch(ignore(status.ALREADY_EXISTS))
        .then(() => true);
    // The game is stricter about a hero's name than we are about an account's.
    if (!(await create({ name }).catch(ignore(status.INVALID_ARGUMENT)))) await create({});

    // A purchase goes the same way, with the shop's transaction id as its receipt.
    await this.reprise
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
