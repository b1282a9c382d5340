// A page of a board: what is stored, with the news that is not yet posted laid over it.
#pragma once

#include "reprise/v1/register.pb.h"
#include "service/register/boards/posting.h"

namespace reprise {

// A save takes a moment to be stored after it arrives, and replicas' clocks differ a little. So a
// period is not called closed until this long after its end.
inline constexpr int64_t kClosingMs = 60'000;

struct Unposted {
  std::vector<PlayerNews> news = {};  // Of any players, and for each of them all that there is.
  int64_t oldest = kMaxInt64;         // When the oldest of anyone's arrived.
};

// Of all that needs no store.
Status check_board_request(const v1::GetBoardRequest& request);

// For a request that has been checked. `now` was read before the transaction began.
Status read_board(Sql& sql, const Library& library, const v1::GetBoardRequest& request,
                  const Unposted& unposted, int64_t now, v1::GetBoardResponse& reply);

}  // namespace reprise
