#include "cli/audit/remedy/receipt.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "cli/commands/register_calls.h"
#include "service/rpc/crypto.h"

namespace reprise::cli {
namespace {

// A command is named by its key, or is only a name. One that cannot be read might be of any kind.
bool is_same_kind(const Json& command, const v1::Payload& payload) {
  const Result<Json> other = parse_json(payload.json());
  if (!other) return true;
  if (command.form != Json::Form::kObject)
    return command.form == other->form &&
           (command.form != Json::Form::kString || command.text == other->text);
  return std::ranges::any_of(command.items,
                             [&](const Json& part) { return other->find(part.key) != nullptr; });
}

std::string receipt_digest(std::string_view text, std::string_view salt = "") {
  constexpr size_t kDigestBytes = 6;
  return absl::BytesToHexString(digest({text, salt}).substr(0, kDigestBytes));
}

}  // namespace

std::string TakeBackReceipt::digest_of(const Json& command) {
  return receipt_digest(print_json(command));
}

std::optional<TakeBackReceipt> TakeBackReceipt::parse(std::string_view text) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(text), absl::MaxSplits(':', 6));
  TakeBackReceipt receipt;
  if (parts.size() < 7 || parts[0] != "take-back" ||
      !absl::SimpleAtoi(parts[1], &receipt.earlier) ||
      !absl::SimpleAtoi(parts[2], &receipt.counter) ||
      !absl::SimpleAtoi(parts[3], &receipt.period.from) ||
      !absl::SimpleAtoi(parts[4], &receipt.period.to))
    return std::nullopt;
  receipt.command_digest = parts[5];
  receipt.player = parts[6].substr(0, parts[6].rfind(':'));
  return receipt;
}

std::string TakeBackReceipt::text(uint64_t seed) const {
  const std::string priced = cat("take-back:", earlier, ':', counter, ':', period.from, ':',
                                 period.to, ':', command_digest, ':', player);
  return cat(priced, ':', receipt_digest(priced, cat(seed)));
}

Result<CommandRecord> CommandRecord::read(App& app, const std::string& player) {
  CommandRecord record;
  v1::ListServerCommandsRequest request;
  request.set_player(player);
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  const auto add_page = [&](const v1::ListServerCommandsResponse& page) {
    for (const v1::QueuedCommand& queued : page.commands()) {
      if (queued.has_mail()) continue;
      if (queued.applied_counter() == 0 && queued.cancelled_counter() == 0)
        record.waiting.push_back(queued);
      if (std::optional<TakeBackReceipt> receipt = TakeBackReceipt::parse(queued.receipt())) {
        record.take_backs.push_back({std::move(*receipt), queued});
      } else if (queued.actor() != "dealings" || !queued.sender().empty()) {
        record.by_hand.push_back(queued);
      }
    }
  };
  REPRISE_TRY(for_each_page<v1::ListServerCommandsResponse>(app, request, add_page));
  return record;
}

std::vector<std::string> CommandRecord::doubts_of(const Json& command, int64_t from,
                                                  const Lineage& lineage) const {
  std::vector<std::string> doubts;
  for (const v1::QueuedCommand& sent : by_hand) {
    if (millis_from(sent.queue_time()).value_or(from) < from || lineage.has_voided(sent) ||
        !is_same_kind(command, sent.command()))
      continue;
    doubts.push_back(cat("server command ", sent.number(),
                         " was sent by hand, and may have taken this back already"));
  }
  return doubts;
}

}  // namespace reprise::cli
