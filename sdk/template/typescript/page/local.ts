// A game with no server, kept in this browser and paced by its clock. `Library.openSync` does this
// job for a game whose saves are verified.
import { Library, type MessagesOf, type Play, type Rules } from "@reprise/client";
import { takeKeys, takeStrokes } from "./keys.js";

interface Kept {
  save: object;
  /** The time that the save has been played up to. */
  playedTo: number;
}

export interface LocalOptions<R extends Rules> {
  /** The most ticks that time away earns. With a server, the rules' own `cap` decides. */
  cap: number;
  /** For a new game, if the rules take one. */
  setup?: object;
  /** Called on every frame. */
  draw: (play: Play<MessagesOf<R>>) => void;
  tell: (news: string) => void;
}

export async function playLocally<R extends Rules>(
  rules: R,
  { cap, setup, draw, tell }: LocalOptions<R>,
): Promise<void> {
  const library = await Library.load();
  const { name, keys, ticksPerSecond } = library.addRules(rules);
  let playedTo = Date.now();
  tell(keys);

  function open(): Play {
    const text = localStorage.getItem(name);
    if (text !== null) {
      try {
        const kept = JSON.parse(text) as Kept;
        const play = library.openSave(kept.save);
        if (!play.game.finished) {
          playedTo = kept.playedTo;
          return play;
        }
        localStorage.setItem(`${name} last finished`, text);
      } catch (error) {
        // It is of other content or other rules, and only `reprise upgrade` or a server moves it.
        const aside = `${name} until ${new Date().toISOString()}`;
        localStorage.setItem(aside, text);
        tell(`This is a new game. The last is in localStorage as "${aside}". ${String(error)}`);
      }
    }
    const seed = crypto.getRandomValues(new BigUint64Array(1))[0]!;
    return library.start(name, { seed, setup });
  }
  const play = open();

  function keep(): void {
    const kept: Kept = { save: play.game.save() as object, playedTo };
    localStorage.setItem(name, JSON.stringify(kept));
  }

  function press(held: string, pressed: string): void {
    const outcome = play.press(held, pressed);
    if (pressed) tell(outcome.ok ? keys : `No: ${outcome.reason}.`);
  }

  // With no clock, each command ends a turn.
  let turns = 0;
  function takeTurns(): void {
    const endTurns = () => {
      for (; turns < play.logCount; turns++) play.advance(1);
    };
    endTurns();
    for (const key of takeStrokes()) {
      press(key, key);
      endTurns();
    }
  }

  function keepTime(): void {
    const due = Math.floor(((Date.now() - playedTo) * ticksPerSecond) / 1000);
    if (due <= 0) return;
    // The keys speak for the ticks of a frame, and not for time away.
    const ticks = Math.min(due, cap);
    const live = Math.min(ticks, Math.ceil(ticksPerSecond / 4));
    play.advance(ticks - live);
    for (let tick = 0; tick < live; tick++) {
      press(...takeKeys());
      play.advance(1);
    }
    playedTo += (due * 1000) / ticksPerSecond;
  }

  function frame(): void {
    try {
      if (ticksPerSecond === 0) takeTurns();
      else keepTime();
      draw(play as Play<MessagesOf<R>>);
    } catch (error) {
      tell(`The game has stopped. ${String(error)}`);
      throw error;
    }
    requestAnimationFrame(frame);
  }

  keep();
  // A hidden tab makes no ticks, and must not write over the tab that is being played.
  setInterval(() => document.hidden || keep(), 5000);
  document.addEventListener("visibilitychange", () => document.hidden && keep());
  frame();
}
