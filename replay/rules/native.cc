#include "replay/rules/native.h"

#include "replay/rules/cipher.h"
#include "replay/rules/native_object.h"
#include "replay/rules/native_scene.h"
#include "sim/kernel/game/old_state.h"

namespace reprise {
namespace {

constexpr std::string_view kNative = "native";

// Bytes that the game's own table wrote, so that any fault in them is the game's.
template <class T>
Result<T> from_rules(Result<T> decoded, std::string_view what) {
  if (decoded) return decoded;
  return fail_with(ErrorCode::kRulesFailed, "the rules made a malformed ", what, ": ",
                   decoded.error().message);
}

Issuer rightful_issuer(const GameTable& table, const NativeObject& command) {
  const bool is_servers =
      table.is_server_command != nullptr && table.is_server_command(command.get());
  return is_servers ? Issuer::kServer : Issuer::kPlayer;
}

using ContentObject = std::unique_ptr<void, void (*)(void*)>;

class NativeContent final : public LoadedContent {
 public:
  NativeContent(const GameTable& game, ContentObject loaded, Catalog ids)
      : table(game), object(std::move(loaded)), catalog(std::move(ids)) {}

  [[nodiscard]] std::string_view kind() const override { return kNative; }
  [[nodiscard]] Result<OpenReply> start(uint64_t seed, std::string_view setup,
                                        std::string_view key) const override;
  [[nodiscard]] Result<OpenReply> open(std::string_view state, Tick tick, Reading::Parts wanted,
                                       Reading& reading) const override;
  [[nodiscard]] Result<OpenReply> adopt(std::string_view state, Tick tick) const override;
  [[nodiscard]] Result<OpenReply> migrate(const EarlierState& old, Tick tick) const override;
  [[nodiscard]] Result<ImportReply> import_save(std::string_view file,
                                                uint64_t seed) const override;
  [[nodiscard]] Result<Issuer> issuer_of(std::string_view command) const override;
  [[nodiscard]] Result<Telling> seat_picture(std::string_view view,
                                             std::span<const LoggedEvent> told) const override;
  [[nodiscard]] Result<std::vector<Problem>> audit() const override;
  [[nodiscard]] Result<std::string> ask(size_t index, std::string_view request,
                                        std::span<const LiveState* const> saves,
                                        const std::function<bool()>& cancelled) const override;

  const GameTable& table;
  const ContentObject object;
  const Catalog catalog;
};

// Events as the table takes them.
struct EventObjects {
  std::vector<NativeObject> objects;
  std::vector<HeardEvent> heard;

  Status decode(const NativeContent& content, std::span<const LoggedEvent> events) {
    objects.reserve(events.size());
    for (const auto& [tick, event] : events) {
      NativeObject& object = objects.emplace_back(content.table.event);
      REPRISE_TRY(from_rules(object.decode(content.catalog, event.data), "event"));
      heard.push_back({tick.count, object.get()});
    }
    return {};
  }
};

class NativeState final : public LiveState {
 public:
  NativeState(const NativeContent& content, Tick tick)
      : content_(content),
        table_(content.table),
        tick_(tick),
        state_(table_.state),
        command_(table_.command) {}

  NativeObject& object() { return state_; }
  [[nodiscard]] Subject subject() const { return {state_.get(), tick_.count}; }

  [[nodiscard]] Status validate() const {
    std::string why;
    if (!table_.validate(content(), subject(), Output::into(why))) return fail("state: ", why);
    return {};
  }

  // After a move to this pack.
  Status settle() {
    if (table_.settle != nullptr) table_.settle(content(), state_.get(), tick_.count);
    return validate();
  }

  [[nodiscard]] std::unique_ptr<LiveState> copy() const override {
    return std::make_unique<NativeState>(*this);
  }

  Result<PlayReply> play(const PlayRequest& request, Reading& reading) override {
    auto hear = [&](int64_t tick, const void* event) {
      request.events.hear(Tick{tick}, encode(*table_.event.type, content_.catalog, event));
    };
    const Listener listener{request.events.level, &hear,
                            [](void* user, int64_t tick, const void* event) {
                              (*static_cast<decltype(hear)*>(user))(tick, event);
                            }};
    PlayReply reply;
    NativeScene scene(table_, content_.catalog,
                      {content(), state_.get(), tick_.count, listener, {}}, request, reply.outbox);
    const auto run_to = [&](Tick target) {
      scene.run_to(target, request.plain);
      tick_ = scene.tick();
    };
    for (const TimedCommand& command : request.commands) {
      run_to(command.tick);
      Result<bool> was_canonical = apply(command, scene);
      if (!was_canonical) {
        reply.refusal = std::move(was_canonical.error().message);
        break;
      }
      if (!*was_canonical) reply.canonical_commands.emplace_back(reply.applied, command_bytes());
      ++reply.applied;
    }
    if (!reply.refusal) run_to(request.until);
    is_lost_ = take_null_secret_drawn() || is_lost_;
    REPRISE_TRY(read(reply.refusal ? Reading::Parts{} : request.wanted, reading));
    return reply;
  }

  Status read(Reading::Parts wanted, Reading& reading) const override {
    if (is_lost_)
      return fail_with(ErrorCode::kRulesFailed, "the rules drew secret dice outside a room");
    const auto wants = [&](Reading::Parts part) { return (wanted & part) != 0; };
    if (wants(Reading::kState)) reading.state = state_.encode(content_.catalog);
    if (wants(Reading::kCap) && table_.cap != nullptr)
      reading.cap = Tick{table_.cap(content(), state_.get())};
    if (wants(Reading::kFinished) && table_.finished != nullptr)
      reading.finished = table_.finished(state_.get());
    if (wants(Reading::kFighter) && table_.fighter != nullptr)
      table_.fighter(content(), state_.get(), &reading.fighter);
    if (wants(Reading::kPicture) && table_.picture != nullptr) {
      reading.picture.clear();
      table_.picture(content(), subject(), Output::into(reading.picture));
    }
    if (wants(Reading::kScores) && table_.scores != nullptr) {
      std::string bytes;
      table_.scores(content(), subject(), Output::into(bytes));
      REPRISE_LET(Scores scores, from_rules(decode<Scores>(bytes), "score"));
      reading.scores = std::move(scores.scores);
    }
    return {};
  }

  [[nodiscard]] Result<RoomReading> look(std::span<const uint32_t> seats) const override {
    const RoomTable& room = table_.room;
    RoomReading reading;
    if (Tick due; room.deadline != nullptr && room.deadline(content(), subject(), &due.count))
      reading.deadline = due;
    for (const uint32_t seat : seats) {
      SeatReading& shown = reading.seats.emplace_back();
      if (room.view != nullptr) {
        NativeObject view(room.view_data);
        room.view(content(), state_.get(), seat, view.get());
        shown.view = view.encode(content_.catalog);
      }
      if (kClientOnly || room.results == nullptr || seat == kSpectator) continue;
      std::string bytes;
      room.results(content(), state_.get(), seat, Output::into(bytes));
      REPRISE_LET(Scores results, from_rules(decode<Scores>(bytes), "result"));
      shown.results = std::move(results.scores);
    }
    return reading;
  }

  [[nodiscard]] Result<BotChoice> ask_bot(uint64_t seed, uint64_t move,
                                          uint32_t seat) const override {
    BotChoice choice;
    int64_t* wait = &choice.wait.count;
    if (seat != 0 && table_.room.bot != nullptr
            ? table_.room.bot(content(), subject(), seat, seed, move, command_.get(), wait)
            : table_.bot(content(), subject(), seed, move, command_.get(), wait))
      choice.command = command_bytes();
    return choice;
  }

  [[nodiscard]] Result<std::optional<std::string>> press(std::string_view held,
                                                         std::string_view pressed) const override {
    if (table_.press == nullptr ||
        !table_.press(content(), state_.get(), Slice::of(held), Slice::of(pressed), command_.get()))
      return std::nullopt;
    return command_bytes();
  }

  [[nodiscard]] Result<std::string> refunded(const LoadedContent& next) const override {
    const auto* native =
        next.kind() == kNative ? static_cast<const NativeContent*>(&next) : nullptr;
    NativeObject state = state_;
    std::string why;
    // Another build's content is opaque to this one's functions.
    if (table_.refund != nullptr && native != nullptr && native->table.refund == table_.refund &&
        !table_.refund(content(), state.get(), native->object.get(), Output::into(why)))
      return fail_with(ErrorCode::kRefused, why);
    return state.encode(content_.catalog);
  }

  [[nodiscard]] Result<RecapReply> recap(const LiveState& before,
                                         std::span<const LoggedEvent> notable) const override {
    EventObjects events;
    REPRISE_TRY(events.decode(content_, notable));
    NativeObject data(table_.recap_data);
    RecapReply reply;
    table_.recap(content(), static_cast<const NativeState&>(before).subject(), subject(),
                 events.heard.data(), events.heard.size(), data.get(), Output::into(reply.text));
    reply.data = data.encode(content_.catalog);
    return reply;
  }

  [[nodiscard]] Result<Interpretation> interpret(std::string_view line,
                                                 Assets assets) const override {
    if (kClientOnly) return Interpretation();
    std::string bytes;
    if (table_.interpret(content(), state_.get(), Slice::of(line), assets, command_.get(),
                         Output::into(bytes)))
      return Interpretation{command_bytes(), {}};
    REPRISE_LET(Telling reply, from_rules(decode<Telling>(bytes), "reply"));
    return Interpretation{std::nullopt, std::move(reply)};
  }

  [[nodiscard]] Result<Telling> narrate(std::span<const LoggedEvent> logged,
                                        Assets assets) const override {
    if (kClientOnly) return Telling();
    EventObjects events;
    REPRISE_TRY(events.decode(content_, logged));
    std::string bytes;
    table_.narrate(content(), state_.get(), events.heard.data(), events.heard.size(), assets,
                   Output::into(bytes));
    return from_rules(decode<Telling>(bytes), "narration");
  }

 private:
  [[nodiscard]] const void* content() const { return content_.object.get(); }
  [[nodiscard]] std::string command_bytes() const { return command_.encode(content_.catalog); }

  // Says whether its bytes were canonical. An error is a refusal.
  Result<bool> apply(const TimedCommand& command, NativeScene& scene) {
    if (command.notice != nullptr) {
      REPRISE_TRY(scene.take(*command.notice));
      return true;
    }
    REPRISE_LET(const bool canonical, command_.decode(content_.catalog, command.bytes));
    if (rightful_issuer(table_, command_) != command.issuer) {
      return fail(command.issuer == Issuer::kPlayer ? "only the server may give this command"
                                                    : "this is not a server command");
    }
    REPRISE_TRY(scene.apply(command_.get(), command.seat));
    return canonical;
  }

  const NativeContent& content_;
  const GameTable& table_;
  Tick tick_;
  NativeObject state_;
  mutable NativeObject command_;  // Scratch, so that a command need not allocate.
  bool is_lost_ = false;
};

Result<OpenReply> NativeContent::start(uint64_t seed, std::string_view setup,
                                       std::string_view key) const {
  NativeObject options(table.setup);
  REPRISE_TRY(at(options.decode(catalog, setup), "setup"));
  auto live = std::make_unique<NativeState>(*this, Tick{0});
  std::string why;
  void* state = live->object().get();
  const bool is_started =
      !key.empty() && table.room.start != nullptr
          ? table.room.start(object.get(), options.get(), secret_of(key), state, Output::into(why))
          : table.start(object.get(), options.get(), seed, state, Output::into(why));
  if (!is_started) return fail(why);
  return OpenReply{std::move(live), options.encode(catalog)};
}

Result<OpenReply> NativeContent::open(std::string_view state, Tick tick, Reading::Parts wanted,
                                      Reading& reading) const {
  auto live = std::make_unique<NativeState>(*this, tick);
  REPRISE_LET(const bool was_canonical, at(live->object().decode(catalog, state), "state"));
  REPRISE_TRY(live->validate());
  REPRISE_TRY(live->read(wanted, reading));
  std::optional<std::string> canonical;
  if (!was_canonical) canonical = live->object().encode(catalog);
  return OpenReply{std::move(live), std::move(canonical)};
}

Result<OpenReply> NativeContent::adopt(std::string_view state, Tick tick) const {
  auto live = std::make_unique<NativeState>(*this, tick);
  REPRISE_TRY(live->object().decode(catalog, state));
  if (const Status valid = live->settle(); !valid)
    return fail_with(ErrorCode::kRefused, "under the new content, ", valid.error().message);
  return OpenReply{std::move(live)};
}

Result<OpenReply> NativeContent::migrate(const EarlierState& old, Tick tick) const {
  const uint32_t version = table.info.rules_version;
  const EarlierSave save{&old.type, Slice::of(old.bytes), old.rules_version, tick.count};
  auto live = std::make_unique<NativeState>(*this, tick);
  void* state = live->object().get();
  if (table.migrate == nullptr) {
    const Status carried = migrate_state(save, {*table.state.type, version, catalog, state}, {});
    if (!carried) return fail_with(ErrorCode::kRefused, carried.error().message);
  } else if (std::string why; !table.migrate(object.get(), &save, state, Output::into(why))) {
    return fail_with(ErrorCode::kRefused, why);
  }
  if (const Status valid = live->settle(); !valid) {
    return fail_with(ErrorCode::kRefused, "under rules ", version, ", ", valid.error().message,
                     "; `migrate` must make the state of rules ", old.rules_version, " valid");
  }
  return OpenReply{std::move(live)};
}

Result<ImportReply> NativeContent::import_save(std::string_view file, uint64_t seed) const {
  if (kClientOnly) return ImportReply();
  NativeObject state(table.state);
  std::string found;
  std::string why;
  if (!table.import_save(object.get(), Slice::of(file), seed, state.get(), Output::into(found),
                         Output::into(why)))
    return fail(why);
  REPRISE_LET(ImportReport report, decode<ImportReport>(found));
  return ImportReply{state.encode(catalog), std::move(report)};
}

Result<Issuer> NativeContent::issuer_of(std::string_view command) const {
  NativeObject decoded(table.command);
  REPRISE_TRY(decoded.decode(catalog, command));
  return rightful_issuer(table, decoded);
}

Result<Telling> NativeContent::seat_picture(std::string_view view,
                                            std::span<const LoggedEvent> told) const {
  if (kClientOnly || table.room.seat_picture == nullptr) return Telling();
  NativeObject shown(table.room.view_data);
  REPRISE_TRY(at(shown.decode(catalog, view), "view"));
  EventObjects events;
  REPRISE_TRY(events.decode(*this, told));
  std::string bytes;
  table.room.seat_picture(object.get(), shown.get(), events.heard.data(), events.heard.size(),
                          Output::into(bytes));
  return from_rules(decode<Telling>(bytes), "seat picture");
}

Result<std::vector<Problem>> NativeContent::audit() const {
  if (kClientOnly) return {};
  std::string bytes;
  if (table.audit != nullptr) table.audit(object.get(), Output::into(bytes));
  REPRISE_LET(LoadReport report, from_rules(decode<LoadReport>(bytes), "audit"));
  return std::move(report.problems);
}

Result<std::string> NativeContent::ask(size_t index, std::string_view request,
                                       std::span<const LiveState* const> saves,
                                       const std::function<bool()>& cancelled) const {
  const Question& question = table.questions[index];
  NativeObject asked(question.request);
  REPRISE_TRY(at(asked.decode(catalog, request), "request"));
  std::vector<Subject> subjects;
  subjects.reserve(saves.size());
  for (const LiveState* save : saves)
    subjects.push_back(static_cast<const NativeState*>(save)->subject());
  const Cancellation cancellation{&cancelled, [](const void* user) {
                                    const auto& check =
                                        *static_cast<const std::function<bool()>*>(user);
                                    return check && check();
                                  }};
  NativeObject answer(question.answer);
  std::string why;
  if (!question.ask(object.get(), asked.get(), subjects.data(), cancellation, answer.get(),
                    Output::into(why))) {
    return cancellation.requested() ? fail_with(ErrorCode::kCancelled, "the question was cancelled")
                                    : at<std::string>(fail(why), "request");
  }
  return answer.encode(catalog);
}

GameDescription describe(const GameTable& table) {
  GameDescription game{.info = table.info,
                       .setup = table.setup.type,
                       .state = table.state.type,
                       .command = table.command.type,
                       .event = table.event.type,
                       .recap = table.recap_data.type,
                       .builtin_files = {table.builtin_files, table.builtin_file_count},
                       .has_fast_path = table.has_fast_path,
                       .has_fighter = table.fighter != nullptr,
                       .imports_saves = table.import_save != nullptr,
                       .takes_typed_lines = table.interpret != nullptr,
                       .has_rooms = table.room.info != nullptr,
                       .view = table.room.view_data.type,
                       .brought = table.room.brought.type,
                       .mail = table.mail.body.type};
  if (game.has_rooms) game.room = *table.room.info;
  for (const Question& question : std::span(table.questions, table.question_count)) {
    game.questions.push_back({question.name, question.doc, question.saves, question.is_long,
                              question.request.type, question.answer.type});
  }
  return game;
}

class NativeBackend final : public RulesBackend {
 public:
  explicit NativeBackend(const GameTable& table) : table_(table), description_(describe(table)) {}

  [[nodiscard]] const GameDescription& description() const override { return description_; }

  [[nodiscard]] Result<LoadReply> load(std::span<const ContentFile> files) const override {
    std::vector<FileSlice> slices;
    slices.reserve(files.size());
    for (const ContentFile& file : files)
      slices.push_back({Slice::of(file.name), Slice::of(file.data.data)});
    std::string bytes;
    ContentObject object(table_.load(slices.data(), slices.size(), Output::into(bytes)),
                         table_.unload);
    LoadReply reply;
    // A report quotes the files, so one that does not read is the pack's fault and not the rules'.
    if (Result<LoadReport> report = decode<LoadReport>(bytes)) {
      reply.report = std::move(*report);
    } else {
      reply.report.problems.push_back({"", "", report.error().message});
    }
    if (object && reply.report.problems.empty())
      reply.content =
          std::make_unique<NativeContent>(table_, std::move(object), reply.report.catalog);
    return reply;
  }

 private:
  const GameTable table_;
  GameDescription description_;
};

}  // namespace

std::unique_ptr<RulesBackend> native_backend(const GameTable& table) {
  return std::make_unique<NativeBackend>(table);
}

}  // namespace reprise
