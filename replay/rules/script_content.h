// A pack under a script, and the states that it opens.
#pragma once

#include <span>

#include "replay/rules/script.h"

namespace reprise {

// `number` names the pack in requests, so no other pack of this link may have it. The link and
// the description must outlive the content.
Result<LoadReply> load_script_content(const ScriptLink& link, const GameDescription& game,
                                      uint32_t number, std::span<const ContentFile> files);

}  // namespace reprise
