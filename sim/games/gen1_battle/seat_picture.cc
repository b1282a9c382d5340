// A view on a terminal, in the boxes and the words of the journey.
#include "sim/games/gen1/screens.h"
#include "sim/games/gen1/sight.h"
#include "sim/games/gen1_battle/game.h"
#include "sim/kernel/schema/codec.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::gen1 {
const GameTable& table();
}

namespace reprise::gen1_battle {
namespace {

using gen1::Lines;
using gen1::padded;
using gen1::shouted;

// This game's pack is only the dex, so its lines are those that are built into the journey.
gen1::Wording read_wording() {
  const GameTable& journey = gen1::table();
  for (const FileSlice& file : std::span(journey.builtin_files, journey.builtin_file_count)) {
    if (file.name.view() != "wording.json") continue;
    return parse_json(file.data.view())
        .and_then([](const Json& json) { return json_to_bytes(kTypeOf<gen1::Wording>, json); })
        .and_then([](const std::string& bytes) { return decode<gen1::Wording>(bytes); })
        .value_or(gen1::Wording());
  }
  return {};
}

std::string span_of(uint32_t seconds) {
  const bool in_minutes = seconds % 60 == 0;
  const uint32_t count = in_minutes ? seconds / 60 : seconds;
  return cat(count, in_minutes ? " minute" : " second", count == 1 ? "" : "s");
}

class Presenter {
 public:
  Presenter(const gen1::Dex& dex, const View& view) : dex_(dex), view_(view) {}

  Telling tell(std::span<const Timed<Event>> told) {
    Lines messages;
    for (const Timed<Event>& timed : told) {
      const auto* happening = std::get_if<gen1::Happening>(&timed.event);
      if (happening == nullptr) continue;
      if (std::string line = words_for(*happening); !line.empty())
        messages.push_back(std::move(line));
    }
    if (!view_.own) return {gen1::boxed({seen(1), seen(2), messages, {standing()}}, kFrame)};
    const OwnSide& own = *view_.own;
    if (view_.phase == Phase::kWaiting) return {gen1::boxed({roster(own), {standing()}}, kFrame)};
    const gen1::Menu menu = choices(own);
    return {
        gen1::boxed({seen(3 - view_.seat), field(own), messages, menu.lines, {standing()}}, kFrame),
        menu.shortcuts};
  }

 private:
  static constexpr gen1::Frame kFrame = gen1::Frame::kDouble;
  static constexpr size_t kNameColumns = 25;

  [[nodiscard]] std::string name(gen1::SpeciesId id) const {
    return id ? shouted(dex_.species[id].name) : "";
  }
  [[nodiscard]] std::string name(gen1::MoveId id) const {
    return id ? shouted(dex_.moves[id].name) : "";
  }

  [[nodiscard]] std::string words_for(const gen1::Happening& happening) const {
    static const gen1::Wording kWording = read_wording();
    std::string owner = happening.side == view_.seat ? "" : "Enemy ";
    if (!view_.own) owner = cat("Side ", happening.side, "'s ");
    std::string line = kWording.battle[happening.beat];
    replace_all(line, "{who}", owner + name(happening.species));
    replace_all(line, "{stage}", gen1::label(happening.stage));
    replace_all(line, "{move}", name(happening.move));
    replace_all(line, "{amount}", cat(happening.amount));
    return line;
  }

  [[nodiscard]] const SeenSide* side_seen(uint32_t side) const {
    return side - 1 < view_.sides.size() ? &view_.sides[side - 1] : nullptr;
  }

  [[nodiscard]] std::string title(uint32_t side, std::string_view text) const {
    const SeenSide* seen = side_seen(side);
    std::string line(text);
    if (seen == nullptr) return line;
    line = padded(line, 9);
    for (uint8_t i = 0; i < seen->size; ++i) line += i < seen->standing ? " o" : " x";
    if (seen->shape) line += cat("   In the shape of ", name(seen->shape), '.');
    if (seen->substitute) line += "   Behind a decoy.";
    return line;
  }

  [[nodiscard]] Lines seen(uint32_t side) const {
    const SeenSide* seen = side_seen(side);
    if (seen == nullptr) return {};
    Lines lines{title(side, view_.own ? "OPPONENT" : cat("SIDE ", side))};
    for (size_t i = 0; i < seen->members.size(); ++i) {
      const SeenMember& member = seen->members[i];
      if (member.bar == 0 && i != seen->active) continue;
      const std::string heading =
          cat(name(member.species), "  Lv.", member.level, "  ", ailment_label(member.ailment));
      lines.push_back(cat(i == seen->active ? "> " : "  ", padded(heading, kNameColumns),
                          gen1::hp_bar(member.bar, gen1::kBarPixels, kFrame)));
      if (i != seen->active || member.moves.empty()) continue;
      Lines moves;
      for (const gen1::MoveId move : member.moves) moves.push_back(name(move));
      lines.push_back(cat("  ", join(moves, ", ")));
    }
    return lines;
  }

  [[nodiscard]] Lines field(const OwnSide& own) const {
    if (own.active >= own.team.size()) return {};
    Lines lines{title(view_.seat, "YOU"), cat("> ", summary(dex_, own.team[own.active], kFrame))};
    std::string stages;
    for (const gen1::Stage stage : kEnumValues<gen1::Stage>) {
      const int8_t by = own.stages[stage];
      if (by != 0) stages += cat("  ", gen1::label(stage), by > 0 ? " +" : " ", +by);
    }
    if (!stages.empty()) lines.push_back(stages);
    return lines;
  }

  [[nodiscard]] Lines roster(const OwnSide& own) const {
    Lines lines{"YOUR TEAM"};
    for (const gen1::Monster& monster : own.team) {
      Lines moves;
      for (const gen1::MoveSlot& slot : monster.moves) moves.push_back(name(slot.move));
      lines.push_back(summary(dex_, monster, kFrame));
      lines.push_back(cat("  ", join(moves, ", ")));
    }
    return lines;
  }

  // A move that cannot be used is listed too, so that each keeps its number.
  [[nodiscard]] gen1::Menu choices(const OwnSide& own) const {
    gen1::Menu menu;
    if (own.attacks == std::vector<uint32_t>{0}) {
      menu.add("Carry on: there is no move to pick", "attack move=0");
    } else if (!own.attacks.empty()) {
      menu = move_menu(dex_, own.moves, "attack move=");
      for (size_t i = 0; i < own.moves.size(); ++i) {
        if (own.moves[i].pp != 0 && std::ranges::count(own.attacks, i + 1) == 0)
          menu.lines[i] += "  Disabled";
      }
    }
    for (const uint32_t member : own.sends) {
      if (member - 1 < own.team.size())
        menu.add(summary(dex_, own.team[member - 1], kFrame), cat("send member=", member));
    }
    // Typed as they stand, these would be read as naming a side.
    for (const uint32_t move : own.attacks)
      menu.shortcuts.push_back({cat("attack ", move), cat("attack move=", move)});
    for (const uint32_t member : own.sends)
      menu.shortcuts.push_back({cat("send ", member), cat("send member=", member)});
    return menu;
  }

  [[nodiscard]] std::string standing() const {
    if (view_.phase == Phase::kWaiting)
      return view_.own ? "Waiting for an opponent." : "Waiting for two players.";
    if (view_.phase != Phase::kPlaying) return verdict();
    if (!view_.own) return cat("Turn ", view_.turns + 1, '.');
    const OwnSide& own = *view_.own;
    if (own.choice) return "You have chosen. Waiting for your opponent.";
    if (own.attacks.empty() && own.sends.empty()) return "Your opponent is picking who goes next.";
    return cat(own.attacks.empty() ? "Who goes next?" : cat("Turn ", view_.turns + 1, '.'),
               " Choose within ", span_of(view_.turn_seconds), ", or type forfeit.");
  }

  [[nodiscard]] std::string verdict() const {
    if (view_.phase == Phase::kCalledOff) return "The battle was called off.";
    const bool timed_out = view_.phase == Phase::kTimedOut;
    if (view_.outcome == gen1::Outcome::kTie)
      return timed_out ? "Both sides ran out of time. It is a tie." : "It is a tie.";
    const uint32_t winner = view_.outcome == gen1::Outcome::kSide1Won ? 1 : 2;
    std::string loser = cat("Side ", 3 - winner);
    std::string result = cat("Side ", winner, " wins.");
    if (view_.own) {
      loser = winner == view_.seat ? "Your opponent" : "You";
      result = winner == view_.seat ? "You win!" : "You lose.";
    }
    if (view_.phase == Phase::kPlayedOut) return result;
    return cat(loser, timed_out ? " ran out of time. " : " gave up. ", result);
  }

  const gen1::Dex& dex_;
  const View& view_;
};

}  // namespace

Telling Game::seat_picture(const Content& content, const View& view,
                           std::span<const Timed<Event>> told) {
  return Presenter(content.dex, view).tell(told);
}

}  // namespace reprise::gen1_battle
