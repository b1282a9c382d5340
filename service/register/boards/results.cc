#include "service/register/boards/results.h"

#include <algorithm>
#include <limits>
#include <map>

#include "service/register/boards/entry_rows.h"
#include "service/register/mail/mail.h"
#include "sim/kernel/math/integer.h"

namespace reprise {
namespace boards {
namespace {

const Score* find_total(std::span<const Score> scores, std::string_view name) {
  const Score* score = find_score(scores, name);
  return score != nullptr && ranking_of(*score).total ? score : nullptr;
}

// Each is a best to beat, or an amount to add.
void note_gains(const SeatResults& seat, std::vector<Score>& gains) {
  const auto add = [&](Score total, int64_t from, int64_t to) {
    total.value = saturating_sub(to, from);
    if (total.value != 0) gains.push_back(std::move(total));
  };
  for (const Score& old : seat.before) {
    if (find_total(seat.before, old.name) == &old && find_score(seat.after, old.name) == nullptr)
      add(old, old.value, 0);
  }
  for (const Score& now : seat.after) {
    if (find_score(seat.after, now.name) != &now) continue;
    if (ranking_of(now).total) {
      const Score* old = find_total(seat.before, now.name);
      add(now, old == nullptr ? 0 : old->value, now.value);
    } else if (now.value > 0 && is_earned_anew(find_score(seat.before, now.name), now)) {
      gains.push_back(now);
    }
  }
}

class ResultPosting {
 public:
  ResultPosting(Sql& sql, std::string_view game, int64_t time, int64_t arrived)
      : sql_(sql), game_(game), time_(time), arrived_(arrived) {}

  // In the order of their ids. The lock keeps them from being hidden or deleted meanwhile.
  Status add_player(const std::string& player, std::span<const Score> gains) {
    std::optional<Entry> blank;
    REPRISE_TRY(sql_.run(
        locking(sql_, "SELECT counter, import_digest, hidden FROM players WHERE id = $1",
                "NO KEY UPDATE"),
        {player}, [&](Row row) {
          blank = {
              {0, time_, arrived_, row[0].count()}, {}, !row[1].bytes.empty(), row[2].number != 0};
        }));
    for (const Score& gain : blank ? gains : std::span<const Score>()) {
      if (ranking_of(gain).period == ScorePeriod::kSeason && activations_.empty()) {
        REPRISE_LET(activations_, read_activations(sql_, game_));
      }
      const ScoreNews when{.arrived = time_, .activations = std::numeric_limits<uint64_t>::max()};
      if (const auto key = board_for(rooms_of(game_), when, gain, activations_))
        places_.try_emplace({player, *key}, Gains{*blank}).first->second.scores.push_back(gain);
    }
    return {};
  }

  Status post() {
    if (places_.empty()) return {};
    REPRISE_TRY(lock_boards(sql_));
    REPRISE_LET(const std::vector<EntryId> ids, find_or_add_boards());
    REPRISE_LET(const std::vector<std::optional<Entry>> stored, find_entries(sql_, ids));
    std::vector<EntryChange> changes;
    std::vector<Datum> grown;
    size_t i = 0;
    for (const auto& [place, gains] : places_) {
      const EntryChange change{ids[i], stored[i], gains.applied_to(stored[i])};
      ++i;
      if (change.after != change.before) changes.push_back(change);
      if (!change.before && (grown.empty() || grown.back().bytes != place.first))
        grown.emplace_back(place.first);
    }
    const BoardSizes sizes;
    REPRISE_TRY(write_entries(sql_, changes, sizes.span));
    return trim_entries(sql_, grown, sizes);
  }

 private:
  // One player's, on one board. They have several if they have had several seats.
  struct Gains {
    Entry blank;
    std::vector<Score> scores = {};

    [[nodiscard]] std::optional<Entry> applied_to(std::optional<Entry> entry) const {
      for (const Score& gain : scores) {
        const int64_t had = entry ? entry->mark.score : 0;
        const bool is_total = ranking_of(gain).total;
        if (entry && !is_total && !beats(gain, had)) continue;
        entry = blank;
        entry->mark.score = is_total ? saturating_add(had, gain.value) : gain.value;
      }
      return entry;
    }
  };

  Result<std::vector<EntryId>> find_or_add_boards() {
    std::vector<BoardKey> keys;
    keys.reserve(places_.size());
    for (const auto& [place, gains] : places_) keys.push_back(place.second);
    REPRISE_LET(Boards boards, find_boards(sql_, keys));
    std::vector<EntryId> ids;
    for (const auto& [place, gains] : places_) {
      Board& board = boards[place.second];
      const bool lowest_first = ranking_of(gains.scores.back()).lowest_first;
      if (board.number == 0) {
        REPRISE_LET(board.number, add_board(sql_, place.second, lowest_first));
      } else if (board.lowest_first != lowest_first) {
        REPRISE_TRY(turn_board(sql_, board.number, lowest_first));
      }
      board.lowest_first = lowest_first;
      ids.push_back({place.first, board.number});
    }
    return ids;
  }

  Sql& sql_;
  std::string game_;
  int64_t time_;
  int64_t arrived_;
  std::vector<Activation> activations_;
  std::map<std::pair<std::string, BoardKey>, Gains> places_;
};

}  // namespace
}  // namespace boards

Status post_results(Sql& sql, std::string_view game, std::span<const SeatResults> seats,
                    int64_t time, int64_t arrived) {
  std::map<std::string, std::vector<Score>> gains;
  for (const SeatResults& seat : seats) boards::note_gains(seat, gains[seat.player]);
  boards::ResultPosting posting(sql, game, time, arrived);
  for (const auto& [player, scores] : gains) {
    if (!scores.empty()) REPRISE_TRY(posting.add_player(player, scores));
  }
  return posting.post();
}

Result<int64_t> results_posted_until(Sql& sql, std::string_view game, int64_t now) {
  // Few rooms are overdue, and many are of the game, so it is kept from the index of games.
  REPRISE_TRY(
      sql.run("SELECT due_at FROM rooms WHERE due_at > 0 AND due_at < $2 AND game || '' = $1 "
              "ORDER BY due_at LIMIT 1",
              {game, now}, [&](Row row) { now = row[0].number; }));
  // Mail lands as of when it was posted.
  REPRISE_TRY(sql.run(cat("SELECT time FROM mail_moves WHERE ", kMoveWaitsForRoom,
                          " AND time < $2 AND (SELECT game FROM rooms WHERE id = party) = $1"),
                      {game, now}, [&](Row row) { now = std::min(now, row[0].number); }));
  return now;
}

}  // namespace reprise
