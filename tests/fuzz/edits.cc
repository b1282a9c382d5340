#include "tests/fuzz/edits.h"

#include <array>
#include <map>

#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/value.h"

namespace reprise::fuzz {
namespace {

std::string some_id(Input& in, const Type& type, const Catalog& catalog) {
  const std::vector<std::string>& names = catalog.table(type.id_kind).names;
  const size_t index = in.below(names.size() + 1);
  return index < names.size() ? names[index] : "";
}

// For a name in a string, which has no kind.
std::string any_id(Input& in, const Catalog& catalog) {
  return some_id(in, {.id_kind = static_cast<uint32_t>(in.below(catalog.kinds.size()))}, catalog);
}

void edit_number(Input& in, const Type& type, uint64_t& n) {
  const uint64_t step = type.kind == Kind::kFixed ? Fixed::kOne / 2 : 1;
  if (type.kind == Kind::kBool || type.kind == Kind::kEnum) {
    n = in.below(type.kind == Kind::kBool ? 2 : type.field_count);
  } else if (in.below(3) == 0) {
    n += (in.number(1) - 128) * step;
  } else {
    n = edge_number(in);
  }
  // Whatever does not fit is the wire target's concern.
  const uint32_t spare = 64 - (8 * type.size);
  n = type.is_signed() ? static_cast<uint64_t>(static_cast<int64_t>(n << spare) >> spare)
                       : (n << spare) >> spare;
}

void edit_value(Input& in, const Type& type, const Catalog& catalog, Value& value);

void edit_container(Input& in, const Type& type, const Catalog& catalog, Value& value) {
  std::vector<Value>& items = value.items;
  const size_t way = in.below(8);
  if (way == 7 && !items.empty()) {
    items.erase(items.begin() + static_cast<ptrdiff_t>(in.below(items.size())));
    return;
  }
  if (items.empty() || (way >= 5 && type.kind != Kind::kOptional)) {
    items.push_back(way == 5 && !items.empty() ? Value(in.one_of(items)) : Value{});
    if (type.kind == Kind::kMap) items.back().key = some_id(in, type, catalog);
    edit_value(in, *type.element, catalog, items.back());
    if (type.kind == Kind::kMap) sort_entries(value);
    return;
  }
  edit_value(in, *type.element, catalog, in.one_of(items));
}

void edit_value(Input& in, const Type& type, const Catalog& catalog, Value& value) {
  if (type.is_varint()) {
    edit_number(in, type, value.number);
  } else if (type.kind == Kind::kId) {
    value.text = some_id(in, type, catalog);
  } else if (type.kind < Kind::kMessage) {
    value.text = in.below(2) == 0 ? any_id(in, catalog) : std::string(in.text());
  } else if (type.is_container()) {
    edit_container(in, type, catalog, value);
  } else if (type.kind == Kind::kOneOf) {
    if (value.items.empty() || in.below(8) == 7) {
      value.number = in.below(type.field_count);
      value.items.assign(1, {});
    }
    edit_value(in, *type.fields()[static_cast<size_t>(value.number)].type, catalog, value.items[0]);
  } else if (type.field_count > 0) {
    const size_t index = in.below(type.field_count);
    value.items.resize(type.field_count);
    edit_value(in, *type.fields()[index].type, catalog, value.items[index]);
  }
}

// A file's values, by the key that they or their list stand under.
using Places = std::map<std::string, std::vector<Json*>>;

void find_places(Json& json, const std::string& key, Places& places) {
  places[key].push_back(&json);
  for (Json& item : json.items) {
    if (!item.key.starts_with('$'))
      find_places(item, item.key.empty() ? key + "[]" : item.key, places);
  }
}

// Each is unlike any number in a pack, so that it can be found again.
constexpr std::array kFarNumbers = {"-2000000001", "2000000001", "9000000001",
                                    "0e0",         "1e0",        "1e-4"};

void edit_json(Input& in, Json& json, const Json& other) {
  const size_t way = in.below(8);
  if (way == 7) {
    json = {static_cast<Json::Form>(in.below(6)), "1", json.key};
  } else if (way == 6 || json.form == Json::Form::kString) {
    json = {other.form, way == 5 ? std::string(in.text()) : other.text, json.key, other.items};
  } else if (json.form == Json::Form::kNumber) {
    json.text = way < 4 ? in.one_of(kFarNumbers)
                        : format_scaled(static_cast<int64_t>(edge_number(in)), way == 4 ? 0 : 2);
  } else if (json.form == Json::Form::kBool) {
    json.text = json.text == "true" ? "false" : "true";
  } else if (way < 2 || json.items.empty()) {
    json.items.clear();
  } else if (way < 5) {
    json.items.erase(json.items.begin() + static_cast<ptrdiff_t>(in.below(json.items.size())));
  } else {
    json.items.push_back(Json(in.one_of(json.items)));
  }
}

void edit_text(Input& in, std::string& text) {
  const size_t at = in.below(text.size());
  const size_t way = in.below(4);
  if (way == 0 || text.empty()) {
    text.replace(at, in.below(256), in.text());
  } else {
    // A run of one of its own characters, which keeps a map's shape.
    const char tile = in.one_of(text);
    const size_t end = std::min(text.find('\n', at), text.size());
    std::fill_n(&text[at], std::min(end - at, way == 1 ? in.below(256) : 1), tile);
  }
}

}  // namespace

uint64_t edge_number(Input& in) {
  switch (in.below(6)) {
    case 0:
    case 1: return in.number(1);
    case 2: return in.number(2);
    case 3: return in.number(8);
    default:
      const uint64_t power = uint64_t{1} << in.below(64);
      const uint64_t near = power + in.below(3) - 1;
      return in.below(4) == 3 ? 0 - near : near;
  }
}

std::string edit_message(Input& in, const Type& type, const Catalog& catalog,
                         std::string_view bytes, size_t count) {
  Value value = must(value_from_bytes(type, bytes), "a sample can be read");
  for (; count > 0 && !in.empty(); --count) edit_value(in, type, catalog, value);
  return value_to_bytes(type, value);
}

void edit_file(Input& in, std::string& text) {
  Result<Json> json = parse_json(text);
  if (!json || in.below(32) == 31) {
    edit_text(in, text);
    return;
  }
  Places places;
  find_places(*json, "", places);
  std::vector<Json*>& alike =
      std::next(places.begin(), static_cast<ptrdiff_t>(in.below(places.size())))->second;
  Json& chosen = *in.one_of(alike);
  const bool is_leaf = chosen.form < Json::Form::kArray;
  edit_json(in, chosen, Json(*in.one_of(alike)));
  // A short run meets few of a pack's items, so one change is often made to all that are alike.
  if (is_leaf && chosen.form < Json::Form::kArray && in.below(2) == 0) {
    for (Json* other : alike) {
      if (other->form == chosen.form) other->text = chosen.text;
    }
  }
  text = print_json(*json);
}

void move_into_range(std::vector<ContentFile>& files, std::span<const Problem> problems) {
  for (const Problem& problem : problems) {
    const std::string_view said = problem.message;
    const size_t outside = said.find(" is outside ");
    const size_t to = said.find(" to ", outside);
    const auto file = std::ranges::find(files, problem.file, &ContentFile::name);
    const auto* const given = std::ranges::find(kFarNumbers, said.substr(0, outside));
    if (to == std::string_view::npos || file == files.end() || given == kFarNumbers.end()) continue;
    const bool too_large = given == &kFarNumbers[1] || given == &kFarNumbers[2];
    const std::string_view end =
        too_large ? said.substr(to + 4) : said.substr(outside + 12, to - outside - 12);
    replace_all(file->data.data, *given, end);
  }
}

}  // namespace reprise::fuzz
