#include "cli/commands/plugin_watch.h"

namespace reprise::cli {

PluginWatch::PluginWatch(App& app, Monitor& monitor)
    : app_(app), monitor_(monitor), thread_([this](const std::stop_token& stop) { watch(stop); }) {
  if (app.reg)
    app.reg->bundles.check_files = [this](std::string_view game) { return check_files(game); };
}

void PluginWatch::look_now() {
  const std::scoped_lock lock(mutex_);
  is_asked_ = true;
  asked_.notify_one();
}

void PluginWatch::watch(const std::stop_token& stop) {
  constexpr std::chrono::seconds kBetweenLooks(1);
  for (;;) {
    std::unique_lock lock(mutex_);
    const bool at_once = asked_.wait_for(lock, stop, kBetweenLooks, [&] { return is_asked_; });
    is_asked_ = false;
    lock.unlock();
    if (stop.stop_requested()) return;
    const std::scoped_lock looking(looking_);
    look(at_once);
  }
}

Status PluginWatch::check_files(std::string_view game) {
  const std::scoped_lock looking(looking_);
  look(/*at_once=*/true);
  const std::optional<std::string> refusal = app_.plugins.refusal(app_.library(), game);
  if (!refusal) return {};
  return fail_with(ErrorCode::kRefused, "the server has refused a plug-in: ", *refusal,
                   ". Mend or remove that file. A changed build must raise rulesVersion, unless "
                   "that version was never stored and the server is restarted");
}

void PluginWatch::look(bool at_once) {
  const auto admit = [&](Library latecomer) { return app_.admit(std::move(latecomer)); };
  for (const auto& [path, rules] : app_.plugins.look_again(admit, at_once)) {
    if (!rules) {
      monitor_.warn("plugin-refused", rules.error().message);
      continue;
    }
    const GameInfo& info = (*rules)->info();
    monitor_.note("plugin-loaded", cat(printable(path), ": version ", info.rules_version,
                                       " of the rules of ", info.name));
  }
}

}  // namespace reprise::cli
