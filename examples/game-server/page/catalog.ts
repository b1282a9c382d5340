// Names and looks, from the pack that the game is played under.
import type { Game } from "@reprise/client";
import { icon, Pack, type Thing } from "@reprise/viewer/games/idle";

/** The keys of items.json that say which orders to offer. */
interface Uses {
  id: string;
  slot?: string;
  opens?: unknown;
  stats?: { heal?: number };
}

export class Catalog extends Pack {
  private readonly items: Map<string, Uses>;
  private readonly icons = new Map<string, HTMLElement>();

  constructor(game: Game) {
    super(game);
    const items = JSON.parse(game.file("items.json")) as Uses[];
    this.items = new Map(items.map((item) => [item.id, item]));
  }

  uses(id: string): Uses {
    return this.items.get(id) ?? { id };
  }

  /** An equal node each time, which a redraw leaves alone. */
  icon(thing: Thing): Node {
    const key = JSON.stringify(thing);
    const drawn = this.icons.get(key) ?? icon(thing);
    this.icons.set(key, drawn);
    return drawn.cloneNode(true);
  }
}
