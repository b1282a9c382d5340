import type { Game } from "@reprise/client";
import { html, setText } from "../dom.ts";
import type { GameModule, Scene } from "../scene.ts";

const modules = import.meta.glob<GameModule>("../games/*/index.ts", { eager: true });

/** A game has art if there is a folder of its name under games/. */
export function moduleOf(game: string): GameModule | undefined {
  return modules[`../games/${game}/index.ts`];
}

/** The scene of any other game: the lines of text that its rules draw. */
export function createTextScene(root: HTMLElement, game: Game): Scene {
  const picture = html("pre", { class: "picture", tabindex: 0, "aria-label": "The game" });
  root.append(picture);
  return {
    draw: () => setText(picture, game.picture() || "This game draws no picture. See its state."),
    dispose: () => picture.remove(),
  };
}
