#include "replay/run/import.h"

#include "replay/run/clock.h"

namespace reprise {

Result<ImportedSave> import_file(const PackRef& pack, std::string_view file, uint64_t seed) {
  const GameTable& table = pack->table();
  if (table.import_save == nullptr)
    return fail_with(ErrorCode::kRefused, table.info.name, " imports no saves");
  Object state(table.state);
  std::string found;
  std::string why;
  if (!table.import_save(pack->content.get(), Slice::of(file), seed, state.get(),
                         Output::into(found), Output::into(why)))
    return fail(why);
  REPRISE_LET(ImportReport report, decode<ImportReport>(found));

  const int64_t epoch = saturating_sub(report.time_ms, ticks_to_millis(table.info, report.tick));
  Save save{.tick = report.tick,
            .epoch = Timestamp::from_millis(epoch),
            .seed = seed,
            .imported = true,
            .state = Bytes{state.encode(pack->catalog)}};
  if (save.epoch.millis() != epoch)
    report.notes.emplace_back(
        "its clock puts tick 0 outside the years 1970 to 9999, and was moved inside them");
  const Budget budget;
  REPRISE_LET(const Runner runner, Runner::open(pack, save, budget));
  return ImportedSave{runner.snapshot(), std::move(report.notes)};
}

}  // namespace reprise
