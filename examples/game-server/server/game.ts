// The game's calls. Each takes the player from the session and the time from the server's clock,
// and copies from the page's request only the fields that it names.
import { status } from "@grpc/grpc-js";
import type { Bout, CommitReply, ReplyOf, SaveReply } from "../api.js";
import type { Bout__Output } from "../generated/reprise/v1/Bout.js";
import type { CatchUpResponse__Output } from "../generated/reprise/v1/CatchUpResponse.js";
import type { CommitSaveResponse__Output } from "../generated/reprise/v1/CommitSaveResponse.js";
import type { Account } from "./accounts.js";
import type { Desyncs } from "./desyncs.js";
import type { Body } from "./http.js";
import { ignore, present, register, ring, toMillis, toTimestamp, type Reprise } from "./reprise.js";

const GAME = "idle";
const WELCOME_GIFT = { grant: { items: [{ item: "copper-sword", qty: 1 }] } };

const OUTCOMES: Record<string, CommitReply["outcome"]> = {
  VERDICT_ACCEPTED: "accepted",
  VERDICT_MISMATCH: "mismatch",
  VERDICT_ILLEGAL_COMMAND: "illegal",
  VERDICT_AHEAD_OF_CLOCK: "ahead",
  COMMIT_OUTCOME_STALE: "stale",
  COMMIT_OUTCOME_SUPERSEDED: "superseded",
  COMMIT_OUTCOME_UPDATE_REQUIRED: "outdated",
};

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
        command: { json: JSON.stringify(WELCOME_GIFT) },
        actor: "game-server",
        reason: "welcome gift",
        receipt: `welcome:${id}`,
      })
      // Neither changing the gift nor patching it out of the game may lock anyone out.
      .catch(ignore(status.ALREADY_EXISTS))
      .catch(ignore(status.INVALID_ARGUMENT));
  }

  async catchUp(account: Account, body: Body): Promise<ReplyOf<"catch-up">> {
    const reply = await this.reprise.call(register.CatchUp, {
      ...this.write(account, body),
      device: body.id("device"),
      onlyIfWriter: body.flag("onlyIfWriter"),
      replyForm: "PAYLOAD_FORM_JSON",
    });
    return {
      ...this.saveReply(reply),
      superseded: reply.superseded,
      recaps: reply.legs.map(({ recap }) => present(recap?.json)),
      lostMs: reply.legs.reduce((sum, leg) => sum + toMillis(leg.lostToCap), 0),
    };
  }

  /** The service rejects a log that holds a server command, so it needs no reading here. */
  async commit(account: Account, body: Body): Promise<ReplyOf<"commit">> {
    const reply = await this.reprise.call(register.CommitSave, {
      ...this.write(account, body),
      device: body.id("device"),
      counter: body.count("counter"),
      log: { json: body.text("log") },
      claim: { json: body.text("claim") },
      replyForm: "PAYLOAD_FORM_JSON",
    });
    const outcome = present(OUTCOMES[reply.verdict] ?? OUTCOMES[reply.outcome]);
    const desynced = outcome === "mismatch" || outcome === "illegal";
    return {
      ...this.saveReply(reply),
      outcome,
      lostMs: toMillis(reply.lostToCap),
      illegalIndex: reply.illegalCommand ? Number(reply.illegalCommand.index) : undefined,
      wantsRecording: desynced && (await this.desyncs.open(account, reply)),
    };
  }

  async content(body: Body): Promise<ReplyOf<"content">> {
    const contentHash = body.id("hash");
    const { files } = await this.reprise.call(register.GetContent, { game: GAME, contentHash });
    return { files: files.map(({ name, data }) => ({ name, data: data.toString("base64") })) };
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
      ...this.write(account, body),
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
  private write(account: Account, body: Body) {
    const requestId = `${account.id}:${body.id("requestId")}`;
    return { requestId, player: account.name, now: toTimestamp(this.now()) };
  }

  private saveReply(
    reply: CatchUpResponse__Output | CommitSaveResponse__Output,
  ): Omit<SaveReply, "lostMs"> {
    const { save, counter, contentHash } = present(reply.head);
    return {
      head: { save: present(save?.json), counter, contentHash },
      serverCommands: reply.serverCommands.map(({ command }) => present(command?.json)),
      // The reply to a retry has the first call's time, which is too old to pace by.
      now: this.now(),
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
