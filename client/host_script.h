// Rules that the library's host runs, and is called back for.
#pragma once

#include <memory>

#include "replay/rules/script.h"
#include "reprise/reprise.h"

namespace reprise::abi {

std::unique_ptr<const ScriptLink> host_script(reprise_script script, void* context);

// Whether this thread is inside such a call, when whatever made it is halfway through a change.
bool is_inside_script();
// What the C interface then says.
reprise_status refuse_reentry(reprise_buffer* out);

}  // namespace reprise::abi
