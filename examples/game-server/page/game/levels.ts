import type { Hero } from "./hero.ts";

export interface Level {
  level: number;
  xpTenths: number;
  /** 0 at the top. */
  tenthsToGo: number;
  /** Of the way to the next level. */
  share: number;
}

export function levelOf({ ask, state }: Hero, skill: string): Level {
  const found = ask("sheet").skills.find((level) => level.skill === skill);
  const xpTenths = Number(state.xpTenths[skill] ?? 0);
  const [from, to] = [Number(found?.xpTenthsAtLevel), Number(found?.xpTenthsAtNext)];
  const level = Number(found?.level);
  if (to === 0) return { level, xpTenths, tenthsToGo: 0, share: 1 };
  return { level, xpTenths, tenthsToGo: to - xpTenths, share: (xpTenths - from) / (to - from) };
}
