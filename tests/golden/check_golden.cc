// Checks replays with sim/ and replay/ alone, so that it builds wherever they do. It prints each
// one's game, last tick and last hash, and fails unless all pass and every game has one.
#include <array>
#include <cstdio>
#include <memory>
#include <set>
#include <span>
#include <string>

#include "replay/analysis/check.h"
#include "sim/games/builtin.h"

namespace reprise {
namespace {

Result<std::string> read_file(const char* path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path, "rb"), std::fclose);
  if (!file) return fail("cannot be opened");
  std::string bytes;
  std::array<char, 4096> block{};
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    bytes.append(block.data(), size);
  }
  return bytes;
}

Result<std::string> last_hash(const ReplayFile& file, const Library& library, bool plain) {
  Budget budget;
  budget.plain = plain;
  REPRISE_LET(const Checked checked, check({file, library, budget}));
  if (checked.divergence) {
    return fail("diverges by tick ", checked.divergence->tick.count, " on the ",
                plain ? "plain" : "fast", " path");
  }
  return checked.state_hash;
}

// Returns the replay's game.
Result<std::string> check_file(const Library& library, const char* path) {
  REPRISE_LET(const std::string bytes, read_file(path));
  REPRISE_LET(const ReplayFile file, ReplayFile::open(bytes));
  REPRISE_TRY(last_hash(file, library, true));
  REPRISE_LET(const std::string hash, last_hash(file, library, false));
  const std::string& game = file.header().start.game;
  std::puts(cat(game, ": tick ", file.last_tick().count, ", state ", hash).c_str());
  return game;
}

Status check_all(std::span<char* const> paths) {
  Library library;
  REPRISE_TRY(library.add_games(builtin_games(), builtin_older_rules()));

  std::set<std::string> checked;
  for (const char* path : paths) {
    REPRISE_LET(std::string game, at(check_file(library, path), path));
    checked.insert(std::move(game));
  }
  for (const Rules* rules : library.games()) {
    const std::string game(rules->info().name);
    if (!checked.contains(game)) return fail(game, " has no golden replay");
  }
  return {};
}

}  // namespace
}  // namespace reprise

int main(int argc, char** argv) {
  const reprise::Status status = reprise::check_all({argv + 1, argv + argc});
  if (status) return 0;
  std::fprintf(stderr, "%s\nIf a game was meant to change, run scripts/record-golden.\n",
               status.error().message.c_str());
  return 1;
}
