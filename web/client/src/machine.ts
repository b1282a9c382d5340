import { ABI_VERSION, type Abi, type Pointer, type Status } from "./abi.js";
import { supplyCipher } from "./cipher.js";
import { codeOf, RepriseError } from "./errors.js";
import { Scripts } from "./scripts.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** One instance of the module, and the passing of values in and out of its memory. */
export class Machine {
  readonly scripts: Scripts;
  /** An older module has none. */
  readonly hasRooms: boolean;
  /** The module has called out, and is halfway through a call of ours. */
  isInsideRules = false;
  readonly #memory: WebAssembly.Memory;
  readonly #out: Pointer;
  /** Buffers for arguments. The first `#lent` are in use by the call being made. */
  readonly #scratch: Pointer[] = [];
  #lent = 0;
  #failure: Error | undefined;

  private constructor(
    readonly abi: Abi,
    memory: WebAssembly.Memory,
    table: unknown,
  ) {
    this.scripts = new Scripts(this, table);
    this.#memory = memory;
    this.#out = abi.buffer_new();
    this.hasRooms = "supply_cipher" in abi;
    if (this.hasRooms && table instanceof WebAssembly.Table) supplyCipher(this, table);
  }

  static async load(source: Uint8Array | ArrayBuffer | WebAssembly.Module): Promise<Machine> {
    let exports: WebAssembly.Exports;
    try {
      const module =
        source instanceof WebAssembly.Module
          ? source
          : await WebAssembly.compile(source as BufferSource);
      ({ exports } = await WebAssembly.instantiate(module));
    } catch (cause) {
      throw new RepriseError("invalid", `not a Reprise module: ${String(cause)}`, { cause });
    }
    const { memory, _initialize: initialize } = exports;
    if (!(memory instanceof WebAssembly.Memory && initialize && "reprise_abi_version" in exports)) {
      throw new RepriseError("invalid", "not a Reprise module: it lacks the library's functions");
    }
    (initialize as () => void)();

    const functions = Object.entries(exports).map(([name, f]) => [
      name.replace(/^reprise_/, ""),
      f,
    ]);
    const abi = Object.fromEntries(functions) as Abi;
    if (abi.abi_version() < ABI_VERSION) {
      throw new RepriseError("invalid", "the module is older than this package");
    }
    return new Machine(abi, memory, exports.__indirect_function_table);
  }

  /** It comes before any buffer of the call under way is touched. */
  checkOutsideRules(): void {
    if (!this.isInsideRules) return;
    throw new RepriseError("invalid", "the library may not be called from inside a game's rules");
  }

  /** Has the call under way throw, once the module has returned from it. */
  failCall(error: Error): void {
    this.#failure ??= error;
  }

  /** A view, which is valid until the module next runs. */
  bytesAt(at: Pointer, size: number): Uint8Array {
    return new Uint8Array(this.#memory.buffer, at >>> 0, size >>> 0);
  }

  textAt(at: Pointer, size: number): string {
    return decoder.decode(this.bytesAt(at, size));
  }

  /** Makes the text a buffer's whole contents. */
  fill(buffer: Pointer, text: string): void {
    const bytes = encoder.encode(text);
    const at = this.abi.buffer_resize(buffer, bytes.length) >>> 0;
    new Uint8Array(this.#memory.buffer).set(bytes, at);
  }

  /** Copies an argument in, for the length of the current call. A zero byte follows it. */
  lend(value: Uint8Array | string): [Pointer, number] {
    const bytes = typeof value === "string" ? encoder.encode(value) : value;
    if (!(bytes instanceof Uint8Array)) {
      throw new RepriseError("invalid", "expected a Uint8Array or a string");
    }
    const buffer = (this.#scratch[this.#lent++] ??= this.abi.buffer_new());
    const at = this.abi.buffer_resize(buffer, bytes.length + 1) >>> 0;
    // Only now, since growing the memory detaches every view of it.
    const room = new Uint8Array(this.#memory.buffer, at, bytes.length + 1);
    room.set(bytes);
    room[bytes.length] = 0;
    return [at, bytes.length];
  }

  lendName(name: string): Pointer {
    if (name.includes("\0")) throw new RepriseError("invalid", "a name holds a zero character");
    return this.lend(name)[0];
  }

  /** Lends pointers and sizes, as an array of C structs holds them. */
  lendWords(words: readonly number[]): Pointer {
    // A buffer promises no alignment.
    const at = Math.ceil(this.lend(new Uint8Array(words.length * 4 + 3))[0] / 4) * 4;
    const view = new DataView(this.#memory.buffer, at);
    words.forEach((word, i) => {
      view.setUint32(i * 4, word, true);
    });
    return at;
  }

  /** Makes a call, and throws if it fails. What it returns is valid until the next call. */
  run(call: (out: Pointer) => Status): Uint8Array {
    this.checkOutsideRules();
    let status: Status;
    try {
      status = call(this.#out);
    } finally {
      this.#lent = 0;
    }
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    const result = this.bytesAt(this.abi.buffer_data(this.#out), this.abi.buffer_size(this.#out));
    if (status !== 0) throw new RepriseError(codeOf(status), decoder.decode(result));
    return result;
  }

  bytes(call: (out: Pointer) => Status): Uint8Array<ArrayBuffer> {
    return this.run(call).slice();
  }

  text(call: (out: Pointer) => Status): string {
    return decoder.decode(this.run(call));
  }

  json(call: (out: Pointer) => Status): unknown {
    return JSON.parse(this.text(call));
  }

  /** Makes a call that hands an object back through a pointer to a pointer. */
  create(call: (slot: Pointer, out: Pointer) => Status): Pointer {
    const slot = this.lendWords([0]);
    this.run((out) => call(slot, out));
    return new DataView(this.#memory.buffer).getUint32(slot, true);
  }
}

/** An object in the module's memory. Using it once it is freed throws, where C would corrupt. */
export class Handle {
  /** Another handle that this one stands for meanwhile, and does not own. */
  target?: Handle;
  #pointer: Pointer | null;
  readonly #children = new Set<Handle>();

  constructor(
    readonly machine: Machine,
    pointer: Pointer,
    private readonly release: (pointer: Pointer) => void,
    readonly parent?: Handle,
  ) {
    this.#pointer = pointer;
    if (parent) parent.#children.add(this);
  }

  get pointer(): Pointer {
    const own = this.checkUsable();
    return this.target?.pointer ?? own;
  }

  checkUsable(): Pointer {
    this.machine.checkOutsideRules();
    if (this.#pointer === null) throw new RepriseError("invalid", "this object has been freed");
    return this.#pointer;
  }

  get isFreed(): boolean {
    return this.#pointer === null;
  }

  /** The pointer of an object that is to be used with this one. */
  pointerOf(other: Handle): Pointer {
    if (other.machine !== this.machine) {
      throw new RepriseError("invalid", "the two objects are of different libraries");
    }
    return other.pointer;
  }

  free(): void {
    if (this.#pointer === null) return;
    this.machine.checkOutsideRules();
    for (const child of this.#children) child.free();
    this.release(this.#pointer);
    this.#pointer = null;
    if (this.parent) this.parent.#children.delete(this);
  }
}
