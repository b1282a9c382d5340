// Judging a commit. Whatever the outcome, each command of its log is applied or is handed back.
#pragma once

#include "service/register/turn.h"

namespace reprise::rpc {

// Returns false if another write got there first, or the turn assumed too much.
Result<bool> play_commit(Register& reg, Turn& turn, const v1::CommitSaveRequest& request,
                         v1::CommitSaveResponse& reply, const Call& call);

}  // namespace reprise::rpc
