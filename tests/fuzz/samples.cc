#include "tests/fuzz/samples.h"

#include <sodium.h>

#include <fstream>
#include <sstream>

#include "replay/file/playback.h"
#include "replay/rules/cipher.h"
#include "sim/games/builtin.h"
#include "tests/fuzz/input.h"

namespace reprise::fuzz {
namespace {

Sample make_sample(const GameTable& table) {
  constexpr int64_t kStages = 16;
  const std::string game = table.info.name;
  Sample sample{&table, must(library().pack(game), game),
                source_file("tests/golden/" + game + ".replay")};
  const ReplayFile file = must(ReplayFile::open(sample.replay), game);
  const Budget budget;
  for (int64_t stage = 0; stage < kStages; ++stage) {
    const Tick tick{file.last_tick().count * stage / (kStages - 1)};
    const Playback playback = must(Playback::seek({file, library(), budget}, tick), game);
    sample.saves.push_back(must(playback.runner().snapshot(), game));
  }
  return sample;
}

}  // namespace

Library library_of_games() {
  Library made;
  must(made.add_games(builtin_games(), builtin_older_rules()), "a game loads");
  return made;
}

const Library& library() {
  static const Library kLibrary = library_of_games();
  return kLibrary;
}

void supply_ciphers() { supply_cipher(crypto_stream_chacha20_xor_ic, crypto_generichash); }

const std::vector<Sample>& samples() {
  static const std::vector<Sample> kSamples = [] {
    std::vector<Sample> made;
    for (const GameTable* table : builtin_games()) made.push_back(make_sample(*table));
    return made;
  }();
  return kSamples;
}

const Sample& sample_of(std::string_view game) {
  return *std::ranges::find(samples(), game,
                            [](const Sample& sample) { return sample.saves[0].game; });
}

std::string source_file(const std::string& path) {
  const std::ifstream file(REPRISE_SOURCE_DIR "/" + path, std::ios::binary);
  require(file.good(), path + " can be read");
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

}  // namespace reprise::fuzz
