import type { Game, gen1Battle, LoggedEvent } from "@reprise/client";
// A link battle's pack is the dex alone, so it borrows the journey's words.
import { battle as wording } from "../../../../../sim/games/gen1/content/wording.json";
import { html } from "../../dom.ts";
import type { PackFiles } from "../../pack-files.ts";
import type { Scene, SeatSight } from "../../scene.ts";
import { readDex } from "../gen1/dex.ts";
import { Field, perform, stageLabels, stanceOf, TextBox, type Stance } from "../gen1/field.ts";
import { tellHappening } from "../gen1/narration.ts";

/** The length of a full bar of HP in a view. */
const BAR = 48;

const ENDINGS: Partial<Record<gen1Battle.Outcome, string>> = {
  OUTCOME_SIDE1_WON: "Side 1 wins",
  OUTCOME_SIDE2_WON: "Side 2 wins",
  OUTCOME_TIE: "It is a tie",
  OUTCOME_ESCAPED: "It is called off",
};
const MANNERS: Partial<Record<gen1Battle.Phase, string>> = {
  PHASE_FORFEITED: " by forfeit",
  PHASE_TIMED_OUT: " on time",
};

interface Battle {
  sides: (Stance | undefined)[];
  turns: number;
  outcome: gen1Battle.Outcome;
  /** Only in a room. */
  phase?: gen1Battle.Phase;
}

function captionOf({ turns, outcome, phase = "PHASE_PLAYING" }: Battle): string {
  const ending = ENDINGS[outcome];
  if (ending) return ending + (MANNERS[phase] ?? "");
  if (phase === "PHASE_WAITING") return "Waiting for players";
  return turns === 0 ? "Link battle" : `Turn ${turns}`;
}

/** `own` is given for the seat's own side. */
function seenStance(seen: gen1Battle.SeenSide, own?: gen1Battle.OwnSide): Stance | undefined {
  const member = seen.members[seen.active];
  return (
    member && {
      monster: own?.team[own.active] ?? {
        ...member,
        hp: member.bar,
        stats: { hp: BAR },
        isBarOnly: true,
      },
      shape: seen.shape || member.species,
      standing:
        own?.team.map(({ hp }) => hp > 0) ??
        Array.from({ length: seen.size }, (_, i) => i < seen.standing),
      labels: [...(own ? stageLabels(own.stages) : []), ...(seen.substitute ? ["substitute"] : [])],
    }
  );
}

function createBattle(
  root: HTMLElement,
  pack: PackFiles,
  nearSide: number,
  read: () => Battle,
): Scene<gen1Battle.Event> {
  const dex = readDex(pack, "");
  const farSide = 3 - nearSide;
  const [field, text] = [new Field(dex, nearSide), new TextBox()];
  const scene = html("div", "gen1", field.element, text.element);
  root.append(scene);

  function narrate(events: readonly LoggedEvent<gen1Battle.Event>[]): void {
    text.show(
      events.map(({ tick, event: { happening, ending } }) => {
        if (happening)
          return {
            tick,
            beat: happening.beat,
            line: tellHappening(wording, dex, happening, `Side ${farSide}'s `, farSide),
          };
        return { tick, line: ending ? `${ENDINGS[ending.outcome] ?? "It is over"}.` : "" };
      }),
    );
  }

  return {
    draw(events) {
      const battle = read();
      field.draw(battle.sides, captionOf(battle));
      perform(events, { scene, field, text }, narrate);
    },
    recall: narrate,
    dispose: () => scene.remove(),
  };
}

export function createScene(root: HTMLElement, anyGame: Game): Scene<gen1Battle.Event> {
  const game = anyGame.as("gen1-battle");
  return createBattle(root, game, 1, () => {
    const { battle, match } = game.state();
    // Nobody is on the field until both have come.
    const hasBegun = match?.exposed[0]?.sightings.length !== 0;
    return { ...battle, sides: hasBegun ? battle.sides.map(stanceOf) : [], phase: match?.phase };
  });
}

export function createSeatScene(root: HTMLElement, seat: SeatSight): Scene<gen1Battle.Event> {
  const read = (): gen1Battle.View => seat.view() as gen1Battle.View;
  return createBattle(root, seat, read().seat || 1, () => {
    const view = read();
    const sides = view.sides.map((side, i) =>
      seenStance(side, i + 1 === view.seat ? view.own : undefined),
    );
    return { ...view, sides };
  });
}
