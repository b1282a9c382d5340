// The input as a series of calls to the C interface, with arguments both sound and not.
#include <memory>

#include "reprise/reprise.h"
#include "sim/kernel/schema/codec.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/targets.h"

namespace reprise::fuzz {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

const reprise_library* c_library() {
  static const Owned<reprise_library> kLibrary = [] {
    reprise_library* made = nullptr;
    require(reprise_library_new(&made, nullptr) == REPRISE_OK, "the library loads");
    return Owned<reprise_library>(made, reprise_library_free);
  }();
  return kLibrary.get();
}

class Caller {
 public:
  explicit Caller(Input& in) : in_(in), sample_(in.one_of(samples())) {
    const std::string save = encode(in.one_of(sample_.saves));
    open_play(save);
    require(play_ != nullptr, "a sample opens");
    snapshot_.reset(reprise_play_snapshot(play_.get()));
  }

  void call() {
    const std::string before = save_now();
    const size_t group = in_.below(4);
    reprise_status status = REPRISE_OK;
    if (group == 0) status = look(reprise_play_game(play_.get()));
    if (group == 1) status = play();
    if (group == 2) status = keep();
    if (group == 3) status = watch();
    require(status >= REPRISE_OK && status <= REPRISE_TOO_LARGE, "a status is one of those listed");
    if (status == REPRISE_OK) {
      if (!result().empty()) last_ = result();
      return;
    }
    require(!result().empty() && is_utf8(result()), "a failure gives a message");
    require(save_now() == before, cat("a failure changes nothing: ", result()));
  }

 private:
  reprise_buffer* out() { return out_.get(); }
  std::string_view result() { return {reprise_buffer_data(out()), reprise_buffer_size(out())}; }
  // One of `count` constants, or just outside them.
  int32_t constant(size_t count) {
    const auto n = static_cast<int32_t>(in_.below(16));
    return n == 15 ? -1 : n % static_cast<int32_t>(n == 14 ? 15 : count);
  }
  reprise_form form() { return constant(2); }
  int64_t any_number() { return static_cast<int64_t>(edge_number(in_)); }
  // Few, or too many to be tried. What lies between is only slow.
  int64_t ticks() {
    const int64_t n = any_number();
    return n > 0 && n <= kLastTick.count ? n % 200 : n;
  }
  // What an earlier call gave, perhaps with a part changed, or just the input's own bytes.
  std::string bytes() {
    const size_t way = in_.below(3);
    if (way == 0) return std::string(in_.text());
    std::string given = last_;
    if (way == 1) edit_file(in_, given);
    return given;
  }
  std::string made_up(const Type& type) {
    return edit_message(in_, type, sample_.pack->catalog, "", 1 + in_.below(4));
  }

  std::string save_now() {
    const Owned<reprise_buffer> save(reprise_buffer_new(), reprise_buffer_free);
    reprise_game_read(reprise_play_game(play_.get()), REPRISE_PART_SAVE, REPRISE_BYTES, save.get());
    return {reprise_buffer_data(save.get()), reprise_buffer_size(save.get())};
  }

  reprise_status open_play(std::string_view save) {
    reprise_play* opened = nullptr;
    const reprise_status status =
        reprise_play_open(c_library(), save.data(), save.size(), &opened, out());
    if (status == REPRISE_OK) play_.reset(opened);
    return status;
  }

  reprise_status look(reprise_game* game) {
    const reprise_form as = form();
    switch (in_.below(5)) {
      case 0: return reprise_game_read(game, constant(6), as, out());
      case 1: return reprise_game_listen(game, constant(3), out());
      case 2: return reprise_game_take_events(game, as, out());
      case 3: return reprise_game_file(game, std::string(in_.text()).c_str(), out());
      default:
        const std::span<const QuestionInfo> questions = sample_.pack->rules.questions();
        if (questions.empty()) return reprise_game_ask(game, nullptr, as, nullptr, 0, out());
        const QuestionInfo& question = in_.one_of(questions);
        const std::string request = in_.below(2) == 0 ? made_up(*question.request) : bytes();
        return reprise_game_ask(game, question.name, as, request.data(), request.size(), out());
    }
  }

  reprise_status play() {
    reprise_play* const play = play_.get();
    const size_t way = in_.below(7);
    const std::string given = way == 0 ? made_up(sample_.pack->rules.command_type()) : bytes();
    const int64_t count = ticks();
    switch (way) {
      case 0:
      case 1: return reprise_play_send(play, form(), given.data(), given.size(), out());
      case 2: return reprise_play_press(play, given.c_str(), given.c_str(), out());
      case 3: return reprise_play_advance(play, count, out());
      case 4: return reprise_play_bot(play, in_.number(1), count, out());
      case 5:
        reprise_play_set_clock(play, any_number(), count);
        require(reprise_play_ticks_due(play, any_number()) >= 0, "no ticks are owed back");
        return REPRISE_OK;
      default:
        // A head from long ago would have every tick since then played again.
        if (reprise_game_tick(reprise_play_game(play)) > 1'000'000) return REPRISE_OK;
        return reprise_play_rebase(play, given.data(), given.size(), static_cast<size_t>(count),
                                   form(), out());
    }
  }

  reprise_status keep() {
    switch (in_.below(7)) {
      case 0: snapshot_.reset(reprise_play_snapshot(play_.get())); return REPRISE_OK;
      case 1: reprise_play_roll_back(play_.get(), snapshot_.get()); return REPRISE_OK;
      case 2: return reprise_play_log(play_.get(), form(), out());
      case 3: {
        const reprise_detail detail = constant(4);
        return reprise_play_record(play_.get(), detail, static_cast<size_t>(any_number()), out());
      }
      case 4: return reprise_play_recording(play_.get(), out());
      case 5: return open_play(bytes());
      default:
        const std::string setup =
            in_.below(2) == 0 ? made_up(sample_.pack->rules.setup_type()) : bytes();
        const uint64_t seed = edge_number(in_);
        const int64_t epoch = any_number();
        reprise_play* started = nullptr;
        const reprise_status status =
            reprise_play_start(c_library(), sample_.saves[0].game.c_str(), seed, epoch, form(),
                               setup.data(), setup.size(), &started, out());
        if (status == REPRISE_OK) play_.reset(started);
        return status;
    }
  }

  reprise_status watch() {
    reprise_replay* const replay = replay_.get();
    const int64_t count = ticks();
    switch (replay == nullptr ? 0 : in_.below(8)) {
      case 1: return look(reprise_replay_game(replay));
      case 2: return reprise_replay_outline(replay, form(), out());
      case 3: return reprise_replay_check(replay, form(), out());
      case 4: return reprise_replay_diff(replay, replay, form(), out());
      case 5: {
        const int64_t to = any_number();
        return reprise_replay_commands(replay, count, to, form(), out());
      }
      case 6: return reprise_replay_seek(replay, any_number(), out());
      case 7: return reprise_replay_advance(replay, count, out());
      default:
        const std::string file = bytes();
        reprise_replay* opened = nullptr;
        const reprise_status status =
            reprise_replay_open(c_library(), file.data(), file.size(), &opened, out());
        if (status == REPRISE_OK) replay_.reset(opened);
        return status;
    }
  }

  Input& in_;
  const Sample& sample_;
  Owned<reprise_buffer> out_{reprise_buffer_new(), reprise_buffer_free};
  Owned<reprise_play> play_{nullptr, reprise_play_free};
  Owned<reprise_play> snapshot_{nullptr, reprise_play_free};
  Owned<reprise_replay> replay_{nullptr, reprise_replay_free};
  std::string last_;
};

}  // namespace

void call_the_c_interface(Input& in) {
  Caller caller(in);
  for (int calls = 0; calls < 24 && !in.empty(); ++calls) caller.call();
}

}  // namespace reprise::fuzz
