// What people type or save for the command line.
#include <sys/mman.h>
#include <unistd.h>

#include "cli/io/csv.h"
#include "cli/io/csv_reader.h"
#include "cli/io/times.h"
#include "cli/terminal/parse_command.h"
#include "sim/kernel/schema/script_json.h"
#include "sim/kernel/schema/value.h"
#include "tests/fuzz/samples.h"
#include "tests/fuzz/targets.h"

namespace reprise::fuzz {
namespace {

Result<std::vector<cli::CsvRow>> rows_of(std::string_view file) {
  static const int kDescriptor = memfd_create("table", MFD_CLOEXEC);
  require(ftruncate(kDescriptor, 0) == 0 &&
              pwrite(kDescriptor, file.data(), file.size(), 0) == std::ssize(file),
          "the table is written");
  std::vector<cli::CsvRow> rows;
  REPRISE_TRY(cli::for_each_csv_row(cat("/proc/self/fd/", kDescriptor),
                                    std::array<std::string, 2>{"player", "command"},
                                    [&](const cli::CsvRow& row) -> Status {
                                      rows.push_back(row);
                                      return {};
                                    }));
  return rows;
}

}  // namespace

void read_a_table(Input& in) {
  const Result<std::vector<cli::CsvRow>> rows = rows_of(in.rest());
  if (!passes(rows)) return;
  for (const cli::CsvRow& row : *rows) {
    // A letter at each end keeps it from being taken for a formula, or trimmed.
    const std::string cell = cat('a', printable(row["command"]), 'z');
    const std::string table = "player,command\n" + cli::csv_line(std::array{cell, cell});
    require(must(rows_of(table), "our own table is read").at(0)["command"] == cell,
            "a cell comes back as it was written");
  }
}

Seeds tables() {
  using std::string_literals::operator""s;
  return {"player,command\r\n\"ada\",\"{\"\"take\"\": 1}\"\r\n",
          "\xEF\xBB\xBFsep=;\nTitle\n Player ;;COMMAND\nbob;;\"two\nlines\" \n;;\n",
          "\xFF\xFEp\0l\0a\0y\0e\0r\0\t\0c\0o\0m\0m\0a\0n\0d\0\r\0\n\0\xE9\0\t\0x\0"s};
}

void read_an_argument(Input& in) {
  const Sample& sample = in.one_of(samples());
  const std::string_view text = in.rest();
  if (const Result<Timestamp> time = cli::parse_timestamp(text); passes(time))
    must(cli::parse_timestamp(format_timestamp(*time)), "a time is read as printed");
  if (const Result<int64_t> length = cli::parse_duration(text); passes(length)) {
    require(*length >= 0 && cli::parse_duration(cat(*length, "ms")) == *length,
            "a length of time is whole milliseconds");
  }
  for (const Type* type : {&sample.pack->rules.command_type(), &kJsonType}) {
    if (const Result<std::string> command = cli::parse_command(*type, text); passes(command))
      must(canonicalise(*type, *command), "a typed command is well formed");
  }
}

Seeds arguments() {
  Seeds seeds;
  for (size_t game = 0; game < samples().size(); ++game) {
    for (const char* text : {"2026-01-31 08:00:00,25 +01:00", "1d 12.5 hours", "P1DT30M",
                             "sell item=copper-ore 5", "attack 1", R"({"plant": 3})"})
      seeds.push_back(seed({game}, text));
  }
  return seeds;
}

}  // namespace reprise::fuzz
