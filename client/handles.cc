#include "client/handles.h"

#include <utility>

namespace reprise::abi {
namespace {

reprise_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::kNotFound: return REPRISE_NOT_FOUND;
    case ErrorCode::kDamaged: return REPRISE_DAMAGED;
    case ErrorCode::kRefused: return REPRISE_REFUSED;
    case ErrorCode::kTooLarge: return REPRISE_TOO_LARGE;
    case ErrorCode::kRulesFailed: return REPRISE_RULES_FAILED;
    default: return REPRISE_INVALID;
  }
}

Failure unknown_form(reprise_form form) {
  return fail("form: ", form, " is neither REPRISE_BYTES nor REPRISE_JSON");
}

}  // namespace

reprise_status answer(Result<std::string> result, reprise_buffer* out) {
  if (out != nullptr) out->bytes.assign(result ? *result : result.error().message);
  return result ? REPRISE_OK : status_of(result.error().code);
}

reprise_status answer(const Status& status, reprise_buffer* out) {
  return answer(status.map([] { return std::string(); }), out);
}

Result<std::string> to_form(const Type& type, std::string bytes, reprise_form form) {
  if (form == REPRISE_BYTES) return bytes;
  if (form != REPRISE_JSON) return unknown_form(form);
  if (type.kind == Kind::kJson && !bytes.empty()) return bytes;
  REPRISE_LET(const Json json, bytes_to_json(type, bytes));
  return print_json(json);
}

Result<std::string> from_form(const Type& type, std::string_view given, reprise_form form) {
  if (form != REPRISE_BYTES && form != REPRISE_JSON) return unknown_form(form);
  if (form == REPRISE_BYTES || given.empty()) return std::string(given);
  REPRISE_LET(const Json json, parse_json(given));
  return json_to_bytes(type, json);
}

}  // namespace reprise::abi

void reprise_game::drop_outdated_events() {
  const reprise::Rules* present = &runner().rules();
  if (std::exchange(heard_under, present) == present) return;
  dropped += events.size();
  events.clear();
}

reprise::EventSink reprise_game::event_sink() {
  return {level, [this](reprise::Tick tick, std::string_view event) {
            drop_outdated_events();
            if (events.size() == kMostKept) {
              events.pop_front();
              ++dropped;
            }
            events.push_back({tick, {std::string(event)}});
          }};
}
