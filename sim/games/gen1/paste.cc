#include "sim/games/gen1/paste.h"

#include "sim/kernel/base/json.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::gen1 {
namespace {

constexpr size_t kLongestPaste = size_t{64} << 10U;
constexpr size_t kAbsent = std::string_view::npos;
constexpr uint32_t kBestEv = 255;
constexpr uint32_t kBestIv = 31;

// Showdown keeps the six stats of later generations, in this order. Special goes by SpA.
enum Column : uint8_t { kHp, kAtk, kDef, kSpA, kSpD, kSpe, kColumns };
using Spread = std::array<uint32_t, kColumns>;
constexpr std::array kColumnOfStat{kHp, kAtk, kDef, kSpe, kSpA};

enum class Figures : uint8_t { kEvs, kIvs };
uint32_t best(Figures kind) { return kind == Figures::kEvs ? kBestEv : kBestIv; }

// What a list that is given means by a stat that it leaves out.
Spread blank_spread(Figures kind) {
  Spread spread{};
  spread.fill(kind == Figures::kEvs ? 0 : kBestIv);
  return spread;
}

std::vector<std::string_view> split(std::string_view text, char mark) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != kAbsent; text.remove_prefix(std::min(end + 1, text.size()))) {
    end = text.find(mark);
    parts.push_back(trim(text.substr(0, end)));
  }
  return parts;
}

Build best_build(std::string_view species) {
  return {.species = std::string(species),
          .level = kTopLevel,
          .stat_exp = kMostStatExp,
          .pp_ups = kMostPpUps};
}

Status check_no_item(std::string_view item) {
  const std::string name = squash(item);
  if (name.empty() || name == "noitem" || name == "none") return {};
  return fail("generation 1 has no held items, such as ", quote(item));
}

Status set_level(std::string_view text, Build& build) {
  REPRISE_LET(const int64_t level, parse_scaled(text, 0));
  REPRISE_TRY(within("level", level, 1, kTopLevel));
  build.level = static_cast<uint32_t>(level);
  return {};
}

class PasteReader {
 public:
  explicit PasteReader(const Dex& dex) : first_rules_(dex.first_rules()) {}

  Result<std::vector<Build>> read(std::string paste) {
    if (first_rules_) return read_text(paste);
    replace_all(paste, "\xC2\xA0", " ");  // A web page's no-break space.
    const std::string_view whole = trim(paste);
    if (whole.starts_with('[') && trim(whole.substr(1)).starts_with('{')) return read_json(whole);
    if (whole.find('\n') == kAbsent && whole.find('|') != kAbsent) return read_packed(whole);
    return read_text(paste);
  }

 private:
  Result<std::vector<Build>> read_text(std::string_view paste) {
    std::vector<Build> builds;
    bool in_set = false;
    size_t number = 0;
    for (const std::string_view raw : split_lines(paste)) {
      const std::string_view line = trim(raw);
      ++number;
      if (line.empty() || line.starts_with("===") || (line == "---" && !first_rules_)) {
        in_set = false;
      } else if (std::exchange(in_set, true) || (is_move(line) && !builds.empty())) {
        REPRISE_TRY(at(read_detail(line, builds.back()), "line ", number));
      } else {
        keys_given_.clear();
        REPRISE_LET(const std::string_view species, at(read_heading(line), "line ", number));
        builds.push_back(best_build(species));
      }
    }
    return builds;
  }

  [[nodiscard]] bool is_move(std::string_view line) const {
    return line.starts_with('-') ||
           (line.starts_with('~') && !first_rules_ && !line.ends_with(')'));
  }

  // "Nickname (Species) (M) @ Item", of which all but the species may be missing.
  [[nodiscard]] Result<std::string_view> read_heading(std::string_view line) const {
    if (first_rules_ && line.find('@') != kAbsent) return fail("generation 1 has no held items");
    if (line.ends_with('@')) line = trim(line.substr(0, line.size() - 1));
    if (const size_t mark = line.rfind(" @ "); mark != kAbsent) {
      REPRISE_TRY(check_no_item(trim(line.substr(mark + 3))));
      line = trim(line.substr(0, mark));
    }
    if (line.ends_with("(M)") || line.ends_with("(F)"))
      line = trim(line.substr(0, line.size() - 3));
    const size_t open = line.rfind('(');
    if (!line.ends_with(')') || open == kAbsent) return line;
    return line.substr(open + 1, line.size() - open - 2);
  }

  Status read_detail(std::string_view line, Build& build) {
    if (is_move(line)) {
      add_move(trim(line.substr(1)), build);
      return {};
    }
    const size_t colon = std::min(line.find(':'), line.size() - 1);
    const std::string key = squash(line.substr(0, colon + 1));
    const std::string_view value = trim(line.substr(colon + 1));
    if (std::ranges::count(keys_given_, key) != 0) return fail(quote(key), " is given twice");
    keys_given_.push_back(key);
    if (key == "level") return set_level(value, build);
    if (key == "evs" || key == "ivs") {
      const Figures kind = key == "evs" ? Figures::kEvs : Figures::kIvs;
      REPRISE_LET(const Spread spread, read_spread(value, kind));
      return set_spread(spread, kind, build);
    }
    // Showdown skips any other line too, but a slip in one that matters would change the team.
    if (means_nothing(key)) return {};
    return fail(quote(line), " is not a move, Level, EVs or IVs");
  }

  // Whether the key is one of a later generation's.
  [[nodiscard]] bool means_nothing(std::string_view key) const {
    constexpr std::array<std::string_view, 10> kKeys{
        "ability", "shiny",    "happiness",   "teratype",     "trait",
        "gender",  "pokeball", "hiddenpower", "dynamaxlevel", "gigantamax"};
    const auto known = std::span(kKeys).first(first_rules_ ? 4 : kKeys.size());
    return key.ends_with("nature") || std::ranges::count(known, key) != 0;
  }

  void add_move(std::string_view name, Build& build) const {
    if (!name.empty() || first_rules_) build.moves.emplace_back(name);
  }

  [[nodiscard]] std::optional<Column> find_column(std::string_view name) const {
    // Spelt just so, it is the old short form of Speed.
    if (name == "Spd" && !first_rules_) return kSpe;
    constexpr std::array<std::string_view, kColumns> kShort{" hp ",      " atk ", " def ",
                                                            " spa spc ", " spd ", " spe "};
    constexpr std::array<std::string_view, kColumns> kLong{
        " hitpoints ",
        " attack ",
        " defense ",
        " special satk spatk spattack specialatk specialattack ",
        " sdef spdef spdefense specialdef specialdefense ",
        " speed "};
    const std::string word = cat(' ', squash(name), ' ');
    for (size_t i = 0; i < kColumns; ++i) {
      if (kShort[i].find(word) != kAbsent || (!first_rules_ && kLong[i].find(word) != kAbsent))
        return static_cast<Column>(i);
    }
    return std::nullopt;
  }

  // "252 HP / 4 Atk".
  [[nodiscard]] Result<Spread> read_spread(std::string_view text, Figures kind) const {
    Spread spread = blank_spread(kind);
    std::vector<std::string_view> parts = split(text, '/');
    if (parts.back().empty()) parts.pop_back();
    for (const std::string_view part : parts) {
      const size_t space = std::min(part.find(' '), part.size());
      std::string_view digits = part.substr(0, space);
      // The sign marks what a nature would raise or lower.
      if (!first_rules_ && (digits.ends_with('+') || digits.ends_with('-')))
        digits.remove_suffix(1);
      const Result<uint64_t> figure = parse_unsigned(digits);
      const std::optional<Column> column = find_column(trim(part.substr(space)));
      if (!figure || *figure > best(kind) || !column)
        return fail(quote(part), " is not a figure up to ", best(kind), " and a stat");
      spread[*column] = static_cast<uint32_t>(*figure);
    }
    return spread;
  }

  Status set_spread(const Spread& spread, Figures kind, Build& build) const {
    if (kind == Figures::kEvs) {
      for (const Column column : kColumnOfStat)
        build.stat_exp_each.push_back(spread[column] * spread[column]);
      return {};
    }
    Stats dvs;
    for (size_t i = 0; i < kColumnOfStat.size(); ++i)
      dvs.values[i] = static_cast<uint16_t>(spread[kColumnOfStat[i]] / 2);
    // Showdown writes no IV of 31, so that is no claim about HP.
    if (!first_rules_ && spread[kHp] != kBestIv && dvs[Stat::kHp] != hp_dv(dvs)) {
      return fail("the HP IV is ", spread[kHp], ", but the other four make it ", 2 * hp_dv(dvs));
    }
    dvs[Stat::kHp] = hp_dv(dvs);
    build.dvs.assign(dvs.values.begin(), dvs.values.end());
    return {};
  }

  // Each figure may be empty. So may all, which leaves the best.
  Status set_figures(std::span<const std::string_view> figures, Figures kind, Build& build) const {
    if (figures.size() == 1 && figures[0].empty()) return {};
    const char* const name = kind == Figures::kEvs ? "EVs" : "IVs";
    if (figures.size() != kColumns)
      return fail(name, " has ", figures.size(), " figures; expected 6");
    Spread spread = blank_spread(kind);
    for (size_t i = 0; i < kColumns; ++i) {
      if (figures[i].empty()) continue;
      const Result<uint64_t> figure = parse_unsigned(figures[i]);
      if (!figure || *figure > best(kind))
        return fail(name, ": ", quote(figures[i]), " is not a figure up to ", best(kind));
      spread[i] = static_cast<uint32_t>(*figure);
    }
    return set_spread(spread, kind, build);
  }

  [[nodiscard]] Result<std::vector<Build>> read_packed(std::string_view line) const {
    std::vector<Build> builds;
    for (const std::string_view set : split(line, ']')) {
      if (set.empty()) continue;
      REPRISE_LET(Build build, at(unpack(set), "member ", builds.size() + 1));
      builds.push_back(std::move(build));
    }
    return builds;
  }

  [[nodiscard]] Result<Build> unpack(std::string_view set) const {
    enum : uint8_t { kName, kSpecies, kItem, kMoves = 4, kEvs = 6, kIvs = 8, kLevel = 10 };
    constexpr size_t kFields = 12;
    const std::vector<std::string_view> fields = split(set, '|');
    if (fields.size() != kFields)
      return fail("a packed set has ", kFields, " fields, and this has ", fields.size());
    Build build = best_build(fields[fields[kSpecies].empty() ? kName : kSpecies]);
    REPRISE_TRY(check_no_item(fields[kItem]));
    for (const std::string_view move : split(fields[kMoves], ',')) add_move(move, build);
    REPRISE_TRY(set_figures(split(fields[kEvs], ','), Figures::kEvs, build));
    REPRISE_TRY(set_figures(split(fields[kIvs], ','), Figures::kIvs, build));
    if (!fields[kLevel].empty()) REPRISE_TRY(set_level(fields[kLevel], build));
    return build;
  }

  [[nodiscard]] Result<std::vector<Build>> read_json(std::string_view text) const {
    REPRISE_LET(const Json team, parse_json(text));
    std::vector<Build> builds;
    for (const Json& set : team.items) {
      REPRISE_LET(Build build, at(read_json_set(set), "member ", builds.size() + 1));
      builds.push_back(std::move(build));
    }
    return builds;
  }

  [[nodiscard]] Result<Build> read_json_set(const Json& set) const {
    const auto text = [&](std::string_view key) {
      const Json* const member = set.find(key);
      return member == nullptr ? std::string_view() : std::string_view(member->text);
    };
    Build build = best_build(text(text("species").empty() ? "name" : "species"));
    REPRISE_TRY(check_no_item(text("item")));
    if (const Json* const moves = set.find("moves")) {
      for (const Json& move : moves->items) add_move(move.text, build);
    }
    REPRISE_TRY(read_json_figures(set.find("evs"), Figures::kEvs, build));
    REPRISE_TRY(read_json_figures(set.find("ivs"), Figures::kIvs, build));
    if (!text("level").empty()) REPRISE_TRY(set_level(text("level"), build));
    return build;
  }

  Status read_json_figures(const Json* stats, Figures kind, Build& build) const {
    if (stats == nullptr || stats->form == Json::Form::kNull) return {};
    if (stats->form != Json::Form::kObject)
      return fail("evs and ivs are objects, not ", stats->form_name());
    std::array<std::string_view, kColumns> figures;
    for (const Json& stat : stats->items) {
      const std::optional<Column> column = find_column(stat.key);
      if (!column) return fail(quote(stat.key), " is not a stat");
      figures[*column] = stat.text;
    }
    return set_figures(figures, kind, build);
  }

  bool first_rules_;
  std::vector<std::string> keys_given_;  // In the set being read.
};

}  // namespace

Result<std::vector<Build>> parse_paste(const Dex& dex, std::string_view text) {
  if (text.size() > kLongestPaste) return fail("the paste is larger than 64 KiB");
  return PasteReader(dex).read(normalise_text(text));
}

}  // namespace reprise::gen1
