// The panel from which other players are called out.
import type { Games, Library, Sync } from "@reprise/client";
import type { RequestOf } from "../api.js";
import type { Bout, Card, Opponent } from "../api/ring.js";
import { showBout } from "./bout.js";
import { fromBase64, isTransient, type Call } from "./call.js";
import type { Catalog } from "./catalog.js";
import { button, figure, h, label, notify, sentence } from "./dom.js";
import type { Hero, Panel } from "./orders.js";

const REFRESH_MS = 10_000;

export interface RingOptions {
  me: string;
  library: Library;
  call: Call;
  sync: Sync<Games["idle"]>;
  redraw: () => void;
}

export function createRingPanel({ me, library, call, sync, redraw }: RingOptions): Panel {
  let opponents: Opponent[] | undefined;
  let bouts: Bout[] = [];
  let chosen: { name: string; card: Card } | undefined;
  let refreshed = -Infinity;
  let busy = false;
  /** Kept while its fate is unknown, so that trying again cannot fight a second bout. */
  let unanswered: RequestOf<"call-out"> | undefined;

  async function refresh(): Promise<void> {
    refreshed = performance.now();
    [{ opponents }, { bouts }] = await Promise.all([
      call("opponents", {}),
      call("card", { name: me }),
    ]);
    redraw();
  }

  /** One thing at a time, and a failure is told to the player. */
  const task = (work: () => Promise<unknown>) => async () => {
    if (busy) return;
    busy = true;
    await work().catch((error: unknown) => notify(sentence(error), "bad"));
    busy = false;
    redraw();
  };

  async function choose(name: string): Promise<void> {
    chosen = chosen?.name === name ? undefined : { name, card: await call("card", { name }) };
  }

  async function callOut(opponent: string, prize: string, catalog: Catalog): Promise<void> {
    // The fighter comes from the stored save, which must hold what is worn now.
    if (!(await sync.save())) throw new Error("the game could not be saved first");
    if (unanswered?.opponent !== opponent || unanswered.prize !== prize) {
      unanswered = {
        requestId: crypto.getRandomValues(new BigUint64Array(2)).join("-"),
        opponent,
        prize,
      };
    }
    const bout = await call("call-out", unanswered).catch((error: unknown) => {
      if (!isTransient(error)) unanswered = undefined;
      throw error;
    });
    unanswered = chosen = undefined;
    await watch(bout, catalog);
    // The settlement comes with the next save.
    await Promise.all([sync.save(), refresh()]);
  }

  const won = (bout: Bout): boolean => bout.callerWon === (bout.caller === me);

  async function watch(bout: Bout, catalog: Catalog): Promise<void> {
    const { replay } = await call("bout", { number: bout.number });
    const item = catalog.item(bout.item);
    const result = won(bout)
      ? h("p.result.good", catalog.icon(item), `You won: ${item.name}`)
      : h("p.result.bad", catalog.icon(item), `You lost: ${item.name}`);
    await showBout(library, bout, fromBase64(replay), result);
  }

  function opponentRows({ name, level, resting }: Opponent, catalog: Catalog, open: boolean) {
    const stakes = chosen?.name === name ? chosen.card.stakes : undefined;
    const stakeRow = ({ item, slot, worth, locked }: Card["stakes"][number]) =>
      h(
        "div.row",
        catalog.icon(catalog.item(item)),
        label(catalog.item(item).name, `${figure(worth)} coins · stake your ${slot}`),
        button(
          "Fight for it",
          task(() => callOut(name, item, catalog)),
          { look: "primary", disabled: locked || resting || !open },
        ),
      );
    const detail = `Level ${level}${resting ? ", resting after a bout" : ""}`;
    return [
      button(
        [label(name, detail), h("b", stakes ? "Hide" : "See gear")],
        task(() => choose(name)),
        { look: "row", pressed: !!stakes },
      ),
      stakes &&
        h(
          "div.stack.inset",
          ...stakes.map(stakeRow),
          stakes.length === 0 && h("p.dim", "They wear nothing to fight for."),
        ),
    ];
  }

  function boutRow(bout: Bout, catalog: Catalog) {
    const other = (bout.caller === me ? bout.called : bout.caller) || "A departed player";
    const when = new Date(bout.time).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return button(
      [
        catalog.icon(catalog.item(bout.item)),
        label(other, `${won(bout) ? "Won" : "Lost"} · ${when}`),
        h("b", "Watch"),
      ],
      task(() => watch(bout, catalog)),
      { look: "row" },
    );
  }

  return ({ game, catalog, send }: Hero) => {
    // The header already says when the server cannot be reached.
    if (performance.now() - refreshed > REFRESH_MS) refresh().catch(() => {});
    const { open } = game.state().ring;
    const step = () => {
      send({ setRing: { open: !open } });
      return sync.save();
    };
    return h(
      "div.stack",
      h(
        "div.row",
        label(
          open ? "You are in the ring" : "You are outside the ring",
          "Each side stakes a worn item. The winner takes the loser's.",
        ),
        button(open ? "Step out" : "Step in", step, { look: open ? undefined : "primary" }),
      ),
      h("h3", "Opponents"),
      ...(opponents ?? []).flatMap((opponent) => opponentRows(opponent, catalog, open)),
      opponents?.length === 0 && h("p.dim", "Nobody else has stepped in yet."),
      bouts.length > 0 && h("h3", "Your bouts"),
      ...bouts.map((bout) => boutRow(bout, catalog)),
    );
  };
}
