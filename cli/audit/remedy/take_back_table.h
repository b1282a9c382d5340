// The table of gains, as an auditor hands it back.
#pragma once

#include <string>
#include <vector>

#include "cli/audit/remedy/receipt.h"

namespace reprise::cli {

struct TakeBackRow {
  size_t line = 0;
  std::string receipt_text;
  TakeBackReceipt receipt;
  std::string command;  // JSON.
  bool is_in_doubt = false;
};

// The rows that have a command, of which a player may have one.
Result<std::vector<TakeBackRow>> read_take_back_table(const std::string& path, bool needs_doubts);

}  // namespace reprise::cli
