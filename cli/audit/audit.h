// Judging many cases or stored players, and reporting on them.
#pragma once

#include <string>
#include <vector>

#include "cli/app.h"
#include "cli/command.h"

namespace reprise::cli {

struct AuditOptions {
  std::vector<std::string> paths;
  std::vector<std::string> players;
  bool trusted = false;
  bool untrusted = false;
  bool resume = false;
  std::string jsonl;
  std::string csv;
  std::string html;
};

Result<Exit> run_audit(App& app, const AuditOptions& options);

}  // namespace reprise::cli
