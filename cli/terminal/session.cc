#include "cli/terminal/session.h"

#include <filesystem>

#include "cli/io/payloads.h"
#include "replay/file/playback.h"

namespace reprise::cli {
namespace {

bool exists(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown);
}

}  // namespace

Result<std::unique_ptr<PlaySession>> PlaySession::open(App& app, const PlayOptions& options,
                                                       const std::string& save_path) {
  const bool resuming = exists(save_path);
  if (resuming && options.asks_for_new_game())
    return fail(save_path,
                ": it exists and would be resumed; for a new game, give another name with --save");
  std::unique_ptr<PlaySession> session(new PlaySession(app, save_path));
  REPRISE_LET(const v1::Payload payload,
              resuming ? read_payload(save_path) : new_game(app, options));
  REPRISE_LET(Simulator::Opened opened, at(app.sim.open(payload, session->budget_), save_path));
  if (opened.save.game != options.game)
    return fail(save_path, ": it is a save of ", opened.save.game, ", not of ", options.game);
  session->start_ = std::move(opened.save);
  session->runner_ = std::move(opened.runner);
  session->replay_path_ = options.replay;
  for (int n = 1; session->replay_path_.empty(); ++n) {
    if (const std::string path = cat(options.game, '-', n, ".replay"); !exists(path))
      session->replay_path_ = path;
  }
  session->begin_recording();
  return session;
}

void PlaySession::begin_recording() {
  recorder_.emplace(*runner_, start_,
                    Recording{.embed_content = runner_->pack()->source != ContentSource::kBuiltIn});
  recorded_.clear();
  file_.close();
}

Status PlaySession::append(std::string_view bytes) {
  if (!file_.is_open()) file_.open(replay_path_, std::ios::binary | std::ios::trunc);
  recorded_ += bytes;
  if (!(file_ << bytes << std::flush)) return system_failure("write", replay_path_);
  return {};
}

Status PlaySession::write_save() {
  Outputs outputs;
  REPRISE_LET(const Save save, runner_->child_of(start_));
  REPRISE_TRY(add_save(outputs, save_path_, app_.library(), encode(save)));
  return outputs.commit();
}

Status PlaySession::checkpoint() {
  REPRISE_TRY(write_save());
  recorder_->writer().flush();
  return append(recorder_->writer().take());
}

Status PlaySession::rewind_to(Tick tick) {
  REPRISE_LET(const std::string rest, recorder_->finish(*runner_));
  const std::string whole = recorded_ + rest;
  REPRISE_LET(const ReplayFile file, ReplayFile::open(whole));
  REPRISE_LET(Playback playback, Playback::begin({file, app_.library(), budget_}));
  runner_ = playback.runner();
  begin_recording();
  playback.runner().record_to(&*recorder_);
  REPRISE_TRY(playback.play_to(std::max(tick, file.first_tick())));
  runner_ = playback.runner();
  return checkpoint();
}

Status PlaySession::close() {
  REPRISE_TRY(write_save());
  REPRISE_LET(const std::string rest, recorder_->finish(*runner_));
  return append(rest);
}

}  // namespace reprise::cli
