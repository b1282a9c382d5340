// bout and odds.
#include <limits>

#include "cli/app_command.h"
#include "cli/games/games.h"
#include "cli/games/ring/demo.h"
#include "cli/games/ring/draw_bout.h"
#include "cli/io/lines.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "service/games/ring/bout_message.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/names.h"

namespace reprise::cli {
namespace {

using FighterOrSave = std::variant<v1::Fighter, v1::Payload>;

Result<FighterOrSave> side_from_json(Json json) {
  if (json.find("game") != nullptr || json.find("state") != nullptr)
    return payload_of(print_json(json));
  // These travel with a fighter, and have no effect.
  std::erase_if(json.items, [](const Json& member) {
    return same_name(member.key, "name") || same_name(member.key, "style");
  });
  REPRISE_LET(const std::string bytes, json_to_bytes(kTypeOf<Fighter>, json));
  return decode<Fighter>(bytes).map(fighter_message);
}

Result<FighterOrSave> read_side(const std::string& argument) {
  REPRISE_LET(const std::string file, inline_or_file(argument));
  REPRISE_LET(v1::Payload payload, at(payload_of(file), argument));
  if (!payload.has_json()) return payload;
  return at(parse_json(payload.json()).and_then(side_from_json), argument);
}

template <class Request>
void set_sides(Request& request, const FighterOrSave& caller, const FighterOrSave& called) {
  if (const auto* save = std::get_if<v1::Payload>(&caller)) *request.mutable_caller_save() = *save;
  if (const auto* save = std::get_if<v1::Payload>(&called)) *request.mutable_called_save() = *save;
  if (const auto* figures = std::get_if<v1::Fighter>(&caller)) *request.mutable_caller() = *figures;
  if (const auto* figures = std::get_if<v1::Fighter>(&called)) *request.mutable_called() = *figures;
}

template <class Request>
Status read_sides(Request& request, const std::string& caller_argument,
                  const std::string& called_argument) {
  REPRISE_LET(const FighterOrSave caller, read_side(caller_argument));
  REPRISE_LET(const FighterOrSave called, read_side(called_argument));
  set_sides(request, caller, called);
  return {};
}

Result<v1::ResolveBoutRequest> bout_from_line(const Json& line) {
  const auto member = [&](std::string_view key) -> Result<Json> {
    const auto named = [&](const Json& item) { return same_name(item.key, key); };
    const auto found = std::ranges::find_if(line.items, named);
    if (found == line.items.end()) return fail("the key ", quote(key), " is missing");
    if (std::ranges::count_if(line.items, named) > 1)
      return fail("the key ", quote(key), " is given twice");
    return *found;
  };
  REPRISE_LET(const Json seed, member("seed"));
  REPRISE_LET(const uint64_t number, at(parse_unsigned(seed.text), "seed"));
  if (number > std::numeric_limits<uint32_t>::max())
    return fail("seed: ", number, " is not below 2^32");
  REPRISE_LET(const FighterOrSave caller, at(member("caller").and_then(side_from_json), "caller"));
  REPRISE_LET(const FighterOrSave called, at(member("called").and_then(side_from_json), "called"));
  v1::ResolveBoutRequest request;
  request.set_seed(static_cast<uint32_t>(number));
  set_sides(request, caller, called);
  return request;
}

// Prints one line for each, and returns whether all could be fought.
Result<bool> fight_lines(App& app, const std::string& path, std::span<const JsonLine> lines) {
  v1::BatchResolveBoutsRequest batch;
  std::vector<std::string> errors;
  for (const JsonLine& line : lines) {
    Result<v1::ResolveBoutRequest> request = bout_from_line(line.json);
    errors.push_back(request ? "" : request.error().message);
    if (!request) continue;
    request->set_omit_blows(!app.json());
    *batch.add_requests() = std::move(*request);
  }
  REPRISE_LET(const auto reply, app.call<v1::BatchResolveBoutsResponse>(batch));
  if (reply.results_size() != batch.requests_size())
    return fail("the server's reply is incomplete");
  auto result = reply.results().begin();
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto* fought = errors[i].empty() ? &*result++ : nullptr;
    if (fought != nullptr) errors[i] = fought->status().message();
    if (!errors[i].empty()) {
      complain(cat(input_name(path), ": line ", lines[i].number, ": ", errors[i]));
      if (app.json()) print_error_line(errors[i]);
    } else if (app.json()) {
      REPRISE_TRY(print_reply(fought->response()));
    } else {
      say("line ", lines[i].number, ": ", describe_ending(fought->response()));
    }
  }
  return std::ranges::all_of(errors, &std::string::empty);
}

constexpr const char* kCallerHelp =
    R"(A save, or a fighter: {"attack", "strength", "defence", "swingTicks", "maxHp"})";
constexpr const char* kCalledHelp = "Likewise, for the called";

struct BoutCommand : CallCommand {
  static constexpr Help kHelp = {"bout", "Fight a bout",
                                 "bout hero.save rival.save --seed 42 --replay bout.replay"};

  std::string caller;
  std::string called;
  std::optional<uint64_t> seed;
  std::string batch;
  RecordingFlags recording;

  void add_flags(Flags& flags) override {
    flags.text("A", caller, "", kCallerHelp);
    flags.text("B", called, "", kCalledHelp);
    flags.number("--seed", seed, 0, kMaxUint32, "The bout's seed");
    flags.text("--batch", batch, "FILE", R"(Fight each line of {"seed", "caller", "called"})")
        .excludes("A")
        .excludes("--seed");
    recording.declare(flags);
  }

  Result<Exit> run(App& app) override {
    if (!batch.empty()) return fight_batch(app);
    if (called.empty() || !seed)
      return fail("give two fighters and --seed N, or else --batch FILE");
    v1::ResolveBoutRequest request;
    REPRISE_TRY(read_sides(request, caller, called));
    request.set_seed(static_cast<uint32_t>(*seed));
    recording.ask_in(request);
    REPRISE_LET(auto reply, app.call<v1::ResolveBoutResponse>(
                                request, {{"caller", caller}, {"called", called}}));
    REPRISE_TRY(write_file(recording.path, reply.replay()));
    reply.clear_replay();
    if (app.json()) REPRISE_TRY(print_reply(reply));
    if (!app.json()) draw_bout(reply);
    return Exit::kDone;
  }

  Result<Exit> fight_batch(App& app) const {
    if (!recording.path.empty()) return fail("--replay records one bout, not a --batch");
    Exit exit = Exit::kDone;
    REPRISE_TRY(for_each_batch(batch, [&](const std::vector<JsonLine>& lines) {
      return fight_lines(app, batch, lines).map([&](bool all) {
        exit = all ? exit : Exit::kFailed;
      });
    }));
    return exit;
  }
};

struct OddsCommand : CallCommand {
  static constexpr Help kHelp = {"odds", "Count wins over the seeds 0 to N - 1",
                                 "odds hero.save rival.save --bouts 1000000"};

  std::string caller;
  std::string called;
  uint64_t bouts = 0;
  bool plain = false;

  void add_flags(Flags& flags) override {
    flags.argument("A", caller, kCallerHelp);
    flags.argument("B", called, kCalledHelp);
    flags.number("--bouts", bouts, 1, kMaxUint32, "How many to fight").required();
    declare_plain(flags, plain);
  }

  Result<Exit> run(App& app) override {
    v1::EstimateOddsRequest request;
    REPRISE_TRY(read_sides(request, caller, called));
    request.set_bouts(static_cast<uint32_t>(bouts));
    request.set_plain(plain);
    REPRISE_LET(const auto reply, app.call<v1::EstimateOddsResponse>(
                                      request, {{"caller", caller}, {"called", called}}));
    if (app.json()) REPRISE_TRY(print_reply(reply));
    if (!app.json()) {
      say("the caller wins ", with_commas(reply.caller_wins()), " of ",
          counted(reply.bouts(), "bout"), ": ",
          format_scaled(mul_div_nearest(reply.caller_wins(), 10'000, reply.bouts()), 2), '%');
    }
    return Exit::kDone;
  }
};

}  // namespace

GameCommands ring_commands() {
  const auto add_section = [](CommandTree& program) {
    program.next_heading = "The ring";
    program.add<BoutCommand>();
    program.add<OddsCommand>();
  };
  return {.add_section = add_section, .show_demo = show_ring_demo};
}

}  // namespace reprise::cli
