// Shell completion, written from the commands themselves. Like flags.h, it is for main.cc alone.
#pragma once

#include <CLI/CLI.hpp>

#include "sim/kernel/base/text.h"

namespace reprise::cli {

// A line of a `case` for this command, and one for each under it.
inline std::string completion_cases(const CLI::App& command, const std::string& path) {
  std::string names;
  std::string flags;
  std::string deeper;
  for (const CLI::App* under : command.get_subcommands({})) {
    names += cat(' ', under->get_name());
    deeper += completion_cases(*under, cat(path, ' ', under->get_name()));
  }
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) flags += cat(" --", name);
  }
  const bool takes_game = command.get_option_no_throw("GAME") != nullptr;
  return cat("      '", path, "') names='", trim(names), "' flags='", trim(flags),
             "' game_at=", takes_game ? "$((at + 1))" : "0", " ;;\n", deeper);
}

inline std::string completion_script(const CLI::App& program) {
  return cat(R"sh(# Completion for reprise, in bash or in zsh after bashcompinit.
_reprise() {
  local at known='' names='' flags='' game_at=0 word=${COMP_WORDS[COMP_CWORD]}
  for ((at = 0; at < COMP_CWORD; at++)); do
    if ((at > 0)); then known+=" ${COMP_WORDS[at]}"; fi
    case $known in
)sh",
             completion_cases(program, ""), R"sh(      *) names='' ;;
    esac
  done
  if [[ $word == -* ]]; then
    names=$flags
  elif ((COMP_CWORD == game_at)); then
    names=$("${COMP_WORDS[0]}" games 2>/dev/null | sed -n 's/^\([^ ][^ ]*\).*/\1/p')
  fi
  COMPREPLY=($(compgen -W "$names" -- "$word"))
}
complete -o default -F _reprise reprise
)sh");
}

}  // namespace reprise::cli
