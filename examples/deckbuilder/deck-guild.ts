// A guild: a room that stays open. Members fill its chest by mail, and any of them may draw on it.
import { defineGame, eventType } from "@reprise/sdk";
import * as z from "zod";
import { Card, Deck, describe, inDebt, Lot, Parcel, withdraw } from "./cards.js";

export default defineGame({
  name: "deck-guild",
  summary: "A chest of cards that up to twenty players share.",
  rulesVersion: 1,
  events: eventType<{ seat: number; did: "gave" | "took" } & Parcel>(),
  command: z.object({ take: Lot }),
  start: () => ({
    chest: { rat: 0, wolf: 0, bear: 0, dragon: 0 },
    members: [] as number[],
    lastToLeave: 0,
  }),

  apply(context, state, { take }) {
    const refusal = withdraw(state.chest, take);
    if (refusal) return refusal;
    context.post({ seat: context.seat }, take);
    context.tell("everyone", { seat: context.seat, did: "took", ...take });
  },

  mail: {
    body: Parcel,
    accepts(context, state, parcel, from) {
      if (from.game !== "deck" || from.seat === 0) return "only members may give to the guild";
    },
    receive(context, state, parcel, from) {
      state.chest[parcel.card] += parcel.count;
      if (!from.isReturn) context.tell("everyone", { seat: from.seat, did: "gave", ...parcel });
    },
    takeBack(context, state, { card, count }) {
      state.chest[card] -= count;
    },
  },

  room: {
    seats: 20,
    followsPatches: true,
    // The deck is not used. Asking for it keeps out anyone who has no collection to be paid into.
    brings: { game: "deck", question: "deck", answer: Deck },
    join(context, state) {
      state.members.push(context.seat);
    },
    leave(context, state) {
      state.members = state.members.filter((seat) => seat !== context.seat);
      state.lastToLeave = context.seat;
    },
    // What stayed in an ended room would be lost, so the chest goes to one member, debts and all.
    close(context, state) {
      const seat = state.members[0] ?? state.lastToLeave;
      for (const card of Card.options) {
        if (state.chest[card] !== 0) context.post({ seat }, { card, count: state.chest[card] });
        state.chest[card] = 0;
      }
    },
    view: (context, { chest, members }) => ({ chest, members }),
    picture: (context, view, told) =>
      [
        ...told.map(({ event: e }) => `Seat ${e.seat} ${e.did} ${e.count} of ${e.card}.`),
        `The chest has ${describe(view.chest)}.`,
      ].join("\n"),
  },

  bot(context, { chest }, dice) {
    const card = Card.options[dice.pick(4)]!;
    if (inDebt(chest) || chest[card] < 1) return { wait: 60 };
    return { command: { take: { card, count: 1 } }, wait: 60 };
  },
});
