import type { gen1 } from "@reprise/client";

type Happenings = readonly gen1.Happening[];

function speciesIn(happenings: Happenings, beat: gen1.Beat, side: number): string | undefined {
  return happenings.find((each) => each.beat === beat && each.side === side)?.species;
}

/** The player's side once its team has gone back to being the party. */
function withParty(side: gen1.Side, team: gen1.Monster[], happenings: Happenings): gen1.Side {
  const species = speciesIn(happenings, "BEAT_SENT_OUT", 1);
  if (!species) return { ...side, team };
  const active = team.findIndex((each, i) => each.species === species && i !== side.active);
  return { ...side, team, active, battler: { ...side.battler, species } };
}

function withFallen(side: gen1.Side): gen1.Side {
  const team = side.team.map((each, i) => (i === side.active ? { ...each, hp: 0 } : each));
  return { ...side, team };
}

/**
 * The fight as it stood after a turn's finishing blow, if there was one that the state does not
 * show. Within that same turn the rules send out the foe's next Pokemon, or end the fight.
 */
export function knockoutOf(
  before: gen1.Fight,
  happenings: Happenings,
  { fight, party }: gen1.State,
): gen1.Fight | undefined {
  const [own, foe] = before.battle.sides;
  const [ownFallen, foeFallen] = [1, 2].map((side) => speciesIn(happenings, "BEAT_FAINTED", side));
  if (!own || !foe || !(foeFallen ?? (!fight && ownFallen))) return undefined;
  // Several turns may share a tick, and then this is not the foe that fell.
  if (foeFallen && foeFallen !== foe.team[foe.active]?.species) return undefined;
  const ownAfter = fight?.battle.sides[0] ?? withParty(own, party, happenings);
  const sides = [ownFallen ? withFallen(ownAfter) : ownAfter, foeFallen ? withFallen(foe) : foe];
  return { ...before, battle: { ...before.battle, sides } };
}
