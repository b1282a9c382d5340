// A second backend, as unlike the native one as the seam allows. It keeps a state as bytes alone,
// as another process would have it, and describes types with no word of their layout in memory. It
// counts its calls, and can fail any one of them.
#pragma once

#include <deque>
#include <map>

#include "replay/rules/native.h"

namespace reprise::test {

struct Calls {
  int64_t count = 0;
  int64_t failing = -1;  // Just this one fails, so a caller that overlooks it is found out.

  Status note() {
    if (count++ != failing) return {};
    return fail_with(ErrorCode::kRulesFailed, "the rules crashed");
  }
};

class StatelessContent final : public LoadedContent {
 public:
  StatelessContent(std::unique_ptr<const LoadedContent> inner, Calls& calls)
      : inner_(std::move(inner)), calls_(calls) {}

  [[nodiscard]] std::string_view kind() const override { return "stateless"; }

  [[nodiscard]] Result<OpenReply> start(uint64_t seed, std::string_view setup,
                                        std::string_view key) const override {
    REPRISE_TRY(calls_.note());
    return kept(inner_->start(seed, setup, key), Tick{0});
  }
  [[nodiscard]] Result<OpenReply> open(std::string_view state, Tick tick, Reading::Parts wanted,
                                       Reading& reading) const override {
    REPRISE_TRY(calls_.note());
    return kept(inner_->open(state, tick, wanted, reading), tick);
  }
  [[nodiscard]] Result<OpenReply> adopt(std::string_view state, Tick tick) const override {
    REPRISE_TRY(calls_.note());
    return kept(inner_->adopt(state, tick), tick);
  }
  [[nodiscard]] Result<OpenReply> migrate(const EarlierState& old, Tick tick) const override {
    REPRISE_TRY(calls_.note());
    return kept(inner_->migrate(old, tick), tick);
  }
  [[nodiscard]] Result<ImportReply> import_save(std::string_view file,
                                                uint64_t seed) const override {
    REPRISE_TRY(calls_.note());
    return inner_->import_save(file, seed);
  }
  [[nodiscard]] Result<Issuer> issuer_of(std::string_view command) const override {
    REPRISE_TRY(calls_.note());
    return inner_->issuer_of(command);
  }
  [[nodiscard]] Result<Telling> seat_picture(std::string_view view,
                                             std::span<const LoggedEvent> told) const override {
    REPRISE_TRY(calls_.note());
    return inner_->seat_picture(view, told);
  }
  [[nodiscard]] Result<std::vector<Problem>> audit() const override {
    REPRISE_TRY(calls_.note());
    return inner_->audit();
  }
  [[nodiscard]] Result<std::string> ask(size_t question, std::string_view request,
                                        std::span<const LiveState* const> saves,
                                        const std::function<bool()>& cancelled) const override {
    REPRISE_TRY(calls_.note());
    std::vector<Live> opened;
    std::vector<const LiveState*> states;
    for (const LiveState* save : saves) {
      REPRISE_LET(opened.emplace_back(), static_cast<const State*>(save)->open());
      states.push_back(opened.back().get());
    }
    return inner_->ask(question, request, states, cancelled);
  }

 private:
  using Live = std::unique_ptr<LiveState>;

  class State final : public LiveState {
   public:
    State(const StatelessContent& content, Tick tick) : content_(content), tick_(tick) {}

    Status keep(const LiveState& live) {
      Reading reading;
      REPRISE_TRY(live.read(Reading::kState, reading));
      bytes_ = std::move(reading.state);
      return {};
    }
    [[nodiscard]] Result<Live> open() const {
      Reading nothing;
      REPRISE_LET(OpenReply opened, content_.inner_->open(bytes_, tick_, 0, nothing));
      return std::move(opened.state);
    }

    [[nodiscard]] Live copy() const override { return std::make_unique<State>(*this); }
    Result<PlayReply> play(const PlayRequest& request, Reading& reading) override {
      REPRISE_LET(const Live live, call());
      REPRISE_LET(PlayReply reply, live->play(request, reading));
      for (const TimedCommand& command : request.commands.first(reply.applied))
        tick_ = std::max(tick_, command.tick);
      tick_ = std::max(tick_, reply.refusal ? request.commands[reply.applied].tick : request.until);
      REPRISE_TRY(keep(*live));
      return reply;
    }
    Status read(Reading::Parts wanted, Reading& reading) const override {
      REPRISE_LET(const Live live, call());
      return live->read(wanted, reading);
    }
    [[nodiscard]] Result<RoomReading> look(std::span<const uint32_t> seats) const override {
      REPRISE_LET(const Live live, call());
      return live->look(seats);
    }
    [[nodiscard]] Result<BotChoice> ask_bot(uint64_t seed, uint64_t move,
                                            uint32_t seat) const override {
      REPRISE_LET(const Live live, call());
      return live->ask_bot(seed, move, seat);
    }
    [[nodiscard]] Result<std::optional<std::string>> press(
        std::string_view held, std::string_view pressed) const override {
      REPRISE_LET(const Live live, call());
      return live->press(held, pressed);
    }
    [[nodiscard]] Result<std::string> refunded(const LoadedContent& next) const override {
      REPRISE_LET(const Live live, call());
      return live->refunded(next.kind() == content_.kind()
                                ? *static_cast<const StatelessContent&>(next).inner_
                                : next);
    }
    [[nodiscard]] Result<RecapReply> recap(const LiveState& before,
                                           std::span<const LoggedEvent> notable) const override {
      REPRISE_LET(const Live live, call());
      REPRISE_LET(const Live earlier, static_cast<const State&>(before).open());
      return live->recap(*earlier, notable);
    }
    [[nodiscard]] Result<Interpretation> interpret(std::string_view line,
                                                   Assets assets) const override {
      REPRISE_LET(const Live live, call());
      return live->interpret(line, assets);
    }
    [[nodiscard]] Result<Telling> narrate(std::span<const LoggedEvent> events,
                                          Assets assets) const override {
      REPRISE_LET(const Live live, call());
      return live->narrate(events, assets);
    }

   private:
    [[nodiscard]] Result<Live> call() const {
      REPRISE_TRY(content_.calls_.note());
      return open();
    }

    const StatelessContent& content_;
    Tick tick_;
    std::string bytes_;
  };

  [[nodiscard]] Result<OpenReply> kept(Result<OpenReply> opened, Tick tick) const {
    if (!opened) return opened;
    auto state = std::make_unique<State>(*this, tick);
    REPRISE_TRY(state->keep(*opened->state));
    opened->state = std::move(state);
    return opened;
  }

  std::unique_ptr<const LoadedContent> inner_;
  Calls& calls_;
};

class StatelessBackend final : public RulesBackend {
 public:
  // `calls` must outlive it.
  StatelessBackend(const GameTable& table, Calls& calls)
      : inner_(native_backend(table)), game_(inner_->description()), calls_(calls) {
    for (const Type** type :
         {&game_.setup, &game_.state, &game_.command, &game_.event, &game_.recap})
      forget_layout(*type);
    for (QuestionInfo& question : game_.questions) {
      forget_layout(question.request);
      forget_layout(question.answer);
    }
  }

  [[nodiscard]] const GameDescription& description() const override { return game_; }

  [[nodiscard]] Result<LoadReply> load(std::span<const ContentFile> files) const override {
    REPRISE_TRY(calls_.note());
    REPRISE_LET(LoadReply loaded, inner_->load(files));
    if (loaded.content)
      loaded.content = std::make_unique<StatelessContent>(std::move(loaded.content), calls_);
    return loaded;
  }

 private:
  void forget_layout(const Type*& type) {
    if (type == nullptr) return;
    const auto [entry, is_new] = types_.try_emplace(type, *type);
    Type& copy = entry->second;
    type = &copy;
    if (!is_new) return;
    copy.access = {};
    forget_layout(copy.element);
    std::vector<Field>& fields = fields_.emplace_back(copy.fields().begin(), copy.fields().end());
    copy.first_field = fields.data();
    for (Field& field : fields) {
      field.offset = 0;
      forget_layout(field.type);
    }
  }

  std::unique_ptr<RulesBackend> inner_;
  GameDescription game_;
  Calls& calls_;
  std::map<const Type*, Type> types_;
  std::deque<std::vector<Field>> fields_;
};

}  // namespace reprise::test
