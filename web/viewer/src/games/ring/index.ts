import type { Game, LoggedEvent, ring } from "@reprise/client";
import { animate, dropAnimations, html, Meter, setText, svg } from "../../dom.ts";
import type { Scene } from "../../scene.ts";
import { count } from "../../words.ts";
import { drawArena, drawFighter, GROUND, type Figure } from "./art.ts";
import "./ring.css";

type Side = "caller" | "called";
export type Names = Record<Side, string>;

const TICKS_PER_SECOND = 10;
const MOST_LISTED = 200;
/** When the sword lands, after a swing begins. */
const IMPACT_MS = 130;

/** One side: its figure in the arena, and its card above. */
class Corner {
  readonly card: HTMLElement;
  readonly figure: Figure;
  readonly #x: number;
  readonly #hp = html("span");
  readonly #health = new Meter("ring-health");
  readonly #swing = new Meter("ring-swing");

  constructor(side: Side, name: string, fighter: ring.Fighter) {
    this.#x = side === "caller" ? 285 : 515;
    this.figure = drawFighter(fighter, this.#x, side === "caller" ? 1 : -1);
    this.figure.element.classList.add(`ring-${side}`);
    const figures = (["attack", "strength", "defence"] as const).map((name) =>
      html("span", {}, `${name} `, html("b", {}, count(fighter[name]))),
    );
    this.card = html(
      "div",
      `ring-card ring-${side}`,
      html("div", "ring-name", html("strong", {}, name), this.#hp),
      this.#health.element,
      this.#swing.element,
      html("div", "ring-figures", ...figures),
    );
  }

  draw({ fighter, hp, lastSwing }: ring.Corner, tick: number, won: boolean | undefined): void {
    const ready = won === undefined ? (tick - lastSwing) / fighter.swingTicks : 0;
    setText(this.#hp, `${count(hp)} / ${count(fighter.maxHp)}`);
    this.#health.set(hp / fighter.maxHp);
    this.#swing.set(ready);
    this.figure.arm.style.rotate = `${won ? -58 : -62 * ready ** 2}deg`;
    this.figure.body.classList.toggle("ring-fallen", hp === 0);
  }

  strike(): void {
    animate(this.figure.shadow, [{ transform: "translateX(84px)", offset: 0.3 }], 420);
    animate(this.figure.body, [{ transform: "translateX(84px) rotate(7deg)", offset: 0.3 }], 420);
    animate(
      this.figure.arm,
      [
        { rotate: "-75deg", offset: 0 },
        { rotate: "48deg", offset: 0.35 },
      ],
      420,
    );
  }

  suffer(damage: number, arena: SVGElement): void {
    const { body, shield } = this.figure;
    if (damage > 0) {
      const hurt = { transform: "translateX(-14px) rotate(-9deg)", filter: "brightness(1.35)" };
      animate(body, [{ ...hurt, offset: 0.15 }], 380, IMPACT_MS);
    } else {
      animate(shield, [{ transform: "translate(22px, -20px)", offset: 0.3 }], 450);
    }
    const look = { x: this.#x, y: GROUND - 190, class: damage > 0 ? "ring-hit" : "ring-miss" };
    const label = arena.appendChild(svg("text", look, damage > 0 ? `−${count(damage)}` : "miss"));
    const frames = [
      { opacity: 1 },
      { opacity: 1, offset: 0.7 },
      { opacity: 0, translate: "0 -36px" },
    ];
    animate(label, frames, 1000, IMPACT_MS).onfinish = () => label.remove();
  }
}

export function createScene(
  root: HTMLElement,
  anyGame: Game,
  names: Names = { caller: "Caller", called: "Called" },
): Scene<ring.Event> {
  const game = anyGame.as("ring");
  const start = game.state();
  const caller = new Corner("caller", names.caller, start.caller.fighter);
  const called = new Corner("called", names.called, start.called.fighter);
  const arena = svg(
    "svg",
    { viewBox: "0 0 800 340", preserveAspectRatio: "xMidYMax slice", "aria-hidden": "true" },
    drawArena(),
    caller.figure.element,
    called.figure.element,
  );
  const result = html("p", "ring-result");
  const blows = html("ol", {
    class: "ring-blows",
    tabindex: 0,
    "aria-label": "Blows, latest first",
  });
  const scene = html(
    "div",
    "ring",
    html("div", "ring-cards", caller.card, called.card),
    html("div", "ring-arena", arena, result),
    blows,
  );
  root.append(scene);

  function list(events: readonly LoggedEvent<ring.Event>[]): void {
    for (const { event } of events.slice(-MOST_LISTED)) {
      if (!event.blow) continue;
      const { tick, damage } = event.blow;
      const side = event.blow.side === "SIDE_CALLER" ? "caller" : "called";
      const facts = {
        class: `ring-${side}`,
        "data-tick": tick,
        "data-side": side,
        "data-damage": damage,
      };
      blows.prepend(
        html(
          "li",
          facts,
          html("span", {}, `${(tick / TICKS_PER_SECOND).toFixed(1)} s`),
          html("strong", {}, names[side]),
          damage > 0 ? html("b", {}, `hits for ${count(damage)}`) : html("span", {}, "misses"),
        ),
      );
    }
    while (blows.children.length > MOST_LISTED) blows.lastElementChild?.remove();
  }

  function showLatest(events: readonly LoggedEvent<ring.Event>[]): void {
    const latest = new Map(
      events.flatMap(({ event: { blow } }) => (blow ? [[blow.side, blow]] : [])),
    );
    for (const { side, damage } of latest.values()) {
      const [from, to] = side === "SIDE_CALLER" ? [caller, called] : [called, caller];
      from.strike();
      to.suffer(damage, arena);
    }
  }

  return {
    draw(events) {
      const state = game.state();
      const callerWon = game
        .scores()
        .some(({ name, value }) => name === "caller-won" && value === "1");
      const over = game.finished;
      caller.draw(state.caller, game.tick, over ? callerWon : undefined);
      called.draw(state.called, game.tick, over ? !callerWon : undefined);
      const how = state.caller.hp > 0 && state.called.hp > 0 ? " on points" : "";
      setText(result, over ? `${callerWon ? names.caller : names.called} wins${how}` : "");
      if (events) {
        list(events);
        showLatest(events);
      } else {
        blows.replaceChildren();
        dropAnimations(scene);
      }
    },
    recall: list,
    dispose: () => scene.remove(),
  };
}
