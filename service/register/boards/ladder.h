// The order of a board, at a cost that its ties do not change and its size hardly does.
//
// Its rows are cut into spans, each of which is stored with the place where it starts and the
// number of rows in it. So a rank is a sum of spans and a count within one. The rows of hidden
// players are in none.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "service/store/sql.h"

namespace reprise::boards {

// A span is split when it has twice this many rows, and merged when it has under a quarter.
inline constexpr int64_t kSpanSize = 512;

// Where a row is kept: by score, and then by who got there first.
struct Place {
  int64_t score = 0;
  int64_t reached = 0;
  int64_t arrived = 0;
  std::string player = {};

  auto operator<=>(const Place&) const = default;
};

struct Rung {
  Place place;
  bool imported = false;
};

// Either way up, a tie goes to whoever got there first.
struct BoardOrder {
  bool lowest_first = false;

  [[nodiscard]] bool lists(const Place& place) const { return !lowest_first || place.score > 0; }
  // Whether `a` is ahead of `b`.
  bool operator()(const Place& a, const Place& b) const {
    return lowest_first || a.score == b.score ? a < b : a.score > b.score;
  }
};

// How many rows are ahead of a place that the order lists.
Result<int64_t> count_ahead(Sql& sql, int64_t board, BoardOrder order, const Place& place);

// Up to `most` rows, from the top or from behind such a place.
Result<std::vector<Rung>> list_rungs(Sql& sql, int64_t board, BoardOrder order,
                                     const std::optional<Place>& after, size_t most);

Status add_first_span(Sql& sql, int64_t board);

// A row that has come to a place (1) or left it (-1).
struct Step {
  int64_t board = 0;
  Place place;
  int change = 0;
};

// Once the rows themselves are written.
Status count_steps(Sql& sql, std::span<const Step> steps, int64_t span_size);

// Once a player has no rows: the places where spans start then no longer hold their name.
Status forget_in_spans(Sql& sql, const std::string& player, int64_t span_size);

// Whether a board's spans cover it, and each has as many rows as it says.
Result<bool> spans_agree(Sql& sql, int64_t board);

}  // namespace reprise::boards
