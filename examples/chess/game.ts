import { defineGame } from "@reprise/sdk";
import { Chess, DEFAULT_POSITION } from "chess.js";
import * as z from "zod";

// A position alone would forget threefold repetition at every save. No position comes back after a
// capture or a pawn's move, so the state is the position after the last of those, and the moves since.
function boardOf({ fen, moves }: { fen: string; moves: string[] }): Chess {
  const board = new Chess(fen);
  for (const move of moves) board.move(move);
  return board;
}

export default defineGame({
  name: "chess",
  rulesVersion: 1,
  command: z.object({ move: z.string().max(7) }),
  start: () => ({ fen: DEFAULT_POSITION, moves: [] as string[] }),
  apply(_, state, { move }) {
    const board = boardOf(state);
    if (board.isGameOver()) return "the game is over";
    // `move` would throw at an illegal one, which is a fault and not a verdict, and it takes "--".
    if (!board.moves().includes(move)) return `${move} is not a legal move`;
    const { captured, piece, after } = board.move(move);
    if (captured || piece === "p") Object.assign(state, { fen: after, moves: [] });
    else state.moves.push(move);
  },
  finished: (_, state) => boardOf(state).isGameOver(),
  picture: (_, state) => boardOf(state).ascii(),
});
