#include "sim/kernel/base/result.h"

#include <algorithm>

namespace reprise {

constexpr std::string_view kAfterPlace = ": ";

// Inlined at link time, these would add a twentieth to the WebAssembly module.
[[gnu::noinline]] Error::Error(ErrorCode kind, std::string text, size_t size_of_place)
    : code(kind), message(std::move(text)), place_size(size_of_place) {}
[[gnu::noinline]] Error::Error(const Error& other) = default;
[[gnu::noinline]] Error::Error(Error&& other) noexcept = default;
Error& Error::operator=(const Error& other) = default;
Error& Error::operator=(Error&& other) noexcept = default;
[[gnu::noinline]] Error::~Error() = default;

std::string_view Error::place() const { return std::string_view(message).substr(0, place_size); }

std::string_view Error::reason() const {
  const size_t start = place_size == 0 ? 0 : place_size + kAfterPlace.size();
  return std::string_view(message).substr(std::min(start, message.size()));
}

namespace detail {

Failure failure(ErrorCode code, std::initializer_list<Piece> message) {
  return Failure(Error{code, concatenate(message)});
}

void put_place(Error& error, std::initializer_list<Piece> place) {
  const std::string text = concatenate(place);
  error.message = cat(text, kAfterPlace, error.message);
  error.place_size = text.size();
}

}  // namespace detail
}  // namespace reprise
