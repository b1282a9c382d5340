// Halls and their doors. A gift is an order, and so comes with a save.
import { z } from "zod";
import type { Door, Hall, HallCalls, Move } from "../api/hall.js";
import type { Hall__Output } from "../generated/reprise/v1/Hall.js";
import { halls, toMillis } from "./reprise.js";
import { pageIn, writer, type Context, type Routes } from "./routes.js";

const NAME = z.string().min(1).max(256);
const MOVE: z.ZodType<Move> = z.discriminatedUnion("move", [
  z.object({ move: z.literal("leave") }),
  z.object({ move: z.enum(["ask", "decline"]), hall: z.string().regex(/^\d{1,18}$/) }),
  z.object({ move: z.enum(["invite", "admit", "refuse", "expel"]), other: NAME }),
]);

function doorOf({ number, name, members, memberLimit }: Hall__Output): Door {
  return { number, name, founder: members[0] ?? "", size: members.length, limit: memberLimit };
}

function hallOf(hall: Hall__Output): Hall {
  return {
    ...doorOf(hall),
    members: hall.given.map(({ player, worth }) => ({ player, given: worth })),
    invited: hall.invited,
    asking: hall.asking,
    rooms: hall.rooms.map(({ room, tier, needs }) => ({ room, tier: Number(tier), needs })),
    gifts: hall.gifts.map((gift) => ({ ...gift, time: toMillis(gift.time) })),
  };
}

export function hallRoutes(context: Context): Routes<HallCalls> {
  const { reprise, accounts } = context;
  return {
    async hall({ name: player }) {
      const { hall, invitedBy, asked } = await reprise.call(halls.GetHall, { player });
      return {
        hall: hall && hallOf(hall),
        invitedBy: invitedBy.map(doorOf),
        asked: asked.map(doorOf),
      };
    },

    async halls(_, body) {
      const listed = await reprise.call(halls.ListHalls, pageIn(body));
      return { halls: listed.halls.map(doorOf), next: listed.nextPageToken };
    },

    async "found-hall"(account, body) {
      const { name } = body.parse(z.object({ name: NAME }));
      await reprise.call(halls.FoundHall, {
        ...writer(context, account, body.id("requestId")),
        name: name.normalize(),
      });
      return {};
    },

    async "hall-door"(account, body) {
      const { step } = body.parse(z.object({ step: MOVE }));
      // Only this name is typed. The others are picked from a list.
      if (step.move === "invite") step.other = accounts.find(step.other)?.name ?? step.other;
      const { admitted } = await reprise.call(halls.ChangeMembership, {
        ...step,
        ...writer(context, account, body.id("requestId")),
        move: `HALL_MOVE_${step.move.toUpperCase() as Uppercase<Move["move"]>}`,
      });
      return { admitted };
    },
  };
}
