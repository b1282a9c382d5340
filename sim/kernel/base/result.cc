#include "sim/kernel/base/result.h"

namespace reprise::detail {

Failure failure(ErrorCode code, std::initializer_list<Piece> message) {
  return Failure(Error{code, concatenate(message)});
}

void put_place(Error& error, std::initializer_list<Piece> place) {
  error.message = cat(concatenate(place), ": ", error.message);
}

}  // namespace reprise::detail
