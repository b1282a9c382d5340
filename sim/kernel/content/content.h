// Reading a content pack. Reading never stops at a fault: it notes the file and path, yields a
// harmless value and goes on, so that one run lists every problem.
#pragma once

#include <deque>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/kernel/base/json.h"
#include "sim/kernel/schema/catalog.h"
#include "sim/kernel/schema/fields.h"

namespace reprise {

struct ContentFile {
  std::string name;
  Bytes data;
};
REPRISE_FIELDS(ContentFile, "One file of a content pack.", (1, name, "Its path inside the pack."),
               (2, data));

// Whether a file of this name would stay inside the folder that it is written to, and be seen
// there.
bool is_plain_path(std::string_view name);

struct Problem {
  std::string file;
  std::string path;
  std::string message;

  [[nodiscard]] std::string to_string() const;
};
REPRISE_FIELDS(Problem, "Something wrong with a content pack.", (1, file), (2, path), (3, message));

class ContentReader;

// A place in a JSON file, at which there may be nothing. Asking for a value that is absent or wrong
// notes a problem and yields the least value allowed. The `_or` forms allow it to be absent.
class Place {
 public:
  [[nodiscard]] bool present() const {
    return json_ != nullptr && json_->form != Json::Form::kNull;
  }
  [[nodiscard]] const Json* json() const { return json_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  // A member of an object, whatever the case of its key: "durationTicks" finds duration_ticks.
  Place operator[](std::string_view key) const;
  // The elements of a list and the members of an object, or none if it is absent. Comments are
  // skipped: members whose key begins with `$`, and objects that have no other members.
  [[nodiscard]] std::vector<Place> items() const;
  [[nodiscard]] std::vector<Place> members() const;
  [[nodiscard]] std::string_view key() const;

  [[nodiscard]] int64_t integer(int64_t least, int64_t most) const {
    return scaled(0, least, most);
  }
  // The number times 10^places, exactly. The bounds are scaled already.
  [[nodiscard]] int64_t scaled(int places, int64_t least, int64_t most) const;
  [[nodiscard]] Fixed fixed(Fixed least, Fixed most) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::string text() const;

  [[nodiscard]] int64_t integer_or(int64_t fallback, int64_t least, int64_t most) const {
    return scaled_or(fallback, 0, least, most);
  }
  [[nodiscard]] int64_t scaled_or(int64_t fallback, int places, int64_t least, int64_t most) const {
    return present() ? scaled(places, least, most) : fallback;
  }
  [[nodiscard]] bool boolean_or(bool fallback) const { return present() ? boolean() : fallback; }
  [[nodiscard]] std::string text_or(std::string_view fallback) const {
    return present() ? text() : std::string(fallback);
  }

  // None if the catalog lacks it.
  template <class Kind>
  [[nodiscard]] Id<Kind> id(const Catalog& catalog) const {
    return {id_number(kTypeOf<Id<Kind>>, catalog)};
  }

  template <class E>
  [[nodiscard]] E choice() const {
    return static_cast<E>(enumerator(kTypeOf<E>));
  }

  // Reads a described type. Fixed point is written as a decimal, members that are absent keep the
  // values they have, and an unknown key is a problem.
  template <class T>
  void read(T& object, const Catalog& catalog = {}) const {
    if (present()) read(kTypeOf<T>, catalog, &object);
  }

  void problem(std::string message) const;
  // Keys that this object may have for a client's sake, which `content check` need not point out.
  void leave_to_client(std::initializer_list<std::string_view> keys) const;

 private:
  friend class ContentReader;
  Place(ContentReader* reader, std::string file, std::string path, const Json* json);

  [[nodiscard]] Place child(const Json& json, std::string path) const;
  [[nodiscard]] bool require(Json::Form form, std::string_view wanted) const;
  [[nodiscard]] uint16_t id_number(const Type& type, const Catalog& catalog) const;
  [[nodiscard]] size_t enumerator(const Type& type) const;
  void read(const Type& type, const Catalog& catalog, void* object) const;
  void read_members(const Type& type, const Catalog& catalog, void* object) const;
  void read_container(const Type& type, const Catalog& catalog, void* object) const;

  ContentReader* reader_;
  std::string file_;
  std::string path_;
  const Json* json_;
};

class ContentReader {
 public:
  explicit ContentReader(std::span<const ContentFile> files, uint32_t rules_version = 1)
      : files_(files), rules_version_(rules_version) {}

  // The rules that the pack will be played under. A game that keeps older ones in the same code
  // notes this in its content, as a kDerived member, and branches on it.
  [[nodiscard]] uint32_t rules_version() const { return rules_version_; }
  [[nodiscard]] bool has(std::string_view file) const;

  // The top of a JSON file. If it is missing, that is a problem only for `required`.
  Place optional(std::string_view file);
  Place required(std::string_view file);

  // A required text file, as UTF-8 with line feeds.
  std::string text(std::string_view file);

  // Defines the ids of one kind from the places that give them. An id is lower-case letters, digits
  // and hyphens; a malformed or repeated one is a problem.
  template <class Kind>
  void define_ids(Catalog& catalog, std::span<const Place> ids) {
    catalog.define(Kind::kIndex, checked_ids(ids));
  }

  void problem(std::string_view file, std::string path, std::string message);
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }

  // The JSON files and the keys that nothing has asked for. The entries of a list count as one.
  [[nodiscard]] std::vector<Problem> unread() const;

 private:
  friend class Place;
  class UnreadKeys;

  [[nodiscard]] const ContentFile* find(std::string_view file) const;
  static std::vector<std::string> checked_ids(std::span<const Place> ids);

  std::span<const ContentFile> files_;
  uint32_t rules_version_;
  std::deque<Json> parsed_;  // Each has its file's name for a key.
  std::vector<const Json*> asked_for_;
  std::vector<const Json*> left_to_client_;
  std::vector<std::string> unreadable_;
  std::vector<Problem> problems_;
};

}  // namespace reprise
