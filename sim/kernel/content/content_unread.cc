// What a pack holds that its game never asked for. Such a key may be the client's own, so it is no
// problem, but it may as well be one that its author believes to have an effect.
#include <algorithm>
#include <map>

#include "sim/kernel/content/content.h"

namespace reprise {

class ContentReader::UnreadKeys {
 public:
  explicit UnreadKeys(const ContentReader& reader)
      : left_to_client_(reader.left_to_client_), asked_for_(reader.asked_for_) {
    std::ranges::sort(left_to_client_);
    std::ranges::sort(asked_for_);
  }

  void add_to(std::vector<Problem>& notes, const Json& file) {
    counts_.clear();
    look_in(file, "");
    for (const auto& [path, count] : counts_) {
      notes.push_back(
          {file.key, path, count == 1 ? "is not read" : cat("is not read, in ", count, " places")});
    }
  }

 private:
  static constexpr size_t kMostInAFile = 100;
  static constexpr size_t kLongestKey = 64;

  void look_in(const Json& json, const std::string& path) {
    if (json.form == Json::Form::kArray) {
      const std::string each = path.empty() ? "" : path + "[]";
      for (const Json& item : json.items) look_in(item, each);
      return;
    }
    for (const Json& member : json.items) {
      const bool asked_for = std::ranges::binary_search(asked_for_, &member);
      if (asked_for ? member.items.empty() : is_not_for_the_rules(member)) continue;
      const std::string inner =
          cat(path, path.empty() ? "" : ".", printable(member.key.substr(0, kLongestKey)));
      if (asked_for) {
        look_in(member, inner);
      } else if (counts_.size() < kMostInAFile || counts_.contains(inner)) {
        ++counts_[inner];
      }
    }
  }

  [[nodiscard]] bool is_not_for_the_rules(const Json& member) const {
    return member.key.starts_with('$') || std::ranges::binary_search(left_to_client_, &member);
  }

  // These are sorted only to be searched, so their order shows nowhere.
  std::vector<const Json*> left_to_client_;
  std::vector<const Json*> asked_for_;
  std::map<std::string, size_t> counts_;
};

std::vector<Problem> ContentReader::unread() const {
  std::vector<Problem> notes;
  UnreadKeys keys(*this);
  for (const ContentFile& file : files_) {
    if (const auto json = std::ranges::find(parsed_, file.name, &Json::key);
        json != parsed_.end()) {
      keys.add_to(notes, *json);
    } else if (file.name.ends_with(".json")) {
      notes.push_back({file.name, "", "is not read"});
    }
  }
  return notes;
}

}  // namespace reprise
