import { RepriseError, type GameOutline, type Library } from "@reprise/client";
import { button, html, type Child } from "../dom.ts";
import type { StartPlay } from "../scene.ts";
import { messageOf } from "../words.ts";
import { listenForDrops, type Placing } from "./drop.ts";
import { moduleOf } from "./games.ts";
import { readDropped, readPicked, type Intake, type NamedBytes, type Pack } from "./intake.ts";
import { buildLobby, recordSample } from "./lobby.ts";
import { Reel } from "./reel.ts";
import type { Shelf } from "./shelf.ts";
import { Theatre, type Showing } from "./theatre.ts";

function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes.slice()]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function playedGame(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("play");
}

/** The page: what it has been given, and which of the lobby, the theatre or a game it shows. */
export class App {
  readonly #shelf: Shelf;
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
  /** At most two. One that lacks its content or module stays here until that comes. */
  #replays: NamedBytes[] = [];
  #view: { dispose(): void } | undefined;

  constructor(root: HTMLElement, shelf: Shelf) {
    this.#shelf = shelf;
    for (const picker of [this.#filePicker, this.#folderPicker]) {
      picker.addEventListener("change", () => {
        this.#takeWhenRead(readPicked(picker.files ?? []), this.#placing);
        // Or picking the same file again would be no change.
        picker.value = "";
        this.#placing = "open";
      });
    }
    addEventListener("hashchange", () => this.#showAfresh());
    const home = button(
      { class: "home", title: "Close everything" },
      () => this.#replace([]),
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
        () => this.#view instanceof Theatre,
        (transfer, placing) => this.#takeWhenRead(readDropped(transfer), placing),
      ),
    );
  }

  async take({ replays, packs, modules }: Intake, placing: Placing): Promise<void> {
    this.#notices.replaceChildren();
    for (const module of modules) await this.#addModule(module);
    for (const pack of packs) this.#addPack(pack);
    if (replays.length > 0) {
      const wanted = [...(placing === "compare" ? this.#replays.slice(0, 1) : []), ...replays];
      if (wanted.length > 2)
        this.#notify("warn", "Two replays fit side by side, so the rest were left out.");
      this.#replays = wanted.slice(0, 2);
      this.#leavePlay();
    }
    this.#show();
  }

  #takeWhenRead(intake: Promise<Intake>, placing: Placing): void {
    intake
      .then((read) => this.take(read, placing))
      .catch((error: unknown) => this.#notify("bad", "That could not be read.", messageOf(error)));
  }

  #pick(picker: HTMLInputElement, placing: Placing): void {
    this.#placing = placing;
    picker.click();
  }

  async #addModule({ name, data }: NamedBytes): Promise<void> {
    try {
      const games = await this.#shelf.addModule(data);
      this.#notify("good", `${name} brings ${games.join(", ")}.`);
    } catch (error) {
      this.#notify("bad", `${name} could not be loaded.`, messageOf(error));
    }
  }

  #addPack(pack: Pack): void {
    const offers = this.#shelf.addPack(pack);
    const taken = new Set(offers.flatMap(({ game, hash }) => (hash ? `${game} (${hash})` : [])));
    if (taken.size > 0) return this.#notify("good", `Added content for ${[...taken].join(", ")}.`);
    const reasons = offers.map(({ game, problems }) =>
      html("details", {}, html("summary", {}, `As content for ${game}`), html("pre", {}, problems)),
    );
    this.#notify("bad", `No game here takes the folder ${pack.name} as its content.`, ...reasons);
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

  #replace(replays: NamedBytes[]): void {
    this.#replays = replays;
    this.#leavePlay();
    this.#showAfresh();
  }

  #showAfresh(): void {
    this.#notices.replaceChildren();
    this.#show();
  }

  #show(): void {
    this.#view?.dispose();
    this.#view = undefined;
    this.#main.replaceChildren();
    const played = playedGame();
    const startPlay = played === null ? undefined : moduleOf(played)?.startPlay;
    if (played !== null && !startPlay) this.#notify("warn", `${played} cannot be played here.`);

    const showings = startPlay ? [] : [...this.#replays].flatMap((file) => this.#open(file) ?? []);
    this.#compare.hidden = showings.length === 0;
    const subject = startPlay ? played : showings.map(({ name }) => name).join(" and ");
    document.title = subject ? `${subject} · Reprise` : "Reprise viewer";

    if (startPlay) this.#showPlay(startPlay);
    else if (showings.length > 0) this.#view = new Theatre(this.#main, showings, this.#shelf.stock);
    else this.#showLobby();
  }

  #open(file: NamedBytes): Showing | undefined {
    const others = (): NamedBytes[] => this.#replays.filter((each) => each !== file);
    try {
      const reel = new Reel(this.#shelf.open(file.data));
      return { ...file, reel, close: () => this.#replace(others()) };
    } catch (error) {
      const waits = error instanceof RepriseError && error.code === "not-found";
      const advice =
        waits &&
        html(
          "p",
          {},
          "Drop its content folder, or its game's .wasm module, on this page and it will open.",
        );
      this.#notify("bad", `${file.name} cannot be opened.`, messageOf(error), advice);
      if (!waits) this.#replays = others();
      return undefined;
    }
  }

  #showPlay(startPlay: StartPlay): void {
    const name = `${playedGame() ?? "run"}.replay`;
    const root = this.#main.appendChild(html("div", "playing"));
    try {
      this.#view = startPlay(root, {
        library: this.#shelf.builtIn,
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
    this.#main.append(buildLobby({ libraries: this.#shelf.libraries, pick, watchBot }));
  }

  #watch(file: NamedBytes): void {
    this.#replace([file]);
    if (this.#view instanceof Theatre) this.#view.transport.play();
  }
}
