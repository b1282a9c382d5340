#include "cli/audit/investigate/copy_index.h"

#include "cli/audit/investigate/scratch.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/codec.h"

namespace reprise::cli {

Result<CopyIndex> CopyIndex::open() {
  CopyIndex index;
  REPRISE_LET(index.prints_, open_scratch({"CREATE TABLE prints (hash, arrived, sheet, player)"}));
  REPRISE_LET(index.pairs_, open_scratch({"CREATE TABLE pairs (later, earlier)"}));
  REPRISE_LET(index.sheets_,
              open_scratch({"CREATE TABLE sheets (number INTEGER PRIMARY KEY, sheet)",
                            "CREATE TABLE copies (player, game, sheet, same, sign)",
                            "CREATE INDEX by_player ON copies (player, game)"}));
  return index;
}

Status CopyIndex::add(int64_t number, const signs::Sheet& sheet,
                      std::span<const signs::Fingerprint> prints) {
  if (prints.empty()) return {};
  const uint64_t player = hash_bytes(sheet.player);
  for (const auto& [hash, arrived] : prints) {
    REPRISE_TRY(prints_->send("INSERT INTO prints VALUES ($1, $2, $3, $4)",
                              {hash, arrived, number, player}));
  }
  return sheets_->send("INSERT INTO sheets VALUES ($1, $2)", {number, Blob{encode(sheet)}});
}

Status CopyIndex::find_copies(const signs::Dates& dates) {
  REPRISE_TRY(pair_with_first_holders());
  // Chance gives a sheet a fingerprint or two of many others', and a copy most of one's.
  constexpr int kMostTried = 2;
  int64_t later = -1;
  int tried = 0;
  return each_row(*pairs_,
                  "SELECT later, earlier FROM pairs GROUP BY later, earlier "
                  "ORDER BY later, COUNT(*) DESC, earlier",
                  [&](Row row) {
                    tried = std::exchange(later, row[0].number) == row[0].number ? tried + 1 : 1;
                    return tried > kMostTried ? Status() : compare(later, row[1].number, dates);
                  });
}

Result<std::optional<signs::Sign>> CopyIndex::copy_by(const signs::Identity& who) {
  std::string bytes;
  int64_t stretches = 0;
  // Beside MAX, SQLite gives the other columns of that same row.
  REPRISE_TRY(sheets_->run(
      "SELECT sign, COUNT(DISTINCT sheet), MAX(same) FROM copies WHERE player = $1 AND game = $2",
      {who.player, who.game}, [&](Row row) {
        bytes = row[0].text();
        stretches = row[1].number;
      }));
  if (stretches == 0) return std::nullopt;
  REPRISE_LET(signs::Sign sign, decode<signs::Sign>(bytes));
  if (stretches > 1)
    sign.evidence += cat(" It is the longest of ", with_commas(stretches), " such stretches.");
  return sign;
}

// One row for each fingerprint that another player had first.
Status CopyIndex::pair_with_first_holders() {
  std::optional<int64_t> hash;
  int64_t first_sheet = 0;
  int64_t first_player = 0;
  return each_row(*prints_, "SELECT hash, sheet, player FROM prints ORDER BY hash, arrived, sheet",
                  [&](Row row) {
                    if (std::exchange(hash, row[0].number) != row[0].number) {
                      first_sheet = row[1].number;
                      first_player = row[2].number;
                    }
                    if (row[2].number == first_player) return Status();
                    return pairs_->send("INSERT INTO pairs VALUES ($1, $2)",
                                        {row[1].number, first_sheet});
                  });
}

Result<signs::Sheet> CopyIndex::sheet(int64_t number) {
  std::string bytes;
  REPRISE_TRY(sheets_->run("SELECT sheet FROM sheets WHERE number = $1", {number},
                           [&](Row row) { bytes = row[0].text(); }));
  return decode<signs::Sheet>(bytes);
}

Status CopyIndex::compare(int64_t later, int64_t earlier, const signs::Dates& dates) {
  REPRISE_LET(const signs::Sheet suspect, sheet(later));
  REPRISE_LET(const signs::Sheet original, sheet(earlier));
  const std::optional<signs::Copy> copy = find_copy(suspect, original);
  if (!copy || !dates.touch(copy->sign.passage)) return {};
  return sheets_->send("INSERT INTO copies VALUES ($1, $2, $3, $4, $5)",
                       {suspect.player, suspect.game, later, copy->same, Blob{encode(copy->sign)}});
}

}  // namespace reprise::cli
