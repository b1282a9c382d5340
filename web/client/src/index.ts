export { readBuiltInModule } from "./built-in.js";
export { RepriseError, type ErrorCode } from "./errors.js";
export type { Envelope, EventLog, Game, Listening, LoggedEvent } from "./game.js";
export type * from "./generated/games.js";
export type {
  Cause,
  Detail,
  Difference,
  Divergence,
  GameOutline,
  Moment,
  NoticeKind,
  Origin,
  Rebased,
  Refusal,
  ReplayCheck,
  ReplayDiff,
  ReplayOutline,
  ReplayStep,
  RoomOutline,
  Score,
} from "./generated/replay.js";
export { fromFixed, type Given, type Input, type Int64, type Messages } from "./json.js";
export { Library, type MessagesOf, type ContentFile, type StartOptions } from "./library.js";
export type { CommandLog, Outcome, Play, Recording } from "./play.js";
export type { Replay } from "./replay.js";
export type { Rules } from "./rules.js";
export { browserStorage, memoryStorage, type Kept, type SyncStorage } from "./storage.js";
export type { News, SyncState, SyncStatus } from "./sync-report.js";
export {
  CallError,
  type SyncClock,
  type RulesWanted,
  type Sync,
  type SyncOptions,
  type Transport,
} from "./sync.js";
