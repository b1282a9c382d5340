#include "cli/audit/remedy/lineage.h"

#include <ranges>

#include "cli/commands/register_calls.h"

namespace reprise::cli {

Result<Lineage> Lineage::read(App& app, const std::string& player) {
  Lineage lineage;
  std::optional<v1::HistoryEntry> oldest;
  std::vector<v1::HistoryEntry> restores;
  v1::ListHistoryRequest request;
  request.set_player(player);
  request.set_page_size(1000);
  request.set_replay_form(v1::HISTORY_REPLAY_NONE);
  const auto add_page = [&](const v1::ListHistoryResponse& page) -> Status {
    for (const v1::HistoryEntry& entry : page.entries()) {
      if (!oldest) oldest = entry;
      if (entry.change() == v1::HISTORY_CHANGE_RESTORED) restores.push_back(entry);
      lineage.head = entry.counter();
      REPRISE_LET(lineage.head_time, millis_from(entry.time()));
    }
    return {};
  };
  REPRISE_TRY(for_each_page<v1::ListHistoryResponse>(app, request, add_page));
  if (!oldest) return fail_with(ErrorCode::kDamaged, "the history is missing");
  if (!restores.empty()) lineage.last_restore = restores.back().counter();

  const v1::HistoryEntry* first = &*oldest;
  for (const v1::HistoryEntry& restore : std::views::reverse(restores)) {
    if (lineage.is_undone(restore.counter())) continue;
    lineage.undone.emplace_back(restore.restored_counter(), restore.counter());
    if (restore.restored_counter() < oldest->counter()) first = &restore;
  }
  if (first->counter() > 0) {
    REPRISE_LET(lineage.pruned_before, millis_from(first->time()));
  }
  return lineage;
}

bool Lineage::is_undone(uint64_t counter) const {
  return std::ranges::any_of(
      undone, [&](const auto& ends) { return ends.first < counter && counter < ends.second; });
}

}  // namespace reprise::cli
