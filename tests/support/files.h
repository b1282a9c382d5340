#pragma once

#include <optional>
#include <string>

namespace reprise::test {

// A file of the repository, by its path from the top. It must exist.
std::string source_file(const std::string& path);

// Results from programs that we did not write, kept beside the checkout. If the file is absent,
// says that the test is skipped.
std::optional<std::string> outside_cases(const std::string& name);

}  // namespace reprise::test
