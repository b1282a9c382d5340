#include "replay/rules/script_reply.h"

#include <algorithm>
#include <array>
#include <utility>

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
  ScoreRanking ranking{.period = static_cast<ScorePeriod>(period),
                       .lowest_first = text_of(object, "lowestFirst") == "true",
                       .total = text_of(object, "total") == "true"};
  REPRISE_LET(ranking.attempt, attempt.empty() ? 0 : reply_integer(attempt, "scores"));
  return ranking;
}

Result<std::vector<Score>> reply_scores(std::span<const Json> listed) {
  std::vector<Score> scores;
  for (const Json& score : listed) {
    const std::vector<Json>& parts = score.items;
    if (parts.size() != 2 && parts.size() != 3) return malformed_reply("scores");
    REPRISE_LET(const int64_t value, reply_integer(parts[1].text, "scores"));
    scores.push_back({parts[0].text, value});
    if (parts.size() == 2) continue;
    REPRISE_LET(scores.back().ranking, reply_ranking(parts[2]));
  }
  return scores;
}

Result<uint32_t> reply_uint32(const Json& json, std::string_view key) {
  REPRISE_LET(const int64_t number, reply_integer(json.text, key));
  if (!std::in_range<uint32_t>(number)) return malformed_reply(key);
  return static_cast<uint32_t>(number);
}

Result<ToldEvent> reply_told(const Json& told) {
  ToldEvent event{{}, Audience::everyone(), text_of(told, "event")};
  REPRISE_LET(event.tick.count, reply_integer(text_of(told, "tick"), "told"));
  const Json* only = told.find("only");
  if (const Json* seat = only != nullptr ? only : told.find("allBut")) {
    REPRISE_LET(event.audience.seat, reply_uint32(*seat, "seat"));
    event.audience.is_left_out = only == nullptr;
  }
  return event;
}

Result<PostedMail> reply_mail(const Json& posted) {
  PostedMail mail{AddressKind::kPlayer, 0, text_of(posted, "player"), text_of(posted, "body")};
  if (const Json* room = posted.find("room")) {
    mail.kind = AddressKind::kRoom;
    mail.id = room->text;
  } else if (const Json* seat = posted.find("seat")) {
    mail.kind = AddressKind::kSeat;
    REPRISE_LET(mail.seat, reply_uint32(*seat, "seat"));
  }
  return mail;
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
  REPRISE_LET(reading.scores, reply_scores(list("scores")));
  return {};
}

Result<Outbox> ScriptReply::outbox() const {
  Outbox outbox;
  for (const Json& told : list("told")) {
    REPRISE_LET(outbox.told.emplace_back(), reply_told(told));
  }
  for (const Json& posted : list("posted")) {
    REPRISE_LET(outbox.posted.emplace_back(), reply_mail(posted));
  }
  return outbox;
}

Result<std::vector<KeptChance>> ScriptReply::chances() const {
  std::vector<KeptChance> found;
  for (const Json& listed : list("chances")) {
    const std::vector<Json>& parts = listed.items;
    if (parts.size() != 5) return malformed_reply("chances");
    REPRISE_LET(const int64_t tick, reply_integer(parts[0].text, "chances"));
    REPRISE_LET(const uint32_t ways, reply_uint32(parts[2], "chances"));
    REPRISE_LET(const uint32_t of, reply_uint32(parts[3], "chances"));
    KeptChance kept{Tick{tick}, parts[1].text, ways, of, parts[4].text == "true"};
    if (has_sound_odds(kept.chance())) found.push_back(std::move(kept));
  }
  return found;
}

Result<RoomReading> ScriptReply::room_reading() const {
  RoomReading reading;
  if (has("deadline")) {
    REPRISE_LET(reading.deadline.emplace().count, integer("deadline"));
  }
  for (const Json& seat : list("seats")) {
    SeatReading& shown = reading.seats.emplace_back();
    shown.view = text_of(seat, "view");
    if (const Json* results = seat.find("results")) {
      REPRISE_LET(shown.results, reply_scores(results->items));
    }
  }
  return reading;
}

Result<std::string> ScriptReply::take_state() {
  if (state_.empty()) return malformed_reply("it holds no state");
  return std::move(state_);
}

}  // namespace reprise
