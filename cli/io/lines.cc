#include "cli/io/lines.h"

namespace reprise::cli {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kLittleMark = "\xFF\xFE";
constexpr std::string_view kBigMark = "\xFE\xFF";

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

// A UTF-16 unit as one byte, or '\0' if it needs both.
char narrow(const char* unit, bool big_endian) {
  const size_t low = big_endian ? 1 : 0;
  return unit[1 - low] == '\0' ? unit[low] : '\0';
}

}  // namespace

Result<bool> LineReader::have(size_t count) {
  constexpr size_t kAtOnce = size_t{64} << 10U;
  while (buffer_.size() - start_ < count && !ended_) {
    buffer_.erase(0, std::exchange(start_, 0));
    if (await_ && !await_()) {
      // Half a line is not obeyed.
      buffer_.clear();
      ended_ = true;
      break;
    }
    REPRISE_LET(const size_t got, file_.append_to(buffer_, kAtOnce));
    ended_ = got == 0;
  }
  return buffer_.size() - start_ >= count;
}

Status LineReader::find_encoding() {
  // Someone at a terminal may have typed only one byte, so more is awaited only after a mark's
  // first.
  REPRISE_LET(const bool any, have(1));
  if (any && (buffer_[0] == '\0' || static_cast<uint8_t>(buffer_[0]) >= 0xEF)) REPRISE_TRY(have(3));
  mark_ = kUtf8Mark;
  if (buffer_.size() >= 2 && (buffer_[0] == '\0') != (buffer_[1] == '\0'))
    mark_ = buffer_[0] == '\0' ? kBigMark : kLittleMark;
  for (const std::string_view mark : {kUtf8Mark, kLittleMark, kBigMark}) {
    if (!buffer_.starts_with(mark)) continue;
    mark_ = mark;
    start_ = mark.size();
  }
  return {};
}

Result<std::optional<std::string>> LineReader::next() {
  if (mark_.empty()) REPRISE_TRY(find_encoding());
  const size_t width = mark_ == kUtf8Mark ? 1 : 2;
  size_t size = 0;
  size_t ending = 0;
  while (ending == 0) {
    if (size > longest_ * width) {
      return fail_with(ErrorCode::kTooLarge, name(), ": line ", number_ + 1, " is longer than ",
                       with_commas(static_cast<int64_t>(longest_)), " characters");
    }
    if (buffer_.size() - start_ < size + width) {
      REPRISE_LET(const bool more, have(size + width));
      if (!more) break;
    }
    const char* unit = buffer_.data() + start_ + size;
    const char c = width == 1 ? *unit : narrow(unit, mark_ == kBigMark);
    const bool was_return = std::exchange(after_return_, c == '\r');
    if (c == '\n' && was_return) {
      start_ += width;
    } else {
      (c == '\n' || c == '\r' ? ending : size) += width;
    }
  }
  if (ending == 0) size = buffer_.size() - start_;
  if (size + ending == 0) return std::nullopt;
  const std::string_view line = std::string_view(buffer_).substr(start_, size);
  start_ += size + ending;
  ++number_;
  return width == 1 ? std::string(line) : normalise_text(cat(mark_, line));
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
