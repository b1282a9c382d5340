#include "replay/analysis/room_bots.h"

#include <algorithm>
#include <map>

#include "replay/rules/forms.h"
#include "replay/run/bot.h"
#include "sim/kernel/math/secret_dice.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

// It stands for the server, and for the players.
class BotRoom {
 public:
  // Every eight seeds in a row have each mix of habits twice.
  BotRoom(Runner& runner, uint64_t seed, Tick last_tick, std::span<const std::string> brought)
      : runner_(runner),
        seed_(seed),
        last_tick_(last_tick),
        brought_(brought),
        dice_(Stream{seed, stream_name("habits")}),
        dawdles_((seed & 2U) != 0),
        leaves_((seed & 4U) != 0) {}

  Result<std::vector<Action>> play() && {
    runner_.keep_outbox();
    REPRISE_LET(const std::optional<std::string> refusal, fill_seats());
    if (refusal && waking_.empty()) return fail("the rules refused the first player: ", *refusal);
    for (;;) {
      REPRISE_TRY(play_tick());
      REPRISE_LET(const bool finished, runner_.finished());
      if (finished) break;
      if (waking_.empty() || runner_.tick() >= last_tick_) {
        REPRISE_TRY(notify({{}, NoticeKind::kClose}));
        break;
      }
      REPRISE_TRY(runner_.run_to(runner_.tick() + Tick{1}, Reading::kFinished));
    }
    return std::move(actions_);
  }

 private:
  using Offered = Result<std::optional<std::string>>;

  // A room that has finished is given nothing more.
  Offered give(TimedCommand command) {
    REPRISE_LET(const bool finished, runner_.finished());
    if (finished) return "it has finished";
    command.tick = runner_.tick();
    REPRISE_LET(std::optional<std::string> refusal, runner_.offer(command));
    if (!refusal) actions_.push_back(action_of(command));
    return refusal;
  }

  Offered notify(const Notice& notice) { return give(TimedCommand::of(notice)); }

  // As far as the first player who is refused.
  Offered fill_seats() {
    while (waking_.size() < runner_.rules().description().room.seats) {
      const uint32_t joined = runner_.envelope().room->joined;
      const std::string body = brought_.empty() ? "" : brought_[joined % brought_.size()];
      Offered refusal = notify({{}, NoticeKind::kJoin, joined + 1, body});
      if (!refusal || *refusal) return refusal;
      waking_.emplace(joined + 1, runner_.tick());
    }
    return std::nullopt;
  }

  Status play_tick() {
    moves_ = 0;
    for (const uint32_t seat : std::vector(runner_.envelope().room->seats))
      REPRISE_TRY(play_seat(seat));
    for (PostedMail& mail : runner_.take_outbox().posted) {
      if (dice_.one_in(4))
        REPRISE_TRY(
            notify({{}, NoticeKind::kReturn, 0, std::move(mail.body), runner_.info().name}));
    }
    return {};
  }

  Status play_seat(uint32_t seat) {
    constexpr int kMostMovesOfASeat = 256;
    for (int move = 0; move < kMostMovesOfASeat && waking_[seat] <= runner_.tick(); ++move) {
      REPRISE_LET(const bool finished, runner_.finished());
      if (finished) break;
      REPRISE_LET(const BotChoice choice, runner_.ask_bot(seed_, moves_++, seat));
      waking_[seat] = runner_.tick() + std::clamp(choice.wait, Tick{0}, kLastTick);
      if (!choice.command) continue;
      if (leaves_ && dice_.one_in(16)) return replace(seat);
      if (dawdles_ && dice_.one_in(6)) {
        REPRISE_LET(const RoomReading reading, runner_.live().look({}));
        if (reading.deadline && *reading.deadline <= last_tick_) {
          waking_[seat] = *reading.deadline;
          break;
        }
      }
      REPRISE_LET(const std::optional<std::string> refusal,
                  give({{}, *choice.command, Issuer::kPlayer, seat}));
      if (refusal) {
        return fail("on tick ", runner_.tick().count, " the rules refused their own bot's ",
                    summarise_bytes(runner_.rules().command_type(), *choice.command), " from seat ",
                    seat, ": ", *refusal);
      }
    }
    return {};
  }

  Status replace(uint32_t seat) {
    REPRISE_TRY(notify({{}, NoticeKind::kLeave, seat}));
    waking_.erase(seat);
    if (!waking_.empty()) REPRISE_TRY(fill_seats());
    return {};
  }

  Runner& runner_;
  uint64_t seed_;
  Tick last_tick_;
  std::span<const std::string> brought_;
  Dice dice_;
  bool dawdles_;
  bool leaves_;
  std::map<uint32_t, Tick> waking_;  // When each seat's bot is next asked.
  uint32_t moves_ = 0;               // On this tick.
  std::vector<Action> actions_;
};

// The last that its save gives as it plays, since a bot may spend what a room asks for.
Result<std::string> answer_of_a_bot(const PackRef& pack, const QuestionInfo& question,
                                    uint64_t seed) {
  const Budget budget;
  const GameInfo& info = pack->rules.info();
  REPRISE_LET(Runner runner, Runner::start(pack, seed >> (64 - info.seed_bits), "", {}, budget));
  Result<std::string> last = fail("");
  for (Tick tick{0}; tick <= Tick{info.keyframe_ticks}; tick = (tick * 2) + Tick{1}) {
    REPRISE_TRY(play_bot(runner, seed, tick, nullptr));
    Result<std::string> next = ask_question(*pack, question, "", {&runner, 1});
    REPRISE_TRY(unless_rules_failed(next));
    if (next || !last) last = std::move(next);
  }
  REPRISE_LET(const std::string answer, std::move(last));
  REPRISE_LET(const Json json, bytes_to_json(*question.answer, answer));
  return print_json(json);
}

}  // namespace

Result<Runner> start_test_room(const PackRef& pack, std::string_view setup, uint64_t seed,
                               const Budget& budget) {
  Dice dice(Stream{seed, stream_name("key")});
  std::string key(kSecretKeySize, '\0');
  for (char& byte : key) byte = static_cast<char>(dice.pick(256));
  return Runner::start_room(pack, std::move(key), std::string(kSecretKeySize, '\0'), setup, {},
                            budget);
}

Result<std::vector<Action>> play_room_bots(Runner& room, uint64_t seed, Tick last_tick,
                                           std::span<const std::string> brought) {
  return BotRoom(room, seed, last_tick, brought).play();
}

Result<std::vector<std::string>> brought_by_bots(const Library& library, const Rules& rules,
                                                 uint64_t seed) {
  constexpr int kSaves = 3;
  const std::string_view brings = rules.description().room.brings;
  std::vector<std::string> brought;
  if (brings.empty()) return brought;
  const Brings asked = Brings::of(brings);
  std::string why = "no game here has that name and question";
  Dice dice(Stream{seed, stream_name("saves")});
  for (const Rules* game : library.games()) {
    const Result<const QuestionInfo*> question = game->question(asked.question);
    if (game->info().name != asked.game || !question || (*question)->saves != 1) continue;
    REPRISE_LET(const PackRef pack, library.pack(game->info().name, game->info().rules_version));
    for (int i = 0; i < kSaves; ++i) {
      Result<std::string> answer = answer_of_a_bot(pack, **question, dice.draw64());
      REPRISE_TRY(unless_rules_failed(answer));
      if (answer) brought.push_back(std::move(*answer));
      if (!answer) why = cat("a bot's save of ", game->info().name, ": ", answer.error().message);
    }
    if (!brought.empty()) return brought;
  }
  return fail("its players bring their answer to ", quote(brings), ", and there is none: ", why);
}

}  // namespace reprise
