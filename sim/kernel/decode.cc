// Nearly all bytes that arrive are our own, so this decoder reads the canonical form alone, in one
// pass. Anything else first goes through value.h, which reads every form and explains every fault.
#include "sim/kernel/codec.h"
#include "sim/kernel/memory.h"
#include "sim/kernel/names.h"
#include "sim/kernel/value.h"
#include "sim/kernel/wire.h"

namespace reprise {
namespace {

// A varint, or the bytes of a delimited value.
struct Payload {
  uint64_t number = 0;  // For a delimited value, its length.
  std::string_view bytes;
};

bool take_payload(std::string_view& in, bool is_varint, Payload& payload) {
  return wire::take_shortest_varint(in, payload.number) &&
         (is_varint || wire::take_bytes(in, payload.number, payload.bytes));
}

// Takes the next field only if it has this number.
bool take_field(std::string_view& in, uint32_t number, bool is_varint, Payload& payload) {
  std::string_view rest = in;
  uint64_t tag = 0;
  if (!wire::take_shortest_varint(rest, tag)) return false;
  if (tag != wire::tag(number, is_varint ? wire::kVarint : wire::kDelimited)) return false;
  if (!take_payload(rest, is_varint, payload)) return false;
  in = rest;
  return true;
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

  bool element(const Type& type, const Payload& payload, void* object) {
    if (type.is_varint()) {
      const uint64_t n = type.is_signed() ? wire::unzigzag(payload.number) : payload.number;
      return memory::store(type, object, n) ||
             error_.raise(cat(display(type, Value{.number = n}), " is out of range"));
    }
    if (type.kind >= Kind::kMessage) return body(type, payload.bytes, object);
    if (type.kind == Kind::kId) {
      const uint16_t id = catalog_.table(type.id_kind).find(payload.bytes);
      return id != 0 || payload.bytes.empty() ? memory::store(type, object, id)
                                              : unknown_id(type, payload.bytes);
    }
    memory::store_text(type, object, payload.bytes);
    return type.kind == Kind::kBytes || is_utf8(payload.bytes);
  }

  bool unknown_id(const Type& type, std::string_view name) {
    return error_.raise(cat("there is no ", type.name, ' ', quote(name),
                            suggestion(name, catalog_.table(type.id_kind).names)));
  }

  bool field(uint32_t number, const Type& type, std::string_view& in, void* object) {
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

  bool append(const Type& type, void* container, size_t index, const Payload& payload) {
    if (index >= type.capacity) return error_.raise(cat("more than ", type.capacity, " elements"));
    if (++elements_ > kMostValues) return false;
    return element(*type.element, payload, grow(type, container, index)) ||
           error_.in_item(cat(index));
  }

  bool list(uint32_t number, const Type& type, std::string_view& in, void* object) {
    Payload payload;
    size_t count = 0;
    if (!type.element->is_varint()) {
      while (take_field(in, number, false, payload)) {
        if (!append(type, object, count++, payload)) return false;
      }
    } else if (take_field(in, number, false, payload)) {
      std::string_view packed = payload.bytes;
      if (packed.empty()) return false;
      while (!packed.empty()) {
        if (!take_payload(packed, true, payload) || !append(type, object, count++, payload))
          return false;
      }
    }
    return !type.fixed_length || count == 0 || payload.number != 0;
  }

  bool map(uint32_t number, const Type& type, std::string_view& in, void* object) {
    const IdTable& table = catalog_.table(type.id_kind);
    const Type& item = *type.element;
    void* first = type.access.data(object);
    size_t next = 0;
    for (Payload entry; take_field(in, number, false, entry); ++next) {
      Payload key;
      Payload value;
      if (!take_field(entry.bytes, 1, false, key) ||
          !take_field(entry.bytes, 2, item.is_varint(), value) || !entry.bytes.empty() ||
          value.number == 0) {
        return false;
      }
      // Keys ascend as the ids do, so one pass over the ids finds them all.
      while (next < table.names.size() && table.names[next] != key.bytes) ++next;
      if (next == table.names.size()) return unknown_id(type, key.bytes);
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
  memory::clear(type, catalog, object);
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
