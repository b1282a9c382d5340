#include "tests/fuzz/samples.h"

#include <fstream>
#include <sstream>

#include "replay/file/playback.h"
#include "sim/games/builtin.h"
#include "tests/fuzz/input.h"

namespace reprise::fuzz {
namespace {

Sample make_sample(const Rules& rules) {
  constexpr int64_t kStages = 16;
  const std::string game = rules.info().name;
  Sample sample{must(library().pack(game), game), source_file("tests/golden/" + game + ".replay")};
  const ReplayFile file = must(ReplayFile::open(sample.replay), game);
  const Budget budget;
  for (int64_t stage = 0; stage < kStages; ++stage) {
    const Tick tick{file.last_tick().count * stage / (kStages - 1)};
    sample.saves.push_back(
        must(Playback::seek({file, library(), budget}, tick), game).runner().snapshot());
  }
  return sample;
}

}  // namespace

const Library& library() {
  static const Library kLibrary = [] {
    Library made;
    must(made.add_games(builtin_games(), builtin_older_rules()), "a game loads");
    return made;
  }();
  return kLibrary;
}

const std::vector<Sample>& samples() {
  static const std::vector<Sample> kSamples = [] {
    std::vector<Sample> made;
    for (const Rules* rules : library().games()) made.push_back(make_sample(*rules));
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
