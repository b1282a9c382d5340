#include "service/games/idle/moving/reconcile.h"

#include "sim/games/idle/game.h"
#include "sim/kernel/math/decimal.h"

namespace reprise::dealings {
namespace {

// Between a browser's clock and the server's.
constexpr int64_t kUsualSkewMs = 60'000;

// Null if either is absent.
Json* part_of(Json* json, std::string_view key) {
  return json == nullptr ? nullptr : json->find(key);
}

std::optional<int64_t> count_in(Json* json, std::string_view key) {
  const Json* value = part_of(json, key);
  const int64_t n = value == nullptr ? -1 : parse_rounded(value->text, 0).value_or(-1);
  return n < 0 ? std::nullopt : std::optional(n);
}

std::string text_in(Json* json, std::string_view key) {
  const Json* value = part_of(json, key);
  return value == nullptr || value->form == Json::Form::kNull ? "" : value->text;
}

// Does nothing unless it is an object.
void put_in(Json* json, const std::string& key, Json value) {
  if (json == nullptr || json->form != Json::Form::kObject) return;
  std::erase_if(json->items, [&](const Json& member) { return member.key == key; });
  json->add(key, std::move(value));
}

class Reconciler {
 public:
  Reconciler(const OldRegister& old, OldUser& user, Json& save)
      : old_(old), user_(user), save_(save) {}

  void run() {
    set_clock();
    if (count_in(&save_, "version") == 1) add_hero();
    sim_ = save_.find("sim");
    set_name();
    set_hall();
    empty_cart("hall", "gifts", &Reconciler::answer_gift);
    empty_cart("wheel", "cart", &Reconciler::answer_buy_in);
    const int64_t paid = count_in(part("wheel"), "paidThrough").value_or(0);
    std::erase_if(user_.payouts, [&](const auto& payout) { return payout.first <= paid; });
    set_ring();
  }

 private:
  Json* part(std::string_view key) { return part_of(sim_, key); }

  template <class... Parts>
  void note(const Parts&... parts) {
    user_.notes.push_back(cat(parts...));
  }

  // A browser whose clock was ahead would cost its player their time away.
  void set_clock() {
    const int64_t saved_at = user_.saved_at.value_or(user_.created_at);
    if (count_in(&save_, "wallMs").value_or(0) <= saved_at + kUsualSkewMs) return;
    put_in(&save_, "wallMs", Json::number(saved_at));
    note("wallMs: set back to when the server stored the save");
  }

  // Version 1 had nowhere to keep a name.
  void add_hero() {
    put_in(&save_, "version", Json::number(2));
    Json* sim = save_.find("sim");
    for (const char* key : {"player", "skills", "equipment", "action"})
      put_in(sim, key, Json::object());
    put_in(sim, "bank", Json::array());
  }

  void set_name() {
    const std::string name = text_in(part("player"), "name");
    if (!name.empty() && name != user_.name)
      note("sim.player.name: ", quote(name), " changed to the account's name");
    put_in(part("player"), "name", Json::string(user_.name));
  }

  void set_hall() {
    if (count_in(part("hall"), "id").value_or(0) != user_.hall) {
      note("sim.hall.id: the tables have them in ",
           user_.hall == 0 ? "no hall" : quote(old_.halls.at(user_.hall).name));
    }
    Json rooms = Json::object();
    if (user_.hall != 0) {
      for (const auto& [room, tier] : old_.halls.at(user_.hall).tiers)
        rooms.add(room, Json::number(tier));
    }
    put_in(part("hall"), "id", user_.hall == 0 ? Json() : Json::number(user_.hall));
    put_in(part("hall"), "rooms", std::move(rooms));
  }

  // `answer` says what became of one, or nothing if it is malformed.
  void empty_cart(std::string_view of, std::string_view key,
                  std::string (Reconciler::*answer)(Json*)) {
    Json* cart = part_of(part(of), key);
    if (cart == nullptr || cart->form != Json::Form::kArray) return;
    std::vector<Json> loads = std::exchange(cart->items, {});
    for (size_t i = 0; i < loads.size(); ++i) {
      const std::string fate = (this->*answer)(&loads[i]);
      if (fate.empty()) cart->items.push_back(loads[i]);
      if (!fate.empty()) note("sim.", of, '.', key, '[', i, "]: ", fate);
    }
  }

  void give_back(const std::string& item, int64_t qty) {
    if (qty == 0) return;
    if (item.empty()) {
      if (const std::optional<int64_t> coins = count_in(sim_, "coins"))
        part("coins")->text = cat(saturating_add(*coins, qty));
    } else if (Json* bank = part("bank"); bank != nullptr && bank->form == Json::Form::kArray) {
      Json& stack = bank->items.emplace_back(Json::object());
      stack.add("item", Json::string(item));
      stack.add("qty", Json::number(qty));
    }
  }

  std::string answer_gift(Json* gift) {
    const std::optional<int64_t> number = count_in(gift, "id");
    const std::optional<int64_t> qty = count_in(gift, "qty");
    if (!number || !qty) return "";
    const std::string item = text_in(gift, "item");
    // A save that was reset used its numbers again, for other gifts.
    const auto row = user_.gifts.find(*number);
    const bool is_known = row != user_.gifts.end() && row->second.item == item &&
                          row->second.qty == qty && row->second.room == text_in(gift, "room");
    const int64_t taken = is_known ? std::min(row->second.taken, *qty) : 0;
    give_back(item, *qty - taken);
    if (taken == qty) return cat("the hall had taken these ", old_goods(taken, item));
    return cat(old_goods(*qty - taken, item), " that the hall had not taken went back");
  }

  std::string answer_buy_in(Json* buy_in) {
    const std::optional<int64_t> number = count_in(buy_in, "id");
    const std::optional<int64_t> coins = count_in(buy_in, "coins");
    if (!number || !coins) return "";
    if (user_.buy_ins.contains(*number))
      return cat("the wheel had credited these ", old_goods(*coins, ""));
    give_back("", *coins);
    return cat(old_goods(*coins, ""), " that the wheel had not credited went back");
  }

  void correct(const char* of, const char* key, int64_t truth) {
    const int64_t given = count_in(part(of), key).value_or(0);
    if (given == truth || part(of) == nullptr) return;
    put_in(part(of), key, Json::number(truth));
    note("sim.", of, '.', key, ": ", given, " changed to ", truth, ", as the tables have it");
  }

  void set_ring() {
    if (!old_.has_ring) return;
    const int64_t mark = count_in(part("bouts"), "settledThrough").value_or(0);
    int64_t won = 0;
    int64_t lost = 0;
    for (auto& [number, settlement] : user_.settlements) {
      settlement.is_collected = settlement.is_collected || number <= mark;
      if (settlement.is_collected) ++(settlement.won ? won : lost);
    }
    correct("stats", "bouts", won + lost);
    correct("stats", "taken", won);
    correct("stats", "lost", lost);
    // The importer would warn of each win in it, which the tables account for.
    if (Json* log = part("log"); log != nullptr) {
      for (Json& event : log->items) put_in(&event, "won", Json());
    }
    if (user_.owed) correct("bouts", "owed", *user_.owed);
  }

  const OldRegister& old_;
  OldUser& user_;
  Json& save_;
  Json* sim_ = nullptr;
};

}  // namespace

Result<std::string> reconciled_save(const OldRegister& old, OldUser& user,
                                    std::string_view record) {
  REPRISE_LET(Json save, parse_json(record));
  Reconciler(old, user, save).run();
  return print_json(save);
}

std::string blank_save(const OldUser& user) {
  // Or every payout that they ever took would be paid again.
  const int64_t paid = user.payouts.empty() ? 0 : user.payouts.rbegin()->first;
  return cat(R"({"version": 15, "wallMs": )", user.saved_at.value_or(user.created_at), R"(, "sim": {
      "tick": 0, "rng": [0, 0, 0, 0], "player": {}, "skills": {}, "equipment": {}, "action": {},
      "bank": [], "coins": 0, "bankSlotsBought": 0, "stats": {}, "tutorial": {}, "hall": {},
      "combat": {"hp": 10, "eatAt": 0.25, "favour": 0}, "bouts": {}, "wheel": {"paidThrough": )",
             paid, "}}}");
}

std::string old_goods(int64_t qty, const std::string& item) {
  return cat(with_commas(qty), ' ', item.empty() ? "coins" : printable(item));
}

}  // namespace reprise::dealings
