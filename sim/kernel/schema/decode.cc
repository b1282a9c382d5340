// Nearly all bytes that arrive are our own, so this decoder reads the canonical form alone, in one
// pass. Anything else first goes through value.h, which reads every form and explains every fault.
#include "sim/kernel/schema/codec.h"
#include "sim/kernel/schema/memory.h"
#include "sim/kernel/schema/names.h"
#include "sim/kernel/schema/value.h"
#include "sim/kernel/schema/wire.h"

namespace reprise {
namespace {

// A varint, or the bytes of a delimited value.
struct Payload {
  uint64_t number = 0;  // For a delimited value, its length.
  std::string_view bytes;
};

[[gnu::always_inline]] inline bool take_payload(std::string_view& in, bool is_varint,
                                                Payload& payload) {
  return wire::take_shortest_varint(in, payload.number) &&
         (is_varint || wire::take_bytes(in, payload.number, payload.bytes));
}

// Takes the next field only if it has this number.
[[gnu::always_inline]] inline bool take_field(std::string_view& in, uint32_t number, bool is_varint,
                                              Payload& payload) {
  std::string_view rest = in;
  uint64_t tag = 0;
  if (!wire::take_shortest_varint(rest, tag)) return false;
  if (tag != wire::tag(number, is_varint ? wire::kVarint : wire::kDelimited)) return false;
  if (!take_payload(rest, is_varint, payload)) return false;
  in = rest;
  return true;
}

// In whole words, the last of which may overlap: calling memcmp would cost more than comparing.
[[gnu::always_inline]] inline bool same_id(std::string_view a, std::string_view b) {
  const size_t size = a.size();
  if (size != b.size()) return false;
  if (size < 4) return a == b;
  if (size < 8) {
    return std::memcmp(a.data(), b.data(), 4) == 0 &&
           std::memcmp(&a[size - 4], &b[size - 4], 4) == 0;
  }
  for (size_t i = 0; i + 8 < size; i += 8) {
    if (std::memcmp(&a[i], &b[i], 8) != 0) return false;
  }
  return std::memcmp(&a[size - 8], &b[size - 8], 8) == 0;
}

// Takes entries of a map of numbers for as long as they are sound and every tag and length is one
// byte, and returns how many ids it has passed. A late save is mostly these.
[[gnu::flatten]] size_t take_short_entries(std::string_view& in, uint64_t tag,
                                           std::span<const std::string> names, const Type item,
                                           void* first) {
  // An entry is its tag and length, the key's tag, length and text, and the value's tag and digits.
  constexpr size_t kShortest = 6;
  const char* at = in.data();
  size_t left = in.size();
  const auto byte = [&](size_t i) -> size_t { return static_cast<uint8_t>(at[i]); };
  size_t passed = 0;
  while (left >= kShortest && tag < 0x80 && byte(0) == tag && byte(1) < 0x80) {
    const size_t size = byte(1) + 2;
    const size_t key_size = byte(3);
    if (size > left || key_size + kShortest > size || byte(2) != wire::tag(1, wire::kDelimited) ||
        byte(4 + key_size) != wire::tag(2, wire::kVarint))
      break;
    std::string_view digits(at + 5 + key_size, size - 5 - key_size);
    uint64_t n = 0;
    if (!wire::take_shortest_varint(digits, n) || !digits.empty() || n == 0) break;
    size_t id = passed;
    while (id < names.size() && !same_id(names[id], {at + 4, key_size})) ++id;
    if (id == names.size() || !memory::store(item, memory::at(first, id * item.size),
                                             item.is_signed() ? wire::unzigzag(n) : n))
      break;
    passed = id + 1;
    at += size;
    left -= size;
  }
  in.remove_prefix(in.size() - left);
  return passed;
}

// Writes into an object that has been cleared.
class Decoder {
 public:
  explicit Decoder(const Catalog& catalog) : catalog_(catalog) {}

  [[nodiscard]] const PathError& error() const { return error_; }

  bool body(const Type& type, std::string_view in, void* object) {
    if (type.kind == Kind::kOneOf) return one_of(type, in, object);
    for (const Field& member : type.fields()) {
      if (in.empty()) break;
      if (member.number >= kDisplay) continue;
      // Most fields of a command are left out, which the next tag's one byte shows.
      if (const auto tag = static_cast<uint8_t>(in[0]); tag < 0x80 && tag >> 3U != member.number)
        continue;
      if (!field(member.number, *member.type, in, memory::at(object, member.offset))) {
        return error_.in_field(member);
      }
    }
    return in.empty();
  }

 private:
  bool one_of(const Type& type, std::string_view in, void* object) {
    Payload payload;
    for (size_t i = 0; i < type.field_count; ++i) {
      const Field& held = type.fields()[i];
      if (!take_field(in, held.number, false, payload)) continue;
      type.access.resize(object, i);
      void* value = type.access.data(object);
      memory::clear(*held.type, catalog_, value);
      return body(*held.type, payload.bytes, value) ? in.empty() : error_.in_field(held);
    }
    return error_.raise(cat("the ", type.name, " is empty"));
  }

  [[gnu::always_inline]] bool element(const Type& type, const Payload& payload, void* object) {
    if (!type.is_varint()) return delimited(type, payload.bytes, object);
    const uint64_t n = type.is_signed() ? wire::unzigzag(payload.number) : payload.number;
    return memory::store(type, object, n) || out_of_range(type, n);
  }

  [[gnu::cold]] bool out_of_range(const Type& type, uint64_t n) {
    return error_.raise(cat(display(type, Value{.number = n}), " is out of range"));
  }

  bool delimited(const Type& type, std::string_view bytes, void* object) {
    if (type.kind >= Kind::kMessage) return body(type, bytes, object);
    if (type.kind == Kind::kId) {
      const uint16_t id = catalog_.table(type.id_kind).find(bytes);
      return id != 0 || bytes.empty() ? memory::store(type, object, id) : unknown_id(type, bytes);
    }
    memory::store_text(type, object, bytes);
    return type.kind == Kind::kBytes || is_utf8(bytes);
  }

  bool unknown_id(const Type& type, std::string_view name) {
    return error_.raise(cat("there is no ", type.name, ' ', quote(name),
                            suggestion(name, catalog_.table(type.id_kind).names)));
  }

  [[gnu::always_inline]] bool field(uint32_t number, const Type& type, std::string_view& in,
                                    void* object) {
    if (type.kind == Kind::kMap) return map(number, type, in, object);
    if (type.kind == Kind::kList) return list(number, type, in, object);
    const Type& held = type.kind == Kind::kOptional ? *type.element : type;
    Payload payload;
    if (!take_field(in, number, held.is_varint(), payload)) return true;
    if (type.kind == Kind::kOptional) return element(held, payload, grow(type, object, 0));
    return payload.number != 0 && element(type, payload, object);
  }

  void* grow(const Type& type, void* container, size_t index) {
    type.access.resize(container, index + 1);
    void* item = memory::at(type.access.data(container), index * type.element->size);
    memory::clear(*type.element, catalog_, item);
    return item;
  }

  // Whether a list may grow by `added` elements to `length`.
  bool admit(const Type& type, size_t length, size_t added) {
    if (length > type.capacity) return error_.raise(cat("more than ", type.capacity, " elements"));
    elements_ += added;
    return elements_ <= kMostValues;
  }

  [[gnu::noinline]] bool list(uint32_t number, const Type& type, std::string_view& in,
                              void* object) {
    Payload payload;
    if (type.element->is_varint())
      return !take_field(in, number, false, payload) || packed(type, payload.bytes, object);
    size_t count = 0;
    while (take_field(in, number, false, payload)) {
      if (!admit(type, count + 1, 1)) return false;
      if (!element(*type.element, payload, grow(type, object, count)))
        return error_.in_item(cat(count));
      ++count;
    }
    return !type.fixed_length || count == 0 || payload.number != 0;
  }

  bool packed(const Type& type, std::string_view in, void* object) {
    const auto ends_a_number = [](char c) { return static_cast<uint8_t>(c) < 0x80; };
    const auto count = static_cast<size_t>(std::ranges::count_if(in, ends_a_number));
    if (count == 0 || !admit(type, count, count)) return false;
    type.access.resize(object, count);
    void* first = type.access.data(object);
    const Type& item = *type.element;
    Payload payload;
    for (size_t i = 0; i < count; ++i) {
      if (!take_payload(in, true, payload)) return false;
      if (!element(item, payload, memory::at(first, i * item.size))) return error_.in_item(cat(i));
    }
    return in.empty() && (!type.fixed_length || payload.number != 0);
  }

  [[gnu::noinline]] bool map(uint32_t number, const Type& type, std::string_view& in,
                             void* object) {
    const std::span<const std::string> names = catalog_.table(type.id_kind).names;
    const Type& item = *type.element;
    void* first = type.access.data(object);
    size_t next = item.is_varint() ? take_short_entries(in, wire::tag(number, wire::kDelimited),
                                                        names, item, first)
                                   : 0;
    for (Payload entry; take_field(in, number, false, entry); ++next) {
      Payload key;
      Payload value;
      if (!take_field(entry.bytes, 1, false, key) ||
          !take_field(entry.bytes, 2, item.is_varint(), value) || !entry.bytes.empty() ||
          value.number == 0) {
        return false;
      }
      // Keys ascend as the ids do, so one pass over the ids finds them all.
      while (next < names.size() && !same_id(names[next], key.bytes)) ++next;
      if (next == names.size()) return unknown_id(type, key.bytes);
      if (!element(item, value, memory::at(first, next * item.size)))
        return error_.in_item(key.bytes);
    }
    return true;
  }

  const Catalog& catalog_;
  PathError error_;
  size_t elements_ = 0;
};

Status decode_canonical(const Type& type, const Catalog& catalog, std::string_view bytes,
                        void* object) {
  // A one-of clears whichever alternative it reads.
  if (type.kind != Kind::kOneOf) memory::clear(type, catalog, object);
  Decoder decoder(catalog);
  if (decoder.body(type, bytes, object)) return {};
  return decoder.error().failure();
}

}  // namespace

Result<bool> decode(const Type& type, const Catalog& catalog, std::string_view bytes,
                    void* object) {
  if (decode_canonical(type, catalog, bytes, object)) return true;
  REPRISE_LET(const std::string canonical, canonicalise(type, bytes));
  REPRISE_TRY(decode_canonical(type, catalog, canonical, object));
  return false;
}

}  // namespace reprise
