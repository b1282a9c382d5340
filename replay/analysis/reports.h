// What the client library reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/analysis/check.h"
#include "replay/analysis/compare.h"

namespace reprise {

struct GameOutline {
  std::string name;
  std::string summary;
  uint32_t rules_version = 0;
  uint32_t ticks_per_second = 0;
  std::string keys;
  std::vector<std::string> content_hashes;
};
REPRISE_FIELDS(GameOutline, "A game that a client can run.", (1, name), (2, summary),
               (3, rules_version), (4, ticks_per_second, "0 in a game with no clock."),
               (5, keys, "One line on its key bindings."),
               (6, content_hashes, "Its packs. New games use the last."));

struct GameList {
  std::vector<GameOutline> games;
};
REPRISE_FIELDS(GameList, "The games of a client library.", (1, games));

struct Moments {
  std::vector<Moment> moments;
};
REPRISE_FIELDS(Moments, "Moments in order.", (1, moments));

struct Rebased {
  std::vector<Refusal> refusals;
};
REPRISE_FIELDS(Rebased, "What came of going on from the server's save.",
               (1, refusals, "The commands given meanwhile that are now refused."));

enum class SyncState : uint8_t { kUnspecified, kCatchingUp, kSaved, kSaving, kOffline, kStopped };
REPRISE_ENUM(SyncState,
             "How a synced game stands: waiting for time away to be resolved; every command is in "
             "the register; some are on their way; the server cannot be reached; or it has ended.",
             kUnspecified, kCatchingUp, kSaved, kSaving, kOffline, kStopped);

enum class SyncStop : uint8_t { kUnspecified, kSuperseded, kSignedOut, kOutdated, kFailed };
REPRISE_ENUM(SyncStop,
             "Why a sync has ended: another device or tab has the game; the player must sign in; "
             "the save needs newer rules than this client's; or anything else.",
             kUnspecified, kSuperseded, kSignedOut, kOutdated, kFailed);

enum class NewsKind : uint8_t {
  kUnspecified,
  kOpened,
  kCaughtUp,
  kPatched,
  kLanded,
  kCorrected,
  kHandedBack
};
REPRISE_ENUM(
    NewsKind,
    "What a sync tells of: there is a game to draw, or to draw afresh; time away was "
    "resolved; the pack changed; a server command landed; the server's save has replaced a "
    "different one; or commands did not reach the save.",
    kUnspecified, kOpened, kCaughtUp, kPatched, kLanded, kCorrected, kHandedBack);

struct News {
  NewsKind kind = NewsKind::kUnspecified;
  std::vector<std::string> recaps = {};
  std::string text = {};
  int64_t lost_to_cap_ms = 0;
  std::string command = {};
  uint64_t counter = 0;
  Bytes recording = {};
  std::vector<Refusal> refusals = {};
  std::vector<std::string> events = {};
  std::string earlier_text = {};
  std::string mail = {};
  NoticeKind mail_kind = NoticeKind::kUnspecified;
};
REPRISE_FIELDS(News, "One thing to tell the player.", (1, kind),
               (2, recaps, "Caught up: the game's Recap as JSON, for each pack that was in force."),
               (3, text, "Caught up: the same in lines."),
               (4, lost_to_cap_ms, "Caught up: the time that was past the cap."),
               (5, command, "Landed: the game's Command as JSON."),
               (6, counter, "Corrected: that of the server's save."),
               (7, recording, "Corrected: after a desync, the play's recording, if it has one."),
               (8, refusals, "Handed back: the commands, each with the reason."),
               (9, events, "Landed: the notable events that it raised, each as JSON."),
               (10, earlier_text, "Caught up: the lines for earlier rules, which have no Recap."),
               (11, mail, "Landed: in place of a command, the body of a piece of mail, as JSON."),
               (12, mail_kind, "Landed: whether that mail came, came back or was taken back."));

struct SyncReport {
  SyncState state = SyncState::kUnspecified;
  bool playable = false;
  uint32_t unsent_count = 0;
  uint32_t unstored_count = 0;
  SyncStop stop = SyncStop::kUnspecified;
  std::string detail = {};
  std::vector<News> news = {};
};
REPRISE_FIELDS(SyncReport, "How a sync stands, and what has happened since the last report.",
               (1, state), (2, playable, "It takes commands, as it does while offline."),
               (3, unsent_count, "Commands that the register has not answered."),
               (4, unstored_count, "Those of them that closing the program would lose."), (5, stop),
               (6, detail, "Of the stop, if there is more to say."), (7, news));

struct RoomOutline {
  std::string commitment;
  uint32_t ticks_per_second = 0;
  std::vector<uint32_t> seats;
  bool has_views = false;
  bool has_spectators = false;
};
REPRISE_FIELDS(RoomOutline, "What a room's replay says of the room.",
               (1, commitment,
                "Compare it with the one that seats were shown. A replay opens only if its key is "
                "the one committed to."),
               (2, ticks_per_second), (3, seats, "All that are taken at some time in the replay."),
               (4, has_views, "Whether its game shows a seat anything."), (5, has_spectators));

struct ReplayOutline {
  std::string game;
  Tick first_tick;
  Tick last_tick;
  Detail detail = Detail::kUnspecified;
  std::string build;
  std::string platform;
  std::string damage;
  std::optional<RoomOutline> room = {};
  bool repaired = false;
};
REPRISE_FIELDS(ReplayOutline, "What a replay says of itself.", (1, game), (2, first_tick),
               (3, last_tick), (4, detail), (5, build), (6, platform),
               (7, damage, "Where and how it is damaged. Empty if it is whole."),
               (8, room, "Set if it was played in a room."),
               (9, repaired, "It is the sound part of a damaged file, whose ending is lost."));

struct ReplayStep {
  bool moved = false;
  std::string command = {};
  uint32_t seat = 0;
  NoticeKind notice = NoticeKind::kUnspecified;
  std::vector<std::string> told = {};
};
REPRISE_FIELDS(ReplayStep, "One step through a replay.",
               (1, moved, "False at the end, where there is no step to take."),
               (2, command, "On one line, for a person. Empty if only time passed."),
               (3, seat, "Whose command it was, or whom its notice was about."),
               (4, notice, "Unspecified unless the command was a notice."),
               (5, told, "Each event that seats were told, and who was told it, on one line."));

struct ReplayCheck {
  std::optional<Divergence> divergence;
  std::string state_hash;
  bool finished = false;
  std::vector<Score> scores;
  Origin origin = Origin::kUnspecified;
  std::vector<std::string> doubts;
};
REPRISE_FIELDS(ReplayCheck, "What came of running a replay again.",
               (1, divergence, "Set if a hash did not hold, and then the next three are not."),
               (2, state_hash, "Of the last state, as this build made it."), (3, finished),
               (4, scores), (5, origin),
               (6, doubts,
                "Why it could not stand on a leaderboard. Seals are not examined, so a sealed "
                "start is unproven here."));

struct ReplayDiff {
  Cause cause = Cause::kUnspecified;
  std::vector<Difference> header;
  std::optional<Moment> left_command;
  std::optional<Moment> right_command;
  std::optional<Divergence> divergence;
};
REPRISE_FIELDS(ReplayDiff, "Where two replays part.", (1, cause),
               (2, header, "How their first saves' envelopes differ."),
               (3, left_command, "Where the commands first differ. One side may have none."),
               (4, right_command), (5, divergence, "Of the states, if they ever differ."));

}  // namespace reprise
