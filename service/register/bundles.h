// Which bundle each version of a game's rules is. A save names its rules only by that number, so
// other code under the same one would make the history stop playing again.
#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>

#include "replay/rules/library.h"
#include "service/store/store.h"

namespace reprise {

// A native plug-in is remembered as having no bundle. Built-in rules are not remembered at all.
class Bundles {
 public:
  Bundles(Store& store, const Library& library) : store_(store), library_(library) {}

  // Fails with kExists if the store remembers another under their number. It writes nothing.
  Status check(const Rules& rules) { return compare(rules, false); }
  // The same, and from then on it remembers theirs. Call it before a write under them, not in one.
  Status remember(const Rules& rules) { return compare(rules, true); }

  // Has a server look at its plug-ins' files now, and fails if it refuses one that may be this
  // game's. It is set before any call, and is not for use within a transaction.
  std::function<Status(std::string_view game)> check_files = [](std::string_view /*game*/) {
    return Status();
  };

 private:
  Status compare(const Rules& rules, bool remembers);

  Store& store_;
  const Library& library_;
  std::mutex mutex_;
  std::set<std::string> agreed_;  // A row never changes, so it is read until it is seen once.
};

}  // namespace reprise
