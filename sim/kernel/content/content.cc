#include "sim/kernel/content/content.h"

#include <algorithm>
#include <set>

#include "sim/kernel/base/encoding.h"
#include "sim/kernel/math/decimal.h"
#include "sim/kernel/schema/memory.h"
#include "sim/kernel/schema/names.h"

namespace reprise {
namespace {

using Form = Json::Form;

constexpr size_t kMostProblems = 2000;
constexpr size_t kLongestId = 64;

bool is_comment_key(const Json& member) { return member.key.starts_with('$'); }

bool is_comment(const Json& item) {
  return item.form == Form::kObject && !item.items.empty() &&
         std::ranges::all_of(item.items, [](const Json& member) {
           return is_comment_key(member) && member.key != "$ref";
         });
}

// Every place below a name holds a copy of it.
std::string_view shortened(std::string_view name) { return name.substr(0, 2 * kLongestId); }

bool is_id(std::string_view text) {
  return !text.empty() && text.size() <= kLongestId && text[0] != '-' &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

// Whether `given` is `wanted` with one letter added, dropped or changed, or two swapped. Names that
// differ in a digit or their last letter, as level2 and speedY do from their fellows, are not.
bool is_slip(std::string_view given, std::string_view wanted) {
  constexpr size_t kShortest = 4;
  if (wanted.size() < kShortest || given.size() > kLongestId || given.starts_with('$'))
    return false;
  if (same_name(given, wanted)) return true;
  // This is asked for every key that a pack leaves out. One slip spoils only one end of a name,
  // though the k of a name such as kMelee hides its true start.
  const auto end_of = [](std::string_view name) { return name.substr(name.size() - 1); };
  if (given.empty() ||
      !(given[0] == 'k' || wanted[0] == 'k' || same_name(given.substr(0, 1), wanted.substr(0, 1)) ||
        same_name(end_of(given), end_of(wanted))))
    return false;
  std::string a = snake_name(given);
  const std::string b = snake_name(wanted);
  if (a.size() > b.size() + 1 || b.size() > a.size() + 1) return false;
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (a == b || (a.size() < b.size() ? *in_b : *in_a) < 'a') return false;
  if (a.size() != b.size()) return edit_distance(a, b) == 1;
  if (in_a + 1 == a.end()) return false;
  if (edit_distance(a, b) == 1) return true;
  std::iter_swap(in_a, in_a + 1);
  return a == b;
}

std::string misspelt(std::string_view given, std::string_view wanted) {
  return cat(quote(given), " is not read; did you mean ", quote(wanted), '?');
}

}  // namespace

bool is_plain_path(std::string_view name) {
  const std::string path = cat('/', name, '/');
  return printable(name) == name && path.find("/.") == std::string::npos &&
         path.find("//") == std::string::npos && path.find('\\') == std::string::npos;
}

std::string Problem::to_string() const {
  return cat(printable(file), file.empty() ? "" : ": ", path, path.empty() ? "" : ": ", message);
}

Place::Place(ContentReader* reader, std::string file, std::string path, const Json* json)
    : reader_(reader), file_(std::move(file)), path_(std::move(path)), json_(json) {}

Place Place::child(const Json& json, std::string path) const {
  reader_->asked_for_.push_back(&json);
  return {reader_, file_, std::move(path), &json};
}

void Place::problem(std::string message) const {
  reader_->problem(file_, path_, std::move(message));
}

void Place::leave_to_client(std::initializer_list<std::string_view> keys) const {
  if (kClientOnly || !present()) return;
  for (const Json& member : json_->items) {
    if (std::ranges::any_of(keys, [&](std::string_view key) { return same_name(member.key, key); }))
      reader_->left_to_client_.push_back(&member);
  }
}

bool Place::require(Form form, std::string_view wanted) const {
  if (reader_->problems().size() > kMostProblems) return false;
  if (!present()) {
    problem(cat("missing; expected ", wanted));
    return false;
  }
  if (json_->form == form || (form == Form::kNumber && json_->form == Form::kString)) return true;
  problem(cat("expected ", wanted, ", found ", json_->form_name()));
  return false;
}

Place Place::operator[](std::string_view key) const {
  Place place(reader_, file_, cat(path_, path_.empty() ? "" : ".", key), nullptr);
  if (!present() || !require(Form::kObject, "an object")) return place;
  for (const Json& member : json_->items) {
    if (!same_name(member.key, key)) continue;
    if (place.json_ != nullptr) place.problem("is given twice");
    place.json_ = reader_->asked_for_.emplace_back(&member);
  }
  if (place.json_ != nullptr) return place;
  // Unknown keys are let be, so a slip in an optional one would otherwise change a game unnoticed.
  for (const Json& member : json_->items) {
    if (is_slip(member.key, key)) problem(misspelt(member.key, key));
  }
  return place;
}

std::vector<Place> Place::items() const {
  std::vector<Place> places;
  if (!present() || !require(Form::kArray, "a list")) return places;
  for (size_t i = 0; i < json_->items.size(); ++i) {
    const Json& item = json_->items[i];
    if (is_comment(item)) continue;
    const Json* id = item.find("id");
    places.push_back(
        child(item, item_path(path_, id == nullptr ? cat(i) : cat(i, ':', shortened(id->text)))));
  }
  return places;
}

std::vector<Place> Place::members() const {
  std::vector<Place> places;
  if (!present() || !require(Form::kObject, "an object")) return places;
  for (const Json& member : json_->items) {
    if (!is_comment_key(member))
      places.push_back(
          child(member, cat(path_, path_.empty() ? "" : ".", printable(shortened(member.key)))));
  }
  return places;
}

std::string_view Place::key() const { return json_ == nullptr ? std::string_view() : json_->key; }

int64_t Place::scaled(int places, int64_t least, int64_t most) const {
  if (!require(Form::kNumber, "a number")) return least;
  const Result<int64_t> n = parse_scaled(json_->text, places);
  if (n && *n >= least && *n <= most) return *n;
  problem(n ? cat(json_->text, " is outside ", format_scaled(least, places), " to ",
                  format_scaled(most, places))
            : n.error().message);
  return least;
}

Fixed Place::fixed(Fixed least, Fixed most) const {
  if (!require(Form::kNumber, "a number")) return least;
  const Result<Fixed> n = parse_fixed(json_->text);
  if (n && *n >= least && *n <= most) return *n;
  problem(n ? cat(json_->text, " is outside ", format_fixed(least), " to ", format_fixed(most))
            : n.error().message);
  return least;
}

bool Place::boolean() const {
  return require(Form::kBool, "true or false") && json_->text == "true";
}

std::string Place::text() const { return require(Form::kString, "a string") ? json_->text : ""; }

uint16_t Place::id_number(const Type& type, const Catalog& catalog) const {
  if (!require(Form::kString, cat("the id of a ", type.name))) return 0;
  const IdTable& table = catalog.table(type.id_kind);
  const uint16_t number = table.find(json_->text);
  if (number == 0)
    problem(cat("there is no ", type.name, ' ', quote(json_->text),
                suggestion(json_->text, table.names)));
  return number;
}

size_t Place::enumerator(const Type& type) const {
  if (!require(Form::kString, "a string")) return 0;
  const Result<size_t> index = require_field(type, json_->text);
  if (!index) problem(index.error().message);
  return index.value_or(0);
}

void Place::read(const Type& type, const Catalog& catalog, void* object) const {
  const uint32_t spare_bits = 64 - (8 * std::min(type.size, 8U));
  const int64_t most =
      kMaxInt64 >> (type.is_signed() || spare_bits == 0 ? spare_bits : spare_bits - 1);
  const auto store = [&](auto n) { memory::store(type, object, static_cast<uint64_t>(n)); };
  switch (type.kind) {
    case Kind::kBool: store(boolean()); break;
    case Kind::kUnsigned: store(integer(0, most)); break;
    case Kind::kSigned: store(integer(-most, most)); break;
    case Kind::kFixed: store(fixed(-Fixed::max(), Fixed::max()).raw); break;
    case Kind::kEnum: store(enumerator(type)); break;
    case Kind::kId: store(id_number(type, catalog)); break;
    case Kind::kString:
    case Kind::kBytes: memory::store_text(type, object, text()); break;
    case Kind::kMessage:
    case Kind::kOneOf: read_members(type, catalog, object); break;
    default: read_container(type, catalog, object);
  }
}

void Place::read_members(const Type& type, const Catalog& catalog, void* object) const {
  const std::vector<Place> given = members();
  if (type.kind == Kind::kOneOf && given.size() != 1) problem("takes just one key");
  std::set<size_t> seen;
  for (const Place& member : given) {
    const Result<size_t> index = require_field(type, member.key());
    if (!index) {
      problem(index.error().message);
      continue;
    }
    if (!seen.insert(*index).second) member.problem("is given twice");
    if (!member.present()) continue;
    const Field& field = type.fields()[*index];
    if (type.kind == Kind::kOneOf) type.access.resize(object, *index);
    member.read(
        *field.type, catalog,
        type.kind == Kind::kOneOf ? type.access.data(object) : memory::at(object, field.offset));
  }
}

void Place::read_container(const Type& type, const Catalog& catalog, void* object) const {
  const auto read_element = [&](const Place& place, size_t index) {
    place.read(*type.element, catalog,
               memory::at(type.access.data(object), index * type.element->size));
  };
  if (type.kind == Kind::kMap) {
    const IdTable& table = catalog.table(type.id_kind);
    type.access.resize(object, table.names.size());
    for (const Place& entry : members()) {
      if (const uint16_t number = table.find(entry.key())) {
        read_element(entry, number - 1U);
      } else {
        entry.problem(cat("there is no such ", type.name, suggestion(entry.key(), table.names)));
      }
    }
    return;
  }
  const std::vector<Place> elements = type.kind == Kind::kOptional ? std::vector{*this} : items();
  if (elements.size() > type.capacity || (type.fixed_length && elements.size() != type.capacity)) {
    problem(cat("has ", elements.size(), " elements; expected ",
                type.fixed_length ? "" : "at most ", type.capacity));
    return;
  }
  type.access.resize(object, elements.size());
  for (size_t i = 0; i < elements.size(); ++i) read_element(elements[i], i);
}

const ContentFile* ContentReader::find(std::string_view file) const {
  // Failing the file itself, one that was meant to be it.
  const ContentFile* near = nullptr;
  for (const ContentFile& one : files_) {
    if (one.name == file) return &one;
    if (is_slip(one.name, file)) near = &one;
  }
  return near;
}

bool ContentReader::has(std::string_view file) const { return find(file) != nullptr; }

Place ContentReader::optional(std::string_view file) {
  Place place(this, std::string(file), "", nullptr);
  const ContentFile* found = find(file);
  if (found == nullptr) return place;
  if (found->name != file) problem("", "", misspelt(found->name, file));
  if (const auto known = std::ranges::find(parsed_, file, &Json::key); known != parsed_.end()) {
    place.json_ = &*known;
  } else if (Result<Json> json = parse_json(found->data.data)) {
    json->key = file;
    place.json_ = &parsed_.emplace_back(std::move(*json));
  } else {
    problem(file, "", json.error().message);
    unreadable_.emplace_back(file);
  }
  return place;
}

Place ContentReader::required(std::string_view file) {
  if (!has(file)) {
    problem(file, "", "the file is missing");
    unreadable_.emplace_back(file);
  }
  return optional(file);
}

std::string ContentReader::text(std::string_view file) {
  const ContentFile* found = find(file);
  if (found != nullptr && found->name != file) found = nullptr;
  std::string text = found == nullptr ? "" : normalise_text(found->data.data);
  if (found != nullptr && is_utf8(text)) return text;
  problem(file, "", found == nullptr ? "the file is missing" : "the file is not UTF-8 text");
  unreadable_.emplace_back(file);
  return "";
}

std::vector<std::string> ContentReader::checked_ids(std::span<const Place> ids) {
  std::set<std::string> names;
  for (const Place& place : ids) {
    const std::string name = place.text();
    if (!is_id(name)) {
      if (place.present() && place.json()->form == Form::kString) {
        place.problem(cat(quote(name), " is not an id: use up to ", kLongestId,
                          " lower-case letters, digits and hyphens"));
      }
    } else if (names.size() == kMostIds) {
      place.problem(cat("more than ", kMostIds, " ids of one kind"));
    } else if (!names.insert(name).second) {
      place.problem(cat("the id ", quote(name), " is used twice"));
    }
  }
  return {names.begin(), names.end()};
}

void ContentReader::problem(std::string_view file, std::string path, std::string message) {
  // All that could be said of a file that cannot be read follows from that.
  if (std::ranges::find(unreadable_, file) != unreadable_.end() || problems_.size() > kMostProblems)
    return;
  const auto repeats = [&](const Problem& p) {
    return p.path == path && p.message == message && p.file == file;
  };
  if (std::ranges::any_of(problems_, repeats)) return;
  if (problems_.size() == kMostProblems) {
    problems_.push_back({"", "", cat("there are more problems than these ", kMostProblems)});
    return;
  }
  problems_.push_back({std::string(file), std::move(path), std::move(message)});
}

}  // namespace reprise
