#include "sim/kernel/game/old_state.h"

#include <algorithm>
#include <optional>
#include <set>

#include "sim/kernel/content/rename.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/carry.h"
#include "sim/kernel/schema/memory.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {

struct detail::Migration {
  const EarlierSave& old;
  const NewState& state;
  Value value = {};
  Json json = {};
  std::set<std::pair<uint32_t, std::string>> dropped = {};
  std::optional<Error> fault = {};

  [[nodiscard]] bool is_from_script() const { return old.type->kind == Kind::kJson; }

  Status carry_ids_not_dropped(const Type& type, Value& carried) const {
    bool lacks_one = false;
    Status status =
        carry_ids(type, state.catalog, carried, [&](uint32_t kind, std::string_view id) {
          lacks_one = !dropped.contains({kind, std::string(id)});
          return !lacks_one;
        });
    if (lacks_one)
      status.error().message +=
          "; rename it in renamed.json, or have `migrate` call old.drop on it";
    return status;
  }

  // What carries over by number. Of a script's state, nothing does.
  Result<Value> read_old() {
    if (is_from_script()) {
      REPRISE_LET(json, parse_json(old.state.view()));
      return Value{};
    }
    const VersionedType from{*old.type, old.rules_version};
    const VersionedType to{state.type, state.rules_version};
    REPRISE_TRY(check_carries(from, to));
    REPRISE_LET(value, value_from_bytes(from.type, old.state.view()));
    return carry_fields(from, to, value, Carrying::kSaved);
  }
};

namespace {

// The codec reads only messages, so anything else goes through it as a message's one field.
Status store_value(const Type& type, const Catalog& catalog, Value value, void* object) {
  const Field only{.number = 1, .type = &type};
  const Type wrapper{.kind = Kind::kMessage, .first_field = &only, .field_count = 1};
  Value wrapped;
  wrapped.items.push_back(std::move(value));
  Result<bool> stored = decode(wrapper, catalog, value_to_bytes(wrapper, wrapped), object);
  if (stored) return {};
  if (stored.error().message.starts_with('.')) stored.error().message.erase(0, 1);
  return Failure(std::move(stored.error()));
}

const Value& nothing_held() {
  static const Value kNothing;
  return kNothing;
}

const Value* entry_of(const Value& map, std::string_view key) {
  const auto found = std::ranges::lower_bound(map.items, key, {}, &Value::key);
  return found != map.items.end() && found->key == key ? &*found : nullptr;
}

}  // namespace

OldValue::Held OldValue::unwrapped() const {
  if (held_.type == nullptr || held_.type->kind != Kind::kOptional) return held_;
  return {held_.type->element, &held_.value->item(0)};
}

void OldValue::note(const Error& fault) const {
  if (migration_->fault) return;
  migration_->fault = {ErrorCode::kInvalid, cat("`migrate` cannot read the state of rules ",
                                                migration_->old.rules_version, ": ", path_,
                                                path_.empty() ? "" : ": ", fault.message)};
}

Result<OldValue> OldValue::find(std::string_view name) const {
  const auto [type, value, json] = unwrapped();
  if (json != nullptr) {
    const Json* member = json->form == Json::Form::kObject ? json->find(name) : nullptr;
    if (member == nullptr) return fail("it is ", json->form_name(), " with no key ", quote(name));
    return OldValue(*migration_, {.json = member},
                    cat(path_, path_.empty() ? "" : ".", printable(name)));
  }
  if (type == nullptr) return *this;
  if (type->kind == Kind::kMap) {
    const Value* entry = entry_of(*value, name);
    return OldValue(*migration_, {type->element, entry != nullptr ? entry : &nothing_held()},
                    item_path(path_, name));
  }
  if (type->kind != Kind::kMessage && type->kind != Kind::kOneOf)
    return fail("it is ", kind_name(*type), ", with no member ", quote(name));
  REPRISE_LET(const size_t index, require_field(*type, name));
  const Field& field = type->fields()[index];
  const Value* member = &value->item(index);
  if (type->kind == Kind::kOneOf)
    member = value->number == index ? &value->item(0) : &nothing_held();
  return OldValue(*migration_, {field.type, member}, field_path(path_, field.name));
}

OldValue OldValue::operator[](std::string_view name) const {
  Result<OldValue> found = find(name);
  if (found) return std::move(*found);
  note(found.error());
  return {*migration_, {}, path_};
}

bool OldValue::has(std::string_view name) const {
  const auto [type, value, json] = unwrapped();
  if (json != nullptr) {
    const Result<OldValue> member = find(name);
    return member && member->held_.json->form != Json::Form::kNull;
  }
  if (type == nullptr) return false;
  if (type->kind == Kind::kMap) return entry_of(*value, name) != nullptr;
  const std::optional<size_t> index = find_field(*type, name);
  if (!index || type->kind == Kind::kEnum) return false;
  if (type->kind == Kind::kOneOf) return value->number == *index && !value->items.empty();
  return type->fields()[*index].type->kind != Kind::kOptional || !value->item(*index).items.empty();
}

std::vector<OldValue> OldValue::items() const {
  std::vector<OldValue> found;
  const auto add = [&](Held held, std::string_view key) {
    found.push_back({*migration_, held, item_path(path_, key.empty() ? cat(found.size()) : key)});
  };
  const auto [type, value, json] = held_;
  if (json != nullptr && (json->form == Json::Form::kArray || json->form == Json::Form::kObject)) {
    for (const Json& item : json->items) add({.json = &item}, item.key);
  } else if (type != nullptr && type->is_container()) {
    const size_t count = type->fixed_length ? type->capacity : value->items.size();
    for (size_t i = 0; i < count; ++i) add({type->element, &value->item(i)}, value->item(i).key);
  } else if (json != nullptr || type != nullptr) {
    note(fail("it is ", json != nullptr ? std::string(json->form_name()) : kind_name(*type),
              ", not a list or a map")
             .value());
  }
  return found;
}

std::string_view OldValue::key() const {
  if (held_.json != nullptr) return held_.json->key;
  return held_.value != nullptr ? std::string_view(held_.value->key) : std::string_view();
}

Result<Value> OldValue::converted(const Type& type) const {
  if (held_.type != nullptr) {
    return carry_fields({*held_.type, migration_->old.rules_version},
                        {type, migration_->state.rules_version}, *held_.value, Carrying::kReading);
  }
  const Json* json = held_.json;
  if (json == nullptr || (json->form == Json::Form::kNull && type.kind == Kind::kOptional))
    return Value{};
  if (type.kind != Kind::kFixed || json->form != Json::Form::kNumber)
    return value_from_json(type, *json);
  REPRISE_LET(const Fixed number, parse_fixed(json->text));
  return Value{.number = static_cast<uint64_t>(number.raw)};
}

void OldValue::read(const Type& type, void* object) const {
  const Catalog& catalog = migration_->state.catalog;
  const Status stored = converted(type).and_then([&](Value value) -> Status {
    REPRISE_TRY(migration_->carry_ids_not_dropped(type, value));
    return store_value(type, catalog, std::move(value), object);
  });
  if (stored) return;
  note(stored.error());
  memory::clear(type, catalog, object);
}

OldState::OldState(detail::Migration& migration)
    : OldValue(migration,
               migration.is_from_script() ? Held{.json = &migration.json}
                                          : Held{migration.old.type, &migration.value},
               ""),
      rules_version(migration.old.rules_version),
      tick{migration.old.tick} {}

bool OldState::drop_id(uint32_t kind, std::string_view id) const {
  migration().dropped.emplace(kind, id);
  return migration().state.catalog.table(kind).successor(id).empty();
}

Status migrate_state(const EarlierSave& old, const NewState& state,
                     const std::function<Status(OldState)>& migrate) {
  detail::Migration migration{old, state};
  if (migration.is_from_script() && !migrate) {
    return fail("rules ", old.rules_version,
                " are a script, whose fields have no numbers; give rules ", state.rules_version,
                " a `migrate` that reads them by name");
  }
  REPRISE_LET(Value carried, migration.read_old());
  // Which ids may be dropped is known only afterwards.
  Value known = carried;
  REPRISE_TRY(carry_ids(state.type, state.catalog, known,
                        [](uint32_t /*kind*/, std::string_view /*id*/) { return true; }));
  REPRISE_TRY(at(store_value(state.type, state.catalog, std::move(known), state.object),
                 "the state of rules ", old.rules_version, " does not fit rules ",
                 state.rules_version));
  const Status migrated = migrate ? migrate(OldState(migration)) : Status();
  if (migration.fault) return Failure(*migration.fault);
  REPRISE_TRY(at(migrated, "`migrate` refuses the state of rules ", old.rules_version));
  return migration.carry_ids_not_dropped(state.type, carried);
}

}  // namespace reprise
