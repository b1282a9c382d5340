import type { InspectorMark } from "./inspector.ts";
import type { Pace } from "./playback-controls.ts";
import type { Standpoint, Stop } from "./playback.ts";

/** Where the reader is, so that the page can be built again around other files. */
export interface Bookmark {
  tick: number;
  /** In a room that is shown alone, how many of the engine's steps lead there. */
  steps?: number;
  standpoint?: Standpoint;
  pace: Pace;
  panes: { file: Uint8Array; inspector: InspectorMark }[];
}

/** How this replay's inspector was left, if it was open. It may have been read a second time. */
export function markOf(
  bookmark: Bookmark | undefined,
  data: Uint8Array,
): InspectorMark | undefined {
  const isSame = (file: Uint8Array): boolean =>
    file === data || (file.length === data.length && file.every((byte, i) => byte === data[i]));
  return bookmark?.panes.find(({ file }) => isSame(file))?.inspector;
}

/** Its tick, or in a room the last stop that is no later. */
export function placeOf({ tick, steps }: Bookmark, stops?: readonly Stop[]): number {
  if (!stops) return tick;
  return stops.filter((stop) => (steps === undefined ? stop.tick <= tick : stop.steps <= steps))
    .length;
}
