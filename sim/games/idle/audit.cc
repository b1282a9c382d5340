// Faults of design in a pack that loads.
#include "sim/games/idle/game.h"
#include "sim/games/idle/loader.h"
#include "sim/games/idle/model.h"
#include "sim/kernel/schema/names.h"

namespace reprise::idle {
namespace {

// All that a new hero can come to have and do.
class Horizon {
 public:
  explicit Horizon(const Content& content) : content_(content) {
    content.catalog.fit(items_);
    content.catalog.fit(trained_);
    for (const ItemId item : items_.ids()) items_[item] = content.items[item].granted;
    while (std::exchange(grew_, false)) widen();
  }

  [[nodiscard]] bool has(ItemId item) const { return items_[item]; }

  // With no skill named, in either fighting style.
  [[nodiscard]] bool reaches(Requirement need) const {
    const auto trained = [&](SkillId skill) { return skill && trained_[skill]; };
    return need.level <= 1 ||
           (need.level <= content_.top_level() &&
            (need.skill ? trained(need.skill)
                        : std::ranges::any_of(content_.style_skills.values, trained)));
  }

  // Why an activity can never start, or nothing.
  [[nodiscard]] std::string bar(const Activity& activity) const {
    std::vector<Requirement> needs = activity.needs;
    needs.push_back({activity.skill, activity.level});
    for (const Requirement& need : needs) {
      if (reaches(need)) continue;
      return cat(explain(content_, {{}, Lack::kLevel, need.skill, {}, need.level}),
                 ", which cannot be reached");
    }
    for (const Stack& input : activity.inputs) {
      if (!has(input.item))
        return cat("needs ", content_.catalog.name(input.item), ", which cannot be had");
    }
    return {};
  }

 private:
  void mark(bool& flag) { grew_ = !std::exchange(flag, true) || grew_; }
  void train(SkillId skill) {
    if (skill) mark(trained_[skill]);
  }
  void gain(const Table& table) {
    for (const Drop& drop : table.drops) mark(items_[drop.item]);
  }

  void widen() {
    for (const ActivityId id : content_.activities.ids()) perform(content_.activities[id], true);
    for (const AmbusherId id : content_.ambushers.ids()) perform(content_.ambushers[id], false);
    for (const ItemId item : items_.ids()) {
      if (has(item)) gain(content_.items[item].opens);
    }
  }

  [[nodiscard]] bool can_cast() const {
    return std::ranges::all_of(std::array{Slot::kWeapon, Slot::kAmmo}, [&](Slot slot) {
      return std::ranges::any_of(items_.ids(), [&](ItemId id) {
        return has(id) && content_.items[id].slot == slot &&
               content_.items[id].style == Style::kSorcery;
      });
    });
  }

  void perform(const Activity& activity, bool finds) {
    if (!bar(activity).empty()) return;
    const bool fight = activity.work == Work::kFight;
    const SkillId skill = fight ? content_.style_skills[Style::kMelee] : activity.skill;
    if (activity.xp > 0) train(skill);
    if (activity.xp > 0 && fight) train(content_.hitpoints);
    if (activity.xp > 0 && fight && can_cast()) train(content_.style_skills[Style::kSorcery]);
    if (skill && finds) gain(content_.skills[skill].finds);
    for (const Table& table : activity.drops) gain(table);
    for (const Stack& made : activity.outputs) mark(items_[made.item]);
    for (const Stack& spoilt : activity.fail_outputs) {
      if (activity.chance < kWhole) mark(items_[spoilt.item]);
    }
    if (activity.work == Work::kGather) gain_from_gods(skill);
  }

  void gain_from_gods(SkillId skill) {
    for (const GodId god : content_.gods.ids()) {
      for (const ExtraDrop& extra : content_.gods[god].extra_drops) {
        if (extra.skill == skill) gain(extra.table);
      }
    }
  }

  const Content& content_;
  IdMap<ItemKind, bool> items_;
  IdMap<SkillKind, bool> trained_;
  bool grew_ = true;
};

// A recipe that makes nothing is there to use things up. So is a whole category of recipes that all
// leave the same residue, whatever goes in, as fires leave ash.
bool is_sink(const Content& content, const Activity& recipe) {
  int64_t kin = 0;
  for (const ActivityId id : content.activities.ids()) {
    const Activity& other = content.activities[id];
    if (other.work != Work::kCraft || other.skill != recipe.skill ||
        other.category != recipe.category)
      continue;
    if (!std::ranges::equal(other.outputs, recipe.outputs, {}, &Stack::item, &Stack::item)) {
      return recipe.outputs.empty();
    }
    ++kin;
  }
  return kin > 1 || recipe.outputs.empty();
}

std::string fault_of(const Content& content, const Activity& activity) {
  if (activity.work != Work::kFight && activity.chance == 0 && activity.chance_per_level == 0) {
    return "can never succeed";
  }
  const int64_t in = worth(content, activity.inputs);
  const int64_t out = worth(content, activity.outputs);
  if (out < in && !is_sink(content, activity)) {
    return cat("destroys value: its inputs are worth ", in, " and its outputs ", out);
  }
  for (const ItemId id : content.items.ids()) {
    const Item& tool = content.items[id];
    if (activity.tool && tool.slot == activity.tool && cut_ticks(activity, tool) == 0) {
      return cat("would take no time with ", content.catalog.name(id), ", and is held at 1 tick");
    }
  }
  return {};
}

Problem problem_with(const Activity& activity, std::string message) {
  const size_t slash = activity.origin.find('/');
  const auto list = std::find_if(
      kActivityLists.begin(), kActivityLists.end(),
      [&](const ActivityList& one) { return activity.origin.substr(0, slash) == one.noun; });
  return {cat(list == kActivityLists.end() ? "ambushers" : list->file, ".json"),
          item_path("", activity.origin.substr(slash + 1)), std::move(message)};
}

bool is_for_sale(const Content& content, WareId ware) {
  for (size_t depth = 0; ware && depth <= content.wares.size(); ++depth)
    ware = content.wares[ware].needs;
  return !ware;
}

}  // namespace

std::vector<Problem> Game::audit(const Content& content) {
  const Horizon horizon(content);
  std::vector<Problem> problems;
  for (const ItemId item : content.items.ids()) {
    const std::string path = item_path("", content.catalog.name(item));
    if (!horizon.has(item)) {
      problems.push_back({"items.json", path, "is not obtainable: nothing within reach gives it"});
    } else if (!horizon.reaches(content.items[item].wear)) {
      problems.push_back({"items.json", path, "can never be worn: its level cannot be reached"});
    }
  }
  const auto inspect = [&](const Activity& activity) {
    for (const std::string& fault : {horizon.bar(activity), fault_of(content, activity)}) {
      if (!fault.empty()) problems.push_back(problem_with(activity, fault));
    }
  };
  for (const ActivityId id : content.activities.ids()) inspect(content.activities[id]);
  for (const AmbusherId id : content.ambushers.ids()) inspect(content.ambushers[id]);
  for (const WareId ware : content.wares.ids()) {
    if (is_for_sale(content, ware)) continue;
    problems.push_back({"trader.json", item_path("", content.catalog.name(ware)),
                        "can never be bought: what it requires goes round in a circle"});
  }
  return problems;
}

}  // namespace reprise::idle
