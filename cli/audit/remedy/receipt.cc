#include "cli/audit/remedy/receipt.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include <algorithm>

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

}  // namespace

std::optional<TakeBackReceipt> TakeBackReceipt::parse(std::string_view text) {
  const std::vector<std::string> parts = absl::StrSplit(std::string(text), absl::MaxSplits(':', 5));
  TakeBackReceipt receipt;
  if (parts.size() < 6 || parts[0] != "take-back" ||
      !absl::SimpleAtoi(parts[1], &receipt.earlier) ||
      !absl::SimpleAtoi(parts[2], &receipt.counter) ||
      !absl::SimpleAtoi(parts[3], &receipt.period.from) ||
      !absl::SimpleAtoi(parts[4], &receipt.period.to))
    return std::nullopt;
  receipt.player = parts[5].substr(0, parts[5].rfind(':'));
  return receipt;
}

std::string TakeBackReceipt::text(uint64_t seed) const {
  constexpr size_t kDigestBytes = 6;
  const std::string priced =
      cat("take-back:", earlier, ':', counter, ':', period.from, ':', period.to, ':', player);
  return cat(priced, ':',
             absl::BytesToHexString(digest({priced, cat(seed)}).substr(0, kDigestBytes)));
}

Result<CommandRecord> CommandRecord::read(App& app, const std::string& player) {
  CommandRecord record;
  v1::ListServerCommandsRequest request;
  request.set_player(player);
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  do {
    REPRISE_LET(const auto page, app.call<v1::ListServerCommandsResponse>(request));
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
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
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
