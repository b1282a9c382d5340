/** The ring's board, which the service counts itself. Any other is named for a score. */
export const RING_BOARD = "ring";

export interface Standing {
  rank: number;
  player: string;
  /** In the ring, bouts won. */
  score: string;
  /** Only in the ring: bouts fought. */
  outOf?: string;
}

export interface BoardCalls {
  /** The player's own on each of these boards, in order. */
  standings: (request: { boards: string[] }) => { standings: (Standing | null)[] };
  /** Its top, best first, and then the player if they are further down. */
  board: (request: { board: string }) => { rows: Standing[] };
}
