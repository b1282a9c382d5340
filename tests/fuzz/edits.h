// Input read as edits to something sound. Changing a save's or a pack's bytes at random would
// seldom get past its parser, and what is sought is what passes validation and then harms the
// rules.
#pragma once

#include <string>
#include <vector>

#include "replay/rules/rules.h"
#include "tests/fuzz/input.h"

namespace reprise::fuzz {

// Mostly small, or at the edge of some width.
uint64_t edge_number(Input& in);

// A message's bytes with up to `count` values changed, added or taken away.
std::string edit_message(Input& in, const Type& type, const Catalog& catalog,
                         std::string_view bytes, size_t count);

// Makes one change to a JSON or text file.
void edit_file(Input& in, std::string& text);

// Moves each number that a pack was refused for to the nearer end of the range that it was told.
void move_into_range(std::vector<ContentFile>& files, std::span<const Problem> problems);

}  // namespace reprise::fuzz
