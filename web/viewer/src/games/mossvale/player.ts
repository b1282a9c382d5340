// Mossvale with a player at it: the controls, and the save in the browser's local storage.
import type { Games, LoggedEvent, mossvale, Play } from "@reprise/client";
import { html } from "../../dom.ts";
import { type Keys, letters, WALKING } from "../../play/keys.ts";
import { tapButton } from "../../play/widgets.ts";
import type { Playable, PlayerView, PlaySession } from "../../play/session.ts";
import { capitalised, messageOf } from "../../words.ts";
import type { Send } from "./panels.ts";
import { View } from "./view.ts";

const STORAGE_KEY = "reprise.mossvale.save";
const ESCAPE = "\x1b";
const LEGEND = "WASD / Arrows · Space attack · E talk · I inventory";

// The rules' own bindings pass over a refusal in silence, and these two owe the player an answer.
const OWN_KEYS: Readonly<Record<string, mossvale.Command>> = { k: { save: {} }, l: { load: {} } };

function openStored(session: PlaySession): Play | undefined {
  let play: Play | undefined;
  try {
    const stored = localStorage.getItem(STORAGE_KEY);
    if (stored === null) return undefined;
    play = session.library.openSave(stored);
    play.as("mossvale").send({ load: {} });
    return play;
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
    private readonly play: Play<Games["mossvale"]>,
    private readonly session: PlaySession,
  ) {
    this.view = new View(root, play.game, {
      controls: this.controls(session.keys),
      send: this.send,
    });
  }

  steer(held: string, pressed: string): void {
    // The bindings make one command of each call.
    for (const key of pressed) {
      const command = OWN_KEYS[key];
      if (command) this.send(command);
      else if (key === ESCAPE) this.play.send({ resume: {} });
      else this.play.press(held, key);
      if (!this.current) return;
    }
    this.play.press(held, "");
  }

  draw(events: readonly LoggedEvent<mossvale.Event>[] | null): void {
    this.view.draw(events);
  }

  dispose(): void {
    this.current = false;
    this.view.dispose();
  }

  private readonly send: Send = (command) => {
    const outcome = this.play.send(command);
    if (outcome.ok) {
      if (command.save) this.store();
      return;
    }
    // A new game's slot is empty, though the browser may hold an earlier game's.
    const stored = command.load && openStored(this.session);
    if (stored) this.session.replace(stored);
    else this.view.remark(capitalised(outcome.reason));
  };

  private store(): void {
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify(this.play.game.save()));
      this.session.warn("");
    } catch (error) {
      this.session.warn(`This save will last only until the page is closed. ${messageOf(error)}`);
    }
  }

  private controls(keys: Keys): HTMLElement {
    const toggle = (modal: mossvale.Modal, open: mossvale.Command) => (): void => {
      this.send(this.play.game.state().modal === modal ? { resume: {} } : open);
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
  bindings: {
    ...WALKING,
    ...letters("eihrkl"),
    ...Object.fromEntries([..."123456789"].map((digit) => [`Digit${digit}`, digit])),
    Space: " ",
    Enter: "\n",
    Escape: ESCAPE,
  },
  saved: openStored,
  createView: (root, play, session) => new Player(root, play.as("mossvale"), session),
};
