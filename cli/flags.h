// A command's flags and arguments, as plain data. CLI11 is slow to compile, so only parser.cc,
// which reads these, includes it.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sim/kernel/base/result.h"
#include "sim/kernel/math/tick.h"

namespace reprise::cli {

inline constexpr uint64_t kMaxUint32 = 0xFFFFFFFF;

// A place in a replay.
struct TickOrTime {
  Tick tick = {};
  std::optional<int64_t> time = {};  // In milliseconds, in place of the tick.
};

// A flag's TIME, in milliseconds since 1970.
Result<int64_t> parse_time(const std::string& text);
// "6000", or anything that a flag's TIME may be.
Result<TickOrTime> parse_tick_or_time(const std::string& text);

struct Flag {
  using Parse = std::function<Status(const std::string&)>;

  // "--seed" or "-o,--output", or "SAVE" for an argument that is known by its position.
  std::string name;
  std::string kind;  // What help calls its value.
  std::string help;
  std::variant<bool*, std::string*, std::vector<std::string>*, Parse> target;
  bool is_required = false;
  std::vector<std::string> choices = {};
  std::vector<const char*> excluded = {};
  std::vector<const char*> needed = {};

  Flag& required();
  Flag& one_of(std::initializer_list<const char*> words);
  Flag& excludes(const char* other);
  Flag& needs(const char* other);

  // "--output", or empty for an argument.
  [[nodiscard]] std::string long_name() const;
  [[nodiscard]] bool takes_path() const;
};

// Help lists flags in the order that they are declared. A value keeps its default unless given.
class Flags {
 public:
  Flag& toggle(const char* name, bool& value, const char* help);
  Flag& text(const char* name, std::string& value, const char* kind, const char* help);
  // For one whose empty value must not pass for no flag.
  Flag& text(const char* name, std::optional<std::string>& value, const char* kind,
             const char* help);
  Flag& texts(const char* name, std::vector<std::string>& values, const char* kind,
              const char* help);
  // Text that is required, and known by its position.
  Flag& argument(const char* name, std::string& value, const char* help);
  Flag& output(std::string& path, const char* kind, const char* help);

  Flag& number(const char* name, int64_t& value, int64_t least, int64_t most, const char* help);
  Flag& number(const char* name, uint64_t& value, uint64_t least, uint64_t most, const char* help);
  Flag& number(const char* name, std::optional<uint64_t>& value, uint64_t least, uint64_t most,
               const char* help);
  Flag& ticks(const char* name, std::optional<Tick>& value, const char* help, Tick least = {},
              Tick most = kLastTick);
  Flag& tick_or_time(const char* name, std::optional<TickOrTime>& value, const char* help);

  // These give milliseconds. A period is a length from a second to a day.
  Flag& time(const char* name, std::optional<int64_t>& value, const char* help);
  Flag& length(const char* name, std::optional<int64_t>& value, const char* help);
  Flag& period(const char* name, std::optional<int64_t>& value, const char* help);

  // With this, each flag that is left out is taken from the environment, or else from that file.
  Flag& settings_file(const char* name, const char* help);

  [[nodiscard]] const std::deque<Flag>& all() const { return flags_; }
  [[nodiscard]] const std::optional<std::string>& settings_path() const { return settings_path_; }

 private:
  Flag& add(Flag flag);
  Flag& whole_number(const char* name, uint64_t least, uint64_t most, const char* help,
                     std::function<void(uint64_t)> set);
  Flag& millis(const char* name, std::optional<int64_t>& value, const char* kind, const char* help,
               Result<int64_t> (*parse)(const std::string&));

  std::deque<Flag> flags_;
  std::optional<std::string> settings_path_;
};

}  // namespace reprise::cli
