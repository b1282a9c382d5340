// A state is kept here, as its text, and goes out with each request. So a copy costs no call, and
// a call that fails loses nothing.
#include "replay/rules/script_content.h"

#include <algorithm>
#include <array>

#include "replay/rules/script_reply.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/base/sort.h"
#include "sim/kernel/schema/script_json.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

class ScriptRequest {
 public:
  explicit ScriptRequest(const char* call, std::string_view state = {}) : state_(state) {
    with("call", call);
  }

  ScriptRequest& with(const char* key, Json value) {
    header_.add(key, std::move(value));
    return *this;
  }
  ScriptRequest& with(const char* key, std::string_view text) {
    return with(key, Json::string(std::string(text)));
  }
  ScriptRequest& with(const char* key, Tick tick) { return with(key, Json::number(tick.count)); }

  ScriptRequest& with_key(std::string_view key) {
    return key.empty() ? *this : with("key", to_base64(key));
  }

  ScriptRequest& wanting(Reading::Parts wanted) {
    constexpr std::array kParts = {
        std::pair(Reading::kCap, "cap"), std::pair(Reading::kFinished, "finished"),
        std::pair(Reading::kScores, "scores"), std::pair(Reading::kPicture, "picture")};
    Json names = Json::array();
    for (const auto& [part, name] : kParts) {
      if ((wanted & part) != 0) names.items.push_back(Json::string(name));
    }
    return with("want", std::move(names));
  }

  [[nodiscard]] std::string text() const {
    return cat(print_json(header_), state_.empty() ? "" : "\n", state_);
  }

 private:
  Json header_ = Json::object();
  std::string_view state_;
};

// Bytes that are not text would arrive altered, and might then be taken. No rules take these.
std::string_view text_or_malformed(std::string_view message) {
  return is_utf8(message) ? message : "(not UTF-8)";
}

Json events_to_json(std::span<const LoggedEvent> logged) {
  Json events = Json::array();
  for (const auto& [tick, event] : logged)
    events.items.emplace_back(Json::array()).items = {Json::number(tick.count),
                                                      Json::string(event.data)};
  return events;
}

class ScriptContent final : public LoadedContent {
 public:
  ScriptContent(const ScriptLink& link, const GameDescription& game, uint32_t number, Json files)
      : link_(link), game_(game), number_(number), files_(std::move(files)) {}

  Result<ScriptReply> call(ScriptRequest& request,
                           const std::function<bool()>& cancelled = {}) const {
    request.with("pack", Json::number(number_));
    Result<ScriptReply> reply = link_.call(request.text(), cancelled).and_then(ScriptReply::parse);
    if (!reply || !reply->flag("needsFiles")) return reply;
    return link_.call(request.with("files", files_).text(), cancelled).and_then(ScriptReply::parse);
  }

  // For a call to which the rules have no way to say no.
  Result<ScriptReply> demand(ScriptRequest& request) const {
    Result<ScriptReply> reply = call(request);
    if (!reply) reply.error().code = ErrorCode::kRulesFailed;
    return reply;
  }

  [[nodiscard]] std::string_view kind() const override { return "script"; }
  [[nodiscard]] Result<OpenReply> start(uint64_t seed, std::string_view setup,
                                        std::string_view key) const override;
  [[nodiscard]] Result<OpenReply> open(std::string_view state, Tick tick, Reading::Parts wanted,
                                       Reading& reading) const override;

  [[nodiscard]] Result<OpenReply> adopt(std::string_view state, Tick tick) const override {
    ScriptRequest request("adopt", state);
    return take_over(request, tick);
  }

  [[nodiscard]] Result<OpenReply> migrate(const EarlierState& old, Tick tick) const override {
    // The earlier rules may have been C++.
    REPRISE_LET(const Json json, bytes_to_json(old.type, old.bytes));
    const std::string state = script_text(json);
    return take_over(
        ScriptRequest("adopt", state).with("fromVersion", Json::number(old.rules_version)), tick);
  }

  [[nodiscard]] Result<ImportReply> import_save(std::string_view file,
                                                uint64_t seed) const override {
    if (kClientOnly) return ImportReply();
    REPRISE_LET(const Json json, parse_json(file));
    REPRISE_LET(
        ScriptReply reply,
        call(ScriptRequest("import").with("seed", cat(seed)).with("file", print_json(json))));
    ImportReply imported;
    REPRISE_LET(imported.state, reply.take_state());
    REPRISE_LET(imported.report.tick.count, reply.integer("tick"));
    REPRISE_LET(imported.report.time_ms, reply.integer("timeMs"));
    for (const Json& note : reply.list("notes")) imported.report.notes.push_back(note.text);
    return imported;
  }

  [[nodiscard]] Result<Issuer> issuer_of(std::string_view command) const override {
    REPRISE_LET(const ScriptReply reply,
                call(ScriptRequest("issuer").with("command", text_or_malformed(command))));
    return reply.flag("server") ? Issuer::kServer : Issuer::kPlayer;
  }

  [[nodiscard]] Result<Telling> seat_picture(std::string_view view,
                                             std::span<const LoggedEvent> told) const override {
    if (game_.view == nullptr) return Telling();
    REPRISE_LET(const ScriptReply reply, demand(ScriptRequest("seatPicture")
                                                    .with("view", text_or_malformed(view))
                                                    .with("events", events_to_json(told))));
    return Telling{reply.text("text")};
  }

  [[nodiscard]] Result<std::vector<Problem>> audit() const override {
    if (kClientOnly) return {};
    ScriptRequest request("audit");
    REPRISE_LET(const ScriptReply reply, demand(request));
    return reply.problems();
  }

  [[nodiscard]] Result<std::string> ask(size_t question, std::string_view request,
                                        std::span<const LiveState* const> saves,
                                        const std::function<bool()>& cancelled) const override;

 private:
  Result<OpenReply> take_over(ScriptRequest& request, Tick tick) const;

  const ScriptLink& link_;
  const GameDescription& game_;
  uint32_t number_;
  Json files_;
};

void add_notice(const Notice& notice, Json& order) {
  constexpr std::array kNames = {"",     "join",        "leave",  "close",
                                 "mail", "assuredMail", "return", "takeBack"};
  order.add("notice", Json::string(kNames[static_cast<size_t>(notice.kind)]));
  order.add("seat", Json::number(notice.seat));
  order.add("body", Json::string(notice.body));
  order.add("fromGame", Json::string(notice.from_game));
  order.add("fromRoom", Json::string(notice.from_room));
}

Json commands_to_json(std::span<const TimedCommand> commands) {
  Json list = Json::array();
  for (const TimedCommand& command : commands) {
    Json& one = list.items.emplace_back(Json::object());
    one.add("tick", Json::number(command.tick.count));
    if (command.notice != nullptr) {
      add_notice(*command.notice, one);
      continue;
    }
    if (command.seat != 0) one.add("seat", Json::number(command.seat));
    one.add("command", Json::string(std::string(text_or_malformed(command.bytes))));
    if (command.issuer == Issuer::kServer) one.add("server", Json::boolean(true));
  }
  return list;
}

Result<PlayReply> what_was_played(const ScriptReply& reply, size_t command_count) {
  PlayReply played;
  REPRISE_LET(const int64_t applied, reply.integer("applied"));
  played.applied = static_cast<size_t>(applied);
  if (reply.has("refusal")) played.refusal = printable(reply.text("refusal"));
  played.threw = played.refusal && reply.flag("threw");
  if (played.refusal ? played.applied >= command_count : played.applied != command_count)
    return malformed_reply("applied");
  REPRISE_LET(auto rewritten, reply.pairs("rewritten"));
  for (auto& [index, command] : rewritten)
    played.canonical_commands.emplace_back(static_cast<size_t>(index), std::move(command));
  REPRISE_LET(played.outbox, reply.outbox());
  return played;
}

class ScriptState final : public LiveState {
 public:
  ScriptState(const ScriptContent& content, std::string state, Tick tick)
      : content_(content), state_(std::move(state)), tick_(tick) {}

  [[nodiscard]] Json to_json() const {
    Json json = Json::object();
    json.add("tick", Json::number(tick_.count));
    json.add("state", Json::string(state_));
    return json;
  }

  [[nodiscard]] std::unique_ptr<LiveState> copy() const override {
    return std::make_unique<ScriptState>(*this);
  }

  Result<PlayReply> play(const PlayRequest& asked, Reading& reading) override {
    ScriptRequest request = about("play");
    request.with("until", asked.until)
        .with("commands", commands_to_json(asked.commands))
        .with_key(asked.key);
    if (asked.plain) request.with("plain", Json::boolean(true));
    if (asked.events.level != Listening::kNone)
      request.with("listen", asked.events.level == Listening::kAll ? "all" : "notable");
    const bool hears_chances = !kClientOnly && asked.events.hear_chance;
    if (hears_chances) request.with("chances", Json::boolean(true));
    REPRISE_LET(ScriptReply reply, content_.demand(request.wanting(asked.wanted)));
    REPRISE_LET(PlayReply played, what_was_played(reply, asked.commands.size()));
    REPRISE_LET(const auto events, reply.pairs("events"));
    if (!played.refusal) REPRISE_TRY(reply.read(asked.wanted, reading));
    REPRISE_LET(state_, reply.take_state());

    for (const TimedCommand& command : asked.commands.first(played.applied))
      tick_ = std::max(tick_, command.tick);
    tick_ = std::max(tick_, played.refusal ? asked.commands[played.applied].tick : asked.until);
    if ((asked.wanted & Reading::kState) != 0) reading.state = state_;
    for (const auto& [tick, event] : events) {
      if (asked.events.hear) asked.events.hear(Tick{tick}, event);
    }
    if (hears_chances) {
      REPRISE_LET(const std::vector<KeptChance> chances, reply.chances());
      for (const KeptChance& kept : chances) asked.events.hear_chance(kept.tick, kept.chance());
    }
    return played;
  }

  Status read(Reading::Parts wanted, Reading& reading) const override {
    if ((wanted & Reading::kState) != 0) reading.state = state_;
    if ((wanted & ~(Reading::kState | Reading::kFighter)) == 0) return {};
    REPRISE_LET(const ScriptReply reply, content_.demand(about("read").wanting(wanted)));
    return reply.read(wanted, reading);
  }

  [[nodiscard]] Result<RoomReading> look(std::span<const uint32_t> seats) const override {
    Json numbers = Json::array();
    for (const uint32_t seat : seats) numbers.items.push_back(Json::number(seat));
    REPRISE_LET(const ScriptReply reply,
                content_.demand(about("look").with("seats", std::move(numbers))));
    REPRISE_LET(RoomReading reading, reply.room_reading());
    if (reading.seats.size() != seats.size()) return malformed_reply("seats");
    return reading;
  }

  [[nodiscard]] Result<BotChoice> ask_bot(uint64_t seed, uint64_t move,
                                          uint32_t seat) const override {
    REPRISE_LET(const ScriptReply reply, content_.demand(about("bot")
                                                             .with("seed", cat(seed))
                                                             .with("move", cat(move))
                                                             .with("seat", Json::number(seat))));
    REPRISE_LET(const int64_t wait, reply.integer("wait"));
    return BotChoice{reply.optional_text("command"), Tick{wait}};
  }

  [[nodiscard]] Result<std::optional<std::string>> press(std::string_view held,
                                                         std::string_view pressed) const override {
    REPRISE_LET(const ScriptReply reply,
                content_.demand(about("press").with("held", held).with("pressed", pressed)));
    return reply.optional_text("command");
  }

  // A script makes its refunds as it settles.
  [[nodiscard]] Result<std::string> refunded(const LoadedContent& /*next*/) const override {
    return state_;
  }

  [[nodiscard]] Result<RecapReply> recap(const LiveState& before,
                                         std::span<const LoggedEvent> notable) const override {
    REPRISE_LET(
        const ScriptReply reply,
        content_.demand(about("recap")
                            .with("before", static_cast<const ScriptState&>(before).to_json())
                            .with("events", events_to_json(notable))));
    RecapReply told{reply.text("data"), reply.text("text")};
    // More lines may be added to it.
    if (!told.text.empty() && !told.text.ends_with('\n')) told.text += '\n';
    return told;
  }

  [[nodiscard]] Result<Interpretation> interpret(std::string_view /*line*/,
                                                 Assets /*assets*/) const override {
    return fail("a script takes no typed lines");
  }
  [[nodiscard]] Result<Telling> narrate(std::span<const LoggedEvent> /*events*/,
                                        Assets /*assets*/) const override {
    return fail("a script takes no typed lines");
  }

 private:
  [[nodiscard]] ScriptRequest about(const char* call) const {
    ScriptRequest request(call, state_);
    request.with("tick", tick_);
    return request;
  }

  const ScriptContent& content_;
  std::string state_;
  Tick tick_;
};

Result<OpenReply> ScriptContent::start(uint64_t seed, std::string_view setup,
                                       std::string_view key) const {
  REPRISE_LET(ScriptReply reply, call(ScriptRequest("start")
                                          .with("seed", cat(seed))
                                          .with("setup", text_or_malformed(setup))
                                          .with_key(key)));
  REPRISE_LET(std::string state, reply.take_state());
  return OpenReply{std::make_unique<ScriptState>(*this, std::move(state), Tick{0}),
                   reply.optional_text("setup")};
}

Result<OpenReply> ScriptContent::open(std::string_view state, Tick tick, Reading::Parts wanted,
                                      Reading& reading) const {
  if (state.empty() || !is_utf8(state)) return fail("state: it is not JSON");
  REPRISE_LET(const ScriptReply reply,
              call(ScriptRequest("open", state).with("tick", tick).wanting(wanted)));
  REPRISE_TRY(reply.read(wanted, reading));
  if ((wanted & Reading::kState) != 0) reading.state = state;
  return OpenReply{std::make_unique<ScriptState>(*this, std::string(state), tick)};
}

Result<OpenReply> ScriptContent::take_over(ScriptRequest& request, Tick tick) const {
  Result<ScriptReply> reply = call(request.with("tick", tick));
  REPRISE_TRY(unless_rules_failed(reply));
  if (!reply) return fail_with(ErrorCode::kRefused, reply.error().message);
  REPRISE_LET(std::string state, reply->take_state());
  return OpenReply{std::make_unique<ScriptState>(*this, std::move(state), tick)};
}

Result<std::string> ScriptContent::ask(size_t question, std::string_view request,
                                       std::span<const LiveState* const> saves,
                                       const std::function<bool()>& cancelled) const {
  Json about = Json::array();
  for (const LiveState* save : saves)
    about.items.push_back(static_cast<const ScriptState*>(save)->to_json());
  REPRISE_LET(const ScriptReply reply, call(ScriptRequest("ask")
                                                .with("question", game_.questions[question].name)
                                                .with("request", text_or_malformed(request))
                                                .with("saves", std::move(about)),
                                            cancelled));
  return reply.text("answer");
}

// The files that are text, by name, in the one spelling that the rules see and the hash covers.
Json script_files(std::span<const ContentFile> files, std::vector<Problem>& problems) {
  Json texts = Json::object();
  for (const auto& [name, bytes] : files) {
    if (!name.ends_with(".json")) {
      std::string text = normalise_text(bytes.data);
      if (is_utf8(text)) texts.add(name, Json::string(std::move(text)));
    } else if (const Result<Json> json = parse_json(bytes.data)) {
      texts.add(name, Json::string(script_text(*json)));
    } else {
      problems.push_back({name, "", json.error().message});
    }
  }
  sort_by(texts.items, &Json::key);
  return texts;
}

}  // namespace

Result<LoadReply> load_script_content(const ScriptLink& link, const GameDescription& game,
                                      uint32_t number, std::span<const ContentFile> files) {
  LoadReply loaded;
  LoadReport& report = loaded.report;
  const Json texts = script_files(files, report.problems);
  if (!report.problems.empty()) return loaded;
  auto content = std::make_unique<ScriptContent>(link, game, number, texts);
  REPRISE_LET(const ScriptReply reply, content->demand(ScriptRequest("load").with("files", texts)));
  report.problems = reply.problems();
  if (!report.problems.empty()) return loaded;
  // Of every file, since the rules can tell which are there without reading them.
  report.hash = hash_bytes(script_text(texts));
  const std::span read = reply.list("read");
  for (const Json& file : texts.items) {
    if (file.key.ends_with(".json") && std::ranges::find(read, file.key, &Json::text) == read.end())
      report.unread.push_back({file.key, "", "is not read"});
  }
  loaded.content = std::move(content);
  return loaded;
}

}  // namespace reprise
