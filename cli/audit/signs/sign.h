// A sign is something in a player's history that an auditor should look at. It is never a verdict.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/game/values.h"
#include "sim/kernel/math/integer.h"

namespace reprise::signs {

enum class SignKind : uint8_t {
  kUnspecified,
  kFailedClaim,
  kCopied,
  kSlowMotion,
  kOftenCut,
  kUnconnected,
  kFastInput,
  kEvenInput,
  kNoSleep,
  kForesight,
  kFastScore,
};
REPRISE_ENUM(SignKind, "What was noticed.", kUnspecified, kFailedClaim, kCopied, kSlowMotion,
             kOftenCut, kUnconnected, kFastInput, kEvenInput, kNoSleep, kForesight, kFastScore);

// How reports speak of a kind.
struct SignWords {
  std::string_view name;   // Such as "slow-motion".
  std::string_view title;  // Such as "Slow motion".
  std::string_view doubt;  // How an honest player could come to show it.
};
const SignWords& words_for(SignKind kind);

// A place in a player's history.
struct Bookmark {
  std::string file = {};  // A replay, or a manifest with a line's number. Empty in a register.
  uint64_t counter = 0;   // In a register: of the entry that holds the tick.
  Tick tick = {};
  int64_t time = 0;  // Milliseconds since 1970.
};
REPRISE_FIELDS(Bookmark, "A place in a history.", (1, file), (2, counter), (3, tick), (4, time));

// Such as "2026-03-01 20:15 UTC".
std::string date_of(const Bookmark& place);

struct Passage {
  Bookmark from = {};
  Bookmark to = {};
};
REPRISE_FIELDS(Passage, "A stretch of a history.", (1, from), (2, to));

// The dates that an investigation is about.
struct Dates {
  int64_t from = kMinInt64;
  int64_t to = kMaxInt64;

  [[nodiscard]] bool hold(const Bookmark& place) const {
    return place.time >= from && place.time <= to;
  }
  [[nodiscard]] bool touch(const Passage& passage) const {
    return passage.to.time >= from && passage.from.time <= to;
  }
};

struct Sign {
  SignKind kind = SignKind::kUnspecified;
  std::string evidence = {};  // Sentences, with the figures.
  Passage passage = {};
  // Of a copy: who was first, and where the same commands are in their history.
  std::string original_player = {};
  Passage original = {};
};
REPRISE_FIELDS(Sign, "Something to look at.", (1, kind), (2, evidence), (3, passage),
               (4, original_player), (5, original));

// One player of one game, as their history ends.
struct Identity {
  std::string player;
  std::string game;
  uint64_t seed = 0;
  std::vector<Score> scores = {};
};
REPRISE_FIELDS(Identity, "Whose history it is.", (1, player), (2, game), (3, seed), (4, scores));

struct Suspect {
  Identity who;
  std::vector<Sign> signs;  // At most one of each kind: the strongest.
};

// A way of failing that so many players share that it points to the game's client.
struct Desync {
  std::string game;
  std::string failure;  // The way that they fail.
  int64_t players = 0;
  std::string first_player = {};
  Bookmark first = {};
  int64_t last_time = 0;
};

}  // namespace reprise::signs
