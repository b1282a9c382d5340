// Draws a bout by fighting it again from its replay.
import type { Library } from "@reprise/client";
import { createScene } from "@reprise/viewer/games/ring";
import type { Bout } from "../api/ring.js";
import { button, h, showDialog } from "./dom.js";

/** Twice the game's own pace. */
const TICK_MS = 50;

/** `result` is shown once the last blow has landed. Settles when the dialog is closed. */
export function showBout(
  library: Library,
  bout: Bout,
  file: Uint8Array,
  result: HTMLElement,
): Promise<void> {
  const replay = library.openReplay(file);
  const game = replay.game.as("ring");
  const lastTick = Number(replay.outline().lastTick);
  game.listen("all");

  const stage = h("div.stage");
  const action = button("Skip to the end", () => (ended() ? dialog.close() : playTo(lastTick)), {
    look: "primary",
  });
  const title = h("span", h("bdi", bout.caller), " calls out ", h("bdi", bout.called));
  const dialog = showDialog(title, stage, action);
  dialog.classList.add("wide");
  const scene = createScene(stage, game, { caller: bout.caller, called: bout.called });

  const ended = (): boolean => game.tick >= lastTick;
  const playTo = (tick: number): void => {
    replay.advance(Math.max(0, tick - game.tick));
    scene.draw(game.takeEvents().events);
    if (ended() && !result.isConnected) {
      action.before(result);
      action.textContent = "Close";
    }
  };
  const began = performance.now();
  let frame = requestAnimationFrame(function step(now) {
    playTo(Math.floor((now - began) / TICK_MS));
    frame = requestAnimationFrame(step);
  });

  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      cancelAnimationFrame(frame);
      scene.dispose();
      replay.free();
      resolve();
    });
  });
}
