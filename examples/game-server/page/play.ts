// The signed-in page: it drives the saving, draws the game and tells the player the news.
import type { idle, Library } from "@reprise/client";
import { createScene } from "@reprise/viewer/games/idle";
import type { Scene } from "@reprise/viewer/scene";
import type { Call } from "./call.js";
import { Catalog } from "./catalog.js";
import { button, byId, figure, h, morph, notify, sentence, showDialog } from "./dom.js";
import { bankPanel, createWorkPanel, type Hero, type Panel } from "./orders.js";
import { showRecap } from "./recap.js";
import { createRingPanel } from "./ring.js";
import { Sync, type News } from "./sync.js";

const STOPS = {
  superseded: [
    "Playing elsewhere",
    "This game is now open in another tab or on another device.",
    "Play here",
  ],
  "signed-out": ["Signed out", "Your hero works on meanwhile.", "Sign in"],
  failed: ["The game has stopped", "Your last save is safe.", "Reload"],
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

function setStatus(state: string, text: string): void {
  byId("status").dataset.state = state;
  byId("status").textContent = text;
}

export function startPlaying(name: string, library: Library, call: Call): void {
  const sync = new Sync({
    library,
    call,
    clock: { steady: () => performance.now(), wall: () => Date.now() },
    device: crypto.getRandomValues(new BigUint64Array(2)).join("-"),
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

  function tell(news: News): void {
    switch (news.kind) {
      case "opened":
        hero = { game: news.play.game, catalog: new Catalog(news.play.game), send };
        hero.game.listen("all");
        scene?.dispose();
        scene = createScene(byId("scene"), hero.game);
        return draw();
      case "saved":
        return setStatus("saved", "Saved");
      case "offline":
        return setStatus("offline", "Reconnecting");
      case "returned":
        return hero && showRecap(news.recaps, news.lostMs, hero.catalog);
      case "landed":
        return hero && announce(news.command, hero.catalog);
      case "patched":
        return notify("The game has been updated.");
      case "corrected":
        return notify("This page was out of step, and has gone back to the server's save.", "bad");
      case "dropped":
        return notify(`An order was undone. ${sentence(news.reason)}`, "bad");
      case "stopped": {
        const [title, text, action] = STOPS[news.why];
        // Only the player restarts it, or two devices would take the game from each other for ever.
        const restart = button(action, () => dialog.close(), { look: "primary" });
        const dialog = showDialog(
          title,
          h("p.dim", news.detail && `${sentence(news.detail)} `, text),
          restart,
        );
        dialog.addEventListener("close", () => location.reload());
        return setStatus("stopped", "Paused");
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
  byId("sign-out").onclick = () => {
    sync
      .save()
      .then(() => call("sign-out", {}))
      .then(
        () => location.reload(),
        (error: unknown) => notify(sentence(error), "bad"),
      );
  };
  // This is the last event that a closing tab is sure to get.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) void sync.save();
  });
  void sync.update();
  setInterval(() => {
    void sync.update();
    if (!document.hidden) draw();
  }, 100);
}
