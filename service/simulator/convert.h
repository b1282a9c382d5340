// Between the API's messages and the engine's own types.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "replay/file/recorder.h"
#include "replay/rules/library.h"
#include "replay/run/catch_up.h"
#include "replay/run/verify.h"
#include "reprise/v1/simulator.pb.h"

namespace reprise {

template <class T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

Result<Save> save_from(const Library& library, const v1::Payload& payload);
Result<Claim> claim_from(const Rules& rules, const v1::Payload& payload);
Result<CommandLog> log_from(const Rules& rules, const v1::Payload& payload);
// An unset payload is a message of zeros.
Result<std::string> bytes_from(const Type& type, const v1::Payload& payload);
Result<std::vector<std::string>> commands_from(const Rules& rules,
                                               const Repeated<v1::Payload>& payloads);

// Writes a reply's payloads in the form that its request asked for.
class PayloadWriter {
 public:
  PayloadWriter(v1::PayloadForm asked, const v1::Payload& given)
      : json_(asked == v1::PAYLOAD_FORM_UNSPECIFIED ? given.has_json()
                                                    : asked == v1::PAYLOAD_FORM_JSON) {}

  [[nodiscard]] bool is_json() const { return json_; }

  Status write(const Type& type, std::string bytes, v1::Payload& payload) const;
  Status write(const Rules& rules, const Save& save, v1::Payload& payload) const {
    return write(rules.save_type(), encode(save), payload);
  }

 private:
  bool json_;
};

Result<int64_t> millis_from(const google::protobuf::Timestamp& time);
Result<int64_t> millis_from(const google::protobuf::Duration& length);
void set_millis(google::protobuf::Timestamp& time, int64_t millis);
void set_millis(google::protobuf::Duration& length, int64_t millis);

Result<Recording> recording_from(const v1::RecordOptions& options);

std::string state_hash_of(const Save& save);

void put_status(const Error& error, v1::ItemStatus& status);

// replay.proto is written from the field lists, so its messages convert through their bytes.
template <class T>
void put(const T& value, google::protobuf::Message& message) {
  static_cast<void>(message.ParseFromString(encode(value)));
}

template <class T, class M>
void put(const std::vector<T>& values, Repeated<M>& messages) {
  for (const T& value : values) put(value, *messages.Add());
}

template <class Response>
void put_handed_back(const HandedBack& handed_back, Response& reply) {
  put(handed_back.listed, *reply.mutable_handed_back());
  reply.set_handed_back_count(handed_back.count);
}

template <class Response>
void put_judgement(const Judgement& judged, const Claim& claim, Response& reply) {
  reply.set_verdict(static_cast<v1::Verdict>(judged.verdict));
  // A Mismatch is a Difference under names that say which side is which.
  put(judged.mismatches, *reply.mutable_mismatches());
  if (judged.refusal) put(*judged.refusal, *reply.mutable_illegal_command());
  reply.set_claimed_tick(claim.tick.count);
  reply.set_allowed_tick(judged.log.allowed_tick.count);
  reply.set_carried_count(judged.log.carried_count);
  put_handed_back(judged.log.handed_back, reply);
}

template <class Response>
Status put_recap(const Rules& rules, const CaughtUp& caught, const PayloadWriter& payloads,
                 Response& reply) {
  reply.set_ticks(caught.ticks.count);
  set_millis(*reply.mutable_lost_to_cap(), caught.lost_ms);
  reply.set_recap_text(caught.text);
  return caught.recap
             ? payloads.write(*rules.description().recap, *caught.recap, *reply.mutable_recap())
             : Status();
}

}  // namespace reprise
