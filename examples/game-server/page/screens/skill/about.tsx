// What a skill's `?` says. A skill that a pack adds has the figures, and no prose of its own.
import type { idle } from "@reprise/client";
import type { ReactNode } from "react";
import { useHero } from "../../game/hero.ts";
import { percent, ticks } from "../../kit/index.ts";
import { Lifts, Outlook, Topic } from "./help.tsx";

const PROSE: Record<string, { line: string; what: string }> = {
  mining: {
    line: "The hill, a piece at a time.",
    what: "Ore comes out of veins, and sometimes a gem with it. The forge and the sorcerer's bench both want the ore.",
  },
  woodcutting: {
    line: "Everything else burns it or leans on it.",
    what: "Logs feed fires, and make the handles of tools, rods and staffs.",
  },
  fishing: {
    line: "Mostly waiting, which suits you.",
    what: "Fish are cooked and then eaten in fights. Each is weighed, and the biggest of a kind goes on the slab.",
  },
  foraging: {
    line: "What the gods like grows in ditches.",
    what: "Offerings are picked by hand. Burnt in a fight, they buy the favour that your god's boon runs on.",
  },
  firemaking: {
    line: "Logs in, ash out.",
    what: "Fires eat logs and leave ash, which sorcerers press into marks. Better fish need a cook who can make a hotter fire.",
  },
  cooking: {
    line: "Between raw and ruined there is dinner.",
    what: "Cooked fish heal you in a fight. A failure uses up the fish all the same.",
  },
  smithing: {
    line: "Ore into bars, and bars into everything.",
    what: "Tools shorten gathering, and weapons and armour decide fights.",
  },
  sorcery: {
    line: "Written at the bench, and read out in a fight.",
    what: "Here you inscribe marks and shoe staffs. Wear both, and your fights use and train Sorcery.",
  },
};

const proseOf = (skill: string) => (Object.hasOwn(PROSE, skill) ? PROSE[skill] : undefined);

export const lineOf = (skill: string): string | undefined => proseOf(skill)?.line;

export function About({ skill, rates }: { skill: string; rates: idle.Rate[] }): ReactNode {
  const { catalog, state, ask } = useHero();
  const open = rates.filter((rate) => rate.open);
  const example = open.find(({ activity }) => activity === state.action?.activity) ?? open[0];
  const crafts = example?.cyclesSupplied !== undefined;
  return (
    <>
      <p>{proseOf(skill)?.what}</p>
      {example && (
        <Topic title="A cycle">
          <p>
            Work goes round in cycles until it is stopped, whether or not you are here. For you, one
            at {catalog.activity(example.activity).name} takes {ticks(example.cycleTicks)} and
            succeeds {percent(example.successBp)} of the time. Only a success pays xp.{" "}
            {crafts && "Supplies leave the bank as each cycle ends. "}
            Work stops if the bank has no room{crafts && ", or the supplies run out"}.
          </p>
        </Topic>
      )}
      <Lifts rates={open} />
      <Topic title="How to climb">
        <p>
          {crafts
            ? "Lay in supplies first, and queue the next thing for when they are gone."
            : "Move on as levels open better places. One marked quick pays more xp and little else."}
        </p>
        <Outlook skill={skill} best={ask("best-xp", { skill }).rates[0]} />
      </Topic>
    </>
  );
}
