#include "replay/analysis/inspect.h"

#include <algorithm>

#include "replay/rules/forms.h"
#include "sim/kernel/schema/names.h"

namespace reprise {
namespace {

constexpr size_t kContextLines = 6;

bool is_under(std::string_view path, std::string_view parent) {
  return path.starts_with(parent) &&
         (path.size() == parent.size() || path[parent.size()] == '.' || path[parent.size()] == '[');
}

// The type at a path, which need not be in any one state.
Result<const Type*> type_at(const Type* type, std::string_view path) {
  while (!path.empty() && type->kind != Kind::kJson) {
    if (type->kind == Kind::kOptional) type = type->element;
    if (path.starts_with('[') && type->is_container() && path.find(']') != std::string_view::npos) {
      type = type->element;
      path.remove_prefix(path.find(']') + 1);
      continue;
    }
    if (path.starts_with('.')) path.remove_prefix(1);
    if (type->kind == Kind::kList && path == "length") return &kTypeOf<uint32_t>;
    if (type->kind != Kind::kMessage && type->kind != Kind::kOneOf)
      return fail("there is nothing at ", quote(path));
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    REPRISE_LET(const size_t index, require_field(*type, name));
    const Field& field = type->fields()[index];
    if (name != json_name(field.name))
      return fail("write ", quote(name), " as ", quote(json_name(field.name)));
    type = field.type;
    path.remove_prefix(name.size());
  }
  return type;
}

// Whether rules that the replay moves to, from `steps` on, have this path.
Result<bool> comes_later(const Replay& replay, Steps steps, std::string_view path) {
  while (!steps.done()) {
    if (steps.get().is == Step::Is::kUpgrade) {
      const Result<const Rules*> rules = replay.rules_at(steps);
      if (rules && type_at(&(*rules)->state_type(), path)) return true;
    }
    REPRISE_TRY(steps.next());
  }
  return false;
}

MomentSink keep_last(std::vector<Moment>& kept) {
  return [&kept](const Moment& moment) {
    if (kept.size() == kContextLines) kept.erase(kept.begin());
    kept.push_back(moment);
  };
}

Sighting sighting_in(const Runner& runner, Tick tick, std::string text) {
  return {{tick, std::move(text)}, runner.envelope().epoch, &runner.rules()};
}

std::string describe_notice(const Notice& notice) {
  const std::string body = printable(notice.body);
  switch (notice.kind) {
    case NoticeKind::kJoin:
      return cat("seat ", notice.seat, " joins", body.empty() ? "" : " with ", body);
    case NoticeKind::kLeave: return cat("seat ", notice.seat, " leaves");
    case NoticeKind::kClose: return "the room is closed";
    case NoticeKind::kReturn: return cat("mail returned: ", body);
    case NoticeKind::kTakeBack: return cat("mail taken back: ", body);
    default: return cat("mail from ", printable(notice.from_game), ": ", body);
  }
}

}  // namespace

std::string describe_action(const Replay& replay, const Steps& steps) {
  const Step& step = steps.get();
  if (step.is == Step::Is::kEpochMove)
    return cat("epoch moved to ", format_timestamp(std::get<EpochMove>(*step.record).epoch));
  if (step.is == Step::Is::kUpgrade) {
    const auto& upgrade = std::get<Upgrade>(*step.record);
    return cat("upgraded to rules ", upgrade.rules_version, ", content ",
               printable(upgrade.content_hash));
  }
  if (step.is == Step::Is::kNotice) return describe_notice(std::get<Notice>(*step.record));
  const Result<const Rules*> rules = replay.rules_at(steps);
  return cat(step.is == Step::Is::kServerCommand ? "server: " : "",
             step.seat != 0 ? cat("seat ", step.seat, ": ") : "",
             rules ? summarise_bytes((*rules)->command_type(), step.command)
                   : cat("(a command of rules ", steps.rules_version(), ", which are not loaded)"));
}

std::string describe_sent(const Rules& rules, const ToldEvent& told) {
  const Audience& to = told.audience;
  const std::string who = to.seat == kSpectator ? "spectators" : cat("seat ", to.seat);
  return cat("to ",
             to.seat == Audience::everyone().seat ? "everyone"
                                                  : cat(to.is_left_out ? "all but " : "", who),
             ": ", summarise_bytes(rules.event_type(), told.event));
}

std::string describe_sent(const Rules& /*rules*/, const PostedMail& mail) {
  const std::string who = mail.kind == AddressKind::kSeat
                              ? cat("seat ", mail.seat)
                              : cat(mail.kind == AddressKind::kRoom ? "room " : "", quote(mail.id));
  return cat("to ", who, ": ", printable(mail.body));
}

Status list_actions(const Replay& replay, Tick from, Tick to, const MomentSink& sink) {
  REPRISE_LET(Steps steps,
              Steps::from(replay.file, replay.file.keyframe_before(from - Tick{1}).value_or(0)));
  Timestamp epoch = replay.file.header().start.epoch;
  while (!steps.done() && steps.get().tick <= to) {
    const Step& step = steps.get();
    if (step.is == Step::Is::kKeyframe) epoch = std::get<Keyframe>(*step.record).save.epoch;
    if (step.is == Step::Is::kEpochMove) epoch = std::get<EpochMove>(*step.record).epoch;
    if (step.is_action() && step.tick >= from) {
      sink({{step.tick, describe_action(replay, steps)},
            epoch,
            replay.rules_at(steps).value_or(nullptr),
            &step});
    }
    REPRISE_TRY(steps.next());
  }
  return {};
}

Status list_events(const Replay& replay, Tick from, Tick to, const MomentSink& sink) {
  REPRISE_LET(Playback playback, Playback::approach(replay, from));
  const Runner& runner = playback.runner();
  const auto hear = [&](Tick tick, std::string_view event) {
    Sighting seen = sighting_in(runner, tick, summarise_bytes(runner.rules().event_type(), event));
    seen.event = event;
    sink(seen);
  };
  playback.runner().listen({Listening::kAll, hear});
  return playback.play_to(to);
}

Status list_told(const Replay& replay, Tick from, Tick to, const MomentSink& sink) {
  REPRISE_LET(Playback playback, Playback::approach(replay, from));
  Runner& runner = playback.runner();
  runner.keep_outbox();
  // A step at a time, so that few are held and each is read under the rules that told it.
  for (Tick tick{-1}; tick < to && !playback.steps().done();) {
    tick = std::min(playback.steps().get().tick, to);
    REPRISE_TRY(playback.play_to(tick));
    for (const ToldEvent& told : runner.take_outbox().told) {
      Sighting seen = sighting_in(runner, told.tick, describe_sent(runner.rules(), told));
      seen.event = told.event;
      seen.audience = told.audience;
      sink(seen);
    }
  }
  return {};
}

Status list_history(const Replay& replay, std::string_view path, Tick from, Tick to,
                    const MomentSink& sink) {
  REPRISE_LET(Playback playback, Playback::seek(replay, from));
  const Type* type = &playback.runner().rules().state_type();
  const Result<const Type*> leaf = type_at(type, path);
  if (!leaf) {
    REPRISE_LET(const bool is_to_come, comes_later(replay, playback.steps(), path));
    if (!is_to_come) return Failure(leaf.error());
  }
  REPRISE_LET(std::string bytes, playback.runner().state_bytes());
  REPRISE_LET(Value state, value_from_bytes(*type, bytes));
  const auto report = [&](Tick tick, const std::vector<Difference>& fields) {
    bool any = false;
    for (const Difference& field : fields) {
      if (!is_under(field.path, path)) continue;
      any = true;
      Sighting seen =
          sighting_in(playback.runner(), tick, cat(printable(field.path), " = ", field.right));
      seen.field = &field;
      sink(seen);
    }
    return any;
  };
  if (!report(from, flatten(*type, state)) && (!leaf || (*leaf)->is_leaf())) {
    const bool is_absent = !leaf || (*leaf)->kind == Kind::kJson;
    report(from, {{std::string(path), "", is_absent ? "absent" : display(**leaf, {})}});
  }
  for (Tick tick = from + Tick{1}; tick <= std::min(to, replay.file.last_tick()); ++tick) {
    REPRISE_TRY(playback.play_to(tick));
    REPRISE_LET(std::string next_bytes, playback.runner().state_bytes());
    const Type* next_type = &playback.runner().rules().state_type();
    if (next_bytes == bytes && next_type == type) continue;
    bytes = std::move(next_bytes);
    REPRISE_LET(Value next, value_from_bytes(*next_type, bytes));
    report(tick, diff(*type, state, *next_type, next));
    type = next_type;
    state = std::move(next);
  }
  return {};
}

Status add_context(const Replay& replay, Divergence& divergence) {
  REPRISE_LET(const Rules* rules, replay.rules());
  const Tick tick = std::min(divergence.tick, replay.file.last_tick());
  const Tick window{rules->info().keyframe_ticks};
  // Commands may be rare, so look further and further back for them.
  for (Tick back = window; divergence.commands_before.size() < kContextLines; back = back * 16) {
    divergence.commands_before.clear();
    REPRISE_TRY(list_actions(replay, tick - back, tick, keep_last(divergence.commands_before)));
    if (tick - back <= replay.file.first_tick()) break;
  }
  // Events take the content and a keyframe that loads. The report is of use without them.
  return unless_rules_failed(
      list_events(replay, tick - window, tick, keep_last(divergence.events_before)));
}

}  // namespace reprise
