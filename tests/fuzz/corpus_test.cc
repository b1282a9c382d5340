// Runs every target on its seeds and on its kept inputs, without libFuzzer. A target that finds a
// promise broken aborts, just after the input's name has been printed.
#include "sim/kernel/base/text.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/targets.h"

int main() {
  using namespace reprise;
  for (const fuzz::Target& target : fuzz::targets()) {
    const auto run = [&](std::string_view name, std::string_view bytes) {
      std::fprintf(stderr, "%s\n", cat(target.name, ": ", name).c_str());
      fuzz::Input in(bytes);
      target.run(in);
    };
    if (target.seeds != nullptr) {
      for (const std::string& seed : target.seeds()) run("a seed", seed);
    }
    const std::string corpus = fuzz::source_file(cat("tests/fuzz/corpus/", target.name, ".txt"));
    fuzz::require(!corpus.empty(), "each target has a corpus");
    // A line is an input in base64, a space, and why it is kept.
    for (const std::string_view line : split_lines(corpus)) {
      const std::optional<std::string> bytes = from_base64(line.substr(0, line.find(' ')));
      fuzz::require(bytes.has_value(), cat("it is base64: ", line));
      run(line, *bytes);
    }
  }
}
