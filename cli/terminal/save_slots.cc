#include "cli/terminal/save_slots.h"

#include <algorithm>
#include <filesystem>

#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "replay/file/playback.h"

namespace reprise::cli {

bool SaveSlots::has(std::string_view slot) const {
  std::error_code unknown;
  return std::filesystem::exists(path(slot), unknown);
}

std::vector<std::string> SaveSlots::names() const {
  std::vector<std::string> slots;
  for (int number = 1; number <= kNumbered; ++number) slots.push_back(numbered(number));
  std::error_code unknown;
  for (const auto& file : std::filesystem::directory_iterator(folder_, unknown)) {
    const std::string name = file.path().stem().string();
    if (name.starts_with("kept-") && file.path().extension() == ".save") slots.push_back(name);
  }
  std::ranges::sort(std::span(slots).subspan(kNumbered), {},
                    [](const std::string& name) { return std::pair(name.size(), name); });
  return slots;
}

Status SaveSlots::keep_unsaved_play() {
  const auto holds_it = [&](const std::string& slot) {
    const Result<Simulator::Opened> opened = open(slot);
    return opened && is_current(opened->save).value_or(false);
  };
  if (runner_->tick() == Tick{} || std::ranges::any_of(names(), holds_it)) return {};
  uint64_t number = 1;
  while (has(kept(number))) ++number;
  REPRISE_TRY(save(kept(number)));
  say("The game that you left is kept. To go back to it, type load kept ", number, '.');
  return {};
}

Status SaveSlots::begin() {
  REPRISE_LET(Simulator::Opened opened,
              new_game(app_, options_).and_then([&](const v1::Payload& save) {
                return app_.sim.open(save, budget_);
              }));
  record_from(std::move(opened));
  return {};
}

Result<Simulator::Opened> SaveSlots::open(std::string_view slot) {
  if (!has(slot)) return fail(slot, " is empty");
  REPRISE_LET(const v1::Payload payload, read_payload(path(slot)));
  REPRISE_LET(Simulator::Opened opened, at(app_.sim.open(payload, budget_), path(slot)));
  if (opened.save.game != options_.game)
    return fail(path(slot), ": it is a save of ", opened.save.game);
  return opened;
}

Status SaveSlots::load(std::string_view slot) {
  REPRISE_LET(Simulator::Opened opened, open(slot));
  const Status resumed = read_file(path(slot, ".replay")).and_then([&](const std::string& replay) {
    return resume(replay);
  });
  REPRISE_TRY(unless_rules_failed(resumed));
  REPRISE_LET(const bool leads_there, resumed ? is_current(opened.save) : false);
  if (leads_there) return {};
  say("The replay of ", slot, " does not lead to its save, so a new one begins here.");
  record_from(std::move(opened));
  return {};
}

Status SaveSlots::save(std::string_view slot) {
  REPRISE_LET(const std::string replay, recorder_->finish(*runner_));
  REPRISE_TRY(resume(replay));
  std::error_code unknown;  // Writing will tell of it.
  std::filesystem::create_directories(folder_, unknown);
  Outputs outputs;
  REPRISE_TRY(outputs.add(path(slot, ".replay"), replay));
  REPRISE_LET(const Save save, runner_->child_of(start_));
  REPRISE_TRY(add_save(outputs, path(slot), app_.library(), encode(save)));
  return outputs.commit();
}

Result<bool> SaveSlots::is_current(const Save& save) {
  REPRISE_LET(const std::string state, runner_->state_bytes());
  return runner_->tick() == save.tick && state == save.state->data;
}

void SaveSlots::record_from(Simulator::Opened opened) {
  start_ = std::move(opened.save);
  runner_ = std::move(opened.runner);
  begin_recording();
}

void SaveSlots::begin_recording() {
  recorder_.emplace(*runner_, start_,
                    Recording{.embed_content = runner_->pack()->source != ContentSource::kBuiltIn});
}

// A finished replay cannot be added to, so it is played into a new recording.
Status SaveSlots::resume(std::string_view replay) {
  REPRISE_LET(const ReplayFile file, ReplayFile::open(replay));
  REPRISE_LET(Playback playback, Playback::begin({file, app_.library(), budget_}));
  start_ = file.header().start;
  runner_ = playback.runner();
  begin_recording();
  playback.runner().record_to(&*recorder_);
  REPRISE_TRY(playback.play_to(file.last_tick()));
  runner_ = playback.runner();
  return {};
}

}  // namespace reprise::cli
