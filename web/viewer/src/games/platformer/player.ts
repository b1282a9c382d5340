// The platformer with a player at it: a legend of keys, and buttons for a touch screen.
import { html } from "../../dom.ts";
import { type Keys, letters, WALKING } from "../../play/keys.ts";
import type { Playable } from "../../play/session.ts";
import { View } from "./view.ts";

const ACTIONS = [
  { key: "j", name: "Light" },
  { key: "k", name: "Heavy" },
  { key: "l", name: "Parry" },
  { key: "i", name: "Vine" },
  { key: "o", name: "Dash" },
  { key: "h", name: "Heal" },
  { key: " ", name: "Jump" },
];

function legend(): HTMLElement {
  const entry = (key: string, name: string): HTMLElement =>
    html("span", "", html("kbd", "", key), name);
  const actions = ACTIONS.map(({ key, name }) => entry(key.trim().toUpperCase() || "Space", name));
  return html("p", "legend", entry("WASD / Arrows", "Move and aim"), ...actions);
}

function touchControls(keys: Keys): HTMLElement {
  const buttons = ACTIONS.map(({ key, name }) => keys.holdButton(html("button", "", name), key));
  return html("footer", "", keys.directionPad(), html("div", "actions", ...buttons));
}

export const playable: Playable = {
  name: "platformer",
  width: 1080,
  bindings: { ...WALKING, ...letters("jkliohu"), Space: " " },
  createView(root, play, { keys }) {
    const view = new View(root, play.game.as("platformer"), [legend(), touchControls(keys)]);
    return {
      steer: (held, pressed) => play.press(held, pressed),
      draw: view.draw.bind(view),
      dispose: () => view.dispose(),
    };
  },
};
