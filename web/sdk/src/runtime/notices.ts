// What the server tells any game: that a seat is taken or left, that a room is closed, or of mail.
import type { Context } from "../types.js";
import { Fault, Refusal, requireNoRefusal, sketch } from "./faults.js";
import { readMessage } from "./input.js";
import type { Job } from "./job.js";
import type { Order } from "./protocol.js";
import { readState } from "./read.js";
import { refusalOf } from "./wanted.js";

type Acting = Context<unknown, unknown, unknown>;
/** Changes the state, or gives why not. */
export type Act = () => string | void;

function prepareJoin(job: Job, context: Acting, state: object, { body = "" }: Order): Act {
  const { room } = job.game;
  job.enter("in the schema of room.brings", context);
  const brought = room?.brings && readMessage(room.brings.answer, body, "what they bring");
  job.enter("in room.join", context);
  return () => refusalOf(room?.join?.(context, state, brought));
}

function prepareMail(job: Job, context: Acting, state: object, order: Order): Act {
  const { mail, name } = job.game;
  const { notice, seat = 0, fromGame: game = "", fromRoom: room = "" } = order;
  const isNew = notice === "mail" || notice === "assuredMail";
  if (!mail || (isNew && !mail.receive)) throw new Refusal(`${name} takes no mail`);
  const from = Object.freeze({ game, room, seat, isReturn: notice === "return" });
  const read = () => readMessage(mail.body, order.body ?? "", "the mail");
  job.enter("in the mail's schema", context);
  const body = read();
  if (notice === "takeBack") {
    job.enter("in mail.takeBack", context);
    return () => requireNoRefusal(mail.takeBack?.(context, state, body), "taking back");
  }
  if (notice === "mail" && mail.accepts) {
    // It is given copies, so that it can change nothing.
    const copy = readState(job.writeState(state), job.rules.classes);
    job.enter("in mail.accepts", context);
    const why = refusalOf(mail.accepts({ content: job.content }, copy, read(), from));
    if (why) throw new Refusal(why);
  }
  job.enter("in mail.receive", context);
  return () => requireNoRefusal(mail.receive?.(context, state, body, from), "what is received");
}

/** Does all that leaves the state as it is, and throws a `Refusal` if that is as far as it goes. */
export function prepareNotice(job: Job, context: Acting, state: object, order: Order): Act {
  const { notice } = order;
  switch (notice) {
    case "join":
      return prepareJoin(job, context, state, order);
    case "leave":
    case "close":
      job.enter(`in room.${notice}`, context);
      return () => requireNoRefusal(job.game.room?.[notice]?.(context, state), `a ${notice}`);
    case "mail":
    case "assuredMail":
    case "return":
    case "takeBack":
      return prepareMail(job, context, state, order);
    default:
      throw new Fault(`there is no notice ${sketch(notice)}`);
  }
}
