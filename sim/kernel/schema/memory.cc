#include "sim/kernel/schema/memory.h"

namespace reprise::memory {
namespace {

void clear_number(const Type& type, void* object) {
  switch (type.size) {
    case 8: store_as<uint64_t>(object, 0); break;
    case 4: store_as<uint32_t>(object, 0); break;
    case 2: store_as<uint16_t>(object, 0); break;
    default: store_as<uint8_t>(object, 0);
  }
}

void clear_elements(const Type& type, const Catalog& catalog, void* container) {
  const Type& element = *type.element;
  const size_t count = type.access.size(container);
  if (count == 0) return;
  void* first = type.access.data(container);
  if (element.kind <= Kind::kId) {
    std::memset(first, 0, count * element.size);
    return;
  }
  for (size_t i = 0; i < count; ++i) clear(element, catalog, at(first, i * element.size));
}

}  // namespace

void clear(const Type& type, const Catalog& catalog, void* object) {
  switch (type.kind) {
    case Kind::kMessage:
      for (const Field& field : type.fields()) {
        if (field.number == kDerived) continue;
        void* member = at(object, field.offset);
        field.type->kind <= Kind::kId ? clear_number(*field.type, member)
                                      : clear(*field.type, catalog, member);
      }
      break;
    case Kind::kOneOf:
      type.access.resize(object, 0);
      clear(*type.fields()[0].type, catalog, type.access.data(object));
      break;
    case Kind::kMap:
    case Kind::kList:
      type.access.resize(object,
                         type.kind == Kind::kMap ? catalog.table(type.id_kind).names.size() : 0);
      clear_elements(type, catalog, object);
      break;
    case Kind::kString:
    case Kind::kBytes:
    case Kind::kOptional: type.access.resize(object, 0); break;
    default: clear_number(type, object);
  }
}

}  // namespace reprise::memory
