import type { GameOutline, Library } from "@reprise/client";
import { button, html } from "../dom.ts";
import { moduleOf } from "./games.ts";

const SAMPLE = { seconds: 600, turns: 400 };

/** A replay of the game's own bot, recorded on the spot. */
export function recordSample(library: Library, { name, ticksPerSecond }: GameOutline): Uint8Array {
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  const play = library.start(name, { seed });
  try {
    play.record("sparse");
    const ticks = ticksPerSecond * SAMPLE.seconds || SAMPLE.turns;
    const stride = ticksPerSecond || 1;
    // A little at a time, so that the replay ends when the game does.
    for (let tick = 0; tick < ticks && !play.game.finished; tick += stride) {
      play.bot(seed + tick, stride);
    }
    return play.recording();
  } finally {
    play.free();
  }
}

export interface LobbyOptions {
  libraries: readonly Library[];
  pick: () => void;
  watchBot: (library: Library, game: GameOutline) => void;
}

/** What the page shows with no replay open. */
export function buildLobby({ libraries, pick, watchBot }: LobbyOptions): HTMLElement {
  const cards = new Map<string, HTMLElement>();
  for (const library of libraries) {
    for (const game of library.games()) {
      if (cards.has(game.name)) continue;
      const { name, summary } = game;
      const watch = button(
        { "aria-label": `Watch the bot play ${name}` },
        () => watchBot(library, game),
        "Watch the bot",
      );
      const link = { class: "button primary", href: `#play=${name}`, "aria-label": `Play ${name}` };
      const play = moduleOf(name)?.startPlay && html("a", link, "Play");
      cards.set(
        name,
        html("li", {}, html("h3", {}, name), html("p", {}, summary), html("div", {}, watch, play)),
      );
    }
  }
  return html(
    "div",
    "lobby",
    html(
      "section",
      "welcome",
      html("h2", {}, "Drop a replay here"),
      html(
        "p",
        {},
        "This page re-runs it with the server's own rules, checks every hash and draws it. Drop two to find where they part. Nothing leaves your machine.",
      ),
      button("primary", pick, "Choose files"),
    ),
    html("h2", {}, "Or try a game"),
    html("ul", "cards", ...cards.values()),
  );
}
