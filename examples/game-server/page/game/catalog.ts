// The pack that the game is played under: its names and looks, and its plain data.
import type { Game } from "@reprise/client";
import { Pack } from "@reprise/viewer/games/idle";
import { readEntries, readJson } from "@reprise/viewer/pack-files";

export class Catalog extends Pack {
  readonly #game: Game;
  readonly #roles: Record<string, string>;
  readonly #files = new Map<string, Map<string, unknown>>();

  constructor(game: Game) {
    super(game);
    this.#game = game;
    const rules = readJson(game, "rules.json") as { roles?: Record<string, string> } | undefined;
    this.#roles = rules?.roles ?? {};
  }

  /** The entries of one file, such as "monsters", by id and in its order. Name the keys you read. */
  entries<Entry extends { id: string }>(file: string): Map<string, Entry> {
    const entries = this.#files.get(file) ?? readEntries(this.#game, `${file}.json`);
    this.#files.set(file, entries);
    return entries as Map<string, Entry>;
  }

  /** The skill of melee, whose screen is the fight. */
  fightingSkill(): string {
    return this.#roles.melee ?? "combat";
  }

  /** The skill that a staff trains. */
  castingSkill(): string {
    return this.#roles.sorcery ?? "sorcery";
  }

  /** Nodes and recipes, in the pack's own order. */
  activityIds(): string[] {
    const files = ["rocks", "trees", "waters", "patches", "recipes"];
    return files.flatMap((file) => [...this.entries(file).keys()]);
  }

  /** The skills that have a place in the navigation and on the boards. */
  listedSkills(): string[] {
    const skills = [...this.entries<{ id: string; listed?: boolean }>("skills").values()];
    return skills.filter(({ listed }) => listed !== false).map(({ id }) => id);
  }
}
