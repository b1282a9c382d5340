#include "cli/io/settings.h"

#include <algorithm>

#include "cli/io/files.h"

namespace reprise::cli {
namespace {

// What follows the `=` of a setting, without its quotes or a comment.
std::string_view setting_value(std::string_view text) {
  const std::string_view value = trim(text);
  if (value.starts_with('"') || value.starts_with('\'')) {
    const size_t close = value.find(value[0], 1);
    if (close != std::string_view::npos) {
      const std::string_view rest = trim(value.substr(close + 1));
      if (rest.empty() || rest.starts_with('#')) return value.substr(1, close - 1);
    }
  }
  return trim(text.substr(0, std::min(text.find(" #"), text.find("\t#"))));
}

}  // namespace

Result<Settings> read_settings(const std::string& path) {
  REPRISE_LET(const std::string text, read_small_text(path));
  Settings settings;
  size_t number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos)
      return fail(printable(path), ": line ", number, ": expected NAME = VALUE");
    std::string name(trim(line.substr(0, equals)));
    std::ranges::replace(name, '_', '-');
    settings[name].emplace_back(setting_value(line.substr(equals + 1)));
  }
  return settings;
}

}  // namespace reprise::cli
