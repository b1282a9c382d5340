#include "tests/games/idle/support.h"

namespace reprise::idle {
namespace {

std::vector<ContentFile> listed(const Files& files) {
  std::vector<ContentFile> list;
  for (const auto& [name, text] : files) list.push_back({name, {text}});
  return list;
}

// Writes JSON with ' for ". Figures run from the ordinary to the absurd, and the few items make
// one thing serve as food, offering, ammunition, input and output at once.
class PackWriter {
 public:
  explicit PackWriter(uint64_t seed) : dice_(Stream{seed, 77}) {}

  Files write() {
    Files files;
    files["skills.json"] = list(kSkills.size(), [&](size_t i) {
      return cat("{'id':'", kSkills[i], "','name':'S'", maybe(cat(",'finds':", table(300))), '}');
    });
    files["items.json"] = list(items_, [&](size_t i) { return any_item(i); });
    for (const char* file : {"rocks", "trees", "waters", "patches"}) {
      // The same ids in each file.
      files[cat(file, ".json")] = list(
          2, [&](size_t i) { return cat(head('a', i), cycle(i), ",'drops':", tables(1), '}'); });
    }
    files["recipes.json"] = list(6, [&](size_t i) { return recipe(i); });
    files["zones.json"] = "[{'id':'z0','level':1},{'id':'z1','level':4}]";
    files["monsters.json"] = list(4, [&](size_t i) { return monster('m', i); });
    files["ambushers.json"] = list(dice_.pick(3), [&](size_t i) { return monster('b', i); });
    files["gods.json"] = list(4, [&](size_t i) { return god(i); });
    files["trader.json"] =
        "[{'id':'look','name':'L','price':50,'effect':{'kind':'second-look'}},"
        "{'id':'free','name':'F','price':10,'growth':1.5,'once':false,'effect':{'kind':'release-"
        "oath'}}]";
    files["halls.json"] = list(3, [&](size_t i) {
      const std::array perks{"'xp','bonus':0.0333", "'double-yield','chance':0.4",
                             "'heal','bonus':0.5"};
      return cat(head('r', i), ",'tiers':[{'coins':5,'cost':", stacks(1),
                 ",'perk':{'kind':", perks[i], "}}]}");
    });
    files["first-steps.json"] = list(6, [&](size_t i) { return step(i); });
    for (auto& file : files) std::ranges::replace(file.second, '\'', '"');
    return files;
  }

 private:
  static constexpr std::array kSkills{"mining", "woodcutting", "fishing",  "foraging",
                                      "combat", "sorcery",     "hitpoints"};

  template <class Each>
  static std::string list(size_t count, Each each) {
    std::vector<std::string> parts(count);
    for (size_t i = 0; i < count; ++i) parts[i] = each(i);
    return cat('[', join(parts, ","), ']');
  }
  static std::string head(char prefix, size_t i) {
    return cat("{'id':'", prefix, i, "','name':'N'");
  }
  std::string maybe(const std::string& text) { return dice_.one_in(2) ? text : ""; }
  int64_t figure(int64_t least, int64_t most) {
    return dice_.between(least, dice_.one_in(12) ? most * 100 : most);
  }
  std::string item() { return cat("'i", dice_.pick(items_), '\''); }
  std::string skill() { return cat('\'', kSkills[dice_.pick(kSkills.size())], '\''); }

  // Parts are drawn in a braced list, whose order is defined.
  static std::string fill(std::string_view form, std::initializer_list<std::string> parts) {
    std::string text;
    const auto* part = parts.begin();
    for (const char c : form) text += c == '%' ? *part++ : std::string(1, c);
    return text;
  }
  std::string number(int64_t least, int64_t most) { return cat(figure(least, most)); }

  std::string table(int64_t nothing) {
    const auto entry = [&](size_t) {
      return fill(
          "{'item':%,'weight':%,'quantity':[1,%]}",
          {item(), dice_.one_in(5) ? "0.01" : number(1, 5), dice_.one_in(2) ? "1" : number(1, 4)});
    };
    return fill("{'rolls':%,'nothingWeight':%,'entries':%}",
                {dice_.one_in(4) ? "3" : "1", cat(nothing), list(1 + dice_.pick(3), entry)});
  }
  std::string tables(size_t least) {
    constexpr std::array kEmptyWeights{0, 0, 3, 200};
    return list(least + dice_.pick(3), [&](size_t) { return table(kEmptyWeights[dice_.pick(4)]); });
  }
  std::string stacks(size_t least) {
    return list(least + dice_.pick(2),
                [&](size_t) { return fill("{'item':%,'qty':%}", {item(), number(1, 3)}); });
  }
  std::string cycle(size_t level) {
    return fill(",'level':%,'durationTicks':%,'xp':%.25,'success':{'base':%,'perLevel':0.0%}",
                {cat(1 + (level % 2)), number(1, 25), number(0, 30),
                 dice_.one_in(3) ? "1" : cat("0.", dice_.pick(10)), cat(dice_.pick(3))});
  }

  std::string any_item(size_t i) {
    constexpr std::array kKinds{
        "'weapon','slot':'weapon'", "'weapon','slot':'weapon','style':'sorcery'",
        "'weapon','slot':'ammo'",   "'weapon','slot':'ammo','style':'sorcery'",
        "'tool','slot':'pickaxe'",  "'armour','slot':'cape','xpBoost':{'fraction':0.07}"};
    const std::string kind = i < kKinds.size()    ? kKinds[i]
                             : i == kKinds.size() ? cat("'container','opens':", table(1))
                                                  : "'misc'";
    return fill("%,'value':%,'class':%,'stats':{'attack':%,'strength':%,'speed':%,'gather':%%%}%%}",
                {head('i', i), number(0, 50), kind, number(-3, 9), number(-3, 9),
                 cat(dice_.between(-25, 9)), cat(dice_.between(-20, 100)),
                 maybe(cat(",'heal':", number(1, 9))), maybe(cat(",'favour':", number(1, 9))),
                 maybe(",'size':{'min':3,'max':900,'bounty':70}"),
                 dice_.one_in(20) ? ",'tags':['coin']" : ""});
  }
  std::string recipe(size_t i) {
    return fill("%%,'category':'c','skill':%,'inputs':%,'outputs':%,'failOutputs':%}",
                {head('c', i), cycle(i), skill(), stacks(1), stacks(1), stacks(0)});
  }
  std::string monster(char prefix, size_t i) {
    return fill(
        "%,'zone':'z%','hp':%,'xp':%.5,'weak':'melee','coins':[0,%],'always':%,'drops':%,"
        "'stats':{'attack':%,'strength':%,'defence':%,'speed':%}}",
        {head(prefix, i), cat(i % 2), number(1, 40), number(0, 60), number(0, 5), stacks(0),
         tables(0), number(0, 6), number(0, 5), number(0, 9), number(1, 70)});
  }
  std::string god(size_t i) {
    constexpr std::array kBoons{"attack", "strength", "defence", "regen"};
    return fill(
        "%,'perks':{'xp':{%:0.15},'doubleYield':[{'skill':%,'chance':%}],"
        "'extraDrops':[{'skill':%,'table':%}],'combat':{'kind':'%','fraction':0.7,'everyTicks':%}}"
        "}",
        {head('g', i), skill(), skill(), dice_.one_in(4) ? "1" : "0.3", skill(),
         table(dice_.pick(30)), kBoons[i], number(1, 50)});
  }
  std::string step(size_t i) {
    constexpr std::array kGoals{"obtain", "obtain", "kill", "offer", "level"};
    return fill("%,'goal':'%','item':%,'monster':'m0','skill':%,'count':%,'reward':9}",
                {head('s', i), kGoals[dice_.pick(kGoals.size())], item(), skill(), number(1, 30)});
  }

  Dice dice_;
  size_t items_ = dice_.one_in(2) ? 10 : 45;
};

}  // namespace

Files pack_files() {
  Files files;
  for (ContentFile& file : test::builtin_files(table()))
    files[file.name] = std::move(file.data.data);
  return files;
}

const Content& pack(uint32_t rules_version) {
  static const std::array kPacks = {load(pack_files(), 1), load(pack_files(), 2)};
  return kPacks.at(rules_version - 1);
}

Content load(const Files& files, uint32_t rules_version) {
  return test::load_content<Game>(listed(files), rules_version);
}

std::string problems_of(const Files& files) {
  try {
    load(files);
  } catch (const std::runtime_error& problems) {
    return problems.what();
  }
  return "";
}

Files edited(Files files, const std::string& file, const std::string& from, const std::string& to) {
  std::string& text = files.at(file);
  const size_t at = text.find(from);
  if (at == std::string::npos) throw std::runtime_error(cat(file, " lacks ", from));
  text.replace(at, from.size(), to);
  return files;
}

Files random_pack(uint64_t seed) { return PackWriter(seed).write(); }

// Rewards would muddle the tests that count coins, so a test of first steps takes them up.
Player::Player(const Content& with, uint64_t seed) : Play(with, seed) {
  state.first_steps.dismissed = true;
}

void Player::set_level(std::string_view name, int64_t level) {
  xp(name) = content->curve.at(static_cast<size_t>(level - 1));
}

void Player::wear(std::string_view name) {
  state.worn[content->items[item(name)].slot.value()] = item(name);
}

void Player::fill_bank(int64_t stacks) {
  for (const ItemId id : state.bank.ids()) {
    const Item& it = content->items[id];
    if (hero().stacks() < stacks && it.slot && it.boost.amount == 0) state.bank[id] = 1;
  }
}

std::string Player::refusal(const Command& command) {
  const State before = state;
  const std::string reason = why(apply(command));
  return reason + test::differences(before, state, content->catalog);
}

void Player::let_bot_play(Dice& dice, int moves) {
  for (int i = 0; i < moves; ++i) {
    const BotMove<Command> move = Game::bot(*content, saved(), dice);
    if (move.command) run(*move.command);
    advance(move.wait.count);
  }
}

}  // namespace reprise::idle
