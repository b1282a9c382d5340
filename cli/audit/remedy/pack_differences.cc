#include "cli/audit/remedy/pack_differences.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include "replay/run/findings.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/base/json.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::cli {
namespace {

// A value's parts on either side, by the next step of their path. Null where one side lacks it.
using PairedParts = std::map<std::string, std::array<const Json*, 2>>;

bool is_comment(const Json& part) {
  return part.key == "$comment" || (part.items.size() == 1 && part.items[0].key == "$comment");
}

// An element of a list is known by its id if it has one, so that adding one moves no other.
void add_parts(const Json& whole, size_t side, PairedParts& parts) {
  size_t index = 0;
  for (const Json& part : whole.items) {
    if (is_comment(part)) continue;
    std::string step = "." + part.key;
    if (whole.form == Json::Form::kArray) {
      const Json* id = part.find("id");
      step = cat('[', id != nullptr ? id->text : cat(index++), ']');
    }
    while (parts[step][side] != nullptr) step += '\'';
    parts[step][side] = &part;
  }
}

// A plain list, such as a range, is one value.
bool has_parts(const Json* json) {
  return json != nullptr &&
         (json->form == Json::Form::kObject ||
          std::ranges::any_of(json->items, [](const Json& part) { return has_parts(&part); }));
}

// Content may spell 20 as 20.0, 2e1 or "20". Two strings may be ids, and so are compared as text.
bool is_same_value(const Json& left, const Json& right) {
  if (left.form == Json::Form::kNumber || right.form == Json::Form::kNumber) {
    const Result<Decimal> a = parse_decimal(left.text);
    const Result<Decimal> b = parse_decimal(right.text);
    if (a && b)
      return a->negative == b->negative && a->digits == b->digits && a->exponent == b->exponent;
  }
  return left.form == right.form && left.text == right.text &&
         std::ranges::equal(left.items, right.items, is_same_value);
}

void compare_parts(const std::string& path, const PairedParts& parts,
                   std::vector<Difference>& found) {
  for (const auto& [step, sides] : parts) {
    const auto [left, right] = sides;
    if (!has_parts(left) || !has_parts(right) || left->form != right->form) {
      if (left != nullptr && right != nullptr && is_same_value(*left, *right)) continue;
      const std::string was = left == nullptr ? "nothing" : print_json(*left);
      const std::string is = right == nullptr ? "nothing" : print_json(*right);
      found.push_back({path + step, clipped(was), clipped(is)});
      continue;
    }
    PairedParts inner;
    add_parts(*left, 0, inner);
    add_parts(*right, 1, inner);
    compare_parts(path + step, inner, found);
  }
}

}  // namespace

std::vector<Difference> pack_differences(const Pack& left, const Pack& right) {
  std::deque<Json> parsed;
  PairedParts files;
  for (const size_t side : {0U, 1U}) {
    for (const ContentFile& file : (side == 0 ? left : right).files) {
      const std::string& bytes = file.data.data;
      files[file.name][side] = &parsed.emplace_back(parse_json(bytes).value_or(
          Json::string("a file with the hash " + to_hex(hash_bytes(normalise_text(bytes))))));
    }
  }
  std::vector<Difference> found;
  compare_parts("", files, found);
  return found;
}

}  // namespace reprise::cli
