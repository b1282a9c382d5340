// The functions of reprise/reprise.h, without their prefix, as WebAssembly sees them.

/** The oldest module that this package runs, the first that has a sync, and that takes scripts. */
export const ABI_VERSION = 1;
export const SYNC_VERSION = 2;
export const SCRIPT_VERSION = 2;

export type Pointer = number;
export type Status = number;
type Size = number;

export const Form = { bytes: 0, json: 1 } as const;
export type Form = (typeof Form)[keyof typeof Form];

export const Part = {
  save: 0,
  envelope: 1,
  state: 2,
  scores: 3,
  stateHash: 4,
  picture: 5,
  finished: 6,
  fields: 7,
} as const;
export type Part = (typeof Part)[keyof typeof Part];

export const SeatPart = { view: 0, told: 1, picture: 2 } as const;
export type SeatPart = (typeof SeatPart)[keyof typeof SeatPart];

export interface Abi {
  abi_version: () => number;

  buffer_new: () => Pointer;
  buffer_free: (buffer: Pointer) => void;
  buffer_data: (buffer: Pointer) => Pointer;
  buffer_size: (buffer: Pointer) => Size;
  buffer_resize: (buffer: Pointer, size: Size) => Pointer;

  supply_cipher: (chacha20: Pointer, blake2b: Pointer) => void;

  library_new: (library: Pointer, out: Pointer) => Status;
  library_free: (library: Pointer) => void;
  library_games: (library: Pointer, form: Form, out: Pointer) => Status;
  library_add_content: (
    library: Pointer,
    game: Pointer,
    files: Pointer,
    count: Size,
    out: Pointer,
  ) => Status;
  library_add_rules: (
    library: Pointer,
    script: Pointer,
    context: Pointer,
    form: Form,
    out: Pointer,
  ) => Status;

  game_tick: (game: Pointer) => bigint;
  game_rules_version: (game: Pointer) => number;
  game_always_on: (game: Pointer) => number;
  game_finished: (game: Pointer) => number;
  game_read: (game: Pointer, part: Part, form: Form, out: Pointer) => Status;
  game_file: (game: Pointer, name: Pointer, out: Pointer) => Status;
  game_ask: (
    game: Pointer,
    question: Pointer,
    form: Form,
    request: Pointer,
    size: Size,
    out: Pointer,
  ) => Status;
  game_listen: (game: Pointer, level: number, out: Pointer) => Status;
  game_take_events: (game: Pointer, form: Form, out: Pointer) => Status;

  play_start: (
    library: Pointer,
    game: Pointer,
    seed: bigint,
    epoch: bigint,
    form: Form,
    setup: Pointer,
    size: Size,
    play: Pointer,
    out: Pointer,
  ) => Status;
  play_open: (library: Pointer, save: Pointer, size: Size, play: Pointer, out: Pointer) => Status;
  play_free: (play: Pointer) => void;
  play_game: (play: Pointer) => Pointer;
  play_send: (play: Pointer, form: Form, command: Pointer, size: Size, out: Pointer) => Status;
  play_press: (play: Pointer, held: Pointer, pressed: Pointer, out: Pointer) => Status;
  play_advance: (play: Pointer, ticks: bigint, out: Pointer) => Status;
  play_bot: (play: Pointer, seed: bigint, ticks: bigint, out: Pointer) => Status;
  play_snapshot: (play: Pointer) => Pointer;
  play_roll_back: (play: Pointer, snapshot: Pointer) => void;
  play_log: (play: Pointer, form: Form, out: Pointer) => Status;
  play_log_count: (play: Pointer) => Size;
  play_set_clock: (play: Pointer, serverNow: bigint, localNow: bigint) => void;
  play_ticks_due: (play: Pointer, localNow: bigint) => bigint;
  play_rebase: (
    play: Pointer,
    head: Pointer,
    size: Size,
    answered: Size,
    form: Form,
    out: Pointer,
  ) => Status;
  play_record: (play: Pointer, detail: number, mostBytes: Size, out: Pointer) => Status;
  play_recording: (play: Pointer, out: Pointer) => Status;

  sync_new: (
    library: Pointer,
    nonce: Pointer,
    record: Pointer,
    recordSize: Size,
    pack: Pointer,
    packSize: Size,
    sync: Pointer,
    out: Pointer,
  ) => Status;
  sync_free: (sync: Pointer) => void;
  sync_carry_on: (sync: Pointer) => void;
  sync_play: (sync: Pointer) => Pointer;
  sync_update: (sync: Pointer, steadyNow: bigint, wallNow: bigint) => void;
  sync_send: (sync: Pointer, form: Form, command: Pointer, size: Size, out: Pointer) => Status;
  sync_flush: (sync: Pointer) => void;
  sync_claim_whole: (sync: Pointer, whole: number) => void;
  sync_report: (sync: Pointer, form: Form, out: Pointer) => Status;
  sync_next: (sync: Pointer, out: Pointer) => number;
  sync_stored: (sync: Pointer, outcome: number) => void;
  sync_answered: (sync: Pointer, reply: Pointer, size: Size) => void;
  sync_failed: (sync: Pointer, trouble: number, message: Pointer) => void;

  replay_open: (
    library: Pointer,
    file: Pointer,
    size: Size,
    replay: Pointer,
    out: Pointer,
  ) => Status;
  replay_free: (replay: Pointer) => void;
  replay_game: (replay: Pointer) => Pointer;
  replay_outline: (replay: Pointer, form: Form, out: Pointer) => Status;
  replay_check: (replay: Pointer, form: Form, out: Pointer) => Status;
  replay_diff: (left: Pointer, right: Pointer, form: Form, out: Pointer) => Status;
  replay_commands: (replay: Pointer, from: bigint, to: bigint, form: Form, out: Pointer) => Status;
  replay_seek: (replay: Pointer, tick: bigint, out: Pointer) => Status;
  replay_advance: (replay: Pointer, ticks: bigint, out: Pointer) => Status;
  replay_step: (replay: Pointer, form: Form, out: Pointer) => Status;
  replay_seek_within: (replay: Pointer, tick: bigint, commands: Size, out: Pointer) => Status;
  replay_read_seat: (
    replay: Pointer,
    seat: number,
    part: SeatPart,
    form: Form,
    out: Pointer,
  ) => Status;
}
