#include "sim/games/gen1/screens.h"

#include "sim/games/gen1/game.h"

namespace reprise::gen1 {
namespace {

constexpr size_t kWidth = 62;
constexpr size_t kMostSpriteRows = 60;
constexpr size_t kBackRows = 6;
constexpr int kBarCells = 14;

std::string repeated(std::string_view cell, size_t count) {
  std::string text;
  for (; count > 0; --count) text += cell;
  return text;
}

std::string flush_right(std::string_view text) {
  return cat(std::string(kWidth - std::min(kWidth, count_characters(text)), ' '), text);
}

Lines wrapped(std::string_view text) {
  Lines lines;
  while (count_characters(text) > kWidth) {
    const size_t limit = first_characters(text, kWidth).size();
    const size_t space = text.rfind(' ', limit);
    const size_t cut = space == std::string_view::npos || space == 0 ? limit : space;
    lines.emplace_back(text.substr(0, cut));
    text = trim(text.substr(cut));
  }
  lines.emplace_back(text);
  return lines;
}

// The member of a JSON file among the assets that has one of these keys, however it is spelt. It
// may be one level down.
Json look_up(Assets assets, std::string_view file, const Lines& keys) {
  const Result<Json> top = parse_json(assets.file(file));
  if (!top) return {};
  std::vector<const Json*> objects{&*top};
  for (const Json& member : top->items) objects.push_back(&member);
  for (const Json* object : objects) {
    for (const Json& member : object->items) {
      if (std::ranges::count(keys, squash(member.key), squash) != 0) return member;
    }
  }
  return {};
}

// Art is a list of rows or one string, alone or inside an object.
Lines art_rows(const Json& art) {
  Lines rows;
  for (const Json& item : art.items) {
    if (art.form == Json::Form::kArray) {
      rows.push_back(item.text);
    } else if (Lines inner = art_rows(item); inner.size() > rows.size()) {
      rows = std::move(inner);
    }
  }
  for (const std::string_view row : split_lines(art.text)) rows.emplace_back(row);
  rows.resize(std::min(rows.size(), kMostSpriteRows));
  size_t widest = 0;
  for (std::string& row : rows) {
    row = printable(row);
    row.resize(first_characters(row, kWidth).size());
    widest = std::max(widest, count_characters(row));
  }
  for (std::string& row : rows) row = padded(row, widest);
  return rows;
}

std::string three_digits(const Species& species) { return cat(1000 + species.number).substr(1); }

Lines mini_sprite(const Species& species, Assets assets) {
  return art_rows(look_up(assets, "data/sprites/pokemon-ascii-mini.json", {three_digits(species)}));
}

// The top of a sprite in a mirror, which passes for a view from behind.
Lines from_behind(Lines rows) {
  rows.resize(std::min(rows.size(), kBackRows));
  for (std::string& row : rows) {
    std::string mirrored;
    for (std::string_view rest = row; !rest.empty();
         rest.remove_prefix(first_characters(rest, 1).size())) {
      mirrored.insert(0, first_characters(rest, 1));
    }
    row = std::move(mirrored);
  }
  return rows;
}

// The file that a mapping gives, or else the usual one, in `folder`.
std::string sound_file(Assets assets, std::string_view folder, const Lines& keys) {
  const Json entry = look_up(assets, cat("data/audio/", folder, "-mapping.json"), keys);
  const Json* named = entry.find("file");
  const std::string& file = named != nullptr ? named->text : entry.text;
  if (file.starts_with("data/")) return file;
  const std::string name = file.empty() ? keys[0] : file;
  return cat("data/audio/", folder, '/', name, name.find('.') == std::string::npos ? ".mp3" : "");
}

std::string health(const Monster& monster, Frame frame) {
  return cat(hp_bar(monster.hp, monster.max_hp(), frame), ' ', monster.hp, '/', monster.max_hp());
}

std::string heading(const Dex& dex, const Monster& monster) {
  return std::string(trim(cat(shouted(dex.species[monster.species].name), "  Lv.", monster.level,
                              "  ", ailment_label(monster.ailment))));
}

std::string team_marks(const Team& team) {
  std::string marks;
  for (const Monster& monster : team) marks += monster.hp != 0 ? " o" : " x";
  return marks;
}

Lines arena(const Content& content, const State& state, Assets assets, Frame frame) {
  const Fight& fight = *state.fight;
  const auto& [own, foe] = fight.battle.sides;
  Lines lines{fight.ghost ? "GHOST"
                          : cat(fight.trainer ? "" : "Wild ", heading(content.dex, foe.monster())),
              hp_bar(foe.monster().hp, foe.monster().max_hp(), frame)};
  if (fight.trainer) {
    const std::string owner =
        cat(with_names(state, content.trainers[fight.trainer].name), team_marks(foe.team));
    lines[0] = padded(lines[0], kWidth - std::min(kWidth, count_characters(owner))) + owner;
  }
  lines.emplace_back();
  if (!fight.ghost) {
    for (const std::string& row : mini_sprite(content.dex.species[foe.battler.species], assets))
      lines.push_back(flush_right(row));
  }
  for (const std::string& row :
       from_behind(mini_sprite(content.dex.species[own.battler.species], assets)))
    lines.push_back(row);
  lines.emplace_back();
  lines.push_back(flush_right(padded(heading(content.dex, own.monster()), 26)));
  lines.push_back(flush_right(padded(health(own.monster(), frame), 26)));
  return lines;
}

Telling battle_scene(const Content& content, const State& state, const Lines& messages,
                     Assets assets) {
  const Side& own = state.fight->battle.sides[0];
  Menu menu{{cat(padded("  FIGHT", 16), "BAG"), cat(padded("  POKEMON", 16), "RUN")}};
  if (!state.prompts.empty()) {
    menu.lines.clear();
  } else if (own.monster().hp == 0) {
    menu = party_menu(content.dex, own.team, "switch ");
    menu.shortcuts = menu.under({}).shortcuts;
    menu.lines.insert(menu.lines.begin(), "Who goes next?");
  } else if (on_safari(content, state)) {
    menu.lines = {cat(padded(cat("  BALL x", state.safari_balls), 16), "BAIT"),
                  cat(padded("  ROCK", 16), "RUN")};
  }
  return {
      boxed({arena(content, state, assets, Frame::kDouble), messages, menu.lines}, Frame::kDouble),
      menu.shortcuts};
}

Lines surroundings(const Content& content, const State& state, bool has_people) {
  const Area& area = content.areas[state.area];
  Lines lines;
  for (const Path& path : area.paths) {
    lines.push_back(cat(padded(std::string(label(path.direction)), 7), content.areas[path.to].name,
                        is_open(content, state, path.gate) ? "" : " (barred)"));
  }
  Lines doings;
  if (has_people) doings.emplace_back("[1] TALK");
  if (!finds(content, state).empty()) doings.emplace_back("TAKE");
  if (area.heals) doings.emplace_back("HEAL  BOX");
  if (!area.shop.empty()) doings.emplace_back("SHOP");
  if (!area.habitats.empty()) doings.emplace_back("SEARCH");
  doings.emplace_back("PARTY  BAG  HELP");
  lines.emplace_back();
  lines.push_back(join(doings, "  "));
  return lines;
}

Lines place_heading(const Content& content, const State& state) {
  const Area& area = content.areas[state.area];
  Lines lines{shouted(area.name), area.description};
  if (on_safari(content, state))
    lines.push_back(cat(state.safari_steps, " steps and ", state.safari_balls, " balls left."));
  return lines;
}

Telling prompt_scene(const Content& content, const State& state) {
  const Prompt& prompt = state.prompts[0];
  const Monster& monster = state.team()[prompt.member];
  const std::string name = shouted(content.dex.species[monster.species].name);
  if (prompt.into)
    return yes_or_no({}, {}, {}, cat(name, " is beginning to change. Let it evolve?"), "evolve",
                     "stop");
  const std::string move = shouted(content.dex.moves[prompt.move].name);
  Menu menu = move_menu(content.dex, monster.moves, "forget ");
  menu.add(cat("Go without ", move), "skip");
  return menu.under({cat(name, " could learn ", move, ". Which move should make way?")});
}

// Turns events into messages, dialogue and sounds.
class Narrator {
 public:
  Narrator(const Content& content, const State& state, Assets assets)
      : content_(content), state_(state), assets_(assets) {}

  void hear(const Happening& happening) {
    std::string who = species(happening.species);
    if (happening.side == 2) who.insert(0, "Enemy ");
    std::string line = content_.wording.battle[happening.beat];
    replace_all(line, "{who}", who);
    replace_all(line, "{stage}", label(happening.stage));
    say(std::move(line), {.move = happening.move, .amount = happening.amount});
  }

  void hear(const News& news) {
    if (news.topic == Topic::kSpoke) {
      const Offer& offer = content_.offers[news.offer];
      if (!offer.line.empty())
        speak(offer.portrait.empty() ? offer.name : offer.portrait, offer.name, offer.line);
    } else if (news.topic == Topic::kChallenged || news.topic == Topic::kBeat) {
      const Trainer& trainer = content_.trainers[news.trainer];
      const TrainerClass& manner = content_.classes[trainer.trainer_class];
      speak(manner.portrait, trainer.name,
            news.topic == Topic::kBeat ? manner.parting : manner.greeting);
      if (news.topic == Topic::kChallenged)
        introduce(lineup_of(state_, trainer).members[0].species);
    } else if (news.topic == Topic::kAppeared) {
      introduce(news.species);
    }
    say(content_.wording.journey[news.topic], news);
  }

  void hear(const Cue& cue) {
    switch (cue.kind) {
      case CueKind::kMusic: telling_.music = sound_file(assets_, "bgm", {cue.name}); break;
      case CueKind::kMove: telling_.sounds.push_back(sound_file(assets_, "sfx", {cue.name})); break;
      case CueKind::kAutosave: telling_.autosave = true; break;
      case CueKind::kCry:
        telling_.sounds.push_back(
            cry_file(content_.dex.species[content_.catalog.find<SpeciesKind>(cue.name)], assets_));
    }
  }

  Telling finish() {
    const Telling now = scene(content_, state_, messages_, assets_);
    telling_.text += now.text;
    telling_.shortcuts = now.shortcuts;
    return telling_;
  }

 private:
  [[nodiscard]] std::string species(SpeciesId id) const {
    return id ? shouted(content_.dex.species[id].name) : "";
  }

  void say(std::string line, const News& news) {
    if (line.empty()) return;
    replace_all(line, "{species}", species(news.species));
    replace_all(line, "{into}", species(news.into));
    replace_all(line, "{amount}", cat(news.amount));
    if (news.move) replace_all(line, "{move}", shouted(content_.dex.moves[news.move].name));
    if (news.item) replace_all(line, "{item}", content_.items[news.item].name);
    if (news.area) replace_all(line, "{area}", content_.areas[news.area].name);
    if (news.trainer) replace_all(line, "{trainer}", content_.trainers[news.trainer].name);
    if (news.badge) replace_all(line, "{badge}", label(*news.badge));
    messages_.push_back(with_names(state_, line));
  }

  void show(const std::string& box) {
    if (!messages_.empty()) telling_.text += boxed({std::exchange(messages_, {})});
    telling_.text += box;
  }

  void introduce(SpeciesId foe) {
    const Lines art = full_sprite(content_.dex.species[foe], assets_);
    if (!art.empty()) show(boxed({art}, Frame::kDouble));
  }

  void speak(std::string_view portrait, std::string_view speaker, std::string_view speech) {
    show(dialogue(assets_, portrait, with_names(state_, speaker), with_names(state_, speech)));
  }

  const Content& content_;
  const State& state_;
  Assets assets_;
  Lines messages_;
  Telling telling_;
};

}  // namespace

std::string padded(std::string text, size_t width) {
  return text.append(width - std::min(width, count_characters(text)), ' ');
}

std::string shouted(std::string name) {
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

std::string hp_bar(int hp, int most, Frame frame) {
  const size_t full = filled_cells(hp, most, kBarCells);
  const bool plain = frame == Frame::kPlain;
  return cat(repeated(plain ? "#" : "▓", full), repeated(plain ? "." : "░", kBarCells - full),
             " HP");
}

std::string boxed(const std::vector<Lines>& panels, Frame frame) {
  const bool plain = frame == Frame::kPlain;
  const auto rule = [&](std::string_view left, std::string_view right) {
    return cat(plain ? "+" : left, repeated(plain ? "-" : "═", kWidth + 2), plain ? "+" : right,
               '\n');
  };
  const std::string_view wall = plain ? "|" : "║";
  std::string text;
  for (const Lines& panel : panels) {
    if (!panel.empty()) text += text.empty() ? rule("╔", "╗") : rule("╠", "╣");
    for (const std::string& line : panel) {
      for (const std::string& row : wrapped(line))
        text += cat(wall, ' ', padded(row, kWidth), ' ', wall, '\n');
    }
  }
  return text + rule("╚", "╝");
}

void Menu::add(std::string_view text, std::string line) {
  shortcuts.push_back({cat(shortcuts.size() + 1), std::move(line)});
  lines.push_back(cat('[', shortcuts.size(), "] ", text));
}

Telling Menu::under(const Lines& heading) const {
  Telling telling{boxed({heading, lines}), shortcuts};
  // A choice also goes by its name, which ends where its figures or a remark begin.
  for (size_t i = 0; i < shortcuts.size(); ++i) {
    const std::string_view text = std::string_view(lines[i]).substr(lines[i].find(' ') + 1);
    const std::string name = squash(text.substr(0, std::min(text.find("  "), text.find(" ("))));
    if (!name.empty()) telling.shortcuts.push_back({name, shortcuts[i].line});
  }
  return telling;
}

std::string dialogue(Assets assets, std::string_view portrait, std::string_view speaker,
                     std::string_view speech, std::string_view answers) {
  std::string file(portrait);
  replace_all(file, ".", "");
  replace_all(file, " ", "_");
  Lines lines = art_rows(look_up(assets, cat("data/sprites/npc_ascii/", file, ".json"), {"down"}));
  if (!lines.empty()) lines.emplace_back();
  if (!speaker.empty()) lines.push_back(cat(speaker, ':'));
  lines.push_back(speaker.empty() ? std::string(speech) : cat('"', speech, '"'));
  return boxed({lines, answers.empty() ? Lines() : Lines{std::string(answers)}});
}

Telling yes_or_no(Assets assets, std::string_view portrait, std::string_view speaker,
                  std::string_view speech, const std::string& yes, const std::string& no) {
  return {dialogue(assets, portrait, speaker, speech, "[1] Yes  [2] No"),
          {{"1", yes}, {"yes", yes}, {"y", yes}, {"2", no}, {"no", no}, {"n", no}}};
}

Lines full_sprite(const Species& species, Assets assets) {
  return art_rows(look_up(assets, "data/sprites/pokemon-ascii.json", {three_digits(species)}));
}

std::string cry_file(const Species& species, Assets assets) {
  return sound_file(assets, "cries", {three_digits(species), cat(species.number), species.name});
}

std::string summary(const Dex& dex, const Monster& monster, Frame frame) {
  return padded(heading(dex, monster), 25) + health(monster, frame);
}

Menu party_menu(const Dex& dex, const Team& team, std::string_view before, std::string_view after) {
  Menu menu;
  for (const Monster& monster : team)
    menu.add(summary(dex, monster), cat(before, menu.lines.size() + 1, after));
  return menu;
}

Menu move_menu(const Dex& dex, const MoveSet& moves, std::string_view before) {
  Menu menu;
  for (const MoveSlot& slot : moves) {
    const Move& move = dex.moves[slot.move];
    menu.add(cat(padded(shouted(move.name), 16), padded(std::string(label(move.type)), 10), "PP ",
                 slot.pp, '/', max_pp(dex, slot)),
             cat(before, menu.lines.size() + 1));
  }
  return menu;
}

Menu people_menu(const Content& content, const State& state) {
  const Area& area = content.areas[state.area];
  Menu menu;
  for (const OfferId id : area.offers) {
    const Offer& offer = content.offers[id];
    if (offer.source == Source::kFind || offer.source == Source::kHidden ||
        !is_waiting(content, state, offer))
      continue;
    std::string text = offer.name;
    if (offer.species && offer.source == Source::kPerson)
      text += cat(": ", content.dex.species[offer.species].name);
    if (offer.item) text += cat(": ", content.items[offer.item].name);
    if (offer.coins != 0) text += cat(": ", offer.coins, " coins");
    if (offer.trade_for) text += cat(" for your ", content.dex.species[offer.trade_for].name);
    if (offer.price != 0) text += cat(" for $", offer.price);
    if (offer.coin_price != 0) text += cat(" for ", offer.coin_price, " coins");
    menu.add(text, cat("accept ", content.catalog.name(id)));
  }
  for (const TrainerId id : area.trainers) {
    const Trainer& trainer = content.trainers[id];
    if (!is_waiting(content, state, trainer)) continue;
    menu.add(cat(with_names(state, trainer.name), " (battle)"),
             cat("challenge ", content.catalog.name(id)));
  }
  if (area.terrain == Terrain::kTown && area.heals && !area.shop.empty())
    menu.add("Nurse Joy", "nurse");
  return menu;
}

std::vector<OfferId> finds(const Content& content, const State& state) {
  const bool detects = static_cast<bool>(held(content, state, Purpose::kFinder));
  std::vector<OfferId> found;
  for (const OfferId id : content.areas[state.area].offers) {
    const Offer& offer = content.offers[id];
    const bool shows =
        offer.source == Source::kFind || (detects && offer.source == Source::kHidden);
    if (shows && is_waiting(content, state, offer)) found.push_back(id);
  }
  return found;
}

Telling scene(const Content& content, const State& state, const Lines& messages, Assets assets) {
  const Wording& wording = content.wording;
  if (!state.named()) {
    return {
        dialogue(assets, "Professor_Oak", "Prof. Oak",
                 with_names(state, state.player.empty() ? wording.ask_player : wording.ask_rival),
                 "Type a name.")};
  }
  Telling telling;
  if (state.fight) {
    telling = battle_scene(content, state, messages, assets);
  } else if (!messages.empty()) {
    telling.text = boxed({messages});
  }
  if (!state.prompts.empty()) {
    const Telling prompt = prompt_scene(content, state);
    return {telling.text + prompt.text, prompt.shortcuts};
  }
  if (state.fight) return telling;
  const Menu people = people_menu(content, state);
  if (state.party.empty()) {
    return people.under({shouted(content.areas[state.area].name),
                         "Choose the Pokemon that will set out with you."});
  }
  const bool has_people = !people.lines.empty();
  telling.text += boxed({place_heading(content, state), surroundings(content, state, has_people)});
  if (has_people) telling.shortcuts.push_back({"1", "talk"});
  return telling;
}

Telling Game::narrate(const Content& content, const State& state,
                      std::span<const Timed<Event>> events, Assets assets) {
  Narrator narrator(content, state, assets);
  if (events.empty()) narrator.hear(Cue{CueKind::kMusic, std::string(music_of(content, state))});
  for (const Timed<Event>& timed : events) {
    std::visit([&](const auto& event) { narrator.hear(event); }, timed.event);
  }
  return narrator.finish();
}

std::string Game::picture(const Content& content, Saved<State> save) {
  const State& state = save.state;
  if (!state.named()) return scene(content, state, {}, {}).text;
  const Lines standing{cat(state.player, "   $", state.money, "   Badges ",
                           std::ranges::count(state.badges.values, true), "   Pokedex ",
                           count_set(state.owned), state.championships != 0 ? "   CHAMPION" : "")};
  const Lines top =
      state.fight ? arena(content, state, {}, Frame::kPlain) : place_heading(content, state);
  return boxed({top, party_menu(content.dex, state.team(), "").lines, standing});
}

}  // namespace reprise::gen1
