#include "cli/io/lines.h"

#include <algorithm>
#include <utility>

namespace reprise::cli {
namespace {

bool opens_document(std::string_view line) {
  return line.starts_with('[') ||
         (line.starts_with('{') && line.find_last_of("{[,") == line.size() - 1);
}

Status visit_document(LineReader& lines, const std::string& first,
                      const std::function<Status(size_t, std::string)>& visit) {
  // The blank lines above keep an error's line number true.
  std::string text = std::string(std::min(lines.number() - 1, kLargestFile), '\n') + first;
  for (;;) {
    if (text.size() > kLargestFile) return too_large(lines.name(), kLargestFile);
    REPRISE_LET(const std::optional<std::string> line, lines.next());
    if (!line) break;
    text.append(1, '\n').append(*line);
  }
  REPRISE_LET(const std::vector<JsonLine> records, at(parse_json_lines(text), lines.name()));
  for (const JsonLine& record : records) REPRISE_TRY(visit(record.number, print_json(record.json)));
  return {};
}

Result<Json> parse_record(size_t number, std::string_view text) {
  constexpr std::string_view kOwnLine = "line 1, ";
  Result<Json> json = parse_json(text);
  if (json) return json;
  const std::string_view why = json.error().message;
  if (why.starts_with(kOwnLine)) return fail("line ", number, ", ", why.substr(kOwnLine.size()));
  return fail("line ", number, ": ", why);
}

}  // namespace

Status LineReader::read_more() {
  constexpr size_t kAtOnce = size_t{64} << 10U;
  text_.erase(0, std::exchange(start_, 0));
  if (await_ && !await_()) {
    // Half a line is not obeyed.
    text_.clear();
    ended_ = true;
    return {};
  }
  std::string bytes;
  REPRISE_TRY(file_.append_to(bytes, kAtOnce));
  ended_ = bytes.empty();
  REPRISE_LET(const std::string text, at(decoder_.decode(bytes), name()));
  text_ += text;
  return {};
}

Result<std::optional<std::string>> LineReader::next() {
  size_t size = 0;
  for (;;) {
    const size_t end = text_.find('\n', start_ + size);
    size = std::min(end, text_.size()) - start_;
    if (size > longest_) {
      return fail_with(ErrorCode::kTooLarge, name(), ": line ", number_ + 1, " is longer than ",
                       with_commas(static_cast<int64_t>(longest_)), " bytes");
    }
    if (end != std::string::npos || ended_) break;
    REPRISE_TRY(read_more());
  }
  if (start_ == text_.size()) return std::nullopt;
  std::string line = text_.substr(start_, size);
  start_ = std::min(start_ + size + 1, text_.size());
  ++number_;
  return line;
}

Status for_each_record(const std::string& path,
                       const std::function<Status(size_t, std::string)>& visit) {
  REPRISE_LET(InputFile file, InputFile::open(path));
  LineReader lines(std::move(file), kLargestFile);
  for (bool first = true;;) {
    REPRISE_LET(std::optional<std::string> line, lines.next());
    if (!line) return {};
    if (trim(*line).empty()) continue;
    if (std::exchange(first, false) && opens_document(trim(*line)))
      return visit_document(lines, *line, visit);
    REPRISE_TRY(visit(lines.number(), std::move(*line)));
  }
}

Status for_each_batch(const std::string& path,
                      const std::function<Status(const std::vector<JsonLine>&)>& visit) {
  constexpr size_t kBatchLines = 500;
  constexpr size_t kBatchText = size_t{1} << 20U;
  std::vector<JsonLine> batch;
  size_t bytes = 0;
  bool any = false;
  const auto flush = [&] {
    bytes = 0;
    return batch.empty() ? Status() : visit(std::exchange(batch, {}));
  };
  Status read = for_each_record(path, [&](size_t number, const std::string& text) -> Status {
    REPRISE_LET(Json json, at(parse_record(number, text), input_name(path)));
    batch.push_back({number, std::move(json)});
    any = true;
    bytes += text.size();
    return batch.size() == kBatchLines || bytes > kBatchText ? flush() : Status();
  });
  REPRISE_TRY(flush());
  if (read && !any) return fail_with(ErrorCode::kNotFound, input_name(path), ": it is empty");
  return read;
}

}  // namespace reprise::cli
