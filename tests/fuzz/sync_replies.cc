// The input as what befalls a client's sync: time, commands, restarts, and replies and stored
// records that are sound but for a few fields.
#include "client/sync/sync.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/targets.h"

namespace reprise::fuzz {
namespace {

// Playing any further is only slow.
constexpr Tick kLongestStoredPlay{20'000};

Library& growing_library() {
  static Library made = library_of_games();
  return made;
}

class Device {
 public:
  explicit Device(Input& in)
      : in_(in), sample_(in.one_of(samples())), head_(in.one_of(sample_.saves)) {
    const GameInfo& info = sample_.pack->rules.info();
    if (info.clock != Clock::kNone) now_ = head_.epoch.millis() + ticks_to_millis(info, head_.tick);
    restart();
    for (int round = 0; round < 4; ++round) serve(0);
    require(sync_->handle() != nullptr, "a sound reply opens the game");
  }

  void go_on() {
    switch (in_.below(8)) {
      case 0: now_ += static_cast<int64_t>(in_.number(2)); break;
      case 1: give_command(); break;
      case 2: sync_->flush(); break;
      case 3:
        record_ = spoiled(kTypeOf<sync::Record>, record_, in_.below(4));
        restart();
        break;
      default: serve(in_.below(5));
    }
    sync_->update(now_, now_);
    must(bytes_to_json(kTypeOf<SyncReport>, encode(sync_->report())), "a report prints");
  }

 private:
  std::string spoiled(const Type& type, const std::string& bytes, size_t edits) {
    if (edits == 0) return bytes;
    if (in_.below(8) == 0 || !canonicalise(type, bytes)) return std::string(in_.text());
    return edit_message(in_, type, sample_.pack->catalog, bytes, edits);
  }

  void restart() {
    const Result<sync::Record> stored = sync::decode_known<sync::Record>(record_);
    if (stored && stored->head) {
      Tick last = stored->tick;
      for (const LoggedCommand& entry : stored->log.commands) last = std::max(last, entry.tick);
      const auto span =
          static_cast<uint64_t>(last.count) - static_cast<uint64_t>(stored->head->tick.count);
      if (last <= kLastTick && last > stored->head->tick && span > kLongestStoredPlay.count)
        record_.clear();
    }
    sync_.emplace(growing_library(), "nonce", record_, "");
    sync_->update(now_, now_);
  }

  void give_command() {
    if (!sync_->check_playable()) return;
    Play& play = sync_->handle()->play;
    const Result<BotChoice> choice = play.runner().ask_bot(in_.number(1), 0);
    if (choice && choice->command) passes(play.send(*choice->command));
  }

  void serve(size_t edits) {
    std::string request;
    const reprise_task task = sync_->next(request);
    if (task == REPRISE_TASK_NONE) return;
    if (task == REPRISE_TASK_STORE_RECORD || task == REPRISE_TASK_STORE_PACK) {
      if (task == REPRISE_TASK_STORE_RECORD) record_ = request;
      return sync_->stored(edits == 4 ? REPRISE_STORE_FAILED : REPRISE_STORE_DONE);
    }
    if (edits == 4) return sync_->failed(static_cast<reprise_trouble>(in_.below(3)), "trouble");
    // As a register would, it takes what has been played.
    if (sync_->handle() != nullptr)
      head_ = must(sync_->handle()->play.runner().child_of(head_), "a state encodes");
    const sync::Head head{
        {{spoiled(kTypeOf<Save>, encode(head_), edits == 0 ? 0 : in_.below(2))}}, "", ""};
    const Timestamp now = Timestamp::from_millis(now_);
    if (task == REPRISE_TASK_CATCH_UP) {
      answer(sync::CatchUpReply{.head = head, .now = now}, edits);
    } else if (task == REPRISE_TASK_COMMIT_SAVE) {
      answer(sync::CommitReply{.outcome = sync::kCommitted, .verdict = 1, .head = head, .now = now},
             edits);
    } else {
      answer(sync::ContentReply(), edits);
    }
  }

  template <class Reply>
  void answer(const Reply& reply, size_t edits) {
    sync_->answered(spoiled(kTypeOf<Reply>, encode(reply), edits));
  }

  Input& in_;
  const Sample& sample_;
  Save head_;
  int64_t now_ = 0;
  std::string record_;
  std::optional<sync::Sync> sync_;
};

}  // namespace

void run_a_sync(Input& in) {
  Device device(in);
  for (int steps = 0; steps < 32 && !in.empty(); ++steps) device.go_on();
}

}  // namespace reprise::fuzz
