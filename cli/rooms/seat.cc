#include "cli/rooms/seat.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <cstdio>

#include "cli/commands/register_calls.h"
#include "cli/terminal/parse_command.h"

namespace reprise::cli {
namespace {

// Such a game shows a seat a state with its secrets blanked, and so can be typed at as usual.
bool is_typed_at_its_view(const GameDescription& game) {
  return game.takes_typed_lines && game.view == game.state;
}

Result<Telling> tell_as_json(const v1::RoomUpdate& update) {
  Telling telling;
  for (const v1::Payload& event : update.events()) telling.text += cat("told ", event.json(), '\n');
  if (!update.has_view()) return Telling{telling.text + "There is no view to show.\n"};
  if (!update.view().has_json())
    return fail("the room's rules are needed to show its view; give their plug-in with --plugin");
  REPRISE_LET(const Json view, at(parse_json(update.view().json()), "view"));
  telling.text += print_json(view, JsonLayout::kIndented);
  return telling;
}

}  // namespace

Result<Seat> Seat::find(App& app, const v1::GetRoomViewRequest& request) {
  v1::GetRoomViewRequest asked = request;
  asked.set_reply_form(v1::PAYLOAD_FORM_JSON);
  REPRISE_LET(auto latest, app.call<v1::GetRoomViewResponse>(asked));
  return Seat(app, request.player(), std::move(latest));
}

Result<PackRef> Seat::pack() const {
  const v1::RoomUpdate& update = latest_.update();
  Result<PackRef> pack =
      app_.library().pack(latest_.room().game(), update.rules_version(), update.content_hash());
  return pack || pack.error().code != ErrorCode::kNotFound ? pack : PackRef();
}

Tick Seat::tick() const {
  const int64_t elapsed = millis_from(latest_.update().time()).value_or(0) -
                          millis_from(latest_.update().start_time()).value_or(0);
  return Tick{std::max<int64_t>(elapsed, 0) * latest_.room().ticks_per_second() / 1000};
}

Result<OpenReply> Seat::view_as_state(const Pack& pack) const {
  REPRISE_LET(const std::string view, bytes_from(pack.rules.state_type(), latest_.update().view()));
  Reading unwanted;
  return at(pack.content->open(view, tick(), 0, unwanted), "view");
}

Result<Telling> Seat::tell() const {
  const v1::RoomUpdate& update = latest_.update();
  REPRISE_LET(const PackRef here, pack());
  if (!here || here->rules.description().view == nullptr) return tell_as_json(update);
  const GameDescription& game = here->rules.description();
  std::vector<LoggedEvent> told;
  for (const v1::Payload& event : update.events()) {
    REPRISE_LET(std::string bytes, at(bytes_from(*game.event, event), "event"));
    told.push_back({tick(), {std::move(bytes)}});
  }
  if (is_typed_at_its_view(game)) {
    REPRISE_LET(const OpenReply opened, view_as_state(*here));
    return opened.state->narrate(told, {});
  }
  REPRISE_LET(const std::string view, at(bytes_from(*game.view, update.view()), "view"));
  REPRISE_LET(Telling telling, here->content->seat_picture(view, told));
  if (telling.text.empty()) return tell_as_json(update);
  return telling;
}

void Seat::perform(Telling telling) {
  if (!telling.keeps_shortcuts) shortcuts_ = std::move(telling.shortcuts);
  if (app_.json() || telling.text.empty()) return;
  print_text(telling.text);
  if (!telling.text.ends_with('\n')) print_text("\n");
}

Status Seat::show() {
  const v1::RoomUpdate& update = latest_.update();
  shown_ = update.number();
  is_over_ = update.last();
  if (app_.json()) {
    REPRISE_TRY(print_reply(update));
  } else {
    say("-- update ", update.number(), " at ", time_text(update.time()),
        update.last() ? ", the last" : "");
  }
  REPRISE_LET(Telling telling, tell());
  perform(std::move(telling));
  return {};
}

Result<bool> Seat::show_news() {
  v1::ListRoomUpdatesRequest request;
  request.set_room(latest_.room().room());
  request.set_player(player_);
  request.set_seat(latest_.update().seat());
  request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  const int64_t before = shown_;
  for (bool more = true; more;) {
    request.set_after(shown_);
    REPRISE_LET(auto page, app_.call<v1::ListRoomUpdatesResponse>(request));
    for (v1::RoomUpdate& update : *page.mutable_updates()) {
      *latest_.mutable_update() = std::move(update);
      REPRISE_TRY(show());
    }
    more = page.more();
    is_over_ = page.over();
  }
  if (std::fflush(stdout) != 0) return system_failure("write", "standard output");
  return shown_ != before;
}

Result<std::optional<v1::SendRoomCommandRequest>> Seat::read(std::string_view line) {
  if (!is_utf8(line)) return fail("that is not UTF-8 text");
  v1::SendRoomCommandRequest request;
  request.set_room(latest_.room().room());
  request.set_player(player_);
  line = trim(line);
  const auto shortcut = std::ranges::find_if(shortcuts_, [&](const Shortcut& one) {
    return absl::EqualsIgnoreCase(one.key, std::string(line));
  });
  if (shortcut != shortcuts_.end()) {
    line = shortcut->line;
    request.set_after(shown_);
  }
  REPRISE_LET(const PackRef here, pack());
  if (!here || line.starts_with('{')) {
    if (!here && !looks_like_json(line) && !parse_json(line)) {
      return fail("only JSON is taken, since this room's rules and content are not here; ",
                  "--plugin loads a game");
    }
    request.mutable_command()->set_json(std::string(line));
  } else if (is_typed_at_its_view(here->rules.description())) {
    REPRISE_LET(const OpenReply opened, view_as_state(*here));
    REPRISE_LET(Interpretation typed, opened.state->interpret(line, {}));
    if (!typed.command) {
      perform(std::move(typed.reply));
      return std::nullopt;
    }
    request.mutable_command()->set_data(*typed.command);
  } else {
    REPRISE_LET(*request.mutable_command()->mutable_data(),
                parse_command(here->rules.command_type(), line));
  }
  return request;
}

Result<std::string> Seat::help() const {
  REPRISE_LET(const PackRef here, pack());
  if (here && is_typed_at_its_view(here->rules.description())) return "";
  std::string text = "Type a menu's key, a command in JSON, or quit, which keeps your seat.\n";
  if (!here) return text;
  for (const Field& command : here->rules.command_type().fields())
    text += cat("  ", command_usage(command), '\n');
  return text;
}

std::string describe(const v1::Room& room) {
  std::string seats;
  for (const v1::RoomSeat& one : room.seats()) {
    seats += cat(seats.empty() ? "; seats " : ", ", one.seat(), ' ',
                 one.player().empty() ? "(deleted)" : one.player());
  }
  return cat(room.room(), ": ", room.game(), ", ",
             room.has_end_time() ? "ended " + time_text(room.end_time()) : "open", seats);
}

}  // namespace reprise::cli
