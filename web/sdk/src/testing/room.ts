import type { Seed } from "../math/dice.js";
import type { Heard, Order, Reply, Request, Score, Told } from "../runtime/protocol.js";
import type { Bundle, GameTypes, Timed } from "../types.js";
import { Played, scoresByName, type PlayOptions } from "./played.js";
import { Worker } from "./worker.js";

/** What the server keeps of a room besides its state. */
interface Terms {
  key: string;
  seats: number[];
  joined: number;
  closed: boolean;
  told: Told[];
}

/** The seed's bytes, low first, in base 64. */
function keyOf(seed: bigint): string {
  const bytes = Array.from({ length: 32 }, (_, at) => Number((seed >> BigInt(8 * at)) & 0xffn));
  return btoa(String.fromCharCode(...bytes));
}

/** A room, in which seats come and go as they do on a server. */
export class TestRoom<Types extends GameTypes = GameTypes> extends Played<Types> {
  private terms!: Terms;

  /** Starts an empty room. Its key is made from the seed, which is 1 unless given. */
  static start<Types extends GameTypes>(
    rules: Bundle<Types>,
    options: PlayOptions & { seed?: Seed; setup?: Types["Setup"] } = {},
  ): TestRoom<Types> {
    const worker = new Worker(rules, options);
    const whole = BigInt(options.seed ?? 1);
    const [key, seed] = [keyOf(whole), String(BigInt.asUintN(64, whole))];
    const setup = JSON.stringify(options.setup);
    const { state } = worker.call({ call: "start", seed, setup, key });
    const room = new TestRoom(rules, worker, options, { text: state, tick: 0 });
    room.terms = { key, seats: [], joined: 0, closed: false, told: [] };
    return room;
  }

  /** Those that are taken. */
  get seats(): number[] {
    return [...this.terms.seats];
  }

  get deadline(): number | undefined {
    return this.call({ call: "look" }).deadline as number | undefined;
  }

  /** Gives the new seat, or why the rules refuse it. */
  join(brought?: Types["Brought"]): number | string {
    const { terms } = this;
    if (terms.seats.length >= this.worker.seats) return "the room is full";
    const seat = terms.joined + 1;
    const refusal = this.offer({ notice: "join", seat, body: JSON.stringify(brought) });
    if (!refusal) terms.seats.push(++terms.joined);
    return refusal ?? seat;
  }

  /** The last to leave closes the room, unless it has finished. */
  leave(seat: number): void {
    this.insist({ notice: "leave", seat });
    this.terms.seats = this.seats.filter((other) => other !== seat);
    if (this.seats.length === 0 && !this.finished) this.close();
  }

  close(): void {
    this.insist({ notice: "close" });
    this.terms.closed = true;
  }

  /** Gives why the rules refuse the command, or nothing if they apply it. */
  send(seat: number, command: Types["Command"]): string | undefined {
    return this.offer({ seat, command: JSON.stringify(command) });
  }

  /** Lets a bot play each seat. Their commands must not be refused. */
  bot(ticks: number, { seed = 1 }: { seed?: Seed } = {}): this {
    return this.playBots(ticks, seed, () => (this.finished ? [] : this.seats));
  }

  /** What a seat sees now. A spectator is seat 0. */
  view(seat: number): Types["View"] {
    const { view } = this.look(seat);
    return view === undefined ? undefined : this.rules.parse(view);
  }

  /** All whose audience has held that seat. */
  told(seat: number): Timed<Types["Event"]>[] {
    return this.heardBy(seat).map(([tick, text]) => ({ tick, event: this.rules.parse(text) }));
  }

  results(seat: number): Record<string, bigint> {
    return scoresByName(this.look(seat).results);
  }

  /** A seat's view and all that it has been told, as `room.picture` draws them. */
  picture(seat: number): string {
    const { view = "" } = this.look(seat);
    const { text = "" } = this.call({ call: "seatPicture", view, events: this.heardBy(seat) });
    return text as string;
  }

  /** Gives this room under other rules, or another pack, as `followsPatches` would. */
  migrate<Next extends GameTypes>(rules: Bundle<Next>, options: PlayOptions = {}): TestRoom<Next> {
    const worker = new Worker(rules, options);
    const room = new TestRoom(rules, worker, options, this.adoptedBy(worker));
    room.terms = { ...this.terms, seats: this.seats, told: [] };
    return room;
  }

  private look(seat: number): { view?: string; results?: Score[] } {
    return (this.call({ call: "look", seats: [seat] }).seats as [object])[0];
  }

  private heardBy(seat: number): Heard[] {
    return this.terms.told
      .filter(({ only = seat, allBut }) => only === seat && allBut !== seat)
      .map(({ tick, event }) => [tick, event]);
  }

  protected override offer(order: Order): string | undefined {
    const { seat = 0, notice, server } = order;
    if (this.terms.closed) return "the room has been closed";
    const needsSeat = notice ? notice === "leave" || (notice !== "join" && seat !== 0) : !server;
    if (needsSeat && !this.terms.seats.includes(seat)) return `nobody is in seat ${seat}`;
    return super.offer(order);
  }

  protected override play(request: Partial<Request> & { until: number }): Reply {
    const reply = super.play({ ...request, key: this.terms.key });
    this.terms.told.push(...(reply.told ?? []));
    return reply;
  }
}
