import { RepriseError, type GameOutline, type Library } from "@reprise/client";
import { button, html, type Child } from "../dom.ts";
import type { StartPlay } from "../scene.ts";
import { messageOf } from "../words.ts";
import { markOf, type Bookmark } from "./bookmark.ts";
import { listenForDrops, type Placing } from "./drop.ts";
import { moduleOf } from "./games.ts";
import {
  readDropped,
  readPicked,
  type InputFiles,
  type NamedBytes,
  type Pack,
} from "./input-files.ts";
import { buildLobby, recordSample } from "./lobby.ts";
import { beginPlayback, type Standpoint } from "./playback.ts";
import type { LoadedGames } from "./loaded-games.ts";
import { ReplayView, type ShownReplay } from "./replay-view.ts";
import { addScript, tryPackWithScripts } from "./script-games.ts";
import { ScriptPlayback } from "./script-playback.ts";

type Opening = PromiseSettledResult<ShownReplay["playback"]>;

function freeAll(openings: readonly Opening[]): void {
  for (const each of openings) if (each.status === "fulfilled") each.value.free();
}

function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes.slice()]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function isNotFound(error: unknown): boolean {
  return error instanceof RepriseError && error.code === "not-found";
}

function playedGame(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("play");
}

/** The page: what it has been given, and which of the lobby, a replay or a game it shows. */
export class App {
  readonly #loaded: LoadedGames;
  readonly #main = html("main");
  readonly #notices = html("div", { class: "notices", "aria-live": "polite" });
  readonly #compare = button("", () => this.#pick(this.#filePicker, "compare"), "Compare…");
  readonly #filePicker = html("input", { type: "file", multiple: "", hidden: "", id: "files" });
  readonly #folderPicker = html("input", {
    type: "file",
    webkitdirectory: "",
    hidden: "",
    id: "folder",
  });
  #placing: Placing = "open";
  /** At most two. One that lacks its content or rules stays here until that comes. */
  #replays: NamedBytes[] = [];
  #view: { dispose(): void } | undefined;
  /** It holds for as long as one of its replays stays open. */
  #bookmark: Bookmark | undefined;
  /** Counts showings, since a script's replay opens slowly and another may begin meanwhile. */
  #showings = 0;

  constructor(root: HTMLElement, loaded: LoadedGames) {
    this.#loaded = loaded;
    for (const picker of [this.#filePicker, this.#folderPicker]) {
      picker.addEventListener("change", () => {
        this.#takeWhenRead(readPicked(picker.files ?? []), this.#placing);
        // Or picking the same file again would be no change.
        picker.value = "";
        this.#placing = "open";
      });
    }
    addEventListener("hashchange", () => void this.#showAfresh());
    const home = button(
      { class: "home", title: "Close everything" },
      () => void this.#replace([]),
      "Reprise",
    );
    root.append(
      html(
        "header",
        "bar",
        html("h1", {}, home),
        button("", () => this.#pick(this.#filePicker, "open"), "Open…"),
        this.#compare,
        button(
          { title: "Add a folder of content" },
          () => this.#pick(this.#folderPicker, "open"),
          "Content…",
        ),
        this.#filePicker,
        this.#folderPicker,
      ),
      this.#notices,
      this.#main,
      listenForDrops(
        () => this.#view instanceof ReplayView,
        (transfer, placing) => this.#takeWhenRead(readDropped(transfer), placing),
      ),
    );
  }

  async take({ replays, packs, modules, scripts }: InputFiles, placing: Placing): Promise<void> {
    this.#notices.replaceChildren();
    for (const module of modules) await this.#addModule(module);
    for (const script of scripts) await this.#addScript(script);
    for (const pack of packs) await this.#addPack(pack);
    const sound = replays.filter((file) => this.#isReplay(file));
    if (sound.length > 0) {
      const wanted = [...(placing === "compare" ? this.#replays.slice(0, 1) : []), ...sound];
      if (wanted.length > 2)
        this.#notify("warn", "Two replays fit side by side, so the rest were left out.");
      this.#replays = wanted.slice(0, 2);
      this.#leavePlay();
    }
    await this.#show();
  }

  /** A file that will never open must not take the place of one that has. */
  #isReplay({ name, data }: NamedBytes): boolean {
    try {
      this.#loaded.open(data).replay.free();
    } catch (error) {
      if (isNotFound(error)) return true;
      const advice = /\.(json|txt)$/i.test(name) && "If it is content, give its whole folder.";
      this.#notify(
        "bad",
        `${name} cannot be opened.`,
        messageOf(error),
        advice && html("p", {}, advice),
      );
      return false;
    }
    return true;
  }

  #takeWhenRead(input: Promise<InputFiles>, placing: Placing): void {
    input
      .then((read) => this.take(read, placing))
      .catch((error: unknown) => this.#notify("bad", "That could not be read.", messageOf(error)));
  }

  #pick(picker: HTMLInputElement, placing: Placing): void {
    this.#placing = placing;
    picker.click();
  }

  async #addModule({ name, data }: NamedBytes): Promise<void> {
    try {
      const games = await this.#loaded.addModule(data);
      this.#notify("good", `${name} brings ${games.join(", ")}.`);
    } catch (error) {
      this.#notify("bad", `${name} could not be loaded.`, messageOf(error));
    }
  }

  async #addScript({ name, data }: NamedBytes): Promise<void> {
    try {
      const game = await addScript(this.#loaded.gameFiles, data);
      this.#notify("good", `${name} brings version ${game.rulesVersion} of ${game.name}.`);
    } catch (error) {
      this.#notify("bad", `${name} could not be loaded.`, messageOf(error));
    }
  }

  async #addPack(pack: Pack): Promise<void> {
    const { gameFiles } = this.#loaded;
    let results = this.#loaded.addPack(pack);
    if (gameFiles.scripts.length > 0) results = await tryPackWithScripts(gameFiles, pack);
    const taken = results.filter((each) => "hash" in each);
    const names = new Set(taken.map(({ game, hash }) => `${game} (${hash})`));
    if (names.size > 0) this.#notify("good", `Added content for ${[...names].join(", ")}.`);
    for (const result of results) {
      if ("hash" in result || taken.some(({ folder }) => folder === result.folder)) continue;
      const headline = `The content in ${result.folder} cannot be used.`;
      this.#notify("bad", headline, html("pre", {}, result.problems));
    }
    if (results.length === 0) {
      const advice = "A pack has files such as those that `reprise content export` writes.";
      this.#notify("warn", `The folder ${pack.name} holds no content for any game here.`, advice);
    }
  }

  #notify(tone: "good" | "warn" | "bad", headline: string, ...details: Child[]): void {
    const body = html("div", {}, html("strong", {}, headline), " ", ...details);
    const notice = html(
      "div",
      `notice ${tone}`,
      body,
      button("quiet", () => notice.remove(), "Dismiss"),
    );
    this.#notices.append(notice);
  }

  #leavePlay(): void {
    if (playedGame() !== null) history.pushState(null, "", "#");
  }

  #replace(replays: NamedBytes[]): Promise<void> {
    this.#replays = replays;
    this.#leavePlay();
    return this.#showAfresh();
  }

  #showAfresh(): Promise<void> {
    this.#notices.replaceChildren();
    return this.#show();
  }

  /** Each standpoint is shown from nothing, so that no trace of another is left on the page. */
  async #show(chosen?: Standpoint): Promise<void> {
    const showing = ++this.#showings;
    if (this.#view instanceof ReplayView) this.#bookmark = this.#view.bookmark();
    this.#view?.dispose();
    this.#view = undefined;
    this.#main.replaceChildren();
    const played = playedGame();
    const startPlay = played === null ? undefined : moduleOf(played)?.startPlay;
    if (played !== null && !startPlay) this.#notify("warn", `${played} cannot be played here.`);

    const files = startPlay ? [] : this.#replays;
    if (!files.some(({ data }) => markOf(this.#bookmark, data))) this.#bookmark = undefined;
    const opened = await this.#openAll(files, chosen ?? this.#bookmark?.standpoint ?? "open");
    if (showing !== this.#showings) return freeAll(opened);
    const shown = opened.flatMap((each, i) => this.#accept(files[i] as NamedBytes, each) ?? []);
    this.#compare.hidden = shown.length === 0;
    const subject = startPlay ? played : shown.map(({ name }) => name).join(" and ");
    document.title = subject ? `${subject} · Reprise` : "Reprise viewer";

    if (startPlay) return this.#showPlay(startPlay);
    if (shown.length === 0) return this.#showLobby();
    const seeAs = (standpoint: Standpoint): void => void this.#show(standpoint);
    this.#view = new ReplayView(this.#main, shown, this.#loaded.gameFiles, seeAs, this.#bookmark);
    if (chosen !== undefined) document.getElementById("standpoint")?.focus();
  }

  /** Two are compared tick by tick. One has a standpoint, even while another waits. */
  async #openAll(files: readonly NamedBytes[], standpoint: Standpoint): Promise<Opening[]> {
    const open = (from?: Standpoint): Promise<Opening[]> =>
      Promise.allSettled(files.map(({ data }) => this.#open(data, from)));
    if (files.length === 2) {
      const both = await open();
      if (both.every(({ status }) => status === "fulfilled")) return both;
      freeAll(both);
    }
    return open(standpoint);
  }

  async #open(file: Uint8Array, standpoint?: Standpoint): Promise<ShownReplay["playback"]> {
    try {
      return beginPlayback(this.#loaded.open(file), standpoint);
    } catch (error) {
      const { gameFiles } = this.#loaded;
      if (!isNotFound(error) || gameFiles.scripts.length === 0) throw error;
      return await ScriptPlayback.open(gameFiles, file, standpoint);
    }
  }

  #accept(file: NamedBytes, opened: Opening): ShownReplay | undefined {
    const others = (): NamedBytes[] => this.#replays.filter((each) => each !== file);
    if (opened.status === "fulfilled")
      return { ...file, playback: opened.value, close: () => void this.#replace(others()) };
    const waits = isNotFound(opened.reason);
    const advice =
      waits &&
      html(
        "p",
        {},
        "Drop its content folder, or its game's .wasm module or .js bundle, on this page and it will open.",
      );
    // The page has no flags to give.
    const reason = messageOf(opened.reason).replace(/; give its .* with --\w+$/, ".");
    this.#notify("bad", `${file.name} cannot be opened.`, reason, advice);
    if (!waits) this.#replays = others();
    return undefined;
  }

  #showPlay(startPlay: StartPlay): void {
    const name = `${playedGame() ?? "run"}.replay`;
    const root = this.#main.appendChild(html("div", "playing"));
    try {
      this.#view = startPlay(root, {
        library: this.#loaded.builtIn,
        download,
        watch: (data) => this.#watch({ name, data }),
      });
    } catch (error) {
      this.#notify("bad", "The game could not start.", messageOf(error));
    }
  }

  #showLobby(): void {
    const pick = (): void => this.#pick(this.#filePicker, "open");
    const watchBot = (library: Library, game: GameOutline): void => {
      try {
        this.#watch({ name: `The bot at ${game.name}`, data: recordSample(library, game) });
      } catch (error) {
        this.#notify("bad", `The bot could not play ${game.name}.`, messageOf(error));
      }
    };
    this.#main.append(buildLobby({ libraries: this.#loaded.libraries, pick, watchBot }));
  }

  #watch(file: NamedBytes): void {
    void this.#replace([file]).then(() => {
      if (this.#view instanceof ReplayView) this.#view.controls.play();
    });
  }
}
