// Saves of Anamnesia Idle, versions 1 to 15. No field was ever renamed, so a version only says
// which fields exist yet.
#include "sim/games/idle/game.h"
#include "sim/games/idle/loader.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::idle {
namespace {

constexpr int64_t kLatestVersion = 15;
constexpr int64_t kLargestInt = (int64_t{1} << 53U) - 1;
constexpr size_t kMostProblemsTold = 10;

int64_t whole(const Place& place, int64_t least = 0) { return place.integer(least, kLargestInt); }
int64_t whole_or_zero(const Place& place, int64_t least = 0) {
  return place.present() ? whole(place, least) : 0;
}

class Importer {
 public:
  Importer(const Content& content, const Json& json, uint64_t seed)
      : content_(content), file_{"save", {print_json(json)}}, out_{new_hero(content, seed)} {}

  Result<Imported<State>> run() && {
    const Place top = reader_.required(file_.name);
    if (!top.present() || top.json()->form != Json::Form::kObject)
      return fail("a save is a JSON object");
    version_ = top["version"].integer(1, kLatestVersion);
    if (reader_.problems().empty()) read_all(top);
    std::vector<std::string> lines;
    for (const Problem& problem : reader_.problems()) {
      if (lines.size() < kMostProblemsTold)
        lines.push_back(cat(problem.path, ": ", problem.message));
    }
    if (!lines.empty()) return fail("not a save of Anamnesia Idle: ", join(lines, "; "));
    note_unread(top);
    mend();
    REPRISE_TRY(Game::validate(content_, {state_, out_.tick}));
    return std::move(out_);
  }

 private:
  // A field that came with some version. Before that it is absent, whatever the file holds.
  [[nodiscard]] Place since(int64_t version, const Place& place) {
    if (version_ >= version) return place;
    if (place.present()) {
      note(place, cat("dropped, as a save of version ", version_, " has no such key"));
      dropped_whole_.push_back(place.path());
    }
    return absent_;
  }
  // The same, for one that must be there from then on.
  [[nodiscard]] Place needed(int64_t version, const Place& place) {
    if (version_ >= version && !place.present()) place.problem("is missing");
    return since(version, place);
  }

  void note(const Place& place, std::string_view what) {
    out_.notes.push_back(cat(place.path(), ": ", what));
  }
  void note_unknown(const Place& place, std::string_view kind, std::string_view name) {
    note(place, cat(kNotInPack, kind, ' ', quote(name)));
  }

  void note_unread(const Place& top) {
    top.leave_to_client({"saveCounter", "writerId"});
    for (const Problem& key : reader_.unread()) {
      const auto holds_it = [&](const std::string& whole) {
        const std::string_view path = key.path;
        return path.starts_with(whole + '.') || path.starts_with(whole + '[');
      };
      if (std::ranges::none_of(dropped_whole_, holds_it))
        out_.notes.push_back(cat(key.path, ": dropped, as it is an unknown key"));
    }
  }

  template <class Kind>
  Id<Kind> known(const Place& place, std::string_view name) {
    const Id<Kind> id = content_.catalog.find<Kind>(name);
    if (!id) note_unknown(place, Kind::kName, name);
    return id;
  }
  template <class Kind>
  Id<Kind> known(const Place& place) {
    return place.present() ? known<Kind>(place, place.text()) : Id<Kind>{};
  }
  ActivityId known_activity(const Place& place, std::string_view noun, std::string_view name) {
    const std::string origin = cat(noun, '/', name);
    for (const ActivityId id : content_.activities.ids()) {
      if (content_.activities[id].origin == origin) return id;
    }
    note_unknown(place, noun, name);
    return {};
  }

  template <class Kind>
  void read_counts(const Place& map, IdMap<Kind, int64_t>& counts) {
    for (const Place& entry : map.members()) {
      const int64_t count = whole(entry);
      if (const Id<Kind> id = known<Kind>(entry, entry.key())) counts[id] = count;
    }
  }

  // The number times 10^places, to the nearest.
  int64_t rounded(const Place& place, int places, int64_t most) {
    if (!place.present() || !parse_decimal(place.json()->text))
      return place.scaled(places, 0, most);
    const std::string& text = place.json()->text;
    const Result<int64_t> n = parse_rounded(text, places);
    if (!n || *n < 0 || *n > most) {
      place.problem(cat(text, " is outside 0 to ", format_scaled(most, places)));
      return 0;
    }
    if (!parse_scaled(text, places))
      note(place, cat(text, " rounded to ", format_scaled(*n, places)));
    return *n;
  }

  void read_all(const Place& top) {
    const Place sim = needed(1, top["sim"]);
    if (!sim.present()) return;
    out_.tick = {sim["tick"].integer(0, kLastTick.count)};
    out_.time_ms = rounded(top["wallMs"], 0, kLargestInt);
    if (sim["rng"].items().size() != 4) sim["rng"].problem("expected a list of 4 numbers");
    note(sim["rng"], "dropped; the hero has a new seed");
    drop_log(since(4, sim["log"]));
    read_player(sim);
    read_goods(sim);
    read_work(needed(2, sim["action"]));
    read_stats(needed(4, sim["stats"]));
    read_combat(needed(6, sim["combat"]));
    read_hall(since(10, sim["hall"]));
    read_wheel(since(11, sim["wheel"]));
    read_slab(since(13, sim["records"]));
    const Place bouts = since(15, sim["bouts"]);
    state_.ring.settled_through = whole_or_zero(bouts["settledThrough"]);
    state_.ring.owed = whole_or_zero(bouts["owed"]);
  }

  void drop_log(const Place& log) {
    const std::vector<Place> events = log.items();
    if (events.empty()) return;
    note(log, cat(events.size(), events.size() == 1 ? " past event" : " past events", " dropped"));
    dropped_whole_.push_back(log.path());
    for (const Place& event : events) {
      const auto text = [&](std::string_view key) {
        const Json* value = event.json()->find(key);
        return value == nullptr ? "" : value->text;
      };
      if (text("type") != "bout" || text("won") != "true") continue;
      note(event, cat(quote(text("item")), " was won from ", quote(text("opponent")),
                      "; revoke it from them if they had not saved since that bout"));
    }
  }

  void read_player(const Place& sim) {
    const Place player = needed(2, sim["player"]);
    if (player.present()) state_.name = player["name"].text();
    state_.god = known<GodKind>(since(5, player["god"]));
    for (const Place& entry : needed(2, sim["skills"]).members()) {
      const int64_t tenths = rounded(entry["xp"], 1, kMaxInt64);
      if (const SkillId skill = known<SkillKind>(entry, entry.key()))
        state_.xp_tenths[skill] = tenths;
    }
    const Place tutorial = needed(5, sim["tutorial"]);
    for (const Place& done : tutorial["done"].items()) {
      if (const StepId step = known<StepKind>(done)) state_.first_steps.done[step] = true;
    }
    state_.first_steps.dismissed = tutorial["dismissed"].boolean_or(false);
  }

  void read_goods(const Place& sim) {
    state_.coins = whole_or_zero(needed(4, sim["coins"]));
    state_.slots_bought = whole_or_zero(needed(4, sim["bankSlotsBought"]));
    for (const Place& stack : needed(2, sim["bank"]).items()) {
      const int64_t qty = whole(stack["qty"], 1);
      if (const ItemId item = known<ItemKind>(stack, stack["item"].text()))
        add(state_.bank[item], qty);
    }
    for (const Place& stack : since(2, sim["inventory"]).items()) {
      note(stack, cat(whole_or_zero(stack["qty"]), ' ', quote(stack["item"].text()),
                      " dropped, as no rule ever used the inventory"));
    }
    const Place equipment = needed(2, sim["equipment"]);
    for (const Slot slot : kEnumValues<Slot>) {
      const Place worn = equipment[slot_name(slot)];
      const ItemId item = state_.worn[slot] = known<ItemKind>(worn);
      if (item && content_.items[item].slot != slot)
        note(worn, "moved to the bank, as it is not worn there");
    }
    read_counts(since(9, sim["upgrades"]), state_.wares);
  }

  Order order(const Place& request) {
    const std::string kind = request["kind"].text();
    const int64_t count = whole_or_zero(request["count"], 1);
    for (const ActivityList& list : kActivityLists) {
      const std::array kinds{list.skill, "crafting", "combat"};
      if (kind != kinds[static_cast<size_t>(list.work)]) continue;
      return {known_activity(request, list.noun, request[list.noun].text()), count};
    }
    request["kind"].problem(cat(quote(kind), " is not a kind of action"));
    return {};
  }

  void read_work(const Place& action) {
    if (const Place current = action["current"]; current.present()) {
      const int64_t ticks = current["durationTicks"].integer(1, kLongestCycle);
      const Action running{order(current["request"]).activity, ticks,
                           std::min(whole(current["elapsedTicks"]), ticks - 1),
                           whole_or_zero(current["remaining"], 1)};
      if (running.activity) state_.action = running;
    }
    for (const Place& request : action["queue"].items()) {
      if (state_.queue.size() == kLongestQueue) {
        note(request, "dropped with all after it, as the queue is full");
        dropped_whole_.push_back(action["queue"].path());
        break;
      }
      if (const Order next = order(request); next.activity) state_.queue.push_back(next);
    }
  }

  void read_stats(const Place& from) {
    Stats& stats = state_.stats;
    read_counts(from["actions"], stats.actions);
    read_counts(since(5, from["items"]), stats.items);
    for (const Place& entry : since(6, from["kills"]).members()) {
      const int64_t kills = whole(entry);
      if (const ActivityId id = known_activity(entry, "monster", entry.key()))
        state_.counts.successes[id] = kills;
    }
    const std::initializer_list<std::pair<const char*, int64_t*>> totals = {
        {"sold", &stats.sold},          {"deaths", &stats.deaths},
        {"offered", &stats.offered},    {"thrown", &stats.thrown},
        {"cast", &stats.cast},          {"spent", &stats.spent},
        {"ferried", &stats.ferried},    {"given", &stats.given},
        {"boughtIn", &stats.bought_in}, {"cashedOut", &stats.cashed_out},
        {"ambushes", &stats.ambushes},  {"routed", &stats.routed},
        {"bouts", &stats.bouts},        {"taken", &stats.bouts_won},
        {"lost", &stats.bouts_lost}};
    for (const auto& [key, total] : totals) *total = whole_or_zero(from[key]);
  }

  ItemId supply(const Place& place, int64_t Item::* effect) {
    const ItemId item = known<ItemKind>(place);
    if (!item || content_.items[item].*effect > 0) return item;
    note(place, "dropped, as the item does not serve for that");
    return {};
  }

  int64_t held_within(const Place& place, int64_t most) {
    const int64_t given = whole(place);
    const int64_t held = std::clamp<int64_t>(given, 1, most);
    if (held != given)
      note(place, cat(given, " changed to ", held, ", the nearest that the pack allows"));
    return held;
  }

  void read_combat(const Place& from) {
    Combat& combat = state_.combat;
    if (!from.present()) return;
    combat.hp = held_within(from["hp"], Hero{content_, state_}.max_hp());
    combat.food = supply(from["food"], &Item::heal);
    combat.eat_at_bp = rounded(from["eatAt"], kPlaces, kWhole);
    combat.offering = supply(since(7, from["offering"]), &Item::favour);
    combat.favour = whole_or_zero(needed(7, from["favour"]));
    combat.pay_ferryman = since(9, from["ferryman"]).boolean_or(true);
    state_.ring.open = since(15, from["bouts"])["open"].boolean_or(false);
    const Place road = since(14, from["road"]);
    state_.road.open = road["open"].boolean_or(false);
    if (road["ambushAt"].present() && state_.road.open) {
      state_.road.ambush_at = {held_within(road["ambushAt"], out_.tick.count + kAmbushGap.most)};
    }
    const Place fight = from["fight"];
    if (!fight.present()) return;
    fight.leave_to_client({"startedTick", "splats", "hp", "swingIn"});
    if (const ActivityId id = known_activity(fight, "monster", fight["monster"].text())) {
      const Foe& foe = content_.activities[id].foe;
      combat.fight = {id, held_within(fight["hp"], foe.hp),
                      held_within(fight["swingIn"], foe.speed)};
    }
  }

  void read_hall(const Place& from) {
    Hall& hall = state_.hall;
    hall.id = whole_or_zero(from["id"], 1);
    hall.given = whole_or_zero(from["given"]);
    read_counts(from["rooms"], hall.rooms);
    for (const RoomId room : hall.rooms.ids()) {
      if (hall.rooms[room] <= std::ssize(content_.rooms[room].tiers)) continue;
      note(from["rooms"][content_.catalog.name(room)], "lowered to the room's top tier");
    }
    for (const Place& gift : from["gifts"].items()) {
      gift.leave_to_client({"room", "tier"});
      hall.given = std::max(hall.given, whole(gift["id"], 1));
      drop_from_cart(gift, gift["qty"].integer(1, kLargestGift),
                     gift["item"].present() ? quote(gift["item"].text()) : "coins", "the hall");
    }
  }

  void read_wheel(const Place& from) {
    state_.wheel = {whole_or_zero(from["bought"]), whole_or_zero(from["paidThrough"])};
    for (const Place& buy_in : from["cart"].items()) {
      state_.wheel.bought = std::max(state_.wheel.bought, whole_or_zero(buy_in["id"]));
      drop_from_cart(buy_in, buy_in["coins"].integer(1, kLargestBuyIn), "coins", "the wheel");
    }
  }

  // The old server stored a save with all that it had just taken still on the carts, and only its
  // own tables say what that was.
  void drop_from_cart(const Place& place, int64_t qty, std::string_view goods,
                      std::string_view taker) {
    note(place, cat(with_commas(qty), ' ', goods, " on the cart dropped, as ", taker,
                    " may have had them already; grant any that it had not"));
  }

  void read_slab(const Place& records) {
    std::vector<Record>& slab = state_.slab;
    for (const Place& line : records["fish"].members()) {
      const Record record{
          known<ItemKind>(line, line.key()), whole(line["grams"], 1), {whole(line["tick"])}};
      if (record.fish) slab.push_back(record);
    }
    for (const Place& trophy : records["trophies"].items()) {
      const ItemId fish = known<ItemKind>(trophy);
      if (!fish) continue;
      const auto found = std::ranges::find(slab, fish, &Record::fish);
      (found != slab.end() ? *found : slab.emplace_back(Record{fish})).trophy = true;
    }
  }

  // Brings about what our rules would have by now.
  void mend() {
    Game::settle(content_, state_, out_.tick);
    if (state_.road.open && state_.road.ambush_at == Tick{})
      schedule_ambush({content_, out_.tick}, state_);
    if (const int64_t paid = std::min(state_.ring.owed, state_.coins); paid > 0) {
      out_.notes.push_back(cat("sim.bouts.owed: ", paid, " coins of the debt paid from the purse"));
      charge(state_, std::exchange(state_.ring.owed, 0));
    }
  }

  const Content& content_;
  ContentFile file_;
  ContentReader reader_{std::span(&file_, 1)};
  Place absent_ = reader_.optional("");
  int64_t version_ = 0;
  std::vector<std::string> dropped_whole_;  // The paths of parts that have had their one note.
  Imported<State> out_;
  State& state_ = out_.state;
};

}  // namespace

Result<Imported<State>> Game::import_save(const Content& content, const Json& json, uint64_t seed) {
  return Importer(content, json, seed).run();
}

}  // namespace reprise::idle
