// The records of a replay file. docs/formats.md describes the whole.
#pragma once

#include <string_view>
#include <variant>
#include <vector>

#include "replay/rules/magic.h"
#include "replay/rules/save.h"
#include "sim/kernel/game/values.h"
#include "sim/kernel/schema/diff.h"

namespace reprise {

inline constexpr uint32_t kReplayFormat = 1;

enum class Detail : uint8_t { kUnspecified, kSparse, kTicks, kFields };
REPRISE_ENUM(Detail,
             "How much a replay holds beside its commands: a hash now and then (the default), a "
             "hash of every tick, or every tick's changed fields too.",
             kUnspecified, kSparse, kTicks, kFields);

struct Header {
  uint32_t format = 0;
  Save start;
  Detail detail = Detail::kUnspecified;
  std::string build;
  std::string platform;
  std::vector<ContentFile> content;
};
REPRISE_FIELDS(Header, "The first record.", (1, format),
               (2, start,
                "The save that play began from. It names the game, the rules and the content."),
               (3, detail), (4, build, "The version and the compiler that recorded it."),
               (5, platform), (6, content, "The pack itself, if it was embedded."));

struct FieldChanges {
  std::vector<Difference> fields;
};
REPRISE_FIELDS(FieldChanges, "What changed since the hash before, or since the start.",
               (1, fields));

struct Stretch {
  Tick tick;
  std::vector<Bytes> dictionary;
  std::vector<uint64_t> command_gaps;
  std::vector<uint32_t> commands;
  std::vector<uint64_t> hash_gaps;
  std::vector<uint64_t> hashes;
  std::vector<FieldChanges> changes;
};
REPRISE_FIELDS(Stretch,
               "A player's commands, and hashes of the state. A hash follows all the commands of "
               "its tick in this record.",
               (1, tick, "What the first gap of each list counts from."),
               (2, dictionary, "Each distinct command."),
               (3, command_gaps, "Ticks since the command before."),
               (4, commands, "Indexes into the dictionary."),
               (5, hash_gaps, "Ticks since the hash before."),
               (6, hashes, "XXH3 of the state's canonical bytes."),
               (7, changes, "One for each hash, at the `fields` level of detail."));

struct ServerCommand {
  Tick tick;
  Bytes command;
};
REPRISE_FIELDS(ServerCommand, "A command that a player's log may not hold.", (1, tick),
               (2, command));

struct SeatCommand {
  Tick tick;
  uint32_t seat = 0;
  Bytes command;
};
REPRISE_FIELDS(SeatCommand, "A player's command in a room.", (1, tick), (2, seat), (3, command));

struct EpochMove {
  Tick tick;
  Timestamp epoch;
};
REPRISE_FIELDS(EpochMove, "Time was dropped: past the cap, or in an outage.", (1, tick),
               (2, epoch));

struct Upgrade {
  Tick tick;
  uint32_t rules_version = 0;
  std::string content_hash;
  std::vector<ContentFile> content;
};
REPRISE_FIELDS(Upgrade, "The save moved to other content or newer rules.", (1, tick),
               (2, rules_version), (3, content_hash),
               (4, content, "The pack itself, if it was embedded."));

struct Keyframe {
  Save save;
};
REPRISE_FIELDS(Keyframe, "The whole save, to seek from. One always comes just before the end.",
               (1, save));

struct IndexEntry {
  Tick tick;
  uint64_t offset = 0;
};
REPRISE_FIELDS(IndexEntry, "Where a keyframe is.", (1, tick),
               (2, offset, "Of its record, from the start of the file."));

struct End {
  Tick tick;
  std::string state_hash;
  bool finished = false;
  std::vector<Score> scores;
  std::vector<IndexEntry> index;
  bool repaired = false;
  bool sealed = false;
};
REPRISE_FIELDS(End, "The outcome. A file without this record is not complete.", (1, tick),
               (2, state_hash, "In hex."), (3, finished, "The game reached its own ending."),
               (4, scores), (5, index), (6, repaired, "This is the sound part of a damaged file."),
               (7, sealed, "One more record follows: a seal over every byte before it."));

using Record = std::variant<Header, Stretch, ServerCommand, EpochMove, Upgrade, Keyframe, End, Seal,
                            SeatCommand, Notice>;
REPRISE_ONE_OF(Record, "One record of a replay file.", (1, header), (2, stretch),
               (3, server_command), (4, epoch_move), (5, upgrade), (6, keyframe), (7, end),
               (8, seal), (9, seat_command), (10, notice));

}  // namespace reprise
