// The game's calls. Each takes the player from the session and the time from the server's clock,
// and copies from the page's request only the fields that it names.
import { randomUUID } from "node:crypto";
import { status } from "@grpc/grpc-js";
import type { MethodDefinition } from "@grpc/proto-loader";
import { ApiError, type Bout, type ReplyOf } from "../api.js";
import type { Bout__Output } from "../generated/reprise/v1/Bout.js";
import type { Account } from "./accounts.js";
import type { Desyncs } from "./desyncs.js";
import type { Body } from "./http.js";
import { ignore, present, register, ring, toMillis, toTimestamp, type Reprise } from "./reprise.js";

const GAME = "idle";
const WELCOME_GIFT = { grant: { items: [{ item: "copper-sword", qty: 1 }] } };

/** The request that a page's sync has made. */
function requestIn<Request>(
  body: Body,
  method: MethodDefinition<never, never, Request, unknown>,
): Request {
  const bytes = Buffer.from(body.text("request"), "base64");
  try {
    return method.requestDeserialize(bytes);
  } catch {
    throw new ApiError(400, "The request is not one of the register's.");
  }
}

/** Who queued a server command, and why, is for support and not for the player. */
function withoutPaperwork<Reply extends { serverCommands: { command: unknown }[] }>(reply: Reply) {
  return { ...reply, serverCommands: reply.serverCommands.map(({ command }) => ({ command })) };
}

function relayed(method: { responseSerialize(reply: object): Buffer }, reply: object) {
  return { reply: method.responseSerialize(reply).toString("base64") };
}

export class Game {
  constructor(
    private readonly reprise: Reprise,
    private readonly desyncs: Desyncs,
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

  async catchUp(account: Account, body: Body): Promise<ReplyOf<"CatchUp">> {
    const { requestId, device, onlyIfWriter, alreadyLost } = requestIn(body, register.CatchUp);
    const request = { ...this.write(account, requestId), device, onlyIfWriter, alreadyLost };
    return relayed(
      register.CatchUp,
      withoutPaperwork(await this.reprise.call(register.CatchUp, request)),
    );
  }

  /** The service rejects a log that holds a server command, so it needs no reading here. */
  async commit(account: Account, body: Body): Promise<ReplyOf<"CommitSave">> {
    const sent = requestIn(body, register.CommitSave);
    const { device, counter, log, claim, more, omitKnownState } = sent;
    const copied = { device, counter, log, claim, more, omitKnownState };
    const request = { ...this.write(account, sent.requestId), ...copied };
    const reply = await this.reprise.call(register.CommitSave, request);
    if (reply.verdict === "VERDICT_MISMATCH" || reply.verdict === "VERDICT_ILLEGAL_COMMAND")
      await this.desyncs.open(account, reply);
    return relayed(register.CommitSave, { ...withoutPaperwork(reply), replay: "" });
  }

  async content(body: Body): Promise<ReplyOf<"GetContent">> {
    const { contentHash, rulesVersion } = requestIn(body, register.GetContent);
    const request = { game: GAME, contentHash, rulesVersion };
    return relayed(register.GetContent, await this.reprise.call(register.GetContent, request));
  }

  async opponents(account: Account): Promise<ReplyOf<"opponents">> {
    const request = { player: account.name, now: toTimestamp(this.now()) };
    const { opponents } = await this.reprise.call(ring.ListOpponents, request);
    return {
      opponents: opponents.map(({ player, level, resting }) => ({
        name: player,
        level: Number(level),
        resting,
      })),
    };
  }

  async card(body: Body): Promise<ReplyOf<"card">> {
    const request = { player: body.text("name"), now: toTimestamp(this.now()) };
    const { stakes, bouts } = await this.reprise.call(ring.GetCard, request);
    return { stakes, bouts: bouts.map(summarise) };
  }

  async callOut(account: Account, body: Body): Promise<ReplyOf<"call-out">> {
    const { bout } = await this.reprise.call(ring.CallOut, {
      ...this.write(account, body.id("requestId")),
      opponent: body.text("opponent"),
      prize: body.id("prize"),
    });
    return summarise(present(bout));
  }

  async bout(body: Body): Promise<ReplyOf<"bout">> {
    const { bout } = await this.reprise.call(ring.GetBout, { number: body.count("number") });
    return { replay: present(bout?.fight).replay.toString("base64") };
  }

  /** Request ids are global, so without the prefix one player could use up another's. */
  private write(account: Account, requestId: string) {
    return {
      requestId: `${account.id}:${requestId}`,
      player: account.name,
      now: toTimestamp(this.now()),
    };
  }
}

function summarise({ number, time, caller, called, prize, stake, fight }: Bout__Output): Bout {
  const callerWon = present(fight).winner === "SIDE_CALLER";
  return {
    number,
    time: toMillis(time),
    caller,
    called,
    callerWon,
    item: callerWon ? prize : stake,
  };
}
