#include "cli/audit/remedy/receipt.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>

#include "service/rpc/crypto.h"

namespace reprise::cli {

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
      if (queued.applied_counter() == 0 && !queued.has_mail()) record.waiting.push_back(queued);
      if (std::optional<TakeBackReceipt> receipt = TakeBackReceipt::parse(queued.receipt()))
        record.take_backs.push_back({std::move(*receipt), queued});
    }
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return record;
}

}  // namespace reprise::cli
