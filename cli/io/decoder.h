// Turns text that comes in pieces into UTF-8 with line feeds, as `normalise_text` does a whole
// file.
#pragma once

#include <iconv.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "sim/kernel/base/result.h"

namespace reprise::cli {

class TextDecoder {
 public:
  // The text that `bytes` complete, which may be none. An empty piece is the end of the input.
  Result<std::string> decode(std::string_view bytes);

 private:
  struct Close {
    void operator()(iconv_t converter) const { iconv_close(converter); }
  };

  Status start();
  std::string convert(bool ended);

  std::string pending_;  // The first bytes of the input, or of a character.
  std::unique_ptr<std::remove_pointer_t<iconv_t>, Close> from_utf16_;  // Null for UTF-8.
  bool started_ = false;
  bool after_return_ = false;
};

}  // namespace reprise::cli
