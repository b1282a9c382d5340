#include "service/simulator/convert.h"

#include "replay/rules/forms.h"
#include "service/rpc/method.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

constexpr int64_t kNanosPerMilli = 1'000'000;

bool is_unset(const v1::Payload& payload) {
  return payload.form_case() == v1::Payload::FORM_NOT_SET;
}

template <class T>
void split_millis(T& message, int64_t millis) {
  message.set_seconds(millis / 1000);
  message.set_nanos(static_cast<int32_t>(millis % 1000 * kNanosPerMilli));
}

}  // namespace

Result<Save> save_from(const Library& library, const v1::Payload& payload) {
  if (is_unset(payload)) return fail("it is missing");
  return payload.has_json() ? save_from_json(library, payload.json())
                            : save_from_bytes(payload.data());
}

Result<Claim> claim_from(const Rules& rules, const v1::Payload& payload) {
  if (is_unset(payload)) return fail("it is missing");
  return payload.has_json() ? read_json_claim(rules, payload.json()) : read_claim(payload.data());
}

Result<CommandLog> log_from(const Rules& rules, const v1::Payload& payload) {
  return payload.has_json() ? log_from_json(rules, payload.json())
                            : decode<CommandLog>(payload.data());
}

Result<std::string> bytes_from(const Type& type, const v1::Payload& payload) {
  if (!payload.has_json()) return payload.data();
  REPRISE_LET(const Json json, parse_json(payload.json()));
  return json_to_bytes(type, json);
}

Result<std::vector<std::string>> commands_from(const Rules& rules,
                                               const Repeated<v1::Payload>& payloads) {
  std::vector<std::string> commands;
  for (const v1::Payload& payload : payloads) {
    REPRISE_LET(std::string command,
                at(bytes_from(rules.command_type(), payload), "command ", commands.size()));
    commands.push_back(std::move(command));
  }
  return commands;
}

Status PayloadWriter::write(const Type& type, std::string bytes, v1::Payload& payload) const {
  if (!json_) {
    payload.set_data(std::move(bytes));
    return {};
  }
  REPRISE_LET(const Json json, bytes_to_json(type, bytes));
  payload.set_json(print_json(json));
  return {};
}

Result<int64_t> millis_from(const google::protobuf::Timestamp& time) {
  const Timestamp ours{static_cast<uint64_t>(time.seconds()), static_cast<uint32_t>(time.nanos())};
  if (!ours.valid()) return fail("it is outside the years 1970 to 9999");
  return ours.millis();
}

Result<int64_t> millis_from(const google::protobuf::Duration& length) {
  if (length.seconds() < 0 || length.nanos() < 0) return fail("it is below zero");
  if (static_cast<uint64_t>(length.seconds()) > Timestamp::kLastSecond)
    return fail("it is too long");
  return (length.seconds() * 1000) + (length.nanos() / kNanosPerMilli);
}

void set_millis(google::protobuf::Timestamp& time, int64_t millis) { split_millis(time, millis); }
void set_millis(google::protobuf::Duration& length, int64_t millis) {
  split_millis(length, millis);
}

Result<Recording> recording_from(const v1::RecordOptions& options) {
  if (!v1::Detail_IsValid(options.detail()))
    return fail("record.detail: ", static_cast<int>(options.detail()), " is not a level of detail");
  return Recording{std::max(static_cast<Detail>(options.detail()), Detail::kSparse),
                   options.embed_content()};
}

void put_status(const Error& error, v1::ItemStatus& status) {
  status.set_code(status_code(error.code));
  status.set_message(printable(error.message, true));
}

std::string state_hash_of(const Save& save) { return to_hex(hash_bytes(save.state->data)); }

}  // namespace reprise
