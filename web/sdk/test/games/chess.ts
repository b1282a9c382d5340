import { defineGame } from "@reprise/sdk";
import { Chess } from "chess.js";
import { z } from "zod3";

export default defineGame({
  name: "chess",
  rulesVersion: 1,
  command: z.object({ move: z.string().max(10) }),
  start: () => ({ fen: new Chess().fen() }),
  apply(_, state, { move }) {
    const board = new Chess(state.fen);
    board.move(move);
    state.fen = board.fen();
  },
  finished: (_, state) => new Chess(state.fen).isCheckmate(),
});
