// The `look` and `seatPicture` requests, which read a room for its seats.
import { wrongResult } from "./faults.js";
import { Imprint } from "./imprint.js";
import type { Job } from "./job.js";
import type { Reply, Score } from "./protocol.js";
import { readEvents, readTagged } from "./read.js";
import { scoresOf, ticksOf } from "./wanted.js";

/** Gives the request's state each time, so that what one seat's view does to it reaches no other. */
function unspoilt(job: Job): () => object {
  let state: object;
  let imprint: Imprint | undefined;
  return () => {
    if (!imprint?.holds()) imprint = new Imprint((state = job.takeState()), job.rules.classes);
    return state;
  };
}

export function look(job: Job): Reply {
  const { room } = job.game;
  const context = Object.freeze({ content: job.content });
  const state = unspoilt(job);
  const seats = (job.request.seats ?? []).map((seat) => {
    const shown: { view?: string; results?: Score[] } = {};
    if (room?.view) {
      job.enter(`in room.view, for seat ${seat}`);
      shown.view = job.writeMessage(room.view(context, state(), seat), "view");
    }
    if (room?.results && seat !== 0) {
      job.enter(`in room.results, for seat ${seat}`);
      shown.results = scoresOf(room.results(context, state(), seat), true);
    }
    return shown;
  });
  const due = room?.deadline?.(job.reading("in room.deadline"), state()) ?? Infinity;
  if (due === Infinity) return { seats };
  return {
    seats,
    deadline: ticksOf(typeof due === "number" ? Math.ceil(due) : due, "the deadline"),
  };
}

export function seatPicture(job: Job): Reply {
  const { game, request, rules, content } = job;
  if (!game.room?.picture) return {};
  const view = readTagged(request.view ?? "", rules.classes);
  job.enter("in room.picture");
  const text = game.room.picture({ content }, view, readEvents(request.events, rules.classes));
  if (typeof text !== "string") throw wrongResult(text, "a string");
  return { text: text === "" || text.endsWith("\n") ? text : `${text}\n` };
}
