#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#include <fstream>
#include <sstream>

#include "tests/support/files.h"

namespace reprise::test {
namespace {

std::optional<std::string> read(const std::string& path) {
  const std::ifstream file(REPRISE_SOURCE_DIR "/" + path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace

std::string source_file(const std::string& path) {
  const std::optional<std::string> text = read(path);
  if (!text) throw std::runtime_error("cannot read " + path);
  return *text;
}

std::optional<std::string> outside_cases(const std::string& name) {
  std::optional<std::string> text = read("../shared/cases/" + name);
  if (!text) WARN("skipped: the outside cases " << name << " are absent");
  return text;
}

}  // namespace reprise::test
