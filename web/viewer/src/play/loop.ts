// Turns the display's frames, at whatever rate they come, into a fixed number of ticks a second.

export const TICKS_PER_SECOND = 60;

// Time beyond this in one frame is dropped. A hidden tab gets no frames, so the game waits for its
// player, and does not race through what was missed.
const MOST_TICKS_A_FRAME = 6;

/** Calls `run` in each frame in which ticks fall due, until the function it returns is called. */
export function startLoop(run: (ticks: number) => void): () => void {
  let last: number | undefined;
  let owed = 0;
  let stopped = false;
  const frame = (now: number): void => {
    if (stopped) return;
    owed += Math.min(((now - (last ?? now)) * TICKS_PER_SECOND) / 1000, MOST_TICKS_A_FRAME);
    last = now;
    // To the nearest, so that a 60 Hz display's jitter does not give no tick and then two.
    const ticks = Math.round(owed);
    owed -= ticks;
    if (ticks > 0) run(ticks);
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
  return () => {
    stopped = true;
  };
}
