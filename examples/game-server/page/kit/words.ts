// Figures and reasons as a player reads them. A figure that is text is a 64-bit number.
import { count, messageOf } from "@reprise/viewer/words";

export { capitalised, count, counted, enumWords, shortCount, spelt } from "@reprise/viewer/words";

export const TICK_MS = 100;

type Figure = number | string;

export const xp = (tenths: Figure): string => `${count(Math.floor(Number(tenths) / 10))} xp`;

/** Of basis points, 10,000 to the whole. */
export const percent = (bp: Figure): string => `${count(Math.round(Number(bp) / 10) / 10)}%`;

/** "2.2 s", "45 min", "3 h 20 min" or "2 d 4 h". */
export function duration(millis: number): string {
  if (millis < 60_000) return `${count(Math.round(millis / 100) / 10)} s`;
  const minutes = Math.round(millis / 60_000);
  const hours = Math.floor(minutes / 60);
  const parts =
    hours < 48 ? { h: hours, min: minutes % 60 } : { d: Math.floor(hours / 24), h: hours % 24 };
  return Object.entries<number | undefined>(parts)
    .flatMap(([unit, figure]) => (figure ? [`${count(figure)} ${unit}`] : []))
    .join(" ");
}

export const ticks = (figure: Figure): string => duration(Number(figure) * TICK_MS);

export const date = (millis: number): string =>
  new Date(millis).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** The rules' and the service's reasons are clauses. */
export const sentence = (reason: unknown): string => messageOf(reason).replace(/[.]?$/, ".");
