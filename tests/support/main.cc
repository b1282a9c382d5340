#define CATCH_CONFIG_RUNNER
#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "tests/support/catch.h"
#include "tests/support/files.h"

#if CATCH_VERSION_MAJOR >= 3
#include <catch2/catch_session.hpp>
#endif

namespace reprise::test {
namespace {

std::optional<std::string> read(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace

std::string source_file(const std::string& path) {
  const std::optional<std::string> text = read(REPRISE_SOURCE_DIR "/" + path);
  if (!text) throw std::runtime_error("cannot read " + path);
  return *text;
}

std::string outside_cases(const std::string& name) {
  const char* const given = std::getenv("REPRISE_TEST_CASES");
  const std::string folder = given != nullptr ? given : REPRISE_SOURCE_DIR "/../shared/cases";
  const std::optional<std::string> text = read(folder + "/" + name);
  if (!text) FAIL("skipped: the outside cases " << name << " are absent");
  return text.value();
}

}  // namespace reprise::test

int main(int argc, char** argv) {
  Catch::Session session;
  // Version 3 would draw one, and a run could not be repeated from its command.
  session.configData().rngSeed = 0;
  return session.run(argc, argv);
}
