#pragma once

#include <string>

namespace reprise::test {

// A file of the repository, by its path from the top. It must exist.
std::string source_file(const std::string& path);

// Results from programs that we did not write, kept beside the checkout. If the file is absent,
// ends the test in a way that ctest shows as skipped. The test needs a tag [.outside_NAME] of its
// own: see outside_cases.cmake.
std::string outside_cases(const std::string& name);

}  // namespace reprise::test
