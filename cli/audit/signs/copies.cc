#include "cli/audit/signs/copies.h"

#include <algorithm>
#include <set>

#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise::signs {
namespace {

// With a tenth of the commands altered, over half of the phrases are still whole.
constexpr size_t kPhrase = 5;

// Of the phrase that begins at each command. It does not depend on the tick that it begins on.
std::vector<uint64_t> phrases_of(const Sheet& sheet) {
  const uint64_t game = hash_bytes(sheet.game);
  std::vector<uint64_t> phrases;
  for (size_t first = 0; first + kPhrase <= sheet.ticks.size(); ++first) {
    std::string bytes;
    for (size_t i = first; i < first + kPhrase; ++i) {
      const auto since = static_cast<uint64_t>((sheet.ticks[i] - sheet.ticks[first]).count);
      const uint64_t word = (since << 32U) | sheet.commands[i];
      for (unsigned shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(word >> shift);
    }
    phrases.push_back(hash_bytes(bytes, game));
  }
  return phrases;
}

// The earlier sheet, for looking things up in.
class Original {
 public:
  explicit Original(const Sheet& sheet) : sheet_(sheet) {
    const std::vector<uint64_t> hashes = phrases_of(sheet);
    for (size_t i = 0; i < hashes.size(); ++i) phrases_.emplace_back(hashes[i], sheet.ticks[i]);
    std::ranges::sort(phrases_);
  }

  [[nodiscard]] std::optional<size_t> command_at(Tick tick, uint32_t command) const {
    const auto [begin, end] = std::ranges::equal_range(sheet_.ticks, tick);
    for (auto it = begin; it != end; ++it) {
      const auto index = static_cast<size_t>(it - sheet_.ticks.begin());
      if (sheet_.commands[index] == command) return index;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Tick> phrase_between(uint64_t phrase, Tick first, Tick last) const {
    const auto found = std::ranges::lower_bound(phrases_, std::pair(phrase, first));
    if (found == phrases_.end() || found->first != phrase || found->second > last)
      return std::nullopt;
    return found->second;
  }

 private:
  const Sheet& sheet_;
  std::vector<std::pair<uint64_t, Tick>> phrases_;
};

// Commands of the later sheet that follow the earlier, `shift` ticks behind it.
struct Echo {
  Tick shift = {};
  size_t first = 0;
  size_t last = 0;
  size_t original_first = 0;
  size_t original_last = 0;
  int64_t same = 0;
  // One for each command that is the same, less two for each that is not and for each slip. A
  // phrase that the sheet has had before earns nothing, since any two players may repeat themselves
  // alike.
  int64_t weight = 0;

  // Looks for the phrase that begins on `tick`: within `drift` of its place, or anywhere if there
  // is no echo yet. Returns whether it was found.
  bool realign(const Original& original, uint64_t phrase, Tick tick, Tick drift) {
    const std::optional<Tick> found =
        weight > 0 ? original.phrase_between(phrase, tick - shift - drift, tick - shift + drift)
                   : original.phrase_between(phrase, Tick{0}, kLastTick);
    if (!found) return false;
    if (weight > 0) weight -= 2;
    shift = tick - *found;
    return true;
  }
};

// `drift` is how far the timing may slip and the stretch go on.
Echo heaviest_echo(const Sheet& later, const Sheet& earlier, Tick drift) {
  const Original original(earlier);
  const std::vector<uint64_t> phrases = phrases_of(later);
  std::set<uint64_t> seen;
  Echo heaviest;
  Echo now;
  for (size_t i = 0; i < later.ticks.size(); ++i) {
    const bool has_phrase = i < phrases.size();
    const bool is_new = !has_phrase || seen.insert(phrases[i]).second;
    const bool goes_on = now.weight > 0;
    const Tick tick = later.ticks[i];
    std::optional<size_t> same;
    if (goes_on) same = original.command_at(tick - now.shift, later.commands[i]);
    if (!same && has_phrase && now.realign(original, phrases[i], tick, drift))
      same = original.command_at(tick - now.shift, later.commands[i]);
    // Whoever had a command first did not copy it, whatever else the two share.
    if (!same || earlier.save_of(*same).time > later.save_of(i).time) {
      now.weight -= 2;
      continue;
    }
    if (!goes_on) now = {.shift = now.shift, .first = i, .original_first = *same};
    now.last = i;
    now.original_last = *same;
    ++now.same;
    now.weight += is_new ? 1 : 0;
    if (now.weight >= heaviest.weight) heaviest = now;
  }
  return heaviest;
}

bool is_beyond_chance(const Echo& echo, const Sheet& later, const Sheet& earlier) {
  const bool is_most = echo.same * 5 >= std::ssize(later.ticks) * 4;
  // Turns have no timing to tell two people apart, and one route suits many.
  if (!later.has_clock() && later.seed != earlier.seed) return is_most && echo.weight >= 100;
  return echo.weight >= (is_most && later.whole_run ? 10 : 30);
}

std::string who_was_first(const Bookmark& original, const Bookmark& copy, bool are_dated) {
  if (copy.time == original.time) return "The two have the same date, so either may be the copy.";
  const std::string lead = format_duration(copy.time - original.time);
  if (!are_dated)
    return cat("Their file is older by ", lead, ", which may not show who was first.");
  return cat("Theirs arrived first, at ", date_of(original), ", and these ", lead, " later.");
}

}  // namespace

const Bookmark& Sheet::save_of(size_t command) const {
  return std::prev(std::ranges::upper_bound(batches, command, {}, &Batch::first))->save;
}

Bookmark Sheet::place_of(size_t command) const {
  Bookmark place = save_of(command);
  if (has_clock())
    place.time -= mul_div((place.tick - ticks[command]).count, 1000, ticks_per_second);
  place.tick = ticks[command];
  return place;
}

std::vector<Fingerprint> fingerprints_of(const Sheet& sheet) {
  // Two logs pick the same phrases, since the hash picks them. A short log would have too few.
  constexpr uint64_t kOneIn = 8;
  constexpr size_t kAllOfFirst = 16;
  const std::vector<uint64_t> phrases = phrases_of(sheet);
  std::set<uint64_t> seen;
  std::vector<Fingerprint> prints;
  if (sheet.is_upload && sheet.whole_run)
    prints.push_back({*sheet.whole_run, sheet.batches.back().save.time});
  for (size_t i = 0; i < phrases.size(); ++i) {
    if ((i < kAllOfFirst || phrases[i] % kOneIn == 0) && seen.insert(phrases[i]).second)
      prints.push_back({phrases[i], sheet.save_of(i + kPhrase - 1).time});
  }
  return prints;
}

std::optional<Copy> find_copy(const Sheet& later, const Sheet& earlier) {
  // The very same replay is a copy however short it is, if it has timing.
  const bool is_identical = later.is_upload && later.has_clock() && later.whole_run &&
                            later.whole_run == earlier.whole_run && later.ticks == earlier.ticks &&
                            later.commands == earlier.commands;
  const size_t last = later.ticks.size() - 1;
  const Echo found =
      is_identical ? Echo{.last = last, .original_last = last, .same = std::ssize(later.ticks)}
                   : heaviest_echo(later, earlier, Tick{later.has_clock() ? 8 : 0});
  if (!is_identical && !is_beyond_chance(found, later, earlier)) return std::nullopt;

  const Passage copy{later.place_of(found.first), later.place_of(found.last)};
  const Passage original{earlier.place_of(found.original_first),
                         earlier.place_of(found.original_last)};
  std::string evidence = cat(with_commas(found.same), " of ",
                             with_commas(static_cast<int64_t>(found.last - found.first + 1)),
                             " commands in a row are those of ", quote(earlier.player),
                             later.has_clock() ? ", with the same timing. " : ". ");
  evidence += who_was_first(earlier.save_of(found.original_last), later.save_of(found.last),
                            later.is_dated && earlier.is_dated);
  return Copy{found.same, {SignKind::kCopied, std::move(evidence), copy, earlier.player, original}};
}

}  // namespace reprise::signs
