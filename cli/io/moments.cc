#include "cli/io/moments.h"

#include "cli/io/print.h"
#include "cli/io/replay_dates.h"
#include "replay/rules/forms.h"

namespace reprise::cli {
namespace {

void add_action(Json& row, const Step& step, const Rules* rules) {
  const auto add = [&](const char* kind, const char* key, Json data) -> Json& {
    row.add("kind", Json::string(kind));
    return row.add(key, std::move(data));
  };
  if (step.is == Step::Is::kEpochMove) {
    add("epoch-move", "epoch",
        Json::string(format_timestamp(std::get<EpochMove>(*step.record).epoch)));
  } else if (step.is == Step::Is::kUpgrade) {
    const auto& upgrade = std::get<Upgrade>(*step.record);
    add("upgrade", "rulesVersion", Json::number(upgrade.rules_version));
    row.add("contentHash", Json::string(upgrade.content_hash));
  } else if (step.is == Step::Is::kNotice) {
    const auto& notice = std::get<Notice>(*step.record);
    add("notice", "notice", json_of(notice)).add("data", json_or_text(notice.body));
  } else {
    add(step.is == Step::Is::kServerCommand ? "server-command" : "command", "command",
        rules == nullptr ? Json() : command_json(*rules, step.command));
    if (step.seat != 0) row.add("seat", Json::number(step.seat));
  }
}

// Who was told: a seat, of which 0 is the spectators', or all but one, or everyone.
Json audience_json(Audience audience) {
  Json json = Json::object();
  if (audience.seat == Audience::everyone().seat) {
    json.add("everyone", Json::boolean(true));
  } else {
    json.add(audience.is_left_out ? "allButSeat" : "seat", Json::number(audience.seat));
  }
  return json;
}

// Null unless the refusal is about this command. Thousands may be held at once, and a player chose
// their size.
Json refused_json(const v1::Refusal& refusal, const Rules& rules, std::string_view command) {
  constexpr size_t kLargest = size_t{16} << 10U;
  const bool is_given =
      command.size() <= kLargest &&
      clipped(summarise_bytes(rules.command_type(), command)) == refusal.command();
  return is_given ? command_json(rules, command) : Json();
}

}  // namespace

Json command_json(const Rules& rules, std::string_view command) {
  return bytes_to_json(rules.command_type(), command, Zeros::kLeftOut).value_or(Json());
}

Json json_or_text(const std::string& text) { return parse_json(text).value_or(Json::string(text)); }

void add_data(Json& row, const Replay& replay, const Sighting& seen) {
  row.add("time", Json::string(date_text(date_of(replay, seen.tick, seen.epoch))));
  if (seen.action != nullptr) {
    add_action(row, *seen.action, seen.rules);
  } else if (seen.field != nullptr) {
    row.add("kind", Json::string("field"));
    row.add("path", Json::string(seen.field->path));
    row.add("value", json_or_text(seen.field->right));
  } else {
    row.add("kind", Json::string(seen.audience ? "told" : "event"));
    row.add("event", bytes_to_json(seen.rules->event_type(), seen.event).value_or(Json()));
    if (seen.audience) row.add("to", audience_json(*seen.audience));
  }
}

Json refused_command(const Replay& replay, const v1::Refusal& refusal) {
  Json found;
  const Tick tick{refusal.tick()};
  static_cast<void>(list_actions(replay, tick, tick, [&](const Sighting& seen) {
    if (found.form == Json::Form::kNull && seen.rules != nullptr)
      found = refused_json(refusal, *seen.rules, seen.action->command);
  }));
  return found;
}

Json refused_command(const Rules& rules, const CommandLog& log, const v1::Refusal& refusal) {
  if (refusal.index() >= log.commands.size()) return {};
  return refused_json(refusal, rules, log.commands[refusal.index()].command.data);
}

void add_data_of(Json& rows, const google::protobuf::RepeatedPtrField<v1::Moment>& moments,
                 const Replay& replay, decltype(list_actions) list) {
  if (moments.empty()) return;
  auto moment = moments.begin();
  auto row = rows.items.begin();
  static_cast<void>(
      list(replay, Tick{moment->tick()}, Tick{moments.rbegin()->tick()}, [&](const Sighting& seen) {
        if (moment == moments.end() || seen.tick.count != moment->tick() ||
            seen.text != moment->text())
          return;
        add_data(*row++, replay, seen);
        ++moment;
      }));
}

void add_data_of(Json& parted, const v1::Divergence& divergence, const Replay& replay) {
  add_data_of(*parted.find("commandsBefore"), divergence.commands_before(), replay, list_actions);
  add_data_of(*parted.find("eventsBefore"), divergence.events_before(), replay, list_events);
  if (Json* refusal = parted.find("refusal"))
    refusal->add("data", refused_command(replay, divergence.refusal()));
}

}  // namespace reprise::cli
