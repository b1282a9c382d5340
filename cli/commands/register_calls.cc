#include "cli/commands/register_calls.h"

namespace reprise::cli {

Status HeadOutput::write(const App& app, const v1::Head& head) const {
  // Only reading it needs the game's rules, which a caller of a server may not have.
  if (path.empty()) return {};
  REPRISE_LET(const Save save, save_from(app.library(), head.save()));
  Outputs outputs;
  REPRISE_TRY(add_save(outputs, path, app.library(), encode(save)));
  return outputs.commit();
}

void print_head(const std::string& player, const v1::Head& head) {
  say(player, ": counter ", head.counter(), ", tick ", head.tick(), ", state ", head.state_hash(),
      ", content ", head.content_hash());
}

void print_queued(std::string_view label, const Repeated<v1::QueuedCommand>& commands) {
  const auto shown = [](const v1::Payload& payload) {
    return payload.has_json() ? payload.json() : "(of rules that are not loaded)";
  };
  for (const v1::QueuedCommand& c : commands) {
    say(label, c.number(), ' ', shown(c.command()), " from ", c.actor(), " at ",
        time_text(c.queue_time()), ": ", quote(c.reason()),
        c.receipt().empty() ? "" : ", receipt " + quote(c.receipt()),
        c.applied_counter() == 0 ? "; waiting" : cat("; in counter ", c.applied_counter()));
    for (const v1::Payload& event : c.events()) say("  it raised ", shown(event));
  }
}

void print_stuck(const Repeated<v1::StuckPlayer>& players) {
  for (const v1::StuckPlayer& one : players)
    say(one.player(), ", on rules ", one.rules_version(), ", cannot move: ", one.reason());
}

std::string time_text(const google::protobuf::Timestamp& time) {
  return format_timestamp(Timestamp::from_millis(millis_from(time).value_or(0)));
}

}  // namespace reprise::cli
