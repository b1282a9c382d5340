#include "sim/kernel/schema/codec.h"
#include "sim/kernel/schema/memory.h"
#include "sim/kernel/schema/wire.h"

namespace reprise {
namespace {

class Encoder {
 public:
  explicit Encoder(const Catalog& catalog) : catalog_(catalog) {}

  void body(const Type& type, const void* object) {
    if (type.kind == Kind::kOneOf) {
      const Field& held = type.fields()[type.access.size(object)];
      element(held.number, *held.type, memory::data(type, object));
      return;
    }
    for (const Field& member : type.fields()) {
      if (member.number >= kDisplay) continue;
      const void* value = memory::at(object, member.offset);
      if (!member.type->is_varint()) {
        field(member.number, *member.type, value);
      } else if (const uint64_t n = memory::load(*member.type, value); n != 0) {
        out_.number(member.number, on_wire(*member.type, n));
      }
    }
  }

  std::string take() && { return std::move(out_).take(); }

 private:
  static uint64_t on_wire(const Type& type, uint64_t n) {
    return type.is_signed() ? wire::zigzag(n) : n;
  }

  // Writes a value even if it is zero, and says whether it was anything else.
  bool element(uint32_t field_number, const Type& type, const void* object) {
    out_.varint(wire::tag(field_number, type.is_varint() ? wire::kVarint : wire::kDelimited));
    if (type.is_varint()) {
      const uint64_t n = memory::load(type, object);
      out_.varint(on_wire(type, n));
      return n != 0;
    }
    if (type.kind >= Kind::kMessage) {
      const size_t start = out_.open();
      body(type, object);
      return out_.close(start);
    }
    const std::string_view bytes = text(type, object);
    out_.delimited(bytes);
    return !bytes.empty();
  }

  std::string_view text(const Type& type, const void* object) const {
    if (type.kind != Kind::kId) return memory::load_text(type, object);
    const auto id = static_cast<size_t>(memory::load(type, object));
    return id == 0 ? std::string_view() : catalog_.table(type.id_kind).names[id - 1];
  }

  static bool is_zero_number(const Type& type, const void* object) {
    return type.kind <= Kind::kId && memory::load(type, object) == 0;
  }

  void field(uint32_t field_number, const Type& type, const void* object) {
    if (!type.is_container()) {
      const size_t before = out_.size();
      if (!is_zero_number(type, object) && !element(field_number, type, object))
        out_.truncate(before);
      return;
    }
    const size_t count = type.access.size(object);
    if (count == 0) return;
    const void* first = memory::data(type, object);
    if (type.kind == Kind::kMap) {
      map(field_number, type, first, count);
    } else if (type.kind == Kind::kList && type.element->is_varint()) {
      packed(field_number, type, first, count);
    } else {
      repeated(field_number, type, first, count);
    }
  }

  void repeated(uint32_t field_number, const Type& type, const void* first, size_t count) {
    size_t kept = out_.size();
    for (size_t i = 0; i < count; ++i) {
      const bool filled =
          element(field_number, *type.element, memory::at(first, i * type.element->size));
      if (filled || !type.fixed_length) kept = out_.size();
    }
    out_.truncate(kept);
  }

  void packed(uint32_t field_number, const Type& type, const void* first, size_t count) {
    const Type& item = *type.element;
    const auto load = [&](size_t i) {
      return memory::load(item, memory::at(first, i * item.size));
    };
    while (type.fixed_length && count > 0 && load(count - 1) == 0) --count;
    if (count == 0) return;
    out_.varint(wire::tag(field_number, wire::kDelimited));
    const size_t start = out_.open();
    for (size_t i = 0; i < count; ++i) out_.varint(on_wire(item, load(i)));
    out_.close(start);
  }

  // Writes a map of numbers up to its first long key, and returns how many ids it has passed. The
  // type is a copy, which the bytes being written cannot alias.
  [[gnu::flatten, gnu::noinline]] size_t short_entries(uint32_t field_number, const Type item,
                                                       const void* first,
                                                       std::span<const std::string> keys) {
    for (size_t i = 0; i < keys.size(); ++i) {
      const uint64_t n = memory::load(item, memory::at(first, i * item.size));
      if (n == 0) continue;
      if (keys[i].size() > wire::Writer::kShortKey) return i;
      out_.entry(field_number, keys[i], on_wire(item, n));
    }
    return keys.size();
  }

  void map(uint32_t field_number, const Type& type, const void* first, size_t count) {
    const Type& item = *type.element;
    std::span<const std::string> keys = catalog_.table(type.id_kind).names;
    keys = keys.first(std::min(count, keys.size()));
    size_t i = item.is_varint() ? short_entries(field_number, item, first, keys) : 0;
    for (; i < keys.size(); ++i) {
      const void* value = memory::at(first, i * item.size);
      if (is_zero_number(item, value)) continue;
      const size_t before = out_.size();
      out_.varint(wire::tag(field_number, wire::kDelimited));
      const size_t start = out_.open();
      out_.varint(wire::tag(1, wire::kDelimited));
      out_.delimited(keys[i]);
      const bool filled = element(2, *type.element, value);
      out_.close(start);
      if (!filled) out_.truncate(before);
    }
  }

  const Catalog& catalog_;
  wire::Writer out_;
};

}  // namespace

std::string encode(const Type& type, const Catalog& catalog, const void* object) {
  Encoder encoder(catalog);
  encoder.body(type, object);
  return std::move(encoder).take();
}

}  // namespace reprise
