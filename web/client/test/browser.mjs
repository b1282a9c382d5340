// A browser's locks, channel, storage and network, in which a test says what happens next.
import { setImmediate } from "node:timers/promises";

/** Numbers from 0 to below `bound`, by Park and Miller's generator. */
export function dice(seed) {
  let state = seed * 7919 + 1;
  return (bound) => (state = (state * 48271) % 2147483647) % bound;
}

export class Browser {
  pages = [];
  kept = {};
  owner = "";
  /** Writes fail while this is set. */
  isFull = false;
  #holder;
  #waiting = [];
  /** What the browser itself has yet to do: in order for the disk, and for each page's calls. */
  #tasks = new Map();

  constructor(service, player, roll = () => 0) {
    Object.assign(this, { service, player, roll });
  }

  get leader() {
    return this.#holder?.page;
  }

  /** Does one thing that is waiting, if there is any. */
  async step() {
    const running = this.pages.filter((page) => page.isRunning);
    const queues = [...this.#tasks.values(), ...running.flatMap((page) => page.queues)].filter(
      (queue) => queue.length > 0,
    );
    if (queues.length === 0) return false;
    await queues[this.roll(queues.length)].shift()();
    await setImmediate();
    return true;
  }

  /** Steps until nothing is waiting, or until `isDone`. */
  async run(isDone = () => false) {
    await setImmediate();
    for (let steps = 0; !isDone() && (await this.step()); ++steps)
      if (steps > 5000) throw new Error("the tabs never go quiet");
  }

  /** Time passes, with a timer in each page that is not throttled. */
  async pass(millis, stride = 100) {
    for (let passed = 0; passed < millis; passed += stride) {
      this.service.now += stride;
      for (const page of this.pages) if (page.isRunning && !page.isThrottled) page.sync.update();
      await this.run();
    }
  }

  /** Has the browser do `work`, and then tell the page. A page that has ended may not be served. */
  serve(page, queue, work) {
    return new Promise((resolve) => {
      enqueue(this.#tasks, queue, async () => {
        if (page.hasEnded && this.roll(2) === 0) return;
        const [result] = await Promise.allSettled([(async () => work())()]);
        const { status, value, reason } = result;
        page.later(queue, () => resolve(status === "fulfilled" ? value : Promise.reject(reason)));
      });
    });
  }

  write(page, owner, parts) {
    return this.serve(page, "disk", () => {
      if (this.isFull) throw new Error("the disk is full");
      if (owner === this.owner) Object.assign(this.kept, structuredClone(parts));
      return owner === this.owner;
    });
  }

  lock(page, { signal, steal }, hold) {
    return new Promise((resolve, reject) => {
      const abort = () => reject(new DOMException("The lock is gone", "AbortError"));
      const request = { page, hold, resolve, abort };
      signal?.addEventListener("abort", () => {
        if (this.#waiting.includes(request)) abort();
        this.#waiting = this.#waiting.filter((other) => other !== request);
      });
      if (steal) {
        this.#holder?.page.later("lock", this.#holder.abort);
        this.#holder = undefined;
      }
      this.#waiting[steal ? "unshift" : "push"](request);
      this.#grant();
    });
  }

  releaseLocksOf(page) {
    this.#waiting = this.#waiting.filter((request) => request.page !== page);
    if (this.#holder?.page === page) this.#holder = undefined;
    this.#grant();
  }

  #grant() {
    if (this.#holder || this.#waiting.length === 0) return;
    const request = (this.#holder = this.#waiting.shift());
    request.page.later("lock", () => {
      void request.hold().then(() => {
        if (this.#holder === request) this.#holder = undefined;
        request.resolve();
        this.#grant();
      });
    });
  }
}

function enqueue(queues, name, task) {
  if (!queues.has(name)) queues.set(name, []);
  queues.get(name).push(task);
}

export class Page {
  tasks = new Map();
  news = [];
  /** The names of the calls that it has made of the server. */
  calls = [];
  isFrozen = false;
  isThrottled = false;
  /** The server's replies wait while this is set. */
  isDeaf = false;
  /** The messages of this other page wait. */
  unheard;
  hasEnded = false;

  /** An `older` page knows nothing of other tabs. */
  static async open(browser, library, { state = "visible", older = false, ...options } = {}) {
    const page = Object.assign(new Page(), { browser, state });
    const { service, player } = browser;
    const storage = page.#storage();
    page.sync = await library.openSync({
      storage: older ? page.#olderStorage(storage) : storage,
      clock: { steady: () => service.now - 1e12, wall: () => service.now },
      transport(name, request) {
        page.calls.push(name);
        return browser.serve(page, page, () => {
          if (browser.trouble) throw browser.trouble;
          return service.transport(player)(name, request);
        });
      },
      tell(news) {
        page.news.push(news);
        if (news.kind !== "opened") return;
        page.play = news.play;
        page.play.game.listen("all");
      },
      ...options,
    });
    browser.pages.push(page);
    page.sync.update();
    return page;
  }

  get isRunning() {
    return !this.isFrozen && !this.hasEnded && this.state !== "suspended";
  }

  get queues() {
    return [...this.tasks].flatMap(([name, queue]) =>
      (this.isDeaf && name === this) || name === this.unheard ? [] : [queue],
    );
  }

  heard(kind) {
    return this.news.filter((news) => news.kind === kind);
  }

  get handedBack() {
    return this.heard("handed-back").flatMap(({ refusals }) => refusals);
  }

  later(queue, task) {
    enqueue(this.tasks, queue, task);
  }

  turn(state) {
    this.state = state;
    this.onTurn?.(state);
  }

  /** With no warning. */
  crash() {
    this.hasEnded = true;
    this.browser.releaseLocksOf(this);
  }

  close() {
    this.turn("suspended");
    this.crash();
  }

  #storage() {
    const { browser } = this;
    return {
      take: (owner) =>
        browser.serve(this, "disk", () => {
          browser.owner = owner;
          return structuredClone(browser.kept);
        }),
      put: (owner, part, bytes) => browser.write(this, owner, { [part]: bytes }),
      clear: (owner) => browser.write(this, owner, { record: undefined, pack: undefined }),
      tabs: {
        putRecord: (owner, record, receipts) => browser.write(this, owner, { record, receipts }),
        owner: () => browser.serve(this, "disk", () => browser.owner),
        lock: (options, hold) => browser.lock(this, options, hold),
        connect: (hear) => this.#connect(hear),
        watch: (listener, signal) => {
          this.onTurn = (state) => signal.aborted || listener(state);
          listener(this.state);
        },
      },
    };
  }

  /** It takes the storage while it is being opened, when nothing is stepping. */
  #olderStorage({ put, clear }) {
    const take = async (owner) => {
      this.browser.owner = owner;
      return this.browser.kept;
    };
    return { take, put, clear };
  }

  #connect(hear) {
    this.hear = hear;
    const post = (message) => {
      for (const page of this.browser.pages) {
        const [listener, copy] = [page.hear, structuredClone(message)];
        if (page !== this && listener)
          page.later(this, () => page.hear === listener && listener(copy));
      }
    };
    return { post, close: () => (this.hear = undefined) };
  }
}
