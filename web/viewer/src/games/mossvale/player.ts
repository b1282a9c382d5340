// Mossvale with a player at it: the controls, and the save in the browser's local storage.
import type { Games, LoggedEvent, mossvale, Play } from "@reprise/client";
import { html } from "../../dom.ts";
import { type Keys, letters, WALKING } from "../../play/keys.ts";
import { tapButton } from "../../play/widgets.ts";
import type { Run } from "../../play/run.ts";
import { Shelf } from "../../play/shelf.ts";
import type { Playable, PlayerView, PlaySession } from "../../play/session.ts";
import { capitalised, messageOf } from "../../words.ts";
import type { Send } from "./panels.ts";
import { View } from "./view.ts";

const ESCAPE = "\x1b";
const LEGEND = "WASD / Arrows · Space attack · E talk · I inventory";

// The rules' own bindings pass over a refusal in silence, and these two owe the player an answer.
const OWN_KEYS: Readonly<Record<string, mossvale.Command>> = { k: { save: {} }, l: { load: {} } };

const shelf = new Shelf("reprise.mossvale.save");

function openStored(session: PlaySession): Play<Games["mossvale"]> | undefined {
  let play: Play | undefined;
  try {
    const stored = shelf.read();
    if (stored === null) return undefined;
    play = session.library.openSave(stored);
    const loaded = play.as("mossvale");
    loaded.send({ load: {} });
    return loaded;
  } catch (error) {
    play?.free();
    session.warn(`The game saved in this browser cannot be opened. ${messageOf(error)}`);
    return undefined;
  }
}

class Player implements PlayerView {
  private readonly view: View;
  /** Cleared when a load hands the session to another play. */
  private current = true;

  constructor(
    root: HTMLElement,
    private readonly run: Run<Games["mossvale"]>,
    private readonly session: PlaySession,
  ) {
    this.view = new View(root, run.play.game, {
      controls: this.controls(session.keys),
      send: this.send,
    });
  }

  steer(held: string, pressed: string): void {
    // The bindings make one command of each call.
    for (const key of pressed) {
      const command = OWN_KEYS[key];
      if (command) this.send(command);
      else if (key === ESCAPE) this.run.send({ resume: {} });
      else this.run.press(held, key);
      if (!this.current) return;
    }
    this.run.press(held, "");
  }

  draw(events: readonly LoggedEvent<mossvale.Event>[] | null): void {
    this.view.draw(events);
  }

  dispose(): void {
    this.current = false;
    this.view.dispose();
  }

  private readonly send: Send = (command) => {
    if (command.load && this.loadStored()) return;
    const outcome = this.run.send(command);
    if (!outcome.ok) this.view.remark(capitalised(outcome.reason));
    else if (command.save) this.store();
  };

  /** The browser may hold an earlier game's save, or a later one than this game's own slot. */
  private loadStored(): boolean {
    const { slot } = this.run.play.game.state();
    const stored = slot && !shelf.hasNews ? undefined : openStored(this.session);
    if (!stored) return false;
    // The game's own slot keeps the replay whole.
    const isOwn = JSON.stringify(stored.game.state().slot) === JSON.stringify(slot);
    if (isOwn) stored.free();
    else this.session.replace(stored);
    return !isOwn;
  }

  private store(): void {
    try {
      shelf.write(JSON.stringify(this.run.play.game.save()));
      this.session.warn("");
    } catch (error) {
      this.session.warn(`This save will last only until the page is closed. ${messageOf(error)}`);
    }
    this.session.keep();
  }

  private controls(keys: Keys): HTMLElement {
    const toggle = (modal: mossvale.Modal, open: mossvale.Command) => (): void => {
      this.send(this.run.play.game.state().modal === modal ? { resume: {} } : open);
    };
    const actions = html(
      "div",
      "actions",
      tapButton("talk", toggle("MODAL_DIALOGUE", { talk: {} }), "Talk"),
      keys.holdButton(html("button", "attack primary", "Attack"), " "),
      tapButton("", toggle("MODAL_INVENTORY", { openInventory: {} }), "Inventory"),
      tapButton("", () => this.send({ save: {} }), "Save"),
      tapButton("", () => this.send({ load: {} }), "Load"),
    );
    return html("footer", "", keys.directionPad(), actions, html("p", "legend", LEGEND));
  }
}

export const playable: Playable = {
  name: "mossvale",
  width: 460,
  height: 860,
  bindings: {
    ...WALKING,
    ...letters("eihrkl"),
    ...Object.fromEntries([..."123456789"].map((digit) => [`Digit${digit}`, digit])),
    Space: " ",
    Enter: "\n",
    Escape: ESCAPE,
  },
  saved: openStored,
  createView: (root, run, session) => new Player(root, run as Run<Games["mossvale"]>, session),
};
