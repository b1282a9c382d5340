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

  // What storage held when this window last read or wrote it. Anything else is another window's save.
  let seen = localStorage.getItem(name);
  let mayWrite = true;

  function store(key: string, text: string): boolean {
    try {
      localStorage.setItem(key, text);
      return true;
    } catch (error) {
      tell(`Your game is not being saved. ${String(error)}`);
      return false;
    }
  }

  function resume(text: string): Play {
    const kept = JSON.parse(text) as Kept;
    const play = library.openSave(kept.save);
    playedTo = kept.playedTo;
    return play;
  }

  function open(): Play {
    if (seen !== null) {
      try {
        const play = resume(seen);
        if (!play.game.finished) return play;
        mayWrite = store(`${name} last finished`, seen);
      } catch (error) {
        // It is of other content or other rules, and only `reprise upgrade` or a server moves it.
        const aside = `${name} until ${new Date().toISOString()}`;
        tell(`This is a new game. The last is in localStorage as "${aside}". ${String(error)}`);
        mayWrite = store(aside, seen);
      }
    }
    playedTo = Date.now();
    const seed = crypto.getRandomValues(new BigUint64Array(1))[0]!;
    return library.start(name, { seed, setup });
  }
  let play = open();
  let commandsKept = 0;
  let turns = 0;

  function keep(): void {
    commandsKept = play.logCount;
    if (!mayWrite || localStorage.getItem(name) !== seen) return;
    const kept: Kept = { save: play.game.save() as object, playedTo };
    const text = JSON.stringify(kept);
    if (store(name, text)) seen = text;
  }

  /** It throws at a save of other rules, so that a page left open from before them stops. */
  function followOtherWindows(): void {
    const text = localStorage.getItem(name);
    if (text !== null && text !== seen) {
      const theirs = resume(text);
      play.free();
      play = theirs;
      commandsKept = turns = 0;
      mayWrite = true;
    }
    seen = text;
  }

  function press(held: string, pressed: string): void {
    const outcome = play.press(held, pressed);
    if (pressed) tell(outcome.ok ? keys : `No: ${outcome.reason}.`);
  }

  // With no clock, each command ends a turn.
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
      followOtherWindows();
      if (ticksPerSecond === 0) takeTurns();
      else keepTime();
      // Another window can make the ticks again, but not the commands.
      if (play.logCount !== commandsKept) keep();
      draw(play as Play<MessagesOf<R>>);
    } catch (error) {
      tell(`The game has stopped. Try reloading the page. ${String(error)}`);
      throw error;
    }
    requestAnimationFrame(frame);
  }

  keep();
  // Storage has no lock, so a window that is only being watched leaves it to the one being played.
  setInterval(() => document.hasFocus() && keep(), 5000);
  document.addEventListener("visibilitychange", () => document.hidden && keep());
  frame();
}
