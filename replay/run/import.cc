#include "replay/run/import.h"

#include "replay/run/clock.h"

namespace reprise {

Result<ImportedSave> import_file(const PackRef& pack, std::string_view file, uint64_t seed) {
  const GameInfo& info = pack->rules.info();
  if (!pack->rules.description().imports_saves)
    return fail_with(ErrorCode::kRefused, info.name, " imports no saves");
  REPRISE_LET(ImportReply imported, pack->content->import_save(file, seed));
  ImportReport& report = imported.report;

  const int64_t epoch = saturating_sub(report.time_ms, ticks_to_millis(info, report.tick));
  Save save{.tick = report.tick,
            .epoch = Timestamp::from_millis(epoch),
            .seed = seed,
            .imported = true,
            .state = Bytes{std::move(imported.state)}};
  if (save.epoch.millis() != epoch)
    report.notes.emplace_back(
        "its clock puts tick 0 outside the years 1970 to 9999, and was moved inside them");
  const Budget budget;
  REPRISE_LET(const Runner runner, Runner::open(pack, save, budget));
  REPRISE_LET(save, runner.snapshot());
  return ImportedSave{std::move(save), std::move(report.notes)};
}

}  // namespace reprise
