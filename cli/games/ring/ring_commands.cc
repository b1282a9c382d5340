// bout and odds.
#include <limits>

#include "cli/app.h"
#include "cli/games/ring/draw_bout.h"
#include "cli/io/lines.h"
#include "cli/io/print.h"
#include "service/games/ring/bout_message.h"
#include "service/simulator/convert.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/names.h"

namespace reprise::cli {
namespace {

// A fighter's figures, or a save.
using Side = std::variant<v1::Fighter, v1::Payload>;

Result<Side> side_from_json(Json json) {
  if (json.find("game") != nullptr || json.find("state") != nullptr)
    return payload_of(print_json(json));
  // These travel with a fighter, and have no effect.
  std::erase_if(json.items, [](const Json& member) {
    return same_name(member.key, "name") || same_name(member.key, "style");
  });
  REPRISE_LET(const std::string bytes, json_to_bytes(kTypeOf<Fighter>, json));
  return decode<Fighter>(bytes).map(fighter_message);
}

Result<Side> read_side(const std::string& argument) {
  REPRISE_LET(const std::string file, inline_or_file(argument));
  REPRISE_LET(v1::Payload payload, at(payload_of(file), argument));
  if (!payload.has_json()) return payload;
  return at(parse_json(payload.json()).and_then(side_from_json), argument);
}

template <class Request>
void set_sides(Request& request, const Side& caller, const Side& called) {
  if (const auto* save = std::get_if<v1::Payload>(&caller)) *request.mutable_caller_save() = *save;
  if (const auto* save = std::get_if<v1::Payload>(&called)) *request.mutable_called_save() = *save;
  if (const auto* figures = std::get_if<v1::Fighter>(&caller)) *request.mutable_caller() = *figures;
  if (const auto* figures = std::get_if<v1::Fighter>(&called)) *request.mutable_called() = *figures;
}

template <class Request>
Status read_sides(const Options& o, Request& request) {
  REPRISE_LET(const Side caller, read_side(o.file));
  REPRISE_LET(const Side called, read_side(o.second_file));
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
  REPRISE_LET(const Side caller, at(member("caller").and_then(side_from_json), "caller"));
  REPRISE_LET(const Side called, at(member("called").and_then(side_from_json), "called"));
  v1::ResolveBoutRequest request;
  request.set_seed(static_cast<uint32_t>(number));
  set_sides(request, caller, called);
  return request;
}

// Prints one line for each, and returns whether all could be fought.
Result<bool> fight_lines(App& app, std::span<const JsonLine> lines) {
  v1::BatchResolveBoutsRequest batch;
  std::vector<std::string> errors;
  for (const JsonLine& line : lines) {
    Result<v1::ResolveBoutRequest> request = bout_from_line(line.json);
    errors.push_back(request ? "" : request.error().message);
    if (!request) continue;
    request->set_omit_blows(!app.options.json);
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
      complain(cat(input_name(app.options.batch), ": line ", lines[i].number, ": ", errors[i]));
      if (app.options.json) print_error_line(errors[i]);
    } else if (app.options.json) {
      REPRISE_TRY(print_reply(fought->response()));
    } else {
      say("line ", lines[i].number, ": ", describe_ending(fought->response()));
    }
  }
  return std::ranges::all_of(errors, &std::string::empty);
}

Result<Exit> bout_batch(App& app) {
  if (!app.options.replay.empty()) return fail("--replay records one bout, not a --batch");
  Exit exit = Exit::kDone;
  REPRISE_TRY(for_each_batch(app.options.batch, [&](const std::vector<JsonLine>& lines) {
    return fight_lines(app, lines).map([&](bool all) { exit = all ? exit : Exit::kFailed; });
  }));
  return exit;
}

}  // namespace

Result<Exit> bout(App& app) {
  const Options& o = app.options;
  if (!o.batch.empty()) return bout_batch(app);
  if (o.second_file.empty() || !o.seed)
    return fail("give two fighters and --seed N, or else --batch FILE");
  v1::ResolveBoutRequest request;
  REPRISE_TRY(read_sides(o, request));
  request.set_seed(static_cast<uint32_t>(*o.seed));
  app.ask_for_replay(request);
  REPRISE_LET(auto reply, app.call<v1::ResolveBoutResponse>(
                              request, {{"caller", o.file}, {"called", o.second_file}}));
  REPRISE_TRY(write_file(o.replay, reply.replay()));
  reply.clear_replay();
  if (o.json) REPRISE_TRY(print_reply(reply));
  if (!o.json) draw_bout(reply);
  return Exit::kDone;
}

Result<Exit> odds(App& app) {
  const Options& o = app.options;
  v1::EstimateOddsRequest request;
  REPRISE_TRY(read_sides(o, request));
  request.set_bouts(static_cast<uint32_t>(*o.count));
  request.set_plain(o.plain);
  REPRISE_LET(const auto reply, app.call<v1::EstimateOddsResponse>(
                                    request, {{"caller", o.file}, {"called", o.second_file}}));
  if (o.json) REPRISE_TRY(print_reply(reply));
  if (!o.json) {
    say("the caller wins ", with_commas(reply.caller_wins()), " of ",
        counted(reply.bouts(), "bout"), ": ",
        format_scaled(mul_div_nearest(reply.caller_wins(), 10'000, reply.bouts()), 2), '%');
  }
  return Exit::kDone;
}

}  // namespace reprise::cli
