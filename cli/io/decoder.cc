#include "cli/io/decoder.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <utility>

#include "sim/kernel/base/encoding.h"

namespace reprise::cli {

Result<std::string> TextDecoder::decode(std::string_view bytes) {
  pending_ += bytes;
  if (!started_) {
    // Someone at a terminal may have typed a line that is shorter than a byte-order mark.
    if (pending_.size() < kLongestByteOrderMark && !bytes.empty() &&
        bytes.find_first_of("\r\n") == std::string_view::npos)
      return "";
    REPRISE_TRY(start());
  }
  std::string text = from_utf16_ ? convert(bytes.empty()) : std::exchange(pending_, {});
  if (text.empty()) return text;
  if (std::exchange(after_return_, text.ends_with('\r')) && text.starts_with('\n'))
    text.erase(0, 1);
  normalise_line_endings(text);
  return text;
}

Status TextDecoder::start() {
  started_ = true;
  std::string_view rest = pending_;
  const Encoding encoding = take_encoding(rest);
  pending_.erase(0, pending_.size() - rest.size());
  if (encoding == Encoding::kUtf8) return {};
  iconv_t opened = iconv_open("UTF-8", encoding == Encoding::kUtf16Big ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<intptr_t>(opened) == -1)
    return fail_with(ErrorCode::kUnavailable, "it is UTF-16, which this system's iconv lacks");
  from_utf16_.reset(opened);
  return {};
}

std::string TextDecoder::convert(bool ended) {
  std::string text(2 * pending_.size(), '\0');  // Two bytes become at most three.
  char* in = pending_.data();
  char* out = text.data();
  size_t left = pending_.size();
  size_t room = text.size();
  while (iconv(from_utf16_.get(), &in, &left, &out, &room) == SIZE_MAX &&
         (errno == EILSEQ || ended)) {
    // A bad unit spoils its own line alone, which that line's reader then refuses.
    const size_t bad = std::min<size_t>(left, 2);
    in += bad;
    left -= bad;
    *out++ = '\xFF';
    --room;
  }
  pending_.erase(0, pending_.size() - left);
  text.resize(text.size() - room);
  return text;
}

}  // namespace reprise::cli
