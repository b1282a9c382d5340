// Typed lines. Case, spacing and punctuation never matter. A line that leaves something out is
// answered with a menu, whose every choice is a fuller line.
#include "sim/games/gen1/game.h"
#include "sim/games/gen1/screens.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::gen1 {
namespace {

using Reply = Result<Typed<Command>>;

constexpr std::string_view kHelp =
    R"(Anywhere   party [N], bag, use ITEM [on N] [move N], pokedex [NAME],
           location, progress, cry [NAME], help
Travel     north, south, east, west, in, out, go to PLACE, fly to TOWN,
           search [N], fish, take, talk [NAME], npc, lead N
In town    heal, shop, buy ITEM [N], sell ITEM [N], box, deposit N,
           withdraw N, release N
In battle  fight, MOVE or its number, pokemon, switch N, run
On safari  ball, bait, rock, run
A number or a name picks from the last menu.
)";

Typed<Command> order(Command command) { return {std::move(command)}; }
Typed<Command> show(Telling telling) { return {std::nullopt, std::move(telling)}; }
Typed<Command> show(const std::vector<Lines>& panels) { return show(Telling{boxed(panels)}); }

std::optional<uint32_t> number(std::string_view word) {
  const bool digits = std::ranges::all_of(word, [](char c) { return c >= '0' && c <= '9'; });
  word.remove_prefix(std::min(word.find_first_not_of('0'), word.empty() ? 0 : word.size() - 1));
  const Result<uint64_t> value = parse_unsigned(word);
  if (!digits || !value || *value > 9999) return std::nullopt;
  return static_cast<uint32_t>(*value);
}

// The words of a line that are still to be read.
class Words {
 public:
  explicit Words(std::string_view line) {
    while (!(line = trim(line)).empty()) {
      const size_t end = std::min(line.find_first_of(" \t"), line.size());
      if (std::string word = squash(line.substr(0, end)); !word.empty())
        words_.push_back(std::move(word));
      line.remove_prefix(end);
    }
  }

  [[nodiscard]] bool empty() const { return words_.empty(); }
  [[nodiscard]] std::string joined() const { return join(words_, ""); }

  // Drops the first words if together they spell one of the `|`-separated phrases.
  bool take(std::string_view phrases) {
    const std::string all = cat('|', phrases, '|');
    for (size_t count = words_.size(); count > 0; --count) {
      if (all.find(cat('|', join({words_.data(), count}, ""), '|')) == std::string::npos) continue;
      words_.erase(words_.begin(), words_.begin() + static_cast<ptrdiff_t>(count));
      return true;
    }
    return false;
  }

  // Cuts off and returns whatever follows the last `word`.
  std::string after(std::string_view word) {
    const auto place = std::find(words_.rbegin(), words_.rend(), word);
    if (place == words_.rend()) return "";
    const std::string tail = join(Lines(place.base(), words_.end()), "");
    words_.erase(place.base() - 1, words_.end());
    return tail;
  }

  // Cuts off a count at either end. The number of "TM 24" is not one.
  uint32_t count() {
    if (words_.size() < 2) return 1;
    const bool machine = words_[words_.size() - 2] == "tm" || words_[words_.size() - 2] == "hm";
    const auto place = number(words_[0]) || machine ? words_.begin() : words_.end() - 1;
    const std::optional<uint32_t> value = number(*place);
    if (value) words_.erase(place);
    return value.value_or(1);
  }

 private:
  Lines words_;
};

// The place, from 1, that a number or one of the names gives.
Result<uint32_t> place_in(const Lines& names, const std::string& word, std::string_view what) {
  if (const std::optional<uint32_t> place = number(word)) {
    if (*place >= 1 && *place <= names.size()) return *place;
  }
  const auto found = std::ranges::find(names, word, squash);
  if (found == names.end()) return fail("there is no ", what, ' ', quote(word));
  return static_cast<uint32_t>(found - names.begin()) + 1;
}

class Reader {
 public:
  Reader(const Content& content, const State& state, std::string_view line, Assets assets)
      : content_(content),
        dex_(content.dex),
        state_(state),
        line_(trim(line)),
        words_(line),
        assets_(assets) {}

  Reply read() {
    if (words_.joined() == "help" || line_ == "?")
      return show(Telling{.text = std::string(kHelp), .keeps_shortcuts = true});
    if (words_.empty()) return look();
    if (!state_.named()) return order(Name{std::string(line_)});
    // The question on the screen can still be answered after a look at something else.
    for (const Shortcut& answer : scene(content_, state_, {}, {}).shortcuts) {
      if (answer.key == words_.joined())
        return Reader(content_, state_, answer.line, assets_).read();
    }
    // A move goes first, since Rock Slide and Fly begin as other lines do.
    if (state_.fight && state_.prompts.empty() && move_in(battler().moves, words_.joined()))
      return fight();
    if (state_.party.empty() && !state_.fight && find_id<SpeciesKind>(content_.catalog, line_))
      return talk();
    words_.take("check|open|view|show");
    if (Result<Command> command = plain_command()) return order(*command);
    using Handler = Reply (Reader::*)();
    constexpr auto kVerbs = std::to_array<std::pair<std::string_view, Handler>>(
        {{"look|location|where|map|back", &Reader::look},
         {"status|party|pokemon|team", &Reader::party},
         {"bag|item|items|inventory", &Reader::bag},
         {"pokedex|dex", &Reader::pokedex},
         {"progress|badges", &Reader::progress},
         {"cry", &Reader::cry},
         {"npc|npclist|npcs|people", &Reader::people},
         {"talk|talkto|choose", &Reader::talk},
         {"accept", &Reader::accept},
         {"challenge|battle", &Reader::challenge},
         {"nurse", &Reader::nurse},
         {"take|pickup", &Reader::take},
         {"search|explore|grass", &Reader::search},
         {"fish", &Reader::fish},
         {"fly|flyto", &Reader::fly},
         {"shop|mart|buy", &Reader::buy},
         {"sell", &Reader::sell},
         {"use|throw|teach", &Reader::use},
         {"switch|switchto|send|lead", &Reader::send},
         {"box|pc|withdraw", &Reader::withdraw},
         {"deposit", &Reader::deposit},
         {"release", &Reader::release},
         {"fight|attack", &Reader::fight},
         {"forget", &Reader::forget},
         {"go|goto|walk|walkto|enter", &Reader::go}});
    for (const auto& [phrases, handler] : kVerbs) {
      if (words_.take(phrases)) return (this->*handler)();
    }
    if (direction() || names_a_path()) return go();
    if (find_id<ItemKind>(content_.catalog, words_.joined())) return use();
    return fail(quote(line_), " is not a command here; type help for the list");
  }

 private:
  [[nodiscard]] const Area& here() const { return content_.areas[state_.area]; }
  [[nodiscard]] const Battler& battler() const { return state_.fight->battle.sides[0].battler; }

  [[nodiscard]] Result<Command> plain_command() const {
    const auto is = [&](std::string_view phrases) {
      Words rest = words_;
      return rest.take(phrases) && rest.empty();
    };
    if (is("run|flee|runaway")) return Run{};
    if (is("heal|center|centre|pokemoncenter")) return Heal{};
    if (is(cat("ball|throwball|ballx", state_.safari_balls)) && on_safari(content_, state_))
      return Toss{Missile::kBall};
    if (is("bait|throwbait")) return Toss{Missile::kBait};
    if (is("rock|throwrock")) return Toss{Missile::kRock};
    if (is("evolve")) return Evolve{true};
    if (is("stop")) return Evolve{false};
    if (is("skip")) return Learn{};
    return fail("not one word");
  }

  [[nodiscard]] Result<uint32_t> move_in(const MoveSet& moves, const std::string& word) const {
    Lines names;
    for (const MoveSlot& slot : moves) names.push_back(dex_.moves[slot.move].name);
    return place_in(names, word, "move");
  }

  template <class Monsters>
  [[nodiscard]] Result<uint32_t> monster_in(const Monsters& monsters,
                                            const std::string& word) const {
    Lines names;
    for (const Monster& monster : monsters) names.push_back(dex_.species[monster.species].name);
    return place_in(names, word, "Pokemon");
  }

  [[nodiscard]] std::optional<Direction> direction() const {
    const std::string word = words_.joined();
    for (const Direction way : kEnumValues<Direction>) {
      const std::string name = squash(label(way));
      if (word == name || (way < Direction::kIn && word == name.substr(0, 1))) return way;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool names_a_path() const {
    return std::ranges::any_of(here().paths, [&](const Path& path) {
      return squash(content_.areas[path.to].name) == words_.joined();
    });
  }

  // An area by its id or name, or by a part of its name that is near or is a town's.
  [[nodiscard]] Result<AreaId> area() const {
    const std::string word = words_.joined();
    Result<AreaId> exact = find_id<AreaKind>(content_.catalog, word);
    if (exact || word.empty()) return exact;
    for (const AreaId id : content_.areas.ids()) {
      const std::string name = squash(content_.areas[id].name);
      if (name == word || (content_.areas[id].terrain == Terrain::kTown && name.starts_with(word)))
        return id;
    }
    for (const Path& path : here().paths) {
      if (squash(content_.areas[path.to].name).find(word) != std::string::npos) return path.to;
    }
    return exact;
  }

  Reply look() { return show(scene(content_, state_, {}, assets_)); }

  Reply go() {
    const std::optional<Direction> way = direction();
    if (!way && !words_.empty()) {
      REPRISE_LET(const AreaId to, area());
      return order(Go{to});
    }
    Menu menu;
    AreaId only;
    for (const Path& path : here().paths) {
      if (way && path.direction != *way) continue;
      only = path.to;
      menu.add(content_.areas[path.to].name, cat("go to ", content_.catalog.name(path.to)));
    }
    if (menu.lines.empty()) return fail("no path leads that way");
    return menu.lines.size() == 1 ? order(Go{only}) : show(menu.under({"Where to?"}));
  }

  Reply fly() {
    REPRISE_LET(const AreaId to, area());
    return order(Fly{to});
  }

  Reply search() {
    Lines names;
    Menu menu;
    for (const Habitat& habitat : here().habitats) {
      names.push_back(habitat.name);
      menu.add(habitat.name, cat("search ", names.size()));
    }
    if (words_.empty())
      return names.size() > 1 ? show(menu.under({"Search where?"})) : order(Search{});
    REPRISE_LET(const uint32_t habitat, place_in(names, words_.joined(), "habitat"));
    return order(Search{habitat});
  }

  Reply fish() {
    Menu menu;
    for (const ItemId id : content_.items.ids()) {
      const Item& item = content_.items[id];
      if (state_.bag[id] != 0 && item.purpose == Purpose::kRod)
        menu.add(item.name, cat("use ", content_.catalog.name(id)));
    }
    if (menu.lines.empty()) return fail("you have no rod");
    return choose(menu, "With which rod?");
  }

  // A menu of one needs no asking.
  Reply choose(const Menu& menu, const std::string& question) {
    if (menu.lines.size() != 1) return show(menu.under({question}));
    return Reader(content_, state_, menu.shortcuts[0].line, assets_).read();
  }

  Reply people() {
    const Menu menu = people_menu(content_, state_);
    if (menu.lines.empty()) return fail("there is nobody here");
    return show(menu.under({cat("In ", here().name, ':')}));
  }

  Reply talk() {
    const Menu all = people_menu(content_, state_);
    const std::string word = words_.joined();
    Menu menu;
    for (size_t i = 0; i < all.lines.size(); ++i) {
      const std::string text = all.lines[i].substr(all.lines[i].find(' ') + 1);
      const bool meant = number(word) ? all.shortcuts[i].key == word
                                      : squash(text).find(word) != std::string::npos;
      if (meant) menu.add(text, all.shortcuts[i].line);
    }
    if (menu.lines.empty())
      return fail(word.empty() ? "there is nobody here" : "nobody here goes by that");
    return choose(menu, "Talk to whom?");
  }

  Reply accept() {
    REPRISE_LET(const OfferId offer, find_id<OfferKind>(content_.catalog, words_.joined()));
    return order(Take{offer});
  }

  Reply challenge() {
    const Result<TrainerId> trainer = find_id<TrainerKind>(content_.catalog, words_.joined());
    return trainer ? order(Challenge{*trainer}) : talk();
  }

  Reply nurse() {
    if (!here().heals) return fail("there is no centre here");
    return show(
        yes_or_no(assets_, "Nurse_Joy", "Nurse Joy", content_.wording.nurse, "heal", "look"));
  }

  Reply take() {
    const std::vector<OfferId> found = finds(content_, state_);
    if (found.empty()) return fail("you see nothing to pick up");
    Menu menu;
    for (const OfferId id : found)
      menu.add(content_.offers[id].name, cat("accept ", content_.catalog.name(id)));
    return choose(menu, "Pick up what?");
  }

  Reply party() {
    const Team& team = state_.team();
    if (team.empty()) return fail("you have no Pokemon");
    if (words_.empty())
      return show(party_menu(dex_, team, state_.fight ? "switch " : "party ").under({"PARTY"}));
    REPRISE_LET(const uint32_t place, monster_in(team, words_.joined()));
    const Monster& monster = team[place - 1];
    std::string stats;
    for (const Stat stat : kEnumValues<Stat>) {
      if (stat != Stat::kHp) stats += cat(label(stat), ' ', monster.stats[stat], "   ");
    }
    // These are not choices, so they lose their numbers.
    Lines moves = move_menu(dex_, monster.moves, "").lines;
    for (std::string& move : moves) move.erase(0, move.find(' ') + 1);
    return show(
        {{summary(dex_, monster), stats, cat("Experience ", with_commas(monster.experience))},
         moves});
  }

  [[nodiscard]] std::string describe(const Item& item) const {
    return padded(item.move ? cat(item.name, ' ', dex_.moves[item.move].name) : item.name, 24);
  }

  [[nodiscard]] Telling bag_menu(std::string_view verb) const {
    Menu menu;
    for (const ItemId id : content_.items.ids()) {
      if (state_.bag[id] != 0)
        menu.add(cat(describe(content_.items[id]), 'x', state_.bag[id]),
                 cat(verb, content_.catalog.name(id)));
    }
    return menu.under({cat("BAG   $", state_.money, menu.lines.empty() ? "   It is empty." : "")});
  }

  Reply bag() { return words_.empty() ? show(bag_menu("use ")) : use(); }

  Reply use() {
    if (state_.fight && move_in(battler().moves, words_.joined())) return fight();
    const std::string move = words_.after("move");
    const std::string target = words_.after("on");
    if (words_.empty()) return show(bag_menu("use "));
    REPRISE_LET(const ItemId id, find_id<ItemKind>(content_.catalog, words_.joined()));
    if (id == content_.world.pokedex) return Reader(content_, state_, "pokedex", assets_).read();
    const Item& item = content_.items[id];
    const Team& team = state_.team();
    if (item.purpose > Purpose::kMachine || state_.bag[id] == 0 || team.empty())
      return order(Use{id});
    const std::string line = cat("use ", content_.catalog.name(id), " on ");
    if (target.empty()) return choose(party_menu(dex_, team, line), "On which Pokemon?");
    REPRISE_LET(const uint32_t member, monster_in(team, target));
    const MoveSet& moves = team[member - 1].moves;
    const bool forgets = item.purpose == Purpose::kMachine && moves.full();
    if (!forgets && item.purpose != Purpose::kEther && item.purpose != Purpose::kPpUp)
      return order(Use{id, member});
    if (move.empty()) {
      return show(move_menu(dex_, moves, cat(line, member, " move "))
                      .under({forgets ? "Which move should make way?" : "On which move?"}));
    }
    REPRISE_LET(const uint32_t slot, move_in(moves, move));
    return order(Use{id, member, slot});
  }

  Reply buy() {
    if (here().shop.empty()) return fail("there is no shop here");
    const uint32_t count = words_.count();
    if (!words_.empty()) {
      REPRISE_LET(const ItemId item, find_id<ItemKind>(content_.catalog, words_.joined()));
      return order(Buy{item, count});
    }
    Menu menu;
    for (const ItemId id : here().shop) {
      menu.add(cat(describe(content_.items[id]), '$', content_.items[id].price),
               cat("buy ", content_.catalog.name(id)));
    }
    return show(menu.under({cat("SHOP   You have $", state_.money, '.')}));
  }

  Reply sell() {
    const uint32_t count = words_.count();
    if (words_.empty()) return show(bag_menu("sell "));
    REPRISE_LET(const ItemId item, find_id<ItemKind>(content_.catalog, words_.joined()));
    return order(Sell{item, count});
  }

  template <class Order>
  Reply pick_member(std::string_view verb) {
    if (words_.empty())
      return show(party_menu(dex_, state_.team(), verb).under({"Which Pokemon?"}));
    REPRISE_LET(const uint32_t member, monster_in(state_.team(), words_.joined()));
    return order(Order{member});
  }
  Reply send() { return pick_member<Send>("switch "); }
  Reply deposit() { return pick_member<Deposit>("deposit "); }

  template <class Order>
  Reply pick_boxed(std::string_view verb) {
    if (!words_.empty()) {
      REPRISE_LET(const uint32_t place, monster_in(state_.box, words_.joined()));
      return order(Order{place});
    }
    Menu menu;
    for (const Monster& monster : state_.box)
      menu.add(summary(dex_, monster), cat(verb, ' ', menu.lines.size() + 1));
    return show(menu.under(
        {menu.lines.empty() ? "The box is empty." : cat("BOX   Pick one to ", verb, '.')}));
  }
  Reply withdraw() { return pick_boxed<Withdraw>("withdraw"); }
  Reply release() { return pick_boxed<Release>("release"); }

  Reply fight() {
    if (!state_.fight) return talk();
    const Battle& battle = state_.fight->battle;
    if (options(battle, 0).moves == 1) return order(Attack{});
    const std::string copy = words_.after("copy");
    if (words_.empty()) return show(move_menu(dex_, battler().moves, "fight ").under({}));
    REPRISE_LET(const uint32_t slot, move_in(battler().moves, words_.joined()));
    if (dex_.moves[battler().moves[slot - 1].move].effect != Effect::kMimic)
      return order(Attack{slot});
    const MoveSet& theirs = battle.sides[1].battler.moves;
    if (copy.empty())
      return show(
          move_menu(dex_, theirs, cat("fight ", slot, " copy ")).under({"Copy which move?"}));
    REPRISE_LET(const uint32_t copied, move_in(theirs, copy));
    return order(Attack{slot, copied});
  }

  Reply forget() {
    if (state_.prompts.empty()) return fail("no move is waiting to be learned");
    REPRISE_LET(const uint32_t slot,
                move_in(state_.team()[state_.prompts[0].member].moves, words_.joined()));
    return order(Learn{slot});
  }

  [[nodiscard]] Result<SpeciesId> seen_species() const {
    const std::string word = words_.joined();
    for (const SpeciesId id : dex_.species.ids()) {
      const Species& species = dex_.species[id];
      if (state_.seen[id] && (number(word) == species.number || squash(species.name) == word))
        return id;
    }
    return fail("you have not seen ", quote(word));
  }

  Reply pokedex() {
    if (!state_.obtained[content_.world.pokedex]) return fail("you have no Pokedex yet");
    if (!words_.empty()) {
      REPRISE_LET(const SpeciesId id, seen_species());
      const Species& species = dex_.species[id];
      std::string entry = cat("No. ", species.number, "  ", species.name, ' ');
      for (const Element type : species.types) entry += cat(' ', label(type));
      return show({full_sprite(species, assets_),
                   {entry, state_.owned[id] ? "Owned." : "Seen, but not caught."}});
    }
    Lines entries;
    for (const SpeciesId id : dex_.species.ids()) {
      const Species& species = dex_.species[id];
      if (state_.seen[id])
        entries.push_back(cat(cat(1000 + species.number).substr(1),
                              state_.owned[id] ? " * " : "   ", species.name));
    }
    std::ranges::sort(entries);
    Lines rows((entries.size() + 2) / 3);
    for (size_t i = 0; i < entries.size(); ++i) rows[i % rows.size()] += padded(entries[i], 20);
    return show(
        {{cat("POKEDEX   Seen ", count_set(state_.seen), "   * Owned ", count_set(state_.owned))},
         rows});
  }

  Reply cry() {
    if (state_.team().empty()) return fail("you have no Pokemon");
    const SpeciesId out = state_.fight ? battler().species : state_.party[0].species;
    REPRISE_LET(const SpeciesId id, words_.empty() ? Result<SpeciesId>(out) : seen_species());
    return show(Telling{.text = cat(dex_.species[id].name, " calls out.\n"),
                        .sounds = {cry_file(dex_.species[id], assets_)},
                        .keeps_shortcuts = true});
  }

  Reply progress() {
    Lines gyms(kEnumSize<Badge>);
    for (const TrainerId id : content_.trainers.ids()) {
      const Trainer& leader = content_.trainers[id];
      if (!leader.badge) continue;
      gyms[static_cast<size_t>(*leader.badge)] =
          cat(state_.badges[*leader.badge] ? "[x] " : "[ ] ",
              padded(std::string(label(*leader.badge)), 10), content_.areas[leader.area].name);
    }
    gyms.push_back(cat(state_.championships != 0 ? "[x] " : "[ ] ", "Champion"));
    return show({{cat(state_.player, "   $", state_.money, "   Coins ", state_.coins,
                      "   Species owned ", count_set(state_.owned))},
                 gyms});
  }

  const Content& content_;
  const Dex& dex_;
  const State& state_;
  std::string_view line_;
  Words words_;
  Assets assets_;
};

}  // namespace

Typed<Command> Game::interpret(const Content& content, const State& state, std::string_view line,
                               Assets assets) {
  Reply reply = Reader(content, state, line, assets).read();
  return reply ? std::move(*reply)
               : show(Telling{.text = cat("Sorry: ", reply.error().message, ".\n"),
                              .keeps_shortcuts = true});
}

}  // namespace reprise::gen1
