// A server command as the queue keeps it. It may outlast the rules that it was written for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/rules/library.h"
#include "reprise/v1/register.pb.h"
#include "service/simulator/convert.h"

namespace reprise {

struct SentCommand {
  Bytes command;
  std::string sender = {};
  std::string actor = {};
  std::string reason = {};
  std::string receipt = {};
  int64_t queued_at = 0;
  std::vector<Bytes> events = {};  // Those that applying it raised.
  uint32_t rules_version = 0;      // Whose types those bytes are of. 0 if that is not known.
  // The command and then its events, for when those rules are gone. An extension's own commands
  // have none, since it may have to take a name out of them.
  std::vector<std::string> json = {};
  // Mail has these, and none of the command and its paperwork.
  std::optional<Notice> notice = {};
  int64_t piece = 0;
  uint64_t presumed_counter = 0;  // A restore to before this save cancels it while it waits.
  bool is_cancelled = false;  // If so, its row has that restore's counter, and no save holds it.

  // Notes that its bytes are of these rules' types.
  void set_rules(const Rules& rules, bool keeps_json);

  // Its bytes under a pack, which may be of later rules. Null if it means nothing there.
  [[nodiscard]] std::optional<std::string> command_under(const Library& library,
                                                         const Pack& pack) const;

  // Fills in the command or the mail, and the events: as bytes, if there is no way left to give
  // them as JSON.
  void put_payloads(const Library& library, std::string_view game, const PayloadWriter& payloads,
                    v1::QueuedCommand& listed) const;
};
REPRISE_FIELDS(SentCommand, "A server command, who sent it and why.", (1, command), (2, sender),
               (3, actor), (4, reason), (5, receipt), (6, queued_at), (7, events),
               (8, rules_version), (9, json), (10, notice), (11, piece), (12, presumed_counter),
               (13, is_cancelled));

}  // namespace reprise
