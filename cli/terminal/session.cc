#include "cli/terminal/session.h"

#include <filesystem>

#include "replay/file/playback.h"
#include "service/simulator/convert.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::cli {
namespace {

bool exists(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown);
}

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find(' '));
  line = trim(line.substr(word.size()));
  return word;
}

}  // namespace

Result<v1::Payload> new_game(App& app) {
  const Options& o = app.options;
  v1::NewSaveRequest request;
  request.set_game(o.game);
  if (o.seed) request.set_seed(*o.seed);
  if (!o.setup.empty()) {
    REPRISE_LET(*request.mutable_setup(), inline_or_file(o.setup).and_then(payload_of));
  }
  return app.call<v1::NewSaveResponse>(request, {{"setup", o.setup}})
      .map(&v1::NewSaveResponse::save);
}

Result<std::unique_ptr<Sitting>> Sitting::open(App& app, const std::string& save_path) {
  const Options& o = app.options;
  const bool resuming = exists(save_path);
  if (resuming && (o.seed || !o.setup.empty()))
    return fail(save_path,
                ": it exists and would be resumed; for a new game, give another name with --save");
  std::unique_ptr<Sitting> sitting(new Sitting(app, save_path));
  REPRISE_LET(const v1::Payload payload, resuming ? read_payload(save_path) : new_game(app));
  REPRISE_LET(Simulator::Opened opened, at(app.sim.open(payload, sitting->budget_), save_path));
  if (opened.save.game != o.game)
    return fail(save_path, ": it is a save of ", opened.save.game, ", not of ", o.game);
  sitting->start_ = std::move(opened.save);
  sitting->runner_ = std::move(opened.runner);
  sitting->replay_path_ = o.replay;
  for (int n = 1; sitting->replay_path_.empty(); ++n) {
    if (const std::string path = cat(o.game, '-', n, ".replay"); !exists(path))
      sitting->replay_path_ = path;
  }
  sitting->begin_recording();
  return sitting;
}

void Sitting::begin_recording() {
  recorder_.emplace(*runner_, start_,
                    Recording{.embed_content = runner_->pack()->source != ContentSource::kBuiltIn});
  recorded_.clear();
  file_.close();
}

Status Sitting::append(std::string_view bytes) {
  if (!file_.is_open()) file_.open(replay_path_, std::ios::binary | std::ios::trunc);
  recorded_ += bytes;
  if (!(file_ << bytes << std::flush)) return system_failure("write", replay_path_);
  return {};
}

Status Sitting::write_save() {
  v1::Payload save;
  save.set_data(encode(runner_->child_of(start_)));
  Outputs outputs;
  REPRISE_TRY(app_.add_save(outputs, save_path_, save));
  return outputs.commit();
}

Status Sitting::checkpoint() {
  REPRISE_TRY(write_save());
  recorder_->writer().flush();
  return append(recorder_->writer().take());
}

Status Sitting::rewind_to(Tick tick) {
  const std::string whole = recorded_ + recorder_->finish(*runner_);
  REPRISE_LET(const ReplayFile file, ReplayFile::open(whole));
  REPRISE_LET(Playback playback, Playback::begin({file, app_.library(), budget_}));
  runner_ = playback.runner();
  begin_recording();
  playback.runner().record_to(&*recorder_);
  REPRISE_TRY(playback.play_to(std::max(tick, file.first_tick())));
  runner_ = playback.runner();
  return checkpoint();
}

Status Sitting::close() {
  REPRISE_TRY(write_save());
  return append(recorder_->finish(*runner_));
}

Result<std::string> parse_command(const Type& command, std::string_view line) {
  line = trim(line);
  if (line.starts_with('{'))
    return parse_json(line).and_then(
        [&](const Json& json) { return json_to_bytes(command, json); });
  const std::string_view name = take_word(line);
  REPRISE_LET(const size_t index, require_field(command, name));
  const Type& arguments = *command.fields()[index].type;
  Json json = Json::object();
  Json& given = json.add(std::string(name), Json::object());
  for (size_t position = 0; !line.empty(); ++position) {
    // The last argument may have spaces in it, as a name does.
    const bool is_last = position + 1 == arguments.field_count;
    const std::string_view word = is_last ? std::exchange(line, {}) : take_word(line);
    if (const size_t equals = word.find('='); equals != std::string_view::npos) {
      given.add(std::string(word.substr(0, equals)),
                Json::string(std::string(word.substr(equals + 1))));
    } else if (position < arguments.field_count) {
      given.add(arguments.fields()[position].name, Json::string(std::string(word)));
    } else {
      return fail(name, " takes no ", quote(word));
    }
  }
  return json_to_bytes(command, json);
}

}  // namespace reprise::cli
