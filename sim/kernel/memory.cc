#include "sim/kernel/memory.h"

namespace reprise::memory {
namespace {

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
        if (field.number != kDerived) clear(*field.type, catalog, at(object, field.offset));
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
    default: store(type, object, 0);
  }
}

}  // namespace reprise::memory
