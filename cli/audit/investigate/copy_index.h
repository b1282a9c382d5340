// Every sheet of every log, on disk, and the copies among them.
#pragma once

#include <memory>
#include <optional>

#include "cli/audit/signs/copies.h"
#include "service/store/sql.h"

namespace reprise::cli {

class CopyIndex {
 public:
  static Result<CopyIndex> open();

  // Of two sheets that arrived together, the one with the lower number is taken to be first.
  Status add(int64_t number, const signs::Sheet& sheet, std::span<const signs::Fingerprint> prints);
  // Once all have been added.
  Status find_copies(const signs::Dates& dates);
  // The longest that was found in this player's logs.
  Result<std::optional<signs::Sign>> copy_by(const signs::Identity& who);

 private:
  Status pair_with_first_holders();
  Result<signs::Sheet> sheet(int64_t number);
  Status compare(int64_t later, int64_t earlier, const signs::Dates& dates);

  // Apart, since each is written while another is read.
  std::unique_ptr<Sql> prints_;
  std::unique_ptr<Sql> pairs_;
  std::unique_ptr<Sql> sheets_;
};

}  // namespace reprise::cli
