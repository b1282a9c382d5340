// Errors are values: nothing in sim/ or replay/ throws.
#pragma once

#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <utility>

#include "sim/kernel/base/text.h"

namespace reprise {

enum class ErrorCode : uint8_t {
  kInvalid,        // The input is malformed, or the rules refuse it.
  kNotFound,       // It names a game, rules or content that is not here.
  kDamaged,        // A file is cut short or fails its checksum.
  kRefused,        // It is well formed, but cannot be done to this save.
  kUnproven,       // A seal is missing or does not hold, or a role does not reach.
  kTooLarge,       // It is past a stated limit.
  kCancelled,      // The caller stopped waiting.
  kUnavailable,    // A file, a server or a store cannot be reached.
  kExists,         // The name is taken.
  kUnknownCaller,  // A token is missing or wrong.
  kBusy,           // A queue is full.
  kBroken,         // A store refuses, and will until someone mends it.
  kRulesFailed,    // The rules crashed, or ran out of time or memory. It is never a verdict.
};

struct Error {
  Error() = default;
  Error(ErrorCode kind, std::string text, size_t size_of_place = 0);
  // Out of line, since errors are passed on in thousands of places and none of those is hot.
  Error(const Error& other);
  Error(Error&& other) noexcept;
  Error& operator=(const Error& other);
  Error& operator=(Error&& other) noexcept;
  ~Error();

  ErrorCode code = ErrorCode::kInvalid;
  std::string message;
  // How much of the message is the place that `at` last put in front of it.
  size_t place_size = 0;

  // Such as a field of a request, or empty.
  [[nodiscard]] std::string_view place() const;
  // The rest of the message.
  [[nodiscard]] std::string_view reason() const;
};

template <class T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;
using Failure = tl::unexpected<Error>;

namespace detail {
[[gnu::cold]] Failure failure(ErrorCode code, std::initializer_list<Piece> message);
[[gnu::cold]] void put_place(Error& error, std::initializer_list<Piece> place);

#ifdef __OPTIMIZE_SIZE__
// It spares each place that passes an error on a temporary Error, to make and to destroy.
struct Passed {
  Error& error;
  operator Error&&() const { return std::move(error); }
};
inline tl::unexpected<Passed> pass_on(Error& error) { return tl::unexpected(Passed{error}); }
#else
inline Failure pass_on(Error& error) { return Failure(std::move(error)); }
#endif
}  // namespace detail

template <class... Parts>
REPRISE_SHARED_FOR_SIZE Failure fail_with(ErrorCode code, const Parts&... parts) {
  return detail::failure(code, {parts...});
}

template <class... Parts>
REPRISE_SHARED_FOR_SIZE Failure fail(const Parts&... parts) {
  return detail::failure(ErrorCode::kInvalid, {parts...});
}

// Puts the place in front of a failed result's message.
template <class T, class... Parts>
Result<T> at(Result<T> result, const Parts&... place) {
  if (!result) detail::put_place(result.error(), {place...});
  return result;
}

}  // namespace reprise

#define REPRISE_PASTE_NOW(a, b) a##b
#define REPRISE_PASTE(a, b) REPRISE_PASTE_NOW(a, b)
#ifdef __COUNTER__
#define REPRISE_UNIQUE __COUNTER__
#else
#define REPRISE_UNIQUE __LINE__
#endif

// Returns from the enclosing function if the result has failed.
#define REPRISE_TRY(...) \
  REPRISE_TRY_NAMED(REPRISE_PASTE(reprise_tried_, REPRISE_UNIQUE), __VA_ARGS__)
#define REPRISE_TRY_NAMED(name, ...) \
  if (auto name = (__VA_ARGS__); !name) return ::reprise::detail::pass_on(name.error())

// Likewise, and otherwise gives the value to `target`, which may be a declaration.
#define REPRISE_LET(target, ...) \
  REPRISE_LET_NAMED(REPRISE_PASTE(reprise_result_, __LINE__), target, __VA_ARGS__)
#define REPRISE_LET_NAMED(name, target, ...)                  \
  auto name = (__VA_ARGS__);                                  \
  if (!name) return ::reprise::detail::pass_on(name.error()); \
  target = std::move(*name)
