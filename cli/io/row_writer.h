// Rows of JSON, written as JSON Lines and as CSV.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/io/files.h"
#include "sim/kernel/base/json.h"

namespace reprise::cli {

class RowWriter {
 public:
  // An empty `csv_path` writes no file. Each column is a key of the rows. The file is private,
  // since rows have seeds.
  static Result<RowWriter> open(bool prints_json, const std::string& csv_path,
                                std::vector<std::string> columns);

  // A cell holds text as it is, and anything else as JSON. So does the column `command`, even if it
  // is text. What is null, missing or an empty list leaves its cell empty.
  Status add(const Json& row);
  // The file takes its name only now.
  Status commit();

 private:
  bool prints_json_ = false;
  std::vector<std::string> columns_;
  std::optional<OutputFile> csv_;
};

Json texts_json(const std::vector<std::string>& texts);

}  // namespace reprise::cli
