// Monsters, as the pack describes them and as they stand against this hero.
import type { idle } from "@reprise/client";
import type { Catalog } from "./catalog.ts";
import type { Hero } from "./hero.ts";

export interface Monster {
  id: string;
  zone: string;
  level: number;
  hp: number;
  weak: string;
  stats: { speed: number };
  coins?: [number, number];
}

export const monstersOf = (catalog: Catalog): Map<string, Monster> => catalog.entries("monsters");

/** The skill that the worn weapon trains. */
export const styleSkill = ({ ask, catalog }: Hero): string =>
  ask("sheet").style === "STYLE_SORCERY" ? catalog.castingSkill() : catalog.fightingSkill();

/** The monster that the hero is fighting, if any. */
export const foeOf = ({ state, catalog }: Hero): Monster | undefined =>
  monstersOf(catalog).get(state.action?.activity ?? "");

export interface Prospect {
  threat: idle.Threat;
  rate: idle.Rate;
}

/** For each monster, by id. */
export function prospectsOf(hero: Hero): Map<string, Prospect> {
  const { rates } = hero.ask("rates", { skill: styleSkill(hero) });
  return new Map(
    hero.ask("danger").threats.flatMap((threat) => {
      const rate = rates.find(({ activity }) => activity === threat.monster);
      return rate ? [[threat.monster, { threat, rate }]] : [];
    }),
  );
}

export const isRisky = ({ verdict }: idle.Threat): boolean =>
  verdict === "PERIL_NEEDS_FOOD" || verdict === "PERIL_DEADLY";

function bestFight(hero: Hero, among: (threat: idle.Threat) => boolean): idle.Rate | undefined {
  return [...prospectsOf(hero).values()]
    .flatMap(({ threat, rate }) => (rate.open && among(threat) ? [rate] : []))
    .sort((a, b) => Number(b.xpPerHour) - Number(a.xpPerHour))[0];
}

export const bestSafeFight = (hero: Hero): idle.Rate | undefined =>
  bestFight(hero, (threat) => !isRisky(threat));

/** The fight to measure things by: the present one, or else the best for xp that is not deadly. */
export const usualFoe = (hero: Hero): string | undefined =>
  foeOf(hero)?.id ?? bestFight(hero, ({ verdict }) => verdict !== "PERIL_DEADLY")?.activity;
