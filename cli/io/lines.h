// Reading a file or a pipe a line at a time, in bounded memory.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/io/decoder.h"
#include "cli/io/files.h"
#include "sim/kernel/base/json.h"

namespace reprise::cli {

// Takes text in any encoding, and with any line ending, that `normalise_text` does.
class LineReader {
 public:
  // `longest` is in bytes of UTF-8. `await` is called before each read, and may end the input there
  // by returning false.
  LineReader(InputFile file, size_t longest, std::function<bool()> await = {})
      : file_(std::move(file)), longest_(longest), await_(std::move(await)) {}

  // The next line as UTF-8, without its ending. Nothing at the end.
  Result<std::optional<std::string>> next();
  // Of the line last given, from 1.
  [[nodiscard]] size_t number() const { return number_; }
  [[nodiscard]] const std::string& name() const { return file_.name(); }

 private:
  Status read_more();

  InputFile file_;
  size_t longest_;
  std::function<bool()> await_;
  TextDecoder decoder_;
  std::string text_;  // Decoded, and given out as far as `start_`.
  size_t start_ = 0;
  size_t number_ = 0;
  bool ended_ = false;
};

// Gives each record of JSON Lines to `visit`, unparsed, with its line's number. Blank lines are
// skipped. A file that is one indented object, or one list, is read whole and counted by records.
Status for_each_record(const std::string& path,
                       const std::function<Status(size_t, std::string)>& visit);

// The same, parsed and some hundreds at a time. It stops at malformed JSON, and refuses a file that
// holds nothing.
Status for_each_batch(const std::string& path,
                      const std::function<Status(const std::vector<JsonLine>&)>& visit);

}  // namespace reprise::cli
