// Field lists. One list per type gives its bytes, hash, JSON, diff and .proto:
//
//   struct Stack { Id<ItemKind> item; int64_t qty = 0; };
//   REPRISE_FIELDS(Stack, "Some of one item.", (1, item), (2, qty, "At least 1."));
//
//   enum class Style : uint8_t { kMelee, kSorcery };
//   REPRISE_ENUM(Style, "How a weapon fights.", kMelee, kSorcery);
//
//   using Command = std::variant<Start, Stop>;
//   REPRISE_ONE_OF(Command, "What a player can do.", (1, start), (2, stop));
//
//   REPRISE_RETIRED(Stack, 3, 4);   // Numbers that earlier rules used, in a struct or a one-of.
//
// A member is a bool, a sized integer, Fixed, Tick, a listed enum, Id, std::string, Bytes, a listed
// struct, or one std::optional, std::vector, std::array, InlineList, IdMap or EnumArray of those.
// A container cannot hold another directly, and a one-of is held in a container or stands alone.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "sim/kernel/math/fixed.h"
#include "sim/kernel/math/tick.h"
#include "sim/kernel/schema/containers.h"
#include "sim/kernel/schema/type.h"

namespace reprise {

// A page downloads the WebAssembly module, so that leaves out what the C interface cannot reach:
// the comments of a .proto, importers, audits and typed play.
#ifdef __wasm__
inline constexpr bool kClientOnly = true;
#else
inline constexpr bool kClientOnly = false;
#endif

namespace detail {

constexpr const char* kept(const char* doc) { return kClientOnly ? "" : doc; }

// A failed assertion spoils the class or the constant that holds it, and more errors follow. So the
// likely mistakes are asserted in functions that are named, which compiles them, and never called.
template <class T>
void cannot_be_a_field() {
  static_assert(sizeof(T) == 0,
                "This type cannot be a field. Floats, pointers and C arrays never can; a struct "
                "needs REPRISE_FIELDS and an enum REPRISE_ENUM.");
}

template <class T, bool Whole, bool Ascending, bool Distinct, bool Fresh>
void check_fields() {
  static_assert(Whole, "A member of this struct is missing from its REPRISE_FIELDS.");
  static_assert(Ascending, "Field numbers must ascend from 1, none used twice.");
  static_assert(Distinct, "A member is listed twice.");
  static_assert(Fresh, "A retired field number is used again. Give the field a new number.");
}

template <class T>
struct Describe {
  static constexpr Type kType = (static_cast<void>(&cannot_be_a_field<T>), Type{});
};

}  // namespace detail

template <class T>
inline constexpr const Type& kTypeOf = detail::Describe<T>::kType;

namespace detail {

template <size_t N, size_t Retired = 0>
struct FieldList {
  const char* name;
  const char* doc;
  std::array<Field, N + Retired> fields;

  [[nodiscard]] constexpr std::span<const Field> live() const { return {fields.data(), N}; }
};

template <class E, size_t N>
struct EnumList {
  const char* name;
  const char* doc;
  std::array<E, N> values;
  std::array<const char*, N> names;
};

template <class... Fields>
constexpr auto field_list(const char* name, const char* doc, Fields... fields) {
  return FieldList<sizeof...(Fields)>{name, kept(doc), {fields...}};
}

template <uint32_t Number, class Member>
constexpr Field member(size_t offset, const char* name, const char* doc = "") {
  Field field{Number, static_cast<uint32_t>(offset), name, nullptr, kept(doc)};
  if constexpr (Number != kDerived) {
    static_assert(kTypeOf<Member>.kind != Kind::kOneOf, "Hold a one-of in a std::optional.");
    field.type = &kTypeOf<Member>;
  }
  return field;
}

constexpr Field alternative(uint32_t number, const char* name, const char* doc = "") {
  return {number, 0, name, nullptr, kept(doc)};
}

struct AnyMember {
  template <class T>
  operator T() const&&;  // NOLINT(google-explicit-constructor): stands for any initialiser.
};

template <class T, size_t... I>
constexpr bool takes_initialisers(std::index_sequence<I...> /*unused*/) {
  return requires { T{(static_cast<void>(I), AnyMember{})...}; };
}

constexpr bool numbers_ascend(std::span<const Field> fields) {
  uint32_t last = 0;
  for (const Field& field : fields) {
    if (field.number >= kDisplay) continue;
    if (field.number <= last) return false;
    last = field.number;
  }
  return true;
}

constexpr bool members_differ(std::span<const Field> fields) {
  for (size_t i = 0; i < fields.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (fields[i].offset == fields[j].offset) return false;
    }
  }
  return true;
}

// The list of `T`, with its retired numbers after its fields.
template <class T>
constexpr auto listed_fields() {
  constexpr auto kLive = reprise_fields(std::type_identity<T>{});
  if constexpr (requires { reprise_retired(std::type_identity<T>{}); }) {
    constexpr auto kRetired = reprise_retired(std::type_identity<T>{});
    FieldList<kLive.fields.size(), kRetired.size()> list{kLive.name, kLive.doc, {}};
    size_t i = 0;
    for (const Field& field : kLive.fields) list.fields[i++] = field;
    for (const uint32_t number : kRetired) list.fields[i++] = Field{number};
    return list;
  } else {
    return kLive;
  }
}

template <size_t N, size_t Retired>
constexpr bool retired_are_unused(const FieldList<N, Retired>& list) {
  for (size_t i = N; i != N + Retired; ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (list.fields[i].number == list.fields[j].number) return false;
    }
  }
  return true;
}

template <class T, size_t N, size_t Retired>
constexpr Type composite(Kind kind, const FieldList<N, Retired>& list, Access access = {}) {
  const auto saved = [](const Field& f) { return f.number < kDisplay && f.type->saved_whole; };
  return {.kind = kind,
          .saved_whole = kind == Kind::kEnum || std::ranges::all_of(list.live(), saved),
          .size = sizeof(T),
          .capacity = Retired,
          .name = list.name,
          .doc = list.doc,
          .first_field = list.fields.data(),
          .field_count = N,
          .access = access};
}

template <class C>
inline constexpr Access kSequence = {
    [](const void* c) -> size_t { return static_cast<const C*>(c)->size(); },
    [](void* c) -> void* { return static_cast<C*>(c)->data(); },
    [](void* c, [[maybe_unused]] size_t size) {
      if constexpr (requires(C& sequence) { sequence.resize(size); }) {
        static_cast<C*>(c)->resize(size);
      }
    }};

template <class C, class T>
constexpr Type container(Kind kind, size_t capacity, Access access = kSequence<C>) {
  static_assert(!kTypeOf<T>.is_container(), "Put the inner container in a struct of its own.");
  return {.kind = kind,
          .saved_whole = kTypeOf<T>.saved_whole,
          .size = sizeof(C),
          .capacity = static_cast<uint32_t>(capacity),
          .element = &kTypeOf<T>,
          .access = access};
}

template <class T, class... Allowed>
concept OneOfTypes = (std::same_as<T, Allowed> || ...);

template <OneOfTypes<uint8_t, uint16_t, uint32_t, uint64_t> T>
struct Describe<T> {
  static constexpr Type kType{.kind = Kind::kUnsigned, .size = sizeof(T)};
};

template <OneOfTypes<int8_t, int16_t, int32_t, int64_t, Tick> T>
struct Describe<T> {
  static constexpr Type kType{.kind = Kind::kSigned, .size = sizeof(T)};
};

template <>
struct Describe<bool> {
  static constexpr Type kType{.kind = Kind::kBool, .size = sizeof(bool)};
};

template <>
struct Describe<Fixed> {
  static constexpr Type kType{.kind = Kind::kFixed, .size = sizeof(Fixed)};
};

template <OneOfTypes<std::string, Bytes> T>
struct Describe<T> {
  static_assert(sizeof(T) == sizeof(std::string));
  static constexpr Type kType{.kind = std::same_as<T, Bytes> ? Kind::kBytes : Kind::kString,
                              .size = sizeof(T),
                              .access = kSequence<std::string>};
};

template <class K>
struct Describe<Id<K>> {
  static constexpr Type kType{
      .kind = Kind::kId, .size = sizeof(Id<K>), .id_kind = K::kIndex, .name = K::kName};
};

// One field per enumerator, each a `T` in an array.
template <class E, class T>
constexpr auto enumerator_fields() {
  constexpr auto kListed = reprise_enumerators(E{});
  FieldList<kEnumSize<E>> list{kListed.name, kept(kListed.doc), {}};
  for (uint32_t i = 0; i < kEnumSize<E>; ++i) {
    list.fields[i] = {i + 1, static_cast<uint32_t>(i * sizeof(T)), kListed.names[i], &kTypeOf<T>};
  }
  return list;
}

template <class E>
  requires std::is_enum_v<E> && requires { reprise_enumerators(E{}); }
struct Describe<E> {
  static_assert(std::ranges::all_of(std::views::iota(size_t{0}, kEnumSize<E>),
                                    [](size_t i) {
                                      return static_cast<size_t>(kEnumValues<E>[i]) == i;
                                    }),
                "List the enumerators in order, numbered from 0.");
  static constexpr auto kList = enumerator_fields<E, bool>();
  static constexpr Type kType = composite<E>(Kind::kEnum, kList);
};

template <class E, class T>
struct Describe<EnumArray<E, T>> {
  static constexpr auto kList = enumerator_fields<E, T>();
  static constexpr Type kType = [] {
    Type type = composite<EnumArray<E, T>>(Kind::kMessage, kList);
    type.is_table = true;
    return type;
  }();
};

template <class T>
  requires std::is_aggregate_v<T> && requires { reprise_fields(std::type_identity<T>{}); }
struct Describe<T> {
  static constexpr auto kList = listed_fields<T>();
  static constexpr Type kType = [] {
    static_cast<void>(
        &check_fields<
            T, !takes_initialisers<T>(std::make_index_sequence<kList.live().size() + 1>{}),
            numbers_ascend(kList.live()), members_differ(kList.live()), retired_are_unused(kList)>);
    Type type = composite<T>(Kind::kMessage, kList);
    type.is_time = requires { T::kIsTime; };
    return type;
  }();
};

template <class... Ts>
struct Describe<std::variant<Ts...>> {
  using V = std::variant<Ts...>;
  static constexpr auto kList = [] {
    constexpr auto kListed = listed_fields<V>();
    static_cast<void>(
        &check_fields<V, true, numbers_ascend(kListed.live()), true, retired_are_unused(kListed)>);
    auto list = kListed;
    static_assert(kListed.live().size() == sizeof...(Ts), "List every alternative, in order.");
    size_t i = 0;
    ((list.fields[i++].type = &kTypeOf<Ts>), ...);
    return list;
  }();
  static_assert(((kTypeOf<Ts>.kind == Kind::kMessage) && ...), "Each alternative is a struct.");
  static constexpr Type kType = composite<V>(
      Kind::kOneOf, kList,
      {[](const void* v) { return static_cast<const V*>(v)->index(); },
       [](void* v) {
         return std::visit([](auto& held) -> void* { return &held; }, *static_cast<V*>(v));
       },
       [](void* v, size_t index) {
         // Each `emplace` would have a copy of the code that destroys any alternative.
         V* const held = static_cast<V*>(v);
         std::destroy_at(held);
         size_t i = 0;
         ((i++ == index ? static_cast<void>(std::construct_at(held, std::in_place_type<Ts>))
                        : void()),
          ...);
       }});
};

template <class T>
struct Describe<std::optional<T>> {
  using O = std::optional<T>;
  static constexpr Type kType = container<O, T>(
      Kind::kOptional, 1,
      {[](const void* o) -> size_t { return static_cast<const O*>(o)->has_value() ? 1 : 0; },
       [](void* o) -> void* {
         O& optional = *static_cast<O*>(o);
         return optional ? &*optional : nullptr;
       },
       [](void* o, size_t size) {
         O& optional = *static_cast<O*>(o);
         size == 0 ? optional.reset() : static_cast<void>(optional.emplace());
       }});
};

template <class T>
struct Describe<std::vector<T>> {
  static constexpr Type kType =
      container<std::vector<T>, T>(Kind::kList, std::numeric_limits<uint32_t>::max());
};

template <class T, size_t N>
struct Describe<InlineList<T, N>> {
  static constexpr Type kType = container<InlineList<T, N>, T>(Kind::kList, N);
};

template <class T, size_t N>
struct Describe<std::array<T, N>> {
  static constexpr Type kType = [] {
    Type type = container<std::array<T, N>, T>(Kind::kList, N);
    type.fixed_length = true;
    return type;
  }();
};

template <class K, class T>
struct Describe<IdMap<K, T>> {
  static constexpr Type kType = [] {
    Type type = container<IdMap<K, T>, T>(Kind::kMap, kMostIds);
    type.id_kind = K::kIndex;
    type.name = K::kName;
    return type;
  }();
};

}  // namespace detail
}  // namespace reprise

// Applies a macro to each of up to 85 arguments, with a comma before each result.
#define REPRISE_EACH(macro, ...) __VA_OPT__(REPRISE_RESCAN64(REPRISE_EACH_ONE(macro, __VA_ARGS__)))
#define REPRISE_EACH_ONE(macro, first, ...) \
  , macro(first) __VA_OPT__(REPRISE_EACH_AGAIN REPRISE_PARENS(macro, __VA_ARGS__))
#define REPRISE_EACH_AGAIN() REPRISE_EACH_ONE
#define REPRISE_PARENS ()
#define REPRISE_RESCAN64(...) \
  REPRISE_RESCAN16(REPRISE_RESCAN16(REPRISE_RESCAN16(REPRISE_RESCAN16(__VA_ARGS__))))
#define REPRISE_RESCAN16(...) \
  REPRISE_RESCAN4(REPRISE_RESCAN4(REPRISE_RESCAN4(REPRISE_RESCAN4(__VA_ARGS__))))
#define REPRISE_RESCAN4(...) \
  REPRISE_RESCAN(REPRISE_RESCAN(REPRISE_RESCAN(REPRISE_RESCAN(__VA_ARGS__))))
#define REPRISE_RESCAN(...) __VA_ARGS__

#define REPRISE_MEMBER(entry) REPRISE_MEMBER_PARTS entry
#define REPRISE_MEMBER_PARTS(number, name, ...)                                 \
  ::reprise::detail::member<number, decltype(Self::name)>(offsetof(Self, name), \
                                                          #name __VA_OPT__(, __VA_ARGS__))
#define REPRISE_ALTERNATIVE(entry) REPRISE_ALTERNATIVE_PARTS entry
#define REPRISE_ALTERNATIVE_PARTS(number, name, ...) \
  ::reprise::detail::alternative(number, #name __VA_OPT__(, __VA_ARGS__))
#define REPRISE_ENUMERATOR(name) Self::name
#define REPRISE_SPELLING(name) #name

// A template, so that a list costs no time in a file that includes it and never walks it.
#define REPRISE_LIST(Struct, doc, entry, ...)                                            \
  template <class Self = Struct>                                                         \
  constexpr auto reprise_fields(std::type_identity<Struct>) {                            \
    return ::reprise::detail::field_list(#Struct, doc REPRISE_EACH(entry, __VA_ARGS__)); \
  }                                                                                      \
  static_assert(true)

#define REPRISE_FIELDS(Struct, doc, ...) REPRISE_LIST(Struct, doc, REPRISE_MEMBER, __VA_ARGS__)
#define REPRISE_ONE_OF(Variant, doc, ...) \
  REPRISE_LIST(Variant, doc, REPRISE_ALTERNATIVE, __VA_ARGS__)

// It goes just after the type's list, and stays there for good.
#define REPRISE_RETIRED(Type, ...)                                            \
  [[maybe_unused]] constexpr auto reprise_retired(std::type_identity<Type>) { \
    return std::to_array<uint32_t>({__VA_ARGS__});                            \
  }                                                                           \
  static_assert(true)

#define REPRISE_ENUM(Enum, doc, first, ...)                                                  \
  [[maybe_unused]] constexpr auto reprise_enumerators(Enum) {                                \
    using Self = Enum;                                                                       \
    constexpr std::array kValues{Self::first REPRISE_EACH(REPRISE_ENUMERATOR, __VA_ARGS__)}; \
    return ::reprise::detail::EnumList<Self, kValues.size()>{                                \
        #Enum, doc, kValues, {#first REPRISE_EACH(REPRISE_SPELLING, __VA_ARGS__)}};          \
  }                                                                                          \
  static_assert(true)
