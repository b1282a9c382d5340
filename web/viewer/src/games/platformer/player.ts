// The platformer with a player at it: a legend of keys, and buttons for a touch screen.
import { html } from "../../dom.ts";
import { type Keys, letters, WALKING } from "../../play/keys.ts";
import type { Playable } from "../../play/session.ts";
import { View } from "./view.ts";

const ACTIONS = [
  { key: "j", name: "Light" },
  { key: "k", name: "Heavy" },
  { key: "l", name: "Parry" },
  { key: "i", name: "Vine", needs: "magicVine" },
  { key: "o", name: "Dash", needs: "dash" },
  { key: "h", name: "Heal" },
  { key: " ", name: "Jump" },
];

/** Has the view show a control as locked until its upgrade is found. */
function needing(upgrade: string | undefined, control: HTMLElement): HTMLElement {
  if (upgrade) control.dataset.needs = upgrade;
  return control;
}

function legend(): HTMLElement {
  const entry = (key: string, name: string): HTMLElement =>
    html("span", "", html("kbd", "", key), name);
  const actions = ACTIONS.map(({ key, name, needs }) =>
    needing(needs, entry(key.trim().toUpperCase() || "Space", name)),
  );
  return html("p", "legend", entry("WASD / Arrows", "Move and aim"), ...actions);
}

function touchControls(keys: Keys): HTMLElement {
  const buttons = ACTIONS.map(({ key, name, needs }) =>
    needing(needs, keys.holdButton(html("button", "", name), key)),
  );
  return html("footer", "", keys.directionPad(), html("div", "actions", ...buttons));
}

export const playable: Playable = {
  name: "platformer",
  width: 1080,
  height: 800,
  bindings: { ...WALKING, ...letters("jkliohu"), Space: " " },
  createView(root, run, { keys }) {
    const view = new View(root, run.play.game.as("platformer"), [legend(), touchControls(keys)]);
    return {
      steer: (held, pressed) => run.press(held, pressed),
      draw: view.draw.bind(view),
      dispose: () => view.dispose(),
    };
  },
};
