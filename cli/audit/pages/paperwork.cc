#include "cli/audit/pages/paperwork.h"

#include "cli/audit/pages/words.h"
#include "cli/audit/remedy/receipt.h"
#include "cli/commands/register_calls.h"
#include "cli/games/games.h"
#include "cli/io/print.h"

namespace reprise::cli::pages {
namespace {

std::string payload_words(const v1::Payload& payload) {
  return payload.has_json() ? json_words(payload.json()) : "Something of rules that are not loaded";
}

std::string effect_words(const v1::QueuedCommand& sent) {
  constexpr int kMostEvents = 5;
  if (sent.cancelled_counter() != 0) return "A restore cancelled it.";
  if (sent.applied_counter() == 0) return "It is waiting for the player to come back.";
  std::vector<std::string> events;
  events.reserve(kMostEvents + 1);
  for (int i = 0; i < std::min(sent.events_size(), kMostEvents); ++i)
    events.push_back(payload_words(sent.events(i)));
  if (const int more = sent.events_size() - kMostEvents; more > 0)
    events.push_back(cat("And ", more, " more"));
  return cat("It landed at counter ", sent.applied_counter(),
             events.empty() ? "" : ", with this result. " + join(events, ". "), '.');
}

TimelineRow command_row(const v1::QueuedCommand& sent) {
  TimelineRow row{Happening::kServerCommand,
                  millis_of(sent.queue_time()),
                  payload_words(sent.command()),
                  {attribution_words(sent.actor(), sent.sender(), sent.reason())}};
  // The actor that a game's extension gives for its own commands.
  if (sent.actor() == "dealings" && sent.sender().empty()) {
    row.kind = Happening::kTransfer;
    row.details = {
        cat("From the game's dealings between players: ", in_quotes(sent.reason()), '.')};
  }
  if (!sent.receipt().empty()) {
    row.kind = Happening::kPurchase;
    row.details[0] += cat(" Receipt ", in_quotes(sent.receipt()), '.');
  }
  row.details.push_back(sent.broadcast() == 0 ? effect_words(sent)
                                              : "It was sent to every player.");
  return row;
}

// It is dated by when it landed, which is when the player's scores fell.
TimelineRow taken_back_row(const v1::QueuedCommand& sent, const Landings& landings) {
  const int64_t sent_time = millis_of(sent.queue_time());
  const auto landed = landings.find(sent.applied_counter());
  return {Happening::kTakeBack,
          landed == landings.end() ? sent_time : landed->second,
          payload_words(sent.command()),
          {cat(attribution_words(sent.actor(), sent.sender(), sent.reason()), " Sent on ",
               date_words(sent_time), '.'),
           effect_words(sent)}};
}

std::string party_words(const v1::MailParty& party) {
  if (party.has_room())
    return party.room().empty() ? "a room that is gone" : "the room " + in_quotes(party.room());
  return party.player().empty() ? "a player who is gone" : in_quotes(party.player());
}

std::string move_words(const v1::MailMove& move) {
  const std::string party = party_words(move.party());
  std::string what = (move.amount() < 0 ? "taken from " : "given to ") + party;
  if (move.kind() == v1::MAIL_MOVE_KIND_RETURN) what = "returned to " + party;
  switch (move.state()) {
    case v1::MAIL_MOVE_STATE_WAITING: return "It is waiting to be " + what;
    case v1::MAIL_MOVE_STATE_MADE:
      return cat("It was ", what, " on ", date_words(millis_of(move.time())));
    case v1::MAIL_MOVE_STATE_REFUSED: return "It was refused by " + party;
    case v1::MAIL_MOVE_STATE_CANCELLED: return cat("It was called off before it reached ", party);
    default: return "It was written off";
  }
}

TimelineRow mail_row(const v1::MailPiece& piece, const std::string& player) {
  constexpr size_t kMostMoves = 6;
  const bool is_sender = piece.sender().has_player() && piece.sender().player() == player;
  TimelineRow row{Happening::kTransfer, millis_of(piece.post_time()),
                  cat(is_sender ? "Mail to " : "Mail from ",
                      party_words(is_sender ? piece.recipient() : piece.sender()), ": ",
                      json_words(piece.body()))};
  for (const v1::MailMove& move : piece.moves()) {
    if (move.kind() == v1::MAIL_MOVE_KIND_POST) continue;
    // The last says where it is now.
    if (row.details.size() == kMostMoves) row.details.pop_back();
    row.details.push_back(
        cat(move_words(move), move.reason().empty() ? "" : ": " + in_quotes(move.reason()), '.'));
  }
  return row;
}

TimelineRow hiding_row(const v1::Hiding& hiding) {
  return {Happening::kHiding,
          millis_of(hiding.time()),
          hiding.hidden() ? "Hidden from the leaderboards" : "Put back on the leaderboards",
          {attribution_words(hiding.actor(), hiding.sender(), hiding.reason())}};
}

TimelineRow patch_row(const Upgrade& upgrade, int64_t time) {
  return {
      Happening::kPatch,
      time,
      "The save moved to another version of the game",
      {cat("Rules ", upgrade.rules_version, ", content ", text_words(upgrade.content_hash), '.')}};
}

Status add_commands(App& app, const std::string& player, const Landings& landings,
                    Timeline& timeline) {
  v1::ListServerCommandsRequest request;
  request.set_player(player);
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  return for_each_page<v1::ListServerCommandsResponse>(app, request, [&](const auto& page) {
    for (const v1::QueuedCommand& sent : page.commands()) {
      if (sent.has_mail()) continue;
      const bool takes_back = TakeBackReceipt::parse(sent.receipt()).has_value();
      timeline.add(takes_back ? taken_back_row(sent, landings) : command_row(sent));
    }
  });
}

Status add_broadcasts(App& app, const std::string& game, int64_t joined, Timeline& timeline) {
  v1::ListBroadcastsRequest request;
  request.set_game(game);
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  return for_each_page<v1::ListBroadcastsResponse>(app, request, [&](const auto& page) {
    for (const v1::QueuedCommand& sent : page.broadcasts())
      if (millis_of(sent.queue_time()) >= joined) timeline.add(command_row(sent));
  });
}

Status add_mail(App& app, const std::string& player, Timeline& timeline) {
  v1::ListMailRequest request;
  request.set_player(player);
  return for_each_page<v1::ListMailResponse>(app, request, [&](const auto& page) {
    for (const v1::MailPiece& piece : page.pieces()) timeline.add(mail_row(piece, player));
  });
}

Status add_hidings(App& app, const std::string& player, Timeline& timeline) {
  v1::ListHidingsRequest request;
  request.set_player(player);
  return for_each_page<v1::ListHidingsResponse>(app, request, [&](const auto& page) {
    for (const v1::Hiding& hiding : page.hidings()) timeline.add(hiding_row(hiding));
  });
}

}  // namespace

Status add_paperwork(App& app, const std::string& player, const std::string& game, int64_t joined,
                     const Landings& landings, Timeline& timeline) {
  REPRISE_TRY(add_commands(app, player, landings, timeline));
  REPRISE_TRY(add_broadcasts(app, game, joined, timeline));
  REPRISE_TRY(add_mail(app, player, timeline));
  const auto add_transfer = [&](int64_t time, std::string words) {
    timeline.add({Happening::kTransfer, time, std::move(words)});
  };
  for (const GameCommands& commands : game_commands()) {
    if (commands.tell_transfers != nullptr)
      REPRISE_TRY(commands.tell_transfers(app, game, player, add_transfer));
  }
  return add_hidings(app, player, timeline);
}

Status add_interventions(const HistoryPage& page, const Replay& replay, Landings& landings,
                         Timeline& timeline) {
  auto entry = page.entries.begin();
  REPRISE_LET(Steps steps, Steps::from(replay.file));
  while (!steps.done()) {
    const Step& step = steps.get();
    if (step.is == Step::Is::kUpgrade) {
      timeline.add(patch_row(std::get<Upgrade>(*step.record), millis_of(entry->time())));
    } else if (step.is == Step::Is::kServerCommand && page.file.empty()) {
      landings[entry->counter()] = millis_of(entry->time());
    } else if (step.is == Step::Is::kServerCommand) {
      REPRISE_LET(const Rules* rules, replay.rules_at(steps));
      REPRISE_LET(const Json command, bytes_to_json(rules->command_type(), step.command));
      timeline.add({Happening::kServerCommand,
                    millis_of(entry->time()),
                    json_words(print_json(command)),
                    {cat("It is in ", in_quotes(page.file), ", which cannot show who sent it.")}});
    } else if (entry + 1 != page.entries.end() &&
               step.ends_entry(entry->tick(), entry->state_hash())) {
      ++entry;
    }
    REPRISE_TRY(steps.next());
  }
  return {};
}

}  // namespace reprise::cli::pages
