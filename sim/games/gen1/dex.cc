#include "sim/games/gen1/dex.h"

#include "sim/kernel/schema/names.h"

namespace reprise::gen1 {
namespace {

Multipliers walk_chart(const TypeRules& types, Element attack, Types target) {
  std::array<uint8_t, 2> halves{2, 2};
  size_t met = 0;
  for (const ChartRow& row : types.chart) {
    if (row.attack == attack && has_type(target, row.target) && met < halves.size()) {
      halves[met++] = row.tenths / 5;
    }
  }
  return {halves[0], halves[1]};
}

void read_types(const Place& file, Dex& dex) {
  file.read(dex.types);
  EnumArray<Element, EnumArray<Element, bool>> seen;
  for (const Place& place : file["chart"].items()) {
    ChartRow row;
    place.read(row);
    if (row.tenths != 0 && row.tenths != 5 && row.tenths != 20) {
      place["tenths"].problem("must be 0, 5 or 20");
    }
    if (std::exchange(seen[row.attack][row.target], true)) place.problem("repeats a pair of types");
  }
  for (const Element attack : kEnumValues<Element>) {
    for (const Element first : kEnumValues<Element>) {
      for (const Element second : kEnumValues<Element>) {
        dex.multipliers.push_back(walk_chart(dex.types, attack, {first, second}));
      }
    }
  }
}

void check_move_entry(const Place& place, const Move& move) {
  require(place, "name");
  bound(place, "accuracy", move.accuracy, 1, 100);
  bound(place, "pp", move.pp, 1, 40);
  bound(place, "priority", move.priority, -1, 1);
  if (uses_formula(move.effect)) bound(place, "power", move.power, 1, 255);
  switch (move.effect) {
    case Effect::kRaise:
    case Effect::kLower:
    case Effect::kDropChance: bound(place, "amount", move.amount, 1, 2); break;
    case Effect::kRecoil:
    case Effect::kFixedDamage: bound(place, "amount", move.amount, 1, 255); break;
    default: break;
  }
}

void check_species_entry(const Place& place, Species& species) {
  require(place, "name");
  bound(place, "number", species.number, 1, 999);
  for (size_t i = 0; i < kEnumSize<Stat>; ++i) {
    bound(place["base"], json_name(kTypeOf<Stat>.fields()[i].name), species.base.values[i], 1, 255);
  }
  if (species.first_moves.empty()) place["firstMoves"].problem("needs a move");
  if (species.types.empty()) {
    place["types"].problem("needs a type");
  } else {
    species.both_types = {species.types[0], species.types[species.types.size() - 1]};
  }
  for (const Place& entry : place["levelMoves"].items()) {
    require(entry, "move");
    static_cast<void>(entry["level"].integer(2, kTopLevel));
  }
  for (const Place& entry : place["evolutions"].items()) require(entry, "into");
  for (const Evolution& evolution : species.evolutions) {
    const int ways = (evolution.level != 0 ? 1 : 0) + (evolution.stone != Stone::kNone ? 1 : 0) +
                     (evolution.trade ? 1 : 0);
    if (ways != 1) place["evolutions"].problem("each takes just one of level, stone and trade");
  }
}

void link_evolutions(ContentReader& files, std::string_view file, Dex& dex) {
  for (const SpeciesId id : dex.species.ids()) {
    for (const Evolution& evolution : dex.species[id].evolutions) {
      if (evolution.into) dex.species[evolution.into].evolves_from = id;
    }
  }
  constexpr int kLongestLine = 8;
  for (const SpeciesId id : dex.species.ids()) {
    SpeciesId earlier = id;
    for (int i = 0; earlier && i < kLongestLine; ++i) earlier = dex.species[earlier].evolves_from;
    if (earlier) {
      files.problem(file, "",
                    cat(dex.species[id].name, "'s line of evolution is a circle, or has more than ",
                        kLongestLine, " species"));
    }
  }
}

void read_team_rules(const Place& file, const Catalog& catalog, TeamRules& rules) {
  if (!file.present()) return;
  file.read(rules, catalog);
  for (const Place& entry : file["outsideMoves"].items()) {
    require(entry, "species");
    for (const Place& offer : entry["moves"].items()) {
      require(offer, "move");
      static_cast<void>(offer["level"].integer(1, kTopLevel));
    }
  }
  for (const Place& alias : file["aliases"].items()) {
    require(alias, "name");
    if (alias["species"].present() == alias["move"].present())
      alias.problem("takes just one of species and move");
  }
}

}  // namespace

void bound(const Place& place, std::string_view key, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most) {
    place[key].problem(cat(value, " is outside ", least, " to ", most));
  }
}

void require(const Place& place, std::string_view key) {
  if (!place[key].present()) place[key].problem("is missing");
}

Dex load_dex(ContentReader& files, std::string_view folder, Catalog& catalog) {
  const std::string moves_file = cat(folder, "moves.json");
  const std::string species_file = cat(folder, "species.json");
  const std::vector<Place> species = list_entries<SpeciesKind>(files, species_file, catalog);
  const std::vector<Place> moves = list_entries<MoveKind>(files, moves_file, catalog);
  Dex dex{.rules_version = files.rules_version()};
  read_types(files.required(cat(folder, "types.json")), dex);
  read_entries(moves, catalog, dex.moves, check_move_entry);
  read_entries(species, catalog, dex.species, check_species_entry);
  link_evolutions(files, species_file, dex);
  if (!dex.first_rules())
    read_team_rules(files.optional(cat(folder, "teams.json")), catalog, dex.teams);
  if (dex.species.size() == 0) files.problem(species_file, "", "there must be a species");

  dex.struggle = catalog.find<MoveKind>("struggle");
  if (!dex.struggle) files.problem(moves_file, "", "there must be a move with the id \"struggle\"");
  for (const MoveId id : dex.moves.ids()) {
    Move& move = dex.moves[id];
    move.special = std::ranges::count(dex.types.special, move.type) != 0;
    move.accuracy_byte = static_cast<uint8_t>(move.accuracy * 255 / 100);
    if (id != dex.struggle && move.effect != Effect::kMetronome) dex.metronome_moves.push_back(id);
  }
  if (dex.metronome_moves.empty()) files.problem(moves_file, "", "there must be an ordinary move");
  return dex;
}

uint32_t experience_at(Growth growth, int level) {
  const int cube = level * level * level;
  switch (growth) {
    case Growth::kFast: return 4 * cube / 5;
    case Growth::kMediumFast: return cube;
    case Growth::kMediumSlow:
      return std::max(0, (6 * cube / 5) - (15 * level * level) + (100 * level) - 140);
    case Growth::kSlow: break;
  }
  return 5 * cube / 4;
}

std::string squash(std::string_view name) {
  std::string out;
  while (!name.empty()) {
    const std::optional<char32_t> point = take_code_point(name);
    if (!point) break;
    const char32_t c = *point;
    if (c >= U'A' && c <= U'Z') out += static_cast<char>(c - U'A' + U'a');
    if ((c >= U'a' && c <= U'z') || (c >= U'0' && c <= U'9')) out += static_cast<char>(c);
    if (c == U'é' || c == U'É') out += 'e';
    if (c == U'♀') out += 'f';
    if (c == U'♂') out += 'm';
  }
  return out;
}

Result<uint16_t> find_number(const IdTable& table, std::string_view kind, std::string_view name) {
  const std::string wanted = squash(name);
  for (size_t i = 0; i < table.names.size(); ++i) {
    if (same_name(table.names[i], wanted)) return static_cast<uint16_t>(i + 1);
  }
  return fail("there is no ", kind, ' ', quote(name), suggestion(wanted, table.names));
}

}  // namespace reprise::gen1
