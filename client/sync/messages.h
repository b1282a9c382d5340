// The parts of register.proto that a sync sends and reads, and what it stores on the device. The
// library has no protobuf, so they are field lists. An int64 or an enum is unsigned here, which is
// the same on the wire, and so is a Duration as a Timestamp.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/rules/save.h"
#include "replay/run/findings.h"
#include "sim/kernel/content/content.h"
#include "sim/kernel/schema/codec.h"

namespace reprise::sync {

inline constexpr size_t kLargestMessage = size_t{128} << 20U;

// A server, or a client that stored a record, may be of a later release.
template <class T>
Result<T> decode_known(std::string_view bytes) {
  if (bytes.size() > kLargestMessage) return fail("it is larger than 128 MiB");
  REPRISE_LET(const std::string known, drop_unknown_fields(kTypeOf<T>, bytes));
  return decode<T>(known);
}

struct Payload {
  Bytes data;
};
REPRISE_FIELDS(Payload, "A game's own message.", (1, data));

struct Head {
  Payload save;
  std::string state_hash;
  std::string bundle_hash;
};
REPRISE_FIELDS(Head, "The true save.", (1, save), (4, state_hash), (7, bundle_hash));

struct QueuedMail {
  uint32_t kind = 0;
  std::string body;
};
REPRISE_FIELDS(QueuedMail, "A piece of mail.", (2, kind), (3, body));

struct QueuedCommand {
  std::optional<Payload> command;  // Mail has none.
  std::vector<Payload> events;
  QueuedMail mail;
};
REPRISE_FIELDS(QueuedCommand, "A server command.", (2, command), (9, events), (10, mail));

struct CommitRequest {
  std::string request_id;
  std::string device;
  uint64_t counter = 0;
  uint32_t rules_version = 0;
  Payload log = {};
  Payload claim = {};
  bool partial = false;
  bool omit_known_state = false;
};
REPRISE_FIELDS(CommitRequest, "A CommitSaveRequest.", (1, request_id), (3, device), (4, counter),
               (5, log), (6, claim), (10, partial), (11, rules_version), (12, omit_known_state));

// Added to a request's bytes, this sets `partial`, and keeps any fields that are unknown here.
inline constexpr std::string_view kPartialField = "\x50\x01";

// Of CommitOutcome.
inline constexpr uint32_t kCommitted = 1;
inline constexpr uint32_t kStale = 2;
inline constexpr uint32_t kSuperseded = 3;
inline constexpr uint32_t kUpdateRequired = 4;

struct CommitReply {
  uint32_t outcome = 0;
  uint32_t verdict = 0;
  std::optional<Refusal> illegal_command;
  Head head;
  std::vector<QueuedCommand> server_commands;
  Timestamp now;
  std::vector<Refusal> handed_back;
};
REPRISE_FIELDS(CommitReply, "A CommitSaveResponse.", (1, outcome), (2, verdict),
               (4, illegal_command), (7, head), (8, server_commands), (10, now), (14, handed_back));

struct CatchUpRequest {
  std::string request_id;
  std::string device;
  bool only_if_writer = false;
  Timestamp already_lost_to_cap;
};
REPRISE_FIELDS(CatchUpRequest, "A CatchUpRequest.", (1, request_id), (3, device),
               (6, only_if_writer), (7, already_lost_to_cap));

struct Leg {
  Timestamp lost_to_cap;
  std::optional<Payload> recap;
  std::string recap_text;
  uint32_t rules_version = 0;
};
REPRISE_FIELDS(Leg, "Time away under one pack.", (3, lost_to_cap), (4, recap), (5, recap_text),
               (6, rules_version));

struct CatchUpReply {
  Head head;
  std::vector<Leg> legs;
  std::vector<QueuedCommand> server_commands;
  Timestamp now;
  bool superseded = false;
};
REPRISE_FIELDS(CatchUpReply, "A CatchUpResponse.", (1, head), (2, legs), (3, server_commands),
               (5, now), (6, superseded));

struct ContentRequest {
  std::string game;
  std::string content_hash;
  uint32_t rules_version = 0;
};
REPRISE_FIELDS(ContentRequest, "A GetContentRequest.", (1, game), (2, content_hash),
               (3, rules_version));

struct ContentReply {
  std::vector<ContentFile> files;
};
REPRISE_FIELDS(ContentReply, "A GetContentResponse, which is also how a pack is stored.",
               (2, files));

struct RulesRequest {
  std::string game;
  uint32_t rules_version = 0;
  std::string bundle_hash;
};
REPRISE_FIELDS(RulesRequest, "A script for the host to load.", (1, game), (2, rules_version),
               (3, bundle_hash));

struct SentCommit {
  Bytes request;
  uint32_t command_count = 0;
  std::optional<Bytes> state = {};
};
REPRISE_FIELDS(SentCommit, "A commit that may or may not have taken effect.", (1, request),
               (2, command_count), (3, state, "The one claimed, which the reply may leave out."));

struct Record {
  std::string device;
  std::optional<Save> head = {};
  CommandLog log = {};
  Tick tick = {};
  int64_t lost_ms = 0;
  int64_t clock_offset = 0;
  std::optional<SentCommit> sent = {};
  bool catch_up_in_doubt = false;
  std::string bundle_hash = {};
  std::optional<Save> claim = {};
  bool log_is_json = false;
};
REPRISE_FIELDS(Record, "All that a device needs to go on after it has been shut.", (1, device),
               (2, head, "Unset if there is none that may be played from."),
               (3, log, "Since the head."), (4, tick, "That play had reached."),
               (5, lost_ms,
                "Time that was found here to be past the cap, and is still the head's."),
               (6, clock_offset, "The server's clock, less the device's wall clock."),
               (7, sent, "Nothing else is sent until it has been answered."),
               (8, catch_up_in_doubt,
                "One was sent and not answered, and may have moved the head."),
               (9, bundle_hash, "Of the head's rules, if they are a script."),
               (10, claim, "With a hash for its state, to send the log by if its rules are lost."),
               (11, log_is_json, "So it can be read without them."));

}  // namespace reprise::sync
