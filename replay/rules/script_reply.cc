#include "replay/rules/script_reply.h"

#include <algorithm>
#include <array>

#include "sim/kernel/math/decimal.h"

namespace reprise {
namespace {

Result<int64_t> reply_integer(const std::string& text, std::string_view key) {
  Result<int64_t> number = parse_scaled(text, 0);
  if (!number) return malformed_reply(cat(key, ": ", number.error().message));
  return number;
}

Result<ScoreRanking> reply_ranking(const Json& object) {
  constexpr std::array<std::string_view, 4> kPeriods = {"", "day", "week", "season"};
  const auto period = std::ranges::find(kPeriods, text_of(object, "period")) - kPeriods.begin();
  if (period == std::ssize(kPeriods)) return malformed_reply("scores: period");
  const std::string& attempt = text_of(object, "attempt");
  ScoreRanking ranking{static_cast<ScorePeriod>(period), text_of(object, "lowestFirst") == "true"};
  REPRISE_LET(ranking.attempt, attempt.empty() ? 0 : reply_integer(attempt, "scores"));
  return ranking;
}

}  // namespace

const std::string& text_of(const Json& object, std::string_view key) {
  static const std::string kEmpty;
  const Json* member = object.find(key);
  return member == nullptr ? kEmpty : member->text;
}

Failure malformed_reply(std::string_view what) {
  return fail_with(ErrorCode::kRulesFailed, "the rules made a malformed reply: ", what);
}

Result<ScriptReply> ScriptReply::parse(std::string text) {
  const size_t end = std::min(text.find('\n'), text.size());
  Result<Json> header = parse_json(std::string_view(text).substr(0, end));
  if (!header) return malformed_reply(header.error().message);
  ScriptReply reply;
  reply.header_ = std::move(*header);
  if (reply.has("failed"))
    return fail_with(ErrorCode::kRulesFailed,
                     "the rules failed: ", printable(reply.text("failed")));
  if (reply.has("refused")) return fail(printable(reply.text("refused")));
  reply.state_ = std::move(text.erase(0, end + 1));
  return reply;
}

const std::string& ScriptReply::text(std::string_view key) const { return text_of(header_, key); }

std::optional<std::string> ScriptReply::optional_text(std::string_view key) const {
  return has(key) ? std::optional(text(key)) : std::nullopt;
}

std::span<const Json> ScriptReply::list(std::string_view key) const {
  const Json* member = header_.find(key);
  return member == nullptr ? std::span<const Json>() : member->items;
}

Result<int64_t> ScriptReply::integer(std::string_view key) const {
  return has(key) ? reply_integer(text(key), key) : 0;
}

Result<std::vector<std::pair<int64_t, std::string>>> ScriptReply::pairs(
    std::string_view key) const {
  std::vector<std::pair<int64_t, std::string>> found;
  for (const Json& pair : list(key)) {
    if (pair.items.size() != 2) return malformed_reply(key);
    REPRISE_LET(const int64_t number, reply_integer(pair.items[0].text, key));
    found.emplace_back(number, pair.items[1].text);
  }
  return found;
}

std::vector<Problem> ScriptReply::problems() const {
  std::vector<Problem> found;
  for (const Json& one : list("problems")) {
    found.push_back({printable(text_of(one, "file")), printable(text_of(one, "path")),
                     printable(text_of(one, "message"))});
  }
  return found;
}

Status ScriptReply::read(Reading::Parts wanted, Reading& reading) const {
  if ((wanted & Reading::kCap) != 0) {
    REPRISE_LET(reading.cap.count, integer("cap"));
  }
  if ((wanted & Reading::kFinished) != 0) reading.finished = flag("finished");
  if ((wanted & Reading::kPicture) != 0) reading.picture = text("picture");
  if ((wanted & Reading::kScores) == 0) return {};
  reading.scores.clear();
  for (const Json& score : list("scores")) {
    const std::vector<Json>& parts = score.items;
    if (parts.size() != 2 && parts.size() != 3) return malformed_reply("scores");
    REPRISE_LET(const int64_t value, reply_integer(parts[1].text, "scores"));
    reading.scores.push_back({parts[0].text, value});
    if (parts.size() == 2) continue;
    REPRISE_LET(reading.scores.back().ranking, reply_ranking(parts[2]));
  }
  return {};
}

Result<std::string> ScriptReply::take_state() {
  if (state_.empty()) return malformed_reply("it holds no state");
  return std::move(state_);
}

}  // namespace reprise
