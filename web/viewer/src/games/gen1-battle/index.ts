import type { Game, gen1Battle, LoggedEvent } from "@reprise/client";
// A link battle's pack is the dex alone, so it borrows the journey's words.
import { battle as wording } from "../../../../../sim/games/gen1/content/wording.json";
import { html } from "../../dom.ts";
import type { Scene } from "../../scene.ts";
import { readDex } from "../gen1/dex.ts";
import { Field, perform, TextBox } from "../gen1/field.ts";
import { tellHappening } from "../gen1/narration.ts";

const ENDINGS: Partial<Record<gen1Battle.Outcome, string>> = {
  OUTCOME_SIDE1_WON: "Side 1 wins",
  OUTCOME_SIDE2_WON: "Side 2 wins",
  OUTCOME_TIE: "It is a tie",
};

export function createScene(root: HTMLElement, anyGame: Game): Scene<gen1Battle.Event> {
  const game = anyGame.as("gen1-battle");
  const dex = readDex(game, "");
  const [field, text] = [new Field(dex), new TextBox()];
  const scene = html("div", "gen1", field.element, text.element);
  root.append(scene);

  function narrate(events: readonly LoggedEvent<gen1Battle.Event>[]): void {
    text.show(
      events.map(({ tick, event: { happening, ending } }) => {
        if (happening) return { tick, line: tellHappening(wording, dex, happening, "Side 2's ") };
        return { tick, line: ending ? `${ENDINGS[ending.outcome] ?? "It is over"}.` : "" };
      }),
    );
  }

  return {
    draw(events) {
      const { battle } = game.state();
      const turn = battle.turns === 0 ? "Link battle" : `Turn ${battle.turns}`;
      field.draw(battle, ENDINGS[battle.outcome] ?? turn);
      perform(events, { scene, field, text }, narrate);
    },
    recall: narrate,
    dispose: () => scene.remove(),
  };
}
