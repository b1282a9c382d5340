#include "service/games/idle/check_rules.h"

#include <algorithm>

#include "service/games/idle/save_view.h"

namespace reprise::dealings {
namespace {

const Field* field_numbered(const Type& type, uint32_t number) {
  const auto found = std::ranges::find(type.fields(), number, &Field::number);
  return found == type.fields().end() ? nullptr : &*found;
}

Status check_field(const Field& ours, const Type& theirs, const std::string& path);

Status check_type(const Type& ours, const Type& theirs, const std::string& path) {
  if (ours.kind != theirs.kind || ours.id_kind != theirs.id_kind ||
      ours.capacity != theirs.capacity || (ours.is_varint() && ours.size != theirs.size))
    return fail("its ", path, " is of another type");
  if (ours.element != nullptr) return check_type(*ours.element, *theirs.element, path);
  for (const Field& field : ours.fields()) REPRISE_TRY(check_field(field, theirs, path));
  for (const Field& field : theirs.fields()) {
    if (field_numbered(ours, field.number) == nullptr)
      return fail("its ", path, " has ", field.name, ", which the built-in rules lack");
  }
  return {};
}

Status check_field(const Field& ours, const Type& theirs, const std::string& path) {
  const Field* same = field_numbered(theirs, ours.number);
  if (same == nullptr || std::string_view(same->name) != ours.name)
    return fail("its ", path, " has no ", ours.name, " as field ", ours.number);
  return check_type(*ours.type, *same->type, cat(path, '.', ours.name));
}

Status check_alternatives(const Type& ours, const Type& theirs,
                          std::span<const std::string_view> names, const std::string& path) {
  for (const Field& field : ours.fields()) {
    if (std::ranges::count(names, std::string_view(field.name)) > 0)
      REPRISE_TRY(check_field(field, theirs, path));
  }
  return {};
}

Status check_messages(const Rules& rules) {
  const Type& state = rules.state_type();
  for (const Field& field : kTypeOf<StateView>.fields())
    REPRISE_TRY(check_field(field, state, "state"));
  const Field* stats = field_numbered(state, StatsView::kFieldOfState);
  if (stats == nullptr) return fail("its state has no stats as field ", StatsView::kFieldOfState);
  for (const Field& field : kTypeOf<StatsView>.fields())
    REPRISE_TRY(check_field(field, *stats->type, "state.stats"));
  REPRISE_TRY(check_alternatives(kTypeOf<idle::Event>, rules.event_type(), kBookedEvents, "event"));
  return check_alternatives(kTypeOf<idle::Command>, rules.command_type(), kSentCommands, "command");
}

Status check_plugin(const Library& library, const Rules& rules) {
  REPRISE_TRY(check_messages(rules));
  if (!rules.description().has_fighter) return fail("it has no fighter");
  REPRISE_LET(const std::vector<PackRef> packs, library.packs_of(rules));
  for (const PackRef& pack : packs) REPRISE_TRY(content_of(*pack));
  return {};
}

}  // namespace

Status check_rules(const Library& library, const Rules& rules) {
  // No plug-in can take a built-in version's number.
  const uint32_t version = rules.info().rules_version;
  if (version >= idle::Game::kOldestRules && version <= idle::Game::kInfo.rules_version) return {};
  const Status fits = check_plugin(library, rules);
  REPRISE_TRY(unless_rules_failed(fits));
  return fits.map_error([&](const Error& cause) {
    return Error{ErrorCode::kRefused,
                 cat("a plug-in has version ", version,
                     " of the idle game's rules, which a store's ring, halls and wheel cannot work "
                     "with: ",
                     cause.message, "; give its game another name, or use it with no store")};
  });
}

}  // namespace reprise::dealings
