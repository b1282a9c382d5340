// The signed-in page: it drives the saving, draws the game and tells the player the news.
import {
  browserStorage,
  type Games,
  type idle,
  type Library,
  type News,
  type SyncStatus,
} from "@reprise/client";
import { createScene } from "@reprise/viewer/games/idle";
import type { Scene } from "@reprise/viewer/scene";
import { toBase64, transportOf, type Call } from "./call.js";
import { Catalog } from "./catalog.js";
import { button, byId, figure, h, morph, notify, sentence, showDialog } from "./dom.js";
import { bankPanel, createWorkPanel, type Hero, type Panel } from "./orders.js";
import { showHandedBack } from "./handed-back.js";
import { showRecap } from "./recap.js";
import { createRingPanel } from "./ring.js";
import { signOut } from "./sign-out.js";

const RECORDING_BYTES = 256 * 1024;

const STOPS = {
  superseded: [
    "Playing elsewhere",
    "This game is now open in another tab or on another device.",
    "Play here",
  ],
  "signed-out": ["Signed out", "Your hero works on meanwhile.", "Sign in"],
  outdated: ["The game has been updated", "Reload to get the new version.", "Reload"],
  failed: ["The game has stopped", "Nothing has been lost.", "Reload"],
} as const;

function announce({ settleBout, grant }: idle.Command, catalog: Catalog): void {
  if (settleBout) {
    const { won, item, opponent } = settleBout;
    const { name } = catalog.item(item);
    notify(
      won ? `${name} won from ${opponent}.` : `${name} lost to ${opponent}.`,
      won ? "good" : "bad",
    );
  } else if (grant) {
    const goods = grant.items.map(({ item, qty }) => `${catalog.item(item).name} × ${figure(qty)}`);
    if (grant.coins !== "0") goods.push(`${figure(grant.coins)} coins`);
    notify(`Delivered: ${[...goods, ...grant.wares].join(", ")}.`);
  }
}

function showStatus({ state, unsent, unstored }: SyncStatus): void {
  const waiting = `${figure(unsent)} ${unstored > 0 ? "unsaved" : "kept here"}`;
  const texts = {
    "catching-up": "Catching up",
    saved: "Saved",
    saving: "Saving",
    offline: unsent > 0 ? `Offline, ${waiting}` : "Offline",
    stopped: "Paused",
  };
  byId("status").dataset.state = state;
  byId("status").textContent = texts[state];
}

export async function startPlaying(name: string, library: Library, call: Call): Promise<void> {
  const sync = await library.openSync<Games["idle"]>({
    transport: transportOf(call),
    storage: browserStorage(name),
    tell,
  });
  const panels: Record<string, Panel> = {
    // Only a narrow screen has this tab, which gives the scene all the room.
    Hero: () => h("div"),
    Work: createWorkPanel(),
    Bank: bankPanel,
    Ring: createRingPanel({ me: name, library, call, sync, redraw: draw }),
  };
  let tab = "Work";
  let hero: Hero | undefined;
  let scene: Scene | undefined;

  function send(command: Parameters<Hero["send"]>[0]): void {
    const outcome = sync.send(command);
    if (!outcome.ok) notify(sentence(outcome.reason), "bad");
  }

  function tell(news: News<Games["idle"]>): void {
    switch (news.kind) {
      case "opened":
        hero = { game: news.play.game, catalog: new Catalog(news.play.game), send };
        hero.game.listen("all");
        news.play.record("fields", RECORDING_BYTES);
        scene?.dispose();
        scene = createScene(byId("scene"), hero.game);
        return draw();
      case "status":
        return showStatus(news.status);
      case "caught-up":
        return hero && showRecap(news.recaps as idle.Recap[], news.lostMs, hero.catalog);
      case "landed":
        return hero && announce(news.command, hero.catalog);
      case "patched":
        return notify("The game has been updated.");
      case "corrected":
        if (news.recording) {
          // It is only evidence, so play does not depend on its arriving.
          call("recording", { counter: news.counter, replay: toBase64(news.recording) }).catch(
            () => {},
          );
        }
        return notify("This page was out of step, and has gone back to the server's save.", "bad");
      case "handed-back":
        return showHandedBack(news.refusals);
      case "stopped": {
        const [title, text, action] = STOPS[news.why];
        // Only the player restarts it, or two devices would take the game from each other for ever.
        const restart = button(action, () => dialog.close(), { look: "primary" });
        const dialog = showDialog(
          title,
          h("p.dim", news.why === "failed" && `${sentence(news.detail)} `, text),
          // The reload would wipe these before they had been read.
          ...byId("undone").children,
          restart,
        );
        return dialog.addEventListener("close", () => location.reload());
      }
    }
  }

  function draw(): void {
    if (!hero) return;
    const { events } = hero.game.takeEvents();
    scene?.draw(events);
    const tabs = Object.keys(panels).map((name) =>
      button(name, () => (tab = name), { pressed: name === tab }),
    );
    byId("game").dataset.tab = tab;
    morph(byId("tabs"), h("nav", ...tabs));
    morph(byId("panel"), h("div", panels[tab]?.(hero)));
  }

  byId("who").textContent = name;
  byId("game").hidden = false;
  byId("orders").addEventListener("click", draw);
  byId("sign-out").onclick = () => void signOut(sync, call);
  // This is the last event that a closing tab is sure to get.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) void sync.save();
  });
  addEventListener("online", () => void sync.save());
  addEventListener("beforeunload", (event) => {
    if (sync.status.unstored > 0) event.preventDefault();
  });
  sync.update();
  setInterval(() => {
    sync.update();
    if (!document.hidden) draw();
  }, 100);
}
