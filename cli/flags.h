// The kinds of flag that commands are built from. CLI11 is slow to compile, so only main.cc
// includes this.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/io/settings.h"
#include "service/simulator/wall_clock.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/math/tick.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/timestamp.h"

namespace reprise::cli {

inline constexpr uint64_t kMostTicks = kLastTick.count;
inline constexpr uint64_t kMaxUint32 = 0xFFFFFFFF;

inline Result<int64_t> parse_time(const std::string& text) {
  if (text.starts_with('@')) {
    REPRISE_LET(const int64_t millis, parse_scaled(text.substr(1), 3));
    if (Timestamp::from_millis(millis).millis() == millis) return millis;
    return fail(quote(text), " is outside the years 1970 to 9999; @ takes seconds");
  }
  if (parse_decimal(text))
    return fail(quote(text),
                " could be a date, seconds or milliseconds; write a time such as "
                "2026-01-31T08:00:00Z, or @SECONDS since 1970");
  if (text.ends_with(" UTC") || text.ends_with(" GMT"))
    return parse_timestamp(text.substr(0, text.size() - 4) + 'Z').map(&Timestamp::millis);
  if (!same_name(text, "now")) return parse_timestamp(text).map(&Timestamp::millis);
  return wall_clock();
}

// Adds flags to one command.
class Flags {
 public:
  Flags(CLI::App& app, Options& options) : app_(app), o_(options) {}

  CLI::Option* text(const char* name, std::string& value, const char* kind, const char* help) {
    return of_kind(app_.add_option(name, value, help), kind);
  }
  CLI::Option* texts(const char* name, std::vector<std::string>& values, const char* kind,
                     const char* help) {
    return of_kind(app_.add_option(name, values, help), kind)->allow_extra_args(name[0] != '-');
  }
  CLI::Option* needs(const char* name, std::string& value, const char* help) {
    return text(name, value, "", help)->required();
  }
  CLI::Option* flag(const char* name, bool& value, const char* help) {
    return app_.add_flag(name, value, help);
  }

  CLI::Option* number(const char* name, std::optional<uint64_t>& value, uint64_t least,
                      uint64_t most, const char* help) {
    return parsed(name, value, "N", help, [=](const std::string& text) -> Result<uint64_t> {
      // 1.000 is a thousand in much of the world.
      if (text.find_first_of(".,") != std::string::npos &&
          text.find_first_of("eE") == std::string::npos)
        return fail(quote(text), " is not a whole number in digits alone");
      REPRISE_LET(const uint64_t n, parse_unsigned(text));
      if (n < least || n > most) return fail(n, " is outside ", least, " to ", most);
      return n;
    });
  }
  CLI::Option* time(const char* name, const char* help) {
    return parsed(name, o_.now, "TIME", help, parse_time);
  }
  CLI::Option* length(const char* name, std::optional<int64_t>& value, const char* help) {
    return parsed(name, value, "LENGTH", help,
                  [](const std::string& text) { return parse_duration(text); });
  }
  CLI::Option* period(const char* name, std::optional<int64_t>& value, const char* help) {
    return parsed(name, value, "LENGTH", help, [](const std::string& text) -> Result<int64_t> {
      REPRISE_LET(const int64_t millis, parse_duration(text));
      if (millis < 1000 || millis > 86'400'000) return fail(quote(text), " is outside 1s to 1d");
      return millis;
    });
  }

  CLI::Option* output(const char* kind, const char* help) {
    return text("-o,--output", o_.output, kind, help);
  }
  void plain() {
    flag("--plain", o_.plain, "Take the reference path: tick by tick, no vector instructions");
  }
  void untrusted() {
    flag(
        "--untrusted", o_.untrusted,
        "Reject an unproven start, content known only from the file, server commands and upgrades");
  }

  void common() {
    flag("--json", o_.json, "Print JSON");
    texts("--content", o_.content, "DIR", "Load a content pack; new saves use the last one given");
    texts("--plugin", o_.plugins, "FILE", "Load a game built with the SDK; it is trusted code");
    number("--threads", o_.threads, 1, 1024, "Threads to work on [one for each core]");
    number("--max-ticks", o_.max_ticks, 1, kMostTicks, "The most ticks that one call may run");
  }

  void seals() {
    text("--key", o_.key, "FILE", "Seal with this secret key");
    texts("--trust", o_.trust, "FILE", "Accept seals made by this public key");
    flag("--require-seals", o_.require_seals, "Refuse what has no seal");
    flag("--seal-unproven", o_.seal_unproven, "With --key, take unsealed saves on trust");
  }

  void tls(const char* authority_help) {
    text("--tls-ca", o_.tls_ca, "FILE", authority_help);
    text("--tls-cert", o_.tls_cert, "FILE", "This side's certificate, in PEM");
    text("--tls-key", o_.tls_key, "FILE", "Its private key");
  }

  void store() {
    text("--store", o_.store, "URL", "The register: sqlite:FILE or postgresql://...");
    store_timeout();
    clock_lead();
  }
  void store_timeout(const char* help = "The longest wait for a store's answer [30s]") {
    period("--store-timeout", o_.store_timeout, help);
  }
  void clock_lead() {
    length("--max-clock-lead", o_.clock_lead,
           "How far past this machine's clock a given time may be; raise it for tests [1d]");
  }
  void rules_version() {
    number("--rules", o_.rules_version, 1, kMaxUint32, "The version of the rules [the newest]");
  }

  // For a command that is a call to the service.
  void remote() {
    texts("--server", o_.servers, "ADDRESS", "Have this server do the work");
    text("--token-file", o_.token_file, "FILE",
         "The server's bearer token [the variable REPRISE_TOKEN]");
    flag("--tls", o_.tls, "Use TLS, trusting the system's authorities");
    tls("Use TLS, trusting this authority");
    flag("--insecure", o_.insecure, "Send the token beyond loopback without TLS");
    seals();
  }

  void recording() {
    CLI::Option* replay = text("--replay", o_.replay, "FILE", "Write a replay");
    text("--detail", o_.detail, "LEVEL", "What the replay holds [sparse]")
        ->check(CLI::IsMember({"sparse", "ticks", "fields"}))
        ->needs(replay);
    flag("--embed-content", o_.embed_content, "Put the content pack in the replay")->needs(replay);
  }

 private:
  // An empty path, as a shell gives for a variable that is not set, must not pass for no flag.
  static CLI::Option* of_kind(CLI::Option* option, std::string_view kind) {
    if (kind == "FILE" || kind == "DIR" || kind == "SAVE" || kind == "LOG")
      option->check([](const std::string& path) {
        return std::string(path.empty() ? "the path is empty" : "");
      });
    return option->type_name(std::string(kind));
  }

  template <class T, class Parse>
  CLI::Option* parsed(const char* name, std::optional<T>& value, const char* kind, const char* help,
                      Parse parse) {
    const std::function<void(const std::string&)> read = [=, &value](const std::string& text) {
      const Result<T> result = parse(text);
      if (!result) throw CLI::ValidationError(name, result.error().message);
      value = *result;
    };
    return app_.add_option_function<std::string>(name, read, help)->type_name(kind);
  }

  CLI::App& app_;
  Options& o_;
};

// Gives each flag that the command line left out its value from the environment, or else from a
// file.
inline void add_settings(CLI::App& command, const std::string& config) {
  const auto set = [](CLI::Option& option, const std::vector<std::string>& values) {
    if (option.count() > 0) return;
    option.add_result(values);
    option.run_callback();
  };
  for (CLI::Option* option : command.get_options([](const CLI::Option* o) {
         return !o->get_lnames().empty() && o->get_lnames()[0] != "help";
       })) {
    std::string variable = "REPRISE_" + option->get_lnames()[0];
    std::ranges::transform(variable, variable.begin(), [](char c) {
      return c == '-' ? '_' : static_cast<char>(std::toupper(c));
    });
    if (const char* value = std::getenv(variable.c_str()); value != nullptr && *value != 0)
      set(*option, {value});
  }
  if (config.empty()) return;
  const Result<Settings> settings = read_settings(config);
  if (!settings) throw CLI::ValidationError(settings.error().message);
  for (const auto& [name, values] : *settings) {
    CLI::Option* option = command.get_option_no_throw("--" + name);
    if (option == nullptr || name == "config" || name == "help")
      throw CLI::ValidationError(config, cat("there is no setting ", quote(name)));
    set(*option, values);
  }
}

}  // namespace reprise::cli
