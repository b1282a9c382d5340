import { Form, Part, type Pointer } from "./abi.js";
import { choice, optionalMessage } from "./arguments.js";
import { RepriseError } from "./errors.js";
import type { Games } from "./generated/games.js";
import type { FieldChanges, Save, Score } from "./generated/replay.js";
import type { Int64, Messages } from "./json.js";
import type { Handle } from "./machine.js";
import type { MessagesOfRules, Rules } from "./rules.js";
import { calling } from "./scripts.js";

export interface LoggedEvent<Event = unknown> {
  tick: Int64;
  event: Event;
}

export interface EventLog<Event = unknown> {
  events: LoggedEvent<Event>[];
  /** How many came before these, and were not taken in time. */
  droppedCount: Int64;
}

/** A save without its state. */
export type Envelope = Omit<Save, "state" | "setup"> & { setup: unknown };

const LISTENING = ["nothing", "notable", "all"] as const;
/** Notable events cost no speed. To hear all, the game runs tick by tick. */
export type Listening = (typeof LISTENING)[number];

/** A game at one moment. It belongs to a play or a replay, and follows it. */
export class Game<M extends Messages = Messages> {
  readonly #owner: Handle;
  readonly #find: (owner: Pointer) => Pointer;
  #name?: string;

  /** @internal */
  constructor(owner: Handle, find: (owner: Pointer) => Pointer) {
    this.#owner = owner;
    this.#find = find;
  }

  get name(): string {
    return (this.#name ??= this.envelope().game);
  }

  /** The same game with its messages typed. It throws if this is another game, or other rules. */
  as<Name extends keyof Games>(name: Name): Game<Games[Name]>;
  as<R extends Rules>(rules: R): Game<MessagesOfRules<R>>;
  as(game: string | Rules): unknown {
    if (game === this.name || game === this.#rules) return this;
    if (typeof game === "string") {
      throw new RepriseError("invalid", `this is ${this.name}, not ${game}`);
    }
    const version = String(this.envelope().rulesVersion);
    throw new RepriseError(
      "invalid",
      `this is version ${version} of ${this.name}, not that bundle`,
    );
  }

  get tick(): number {
    return Number(this.#owner.machine.abi.game_tick(this.#pointer));
  }

  /** @internal It goes on while its player is away, as an idle game does. */
  get alwaysOn(): boolean {
    return this.#owner.machine.abi.game_always_on(this.#pointer) !== 0;
  }

  /** It has reached its own ending. */
  get finished(): boolean {
    if (this.#rules) return this.#json(Part.finished) === true;
    return this.#owner.machine.abi.game_finished(this.#pointer) !== 0;
  }

  /** A copy. A script's is as its rules see it, with its classes. */
  state(): M["State"] {
    return this.revived(this.#reader(Part.state, Form.json));
  }

  /** The state's values as text, by the paths that `reprise diff` prints: `bank[copper-ore]`. */
  fields(): Map<string, string> {
    const { fields } = this.#json(Part.fields) as FieldChanges;
    return new Map(fields.map(({ path, right }) => [path, right]));
  }

  /** The whole save, which also serves as a claim. */
  save(): M["Save"] {
    return this.#json(Part.save);
  }

  saveBytes(): Uint8Array<ArrayBuffer> {
    return this.#owner.machine.bytes(this.#reader(Part.save, Form.bytes));
  }

  /** The state's canonical bytes, which are what is hashed. */
  stateBytes(): Uint8Array<ArrayBuffer> {
    return this.#owner.machine.bytes(this.#reader(Part.state, Form.bytes));
  }

  envelope(): Envelope {
    return this.#json(Part.envelope) as Envelope;
  }

  scores(): Score[] {
    return (this.#json(Part.scores) as { scores: Score[] }).scores;
  }

  /** The state's hash, as 16 hex digits. */
  stateHash(): string {
    return this.#owner.machine.text(this.#reader(Part.stateHash, Form.bytes));
  }

  /** Lines of text. Empty if the game draws none. */
  picture(): string {
    return this.#owner.machine.text(this.#reader(Part.picture, Form.bytes));
  }

  /** The text of one file of its content pack, such as "items.json", for names and maps to draw. */
  file(name: string): string {
    const { machine } = this.#owner;
    return machine.text((out) => machine.abi.game_file(this.#pointer, machine.lendName(name), out));
  }

  /** Answers one of the game's questions. A request in protobuf bytes is answered in them. */
  ask(question: string, request: Uint8Array): Uint8Array<ArrayBuffer>;
  ask(question: string, request?: unknown): unknown;
  ask(question: string, request?: unknown): unknown {
    const { machine } = this.#owner;
    const [form, body] = optionalMessage(request);
    const call = (out: Pointer): number =>
      machine.abi.game_ask(
        this.#pointer,
        machine.lendName(question),
        form,
        ...machine.lend(body),
        out,
      );
    return form === Form.json ? this.revived(call) : machine.bytes(call);
  }

  /** It begins by hearing nothing. Listening never changes a result. */
  listen(level: Listening): void {
    const { machine } = this.#owner;
    const number = choice("a level of listening", LISTENING, level);
    machine.run((out) => machine.abi.game_listen(this.#pointer, number, out));
  }

  /** Those heard since the last call. It keeps the latest 65,536, and none of earlier rules. */
  takeEvents(): EventLog<M["Event"]> {
    const { machine } = this.#owner;
    return this.revived((out) =>
      machine.abi.game_take_events(this.#pointer, Form.json, out),
    ) as EventLog<M["Event"]>;
  }

  get #pointer(): Pointer {
    return this.#find(this.#owner.pointer);
  }

  /** Its bundle, if it has one. A rebase or a replay may move it to another. */
  get #rules(): Rules | undefined {
    const { abi, scripts } = this.#owner.machine;
    if (scripts.isEmpty) return undefined;
    return scripts.find(this.name, abi.game_rules_version(this.#pointer));
  }

  /** @internal */
  revived(call: (out: Pointer) => number): unknown {
    const rules = this.#rules;
    const text = this.#owner.machine.text(call);
    return rules ? calling(rules, () => rules.parse(text)) : JSON.parse(text);
  }

  #reader(part: Part, form: Form): (out: Pointer) => number {
    return (out) => this.#owner.machine.abi.game_read(this.#pointer, part, form, out);
  }

  #json(part: Part): unknown {
    return this.#owner.machine.json(this.#reader(part, Form.json));
  }
}
