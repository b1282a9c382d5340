// The highscores.
import { z } from "zod";
import { RING_BOARD, type BoardCalls, type Standing } from "../api/boards.js";
import type { _reprise_v1_GetRingBoardResponse_Row__Output as RingRow } from "../generated/reprise/v1/GetRingBoardResponse.js";
import type { Standing__Output } from "../generated/reprise/v1/Standing.js";
import { GAME } from "./game.js";
import { register, ring } from "./reprise.js";
import type { Context, Routes } from "./routes.js";

const ROWS = 50;
const BOARD = z.string().min(1).max(128);

function standingOf(row: Standing__Output | RingRow | null): Standing | null {
  if (!row || row.rank === "0") return null;
  const place = { rank: Number(row.rank), player: row.player };
  if ("score" in row) return { ...place, score: row.score };
  // The service lists those who have never fought too, last.
  return row.bouts === "0" ? null : { ...place, score: row.wins, outOf: row.bouts };
}

export function boardRoutes({ reprise }: Context): Routes<BoardCalls> {
  return {
    async standings({ name: player }, body) {
      const { boards } = body.parse(z.object({ boards: z.array(BOARD).max(32) }));
      const [{ standings }, { own }] = await Promise.all([
        reprise.call(register.GetStandings, { game: GAME, player, boards }),
        reprise.call(ring.GetRingBoard, { player, pageSize: 1 }),
      ]);
      return {
        standings: standings.map((row, i) => standingOf(boards[i] === RING_BOARD ? own : row)),
      };
    },

    async board({ name: player }, body) {
      const { board } = body.parse(z.object({ board: BOARD }));
      const page = { player, pageSize: ROWS };
      const { top, own } = await (board === RING_BOARD
        ? reprise.call(ring.GetRingBoard, page)
        : reprise.call(register.GetBoard, { ...page, game: GAME, board }));
      const rows = Number(own?.rank) > top.length ? [...top, own] : top;
      return { rows: rows.flatMap((row) => standingOf(row) ?? []) };
    },
  };
}
