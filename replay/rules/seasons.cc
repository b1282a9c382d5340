#include "replay/rules/seasons.h"

#include "replay/rules/forms.h"
#include "sim/kernel/schema/carry.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

bool is_script_type(const Type& type) { return type.kind == Kind::kJson; }

// A script's messages have no field numbers, so to or from one they go by name.
Result<std::string> carry_message(VersionedType from, VersionedType to, std::string_view bytes,
                                  Carrying how) {
  if (&from.type == &to.type || (is_script_type(from.type) && is_script_type(to.type)))
    return std::string(bytes);
  if (is_script_type(from.type) || is_script_type(to.type)) {
    REPRISE_LET(const Json json, bytes_to_json(from.type, bytes));
    return json_to_bytes(to.type, json);
  }
  REPRISE_LET(const Value value, value_from_bytes(from.type, bytes));
  REPRISE_LET(const Value carried, carry_fields(from, to, value, how));
  // Reading it back finds a number that no longer fits.
  return canonicalise(to.type, value_to_bytes(to.type, carried));
}

}  // namespace

Status check_succession(const Rules& from, const Rules& to) {
  const GameInfo& older = from.info();
  const GameInfo& newer = to.info();
  if (newer.rules_version < older.rules_version)
    return fail_with(ErrorCode::kRefused, "a save cannot move to older rules");
  if (older.clock != Clock::kNone && newer.clock != Clock::kNone &&
      older.ticks_per_second != newer.ticks_per_second) {
    return fail_with(ErrorCode::kRefused, "rules ", older.rules_version, " make ",
                     older.ticks_per_second, " ticks a second and rules ", newer.rules_version,
                     " make ", newer.ticks_per_second,
                     ", which would move every save in time; keep the rate as it was");
  }
  if (is_script_type(from.state_type()) || is_script_type(to.state_type())) return {};
  const Status carries = check_carries({from.state_type(), older.rules_version},
                                       {to.state_type(), newer.rules_version});
  return carries ? Status() : fail_with(ErrorCode::kRefused, "state: ", carries.error().message);
}

Result<std::string> carry_setup(const Rules& from, const Rules& to, std::string_view setup) {
  if (setup.empty()) return std::string();
  Result<std::string> carried =
      carry_message({from.setup_type(), from.info().rules_version},
                    {to.setup_type(), to.info().rules_version}, setup, Carrying::kSaved);
  if (carried) return carried;
  // It is only a record of how the game began, and a script has no way to retire a part of it.
  if (is_script_type(from.setup_type())) return std::string();
  return fail_with(ErrorCode::kRefused, "setup: ", carried.error().message);
}

Result<std::string> carry_command(const Rules& from, const Pack& to, std::string_view command) {
  const Type& type = to.rules.command_type();
  REPRISE_LET(const std::string carried,
              at(carry_message({from.command_type(), from.info().rules_version},
                               {type, to.rules.info().rules_version}, command, Carrying::kCommand),
                 "the rules have changed"));
  return with_renames(type, to.catalog, carried);
}

}  // namespace reprise
