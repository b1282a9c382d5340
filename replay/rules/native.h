// The backend for rules in C++, whether built in or loaded as a plug-in.
#pragma once

#include <memory>

#include "replay/rules/backend.h"

namespace reprise {

struct GameTable;

// It keeps a copy of `table`, whose code and types must outlive it.
std::unique_ptr<RulesBackend> native_backend(const GameTable& table);

}  // namespace reprise
