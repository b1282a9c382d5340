// A script's reply to one request, as docs/workers.md gives it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "replay/rules/backend.h"
#include "replay/rules/chances.h"

namespace reprise {

// A member that is left out is false, zero or empty.
class ScriptReply {
 public:
  // One that says `refused` or `failed` becomes that error.
  static Result<ScriptReply> parse(std::string text);

  [[nodiscard]] bool has(std::string_view key) const { return header_.find(key) != nullptr; }
  [[nodiscard]] bool flag(std::string_view key) const { return text(key) == "true"; }
  [[nodiscard]] const std::string& text(std::string_view key) const;
  [[nodiscard]] std::optional<std::string> optional_text(std::string_view key) const;
  [[nodiscard]] std::span<const Json> list(std::string_view key) const;
  [[nodiscard]] Result<int64_t> integer(std::string_view key) const;
  // Of a list of `[number, text]`.
  [[nodiscard]] Result<std::vector<std::pair<int64_t, std::string>>> pairs(
      std::string_view key) const;
  [[nodiscard]] std::vector<Problem> problems() const;
  // Sets the wanted parts, other than the state.
  Status read(Reading::Parts wanted, Reading& reading) const;
  [[nodiscard]] Result<Outbox> outbox() const;
  // Those whose odds are sound.
  [[nodiscard]] Result<std::vector<KeptChance>> chances() const;
  [[nodiscard]] Result<RoomReading> room_reading() const;

  Result<std::string> take_state();

 private:
  Json header_;
  std::string state_;
};

// The text of an object's member, or empty.
const std::string& text_of(const Json& object, std::string_view key);

// For what no bundle of reprise-build's would send.
Failure malformed_reply(std::string_view what);

}  // namespace reprise
