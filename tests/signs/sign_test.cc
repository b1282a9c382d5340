#include "cli/audit/signs/sign.h"

#include <set>

#include "tests/support/catch.h"

namespace reprise::signs {

TEST_CASE("each kind of sign has a name of its own, and a doubt") {
  std::set<std::string_view> names;
  for (int kind = 1; kind <= static_cast<int>(SignKind::kFastScore); ++kind) {
    const SignWords& words = words_for(static_cast<SignKind>(kind));
    CHECK(names.insert(words.name).second);
    CHECK(!words.doubt.empty());
  }
  CHECK(words_for(SignKind::kCopied).name == "copied");
}

}  // namespace reprise::signs
