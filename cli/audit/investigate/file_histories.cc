#include <sys/stat.h>

#include <filesystem>
#include <mutex>

#include "cli/audit/cases.h"
#include "cli/audit/investigate/histories.h"
#include "cli/audit/investigate/scratch.h"
#include "cli/io/print.h"

namespace reprise::cli {
namespace {

// The times inside a file are its player's word, so an undated one counts from when it was written.
int64_t arrival_of(const CaseParts& parts) {
  if (parts.now) return parts.now->millis();
  struct stat file = {};
  if (stat((parts.is_replay() ? parts.replay : parts.claim).c_str(), &file) != 0) return 0;
  return (file.st_mtim.tv_sec * 1000) + (file.st_mtim.tv_nsec / 1'000'000);
}

Status put_replay(const CaseParts& parts, HistoryPage& page, v1::HistoryEntry& entry) {
  REPRISE_LET(page.replay, replay_bytes_of(parts));
  REPRISE_LET(const ReplayFile file, ReplayFile::open(page.replay));
  page.is_upload = true;
  page.file = printable(parts.replay);
  entry.set_tick(file.last_tick().count);
  return {};
}

Status put_claim(App& app, const CaseParts& parts, HistoryPage& page, v1::HistoryEntry& entry) {
  REPRISE_LET(v1::VerifySaveRequest request, claim_request(parts));
  request.mutable_record();
  REPRISE_LET(auto reply, app.call<v1::VerifySaveResponse>(request));
  page.replay = std::move(*reply.mutable_replay());
  // Only a dated claim says anything of the server's clock.
  if (parts.now) entry.set_change(v1::HISTORY_CHANGE_COMMITTED);
  entry.set_verdict(reply.verdict());
  entry.set_tick(reply.tick());
  if (reply.verdict() != v1::VERDICT_MISMATCH && !reply.has_illegal_command()) return {};
  v1::FailedClaim& failed = *page.failed_claims.Add();
  *failed.mutable_time() = entry.time();
  failed.set_verdict(reply.verdict());
  *failed.mutable_mismatches() = reply.mismatches();
  if (reply.has_illegal_command()) *failed.mutable_illegal_command() = reply.illegal_command();
  return {};
}

class FileHistories final : public Histories {
 public:
  FileHistories(App& app, std::unique_ptr<Sql> index) : app_(app), index_(std::move(index)) {}

  Status list(const std::vector<std::string>& paths, const std::vector<std::string>& ours) {
    const auto add_all = [&](const std::vector<Case>& cases) -> Status {
      for (const Case& found : cases) REPRISE_TRY(add(found));
      return {};
    };
    UnjudgedFiles unjudged;
    REPRISE_TRY(walk_cases(paths, ours, kAtOnce, add_all, &unjudged));
    if (unjudged.count > 0) complain("note: " + unjudged.text());
    REPRISE_TRY(in_scratch(index_->run("CREATE INDEX by_player ON cases (player, arrived)")));
    REPRISE_LET(count_, in_scratch(index_->number("SELECT COUNT(DISTINCT player) FROM cases")));
    if (count_ == 0) return fail("there are no replays or claims under ", printable(paths[0]));
    return {};
  }

  [[nodiscard]] int64_t player_count() const override { return count_; }

  Result<std::vector<std::string>> players_after(const std::string& last) override {
    std::vector<std::string> ids;
    const std::scoped_lock lock(mutex_);
    REPRISE_TRY(in_scratch(
        index_->run("SELECT DISTINCT player FROM cases WHERE player > $1 ORDER BY player LIMIT $2",
                    {last, kAtOnce}, [&](Row row) { ids.push_back(row[0].text()); })));
    return ids;
  }

  // A bad file does not hide its player's others. The error is the first one's.
  Status read(const std::string& player, const Visit& visit) override {
    Status outcome = fail_with(ErrorCode::kNotFound, "no case is about ", quote(player));
    bool is_first = true;
    for (Listed at_case;; is_first = false) {
      REPRISE_LET(const bool found, next_case(player, at_case));
      if (!found) return outcome;
      Status read = at(read_case(at_case, visit), printable(at_case.found.name));
      if (is_first || outcome) outcome = std::move(read);
    }
  }

 private:
  static constexpr size_t kAtOnce = 1000;

  struct Listed {
    int64_t arrived = kMinInt64;
    int64_t row = 0;
    Case found;
  };

  Status add(const Case& found) {
    // A malformed line is reported when it is read.
    const CaseParts parts = parts_of(found).value_or(CaseParts());
    // A file that is given twice is no copy of itself.
    std::error_code unknown;
    const std::string real_name = std::filesystem::weakly_canonical(found.name, unknown);
    const std::string unnamed = printable(parts.is_replay() ? parts.replay : found.name);
    return in_scratch(
        index_->send("INSERT OR IGNORE INTO cases VALUES ($1, $2, $3, $4, $5, $6)",
                     {parts.player.empty() ? unnamed : parts.player, arrival_of(parts), found.name,
                      found.line ? Datum(*found.line) : Datum(), found.folder,
                      unknown ? found.name : real_name}));
  }

  Result<bool> next_case(const std::string& player, Listed& listed) {
    const std::scoped_lock lock(mutex_);
    return in_scratch(
               index_->run("SELECT arrived, rowid, name, line, folder FROM cases WHERE player = $1 "
                           "AND (arrived, rowid) > ($2, $3) ORDER BY arrived, rowid LIMIT 1",
                           {player, listed.arrived, listed.row},
                           [&](Row row) {
                             listed = {row[0].number, row[1].number, {row[2].text()}};
                             if (row[3].is != Datum::Is::kNull) listed.found.line = row[3].text();
                             listed.found.folder = row[4].text();
                           }))
        .map([](int64_t rows) { return rows > 0; });
  }

  Status read_case(const Listed& listed, const Visit& visit) {
    REPRISE_LET(const CaseParts parts, parts_of(listed.found));
    HistoryPage page{.file = printable(listed.found.name), .is_dated = parts.now.has_value()};
    v1::HistoryEntry& entry = *page.entries.Add();
    set_millis(*entry.mutable_time(), listed.arrived);
    REPRISE_TRY(parts.is_replay() ? put_replay(parts, page, entry)
                                  : put_claim(app_, parts, page, entry));
    return visit(page);
  }

  App& app_;
  std::mutex mutex_;
  std::unique_ptr<Sql> index_;
  int64_t count_ = 0;
};

}  // namespace

Result<std::unique_ptr<Histories>> file_histories(App& app, const std::vector<std::string>& paths,
                                                  const std::vector<std::string>& ours) {
  REPRISE_LET(
      auto index,
      open_scratch({"CREATE TABLE cases (player, arrived, name, line, folder, real_name UNIQUE)"}));
  auto histories = std::make_unique<FileHistories>(app, std::move(index));
  REPRISE_TRY(histories->list(paths, ours));
  return histories;
}

}  // namespace reprise::cli
