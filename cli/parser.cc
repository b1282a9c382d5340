#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <iostream>
#include <map>
#include <sstream>

#include "cli/io/files.h"

namespace reprise::cli {
namespace {

CLI::Option* add_option(CLI::App& app, const Flag& flag) {
  if (bool* const* value = std::get_if<bool*>(&flag.target))
    return app.add_flag(flag.name, **value, flag.help);
  CLI::Option* option = nullptr;
  if (const auto* text = std::get_if<std::string*>(&flag.target)) {
    option = app.add_option(flag.name, **text, flag.help);
  } else if (const auto* texts = std::get_if<std::vector<std::string>*>(&flag.target)) {
    option = app.add_option(flag.name, **texts, flag.help);
    option->allow_extra_args(flag.long_name().empty());
  } else {
    const auto parse = [&flag](const std::string& given) {
      const Status parsed = std::get<Flag::Parse>(flag.target)(given);
      if (!parsed) throw CLI::ValidationError(flag.name, parsed.error().message);
    };
    option = app.add_option_function<std::string>(flag.name, parse, flag.help);
  }
  // An empty path, as a shell gives for a variable that is not set, must not pass for no flag.
  if (flag.takes_path())
    option->check([](const std::string& path) { return path.empty() ? "the path is empty" : ""; });
  if (!flag.choices.empty()) option->check(CLI::IsMember(flag.choices));
  return option->type_name(flag.kind)->required(flag.is_required);
}

void add_options(CLI::App& app, const Flags& flags) {
  for (const Flag& flag : flags.all()) add_option(app, flag);
  for (const Flag& flag : flags.all()) {
    CLI::Option* option = app.get_option(flag.long_name().empty() ? flag.name : flag.long_name());
    for (const char* other : flag.excluded) option->excludes(app.get_option(other));
    for (const char* other : flag.needed) option->needs(app.get_option(other));
  }
}

// CLI11 would end a value at any #, even in quotes or in a password. Here one begins a comment only
// after a space or a closing quote.
std::string_view without_comment(std::string_view line) {
  const std::string_view value = trim(line.substr(line.find('=') + 1));
  if (value.starts_with('"') || value.starts_with('\'')) {
    const size_t close = value.find(value[0], 1);
    const std::string_view rest = trim(value.substr(close + 1));
    if (close != std::string_view::npos && (rest.empty() || rest.starts_with('#')))
      return trim(line.substr(0, line.size() - rest.size()));
  }
  return line.substr(0, std::min(line.find(" #"), line.find("\t#")));
}

// A name may come more than once, and not only on neighbouring lines.
std::map<std::string, std::vector<std::string>> read_settings(const std::string& path) {
  const Result<std::string> text = read_small_text(path);
  if (!text) throw CLI::ValidationError(text.error().message);
  std::stringstream lines;
  size_t number = 0;
  for (const std::string_view line : split_lines(*text)) {
    ++number;
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    const std::string_view setting = without_comment(trim(line));
    // CLI11 would take a name alone for NAME = true.
    if (setting.find('=') == std::string_view::npos)
      throw CLI::ValidationError(path, cat("line ", number, ": expected NAME = VALUE"));
    lines << setting << '\n';
  }
  // No line holds a line feed, so no value is cut short or split: not a URL with a list of hosts,
  // nor an address such as [::1]:7420.
  CLI::ConfigBase format;
  format.comment('\n')->arrayBounds('\n', '\n');
  std::map<std::string, std::vector<std::string>> settings;
  for (const CLI::ConfigItem& item : format.from_config(lines)) {
    std::string name = item.fullname();
    std::ranges::replace(name, '_', '-');
    std::ranges::copy(item.inputs, std::back_inserter(settings[name]));
  }
  return settings;
}

void set_unless_given(CLI::Option& option, const std::vector<std::string>& values) {
  if (option.count() > 0) return;
  option.add_result(values);
  option.run_callback();
}

void take_from_environment(CLI::App& command, const Flags& flags) {
  for (const Flag& flag : flags.all()) {
    if (flag.long_name().empty()) continue;
    std::string variable = "REPRISE_" + flag.long_name().substr(2);
    std::ranges::transform(variable, variable.begin(), [](char c) {
      return c == '-' ? '_' : static_cast<char>(std::toupper(c));
    });
    if (const char* value = std::getenv(variable.c_str()); value != nullptr && *value != 0)
      set_unless_given(*command.get_option(flag.long_name()), {value});
  }
}

void take_from_file(CLI::App& command, const std::string& path) {
  for (const auto& [name, values] : read_settings(path)) {
    CLI::Option* option = command.get_option_no_throw("--" + name);
    if (option == nullptr || name == "config" || name == "help")
      throw CLI::ValidationError(path, cat("there is no setting ", quote(name)));
    try {
      set_unless_given(*option, values);
    } catch (const CLI::ParseError& error) {
      throw CLI::ValidationError(path, error.what());
    }
  }
}

// From version 2.5, CLI11's own would fill our lines again, and break the examples among them.
class HelpAsWritten final : public CLI::Formatter {
 public:
  std::string make_help(const CLI::App* app, std::string name,
                        CLI::AppFormatMode mode) const override {
    return cat(trim(make_description(app)), '\n', trim(make_usage(app, std::move(name))), '\n',
               make_positionals(app), make_groups(app, mode), make_subcommands(app, mode), '\n',
               trim(app->get_footer()), '\n');
  }
};

class Parser {
 public:
  Parser(const CommandTree& program, const std::string& version)
      : app_(program.help.summary, program.help.name) {
    app_.formatter(std::make_shared<HelpAsWritten>());
    app_.set_version_flag("--version", version);
    app_.footer(
        "Exit codes: 0 done, accepted or identical; 1 rejected, diverged or different; 2 could not "
        "judge.\n"
        "`reprise COMMAND --help` gives a command's flags and an example.");
    app_.require_subcommand(0, 1);
    add_children(app_, program);
  }

  std::variant<std::unique_ptr<Command>, Exit> parse(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
      if (const std::optional<std::string>& path = flags_.settings_path()) {
        take_from_environment(*chosen_app_, flags_);
        if (!path->empty()) take_from_file(*chosen_app_, *path);
      }
    } catch (const CLI::Success& help) {
      app_.exit(help);
      return Exit::kDone;
    } catch (const CLI::ParseError& error) {
      print_mistake(error);
      return Exit::kFailed;
    }
    if (chosen_) return std::move(chosen_);
    std::cerr << app_.help();
    return Exit::kFailed;
  }

 private:
  void add_children(CLI::App& parent, const CommandTree& family) {
    for (const CommandTree& child : family.children) {
      CLI::App& app = *parent.add_subcommand(child.help.name, child.help.summary);
      app.group(child.heading)->footer(cat("Example:\n  reprise ", child.help.example));
      if (child.make == nullptr) {
        add_children(*app.require_subcommand(1), child);
      } else {
        // Only the command that is named is made, and declares its flags.
        app.preparse_callback([this, &app, &child](size_t /*left*/) { choose(app, child); });
      }
    }
  }

  void choose(CLI::App& app, const CommandTree& command) {
    chosen_app_ = &app;
    chosen_ = command.make();
    chosen_->declare(flags_);
    add_options(app, flags_);
  }

  void print_mistake(const CLI::ParseError& error) const {
    const std::vector<CLI::App*> named = app_.get_subcommands();
    const std::vector<std::string> extras = app_.remaining(true);
    std::cerr << "reprise: "
              << (extras.empty() ? printable(error.what())
                                 : cat(quote(extras[0]), " is not a ",
                                       named.empty() ? "command" : "flag or an argument here"))
              << "\nSee `reprise " << (named.empty() ? "" : named[0]->get_name() + " ")
              << "--help`.\n";
  }

  CLI::App app_;
  CLI::App* chosen_app_ = nullptr;
  std::unique_ptr<Command> chosen_;
  Flags flags_;
};

}  // namespace

std::variant<std::unique_ptr<Command>, Exit> parse_arguments(const CommandTree& program,
                                                             const std::string& version, int argc,
                                                             const char* const* argv) {
  return Parser(program, version).parse(argc, argv);
}

}  // namespace reprise::cli
