#include "service/register/register.h"

#include "service/register/boards/board_audit.h"
#include "service/register/mail/calls.h"
#include "service/register/mail/mail_audit.h"
#include "service/register/opening.h"
#include "sim/kernel/math/decimal.h"

namespace reprise {

Register::Register(Simulator& simulator, std::unique_ptr<Store> opened, const Connector& connector,
                   RegisterOptions given)
    : sim(simulator),
      store(std::move(opened)),
      options(given),
      bundles(*store, sim.library),
      heads(given.head_cache_bytes),
      appender(*store),
      bell(connector),
      packs_(*store) {
  sim.library.look_further(
      [this](const Rules& rules, std::string_view hash) { return packs_.find(rules, hash); });
}

Register::~Register() { sim.library.look_further({}); }

Result<std::unique_ptr<Register>> Register::open(Simulator& sim, const Connector& connector,
                                                 RegisterOptions options, const Schema& schema) {
  // A retry's reply is made again from the history.
  if (options.retention_ms != 0 && options.retention_ms < 2 * kRequestLifeMs)
    return fail("history must be kept for at least 2 days");
  const bool writes = connector.options.access != StoreAccess::kRead;
  REPRISE_LET(std::unique_ptr<Store> store, open_store(connector, schema));
  std::unique_ptr<Register> reg(new Register(sim, std::move(store), connector, options));
  reg->writes_ = writes;
  REPRISE_TRY(reg->take_in(sim.library));
  REPRISE_LET(reg->versions_,
              reg->store->get<TableVersions>([&](Sql& sql) { return schema.versions_in(sql); }));
  for (const std::string& game : schema.unknown_games(reg->versions_))
    reg->hooks_[game] = refusing_hooks(game);
  return reg;
}

Status Register::take_in(const Library& library) {
  for (const Rules* rules : library.games()) REPRISE_TRY(bundles.check(*rules));
  for (const PackRef& pack : library.added_packs()) {
    if (writes_ && pack->source == ContentSource::kFolder)
      REPRISE_TRY(store->write([&](Sql& sql) { return store_pack(sql, *pack); }));
  }
  return {};
}

Status Register::add_hooks(std::string_view game, std::unique_ptr<Hooks> hooks) {
  hooks_[std::string(game)] = std::move(hooks);
  if (!writes_ || !versions_.untold.contains(game)) return {};
  return store->write([&](Sql& sql) { return tell_of_earlier_players(sql, game); });
}

Status Register::tell_of_earlier_players(Sql& sql, std::string_view game) {
  REPRISE_LET(const bool is_ours, mark_told(sql, game));
  if (!is_ours) return {};
  std::vector<std::string> ids;
  REPRISE_TRY(sql.run("SELECT id FROM players WHERE game = $1 ORDER BY id", {game},
                      [&](Row row) { ids.push_back(row[0].text()); }));
  for (const std::string& id : ids) {
    const auto join = [&]() -> Status {
      REPRISE_LET(const Player player, lock_player(sql, id));
      const Save& head = player.head;
      REPRISE_LET(const PackRef pack, sim.library.pack_of(head));
      return hooks_for(game)->joined(sql, {id, *pack, head.state->data, head.counter, sim.clock()});
    };
    REPRISE_TRY(at(join(), "adding ", quote(id), " to the new tables for ", game));
  }
  return {};
}

Hooks* Register::hooks_for(std::string_view game) const {
  const auto found = hooks_.find(game);
  return found == hooks_.end() ? nullptr : found->second.get();
}

Result<std::vector<std::string>> Register::audit_game_tables() {
  std::vector<std::string> faults;
  REPRISE_TRY(store->read([&](Sql& sql) -> Status {
    REPRISE_LET(faults, audit_boards(sql));
    REPRISE_LET(const std::vector<std::string> in_mail, audit_mail(sql));
    faults.insert(faults.end(), in_mail.begin(), in_mail.end());
    for (const auto& [game, hooks] : hooks_) {
      REPRISE_LET(const std::vector<std::string> found, hooks->audit(sql));
      faults.insert(faults.end(), found.begin(), found.end());
    }
    return {};
  }));
  return faults;
}

Status Register::probe() {
  return store->probe([&](Sql& sql) -> Status {
    REPRISE_TRY(check_unchanged(sql, versions_));
    // Every commit needs these, and would wait for whoever had locked one whole.
    for (const char* table : {"requests", "players", "log"})
      REPRISE_TRY(sql.run(cat("DELETE FROM ", table, " WHERE 1 = 0")));
    return {};
  });
}

void Register::add_methods(Methods& methods) {
  const auto add = [&](auto function, Roles roles) {
    methods.add(*this, function, Lane::kStore, roles);
  };
  const auto add_read = [&](auto function, Roles roles) {
    methods.add(*this, function, Lane::kStoreRead, roles);
  };
  add(rpc::create_player, kGameServer);
  add_read(rpc::get_save, kAnyRole);
  methods.add(*this, rpc::commit_save, Lane::kStore, kGameServer).quick_way =
      rpc::quick_way_to_commit(*this);
  add(rpc::batch_commit_saves, kGameServer);
  add(rpc::catch_up_player, kGameServer);
  add(rpc::send_server_command, kGameServer | kSupport);
  add_read(rpc::list_server_commands, kSupport | kAuditor);
  add(rpc::send_broadcast, kSupport);
  add_read(rpc::list_broadcasts, kSupport | kAuditor);
  add_read(rpc::list_mail, kAnyRole);
  add(rpc::restore_player, kSupport);
  add(rpc::hide_player, kSupport);
  add_read(rpc::list_hidings, kSupport | kAuditor);
  add(rpc::delete_player, kSupport);
  add_read(rpc::get_content, kAnyRole);
  add_read(rpc::list_activations, kSupport | kAuditor);
  add(rpc::cancel_activation, kSupport);
  add_read(rpc::list_failed_claims, kSupport | kAuditor);
  add_read(rpc::get_board, kAnyRole);
  add_read(rpc::get_standings, kAnyRole);
  methods.add(*this, rpc::import_players, Lane::kLong, kSupport);
  methods.add(*this, rpc::put_content, Lane::kLong, kSupport);
  methods.add(*this, rpc::activate_content, Lane::kLong, kSupport);
  methods.add(*this, rpc::move_players, Lane::kLong, kSupport);
  methods.add(*this, rpc::list_roster, Lane::kLong, kSupport | kAuditor);
  methods.add(*this, rpc::list_history, Lane::kLong, kSupport | kAuditor);
}

Status Register::check_playable(std::string_view game, uint32_t rules_version) const {
  const Result<const Rules*> rules = sim.library.rules(game, rules_version);
  if (!rules) {
    return fail_with(ErrorCode::kUnavailable, "this needs version ", rules_version,
                     " of the rules of ", printable(game),
                     ", which is not loaded here; give its plug-in with --plugin");
  }
  return bundles.check(**rules).map_error([](const Error& error) {
    return error.code == ErrorCode::kExists ? Error{ErrorCode::kUnavailable, error.message} : error;
  });
}

Result<Runner> Register::load(Save& save, const Budget& budget, Reading::Parts wanted) const {
  REPRISE_LET(PackRef pack, sim.library.pack_of(save));
  Result<Runner> runner = Runner::open(std::move(pack), save, budget, wanted);
  if (runner) return runner;
  REPRISE_TRY(unless_rules_failed(runner));
  return fail_with(ErrorCode::kDamaged, "the stored save does not load: ", runner.error().message);
}

Status Register::put_head(Save save, const PayloadWriter& payloads, const Call& call,
                          v1::Head& head, std::string_view known_hash) const {
  REPRISE_LET(const Rules* rules, sim.library.rules(save.game, save.rules_version));
  REPRISE_TRY(bundles.check(*rules));
  head.set_counter(save.counter);
  head.set_tick(save.tick.count);
  head.set_state_hash(state_hash_of(save));
  head.set_content_hash(save.content_hash);
  head.set_rules_version(save.rules_version);
  head.set_bundle_hash(rules->description().bundle_hash);
  sim.sealer(call).seal(save);
  if (head.state_hash() == known_hash) {
    save.state.reset();
    head.set_state_omitted(true);
  }
  return payloads.write(*rules, save, *head.mutable_save());
}

void Register::put_commands(std::string_view game, std::span<const Queued> queue,
                            const PayloadWriter& payloads,
                            Repeated<v1::QueuedCommand>& commands) const {
  for (const Queued& queued : queue) {
    const SentCommand& sent = queued.sent;
    v1::QueuedCommand& listed = *commands.Add();
    listed.set_number(std::max<int64_t>(queued.number, 0));
    listed.set_broadcast(static_cast<int64_t>(queued.broadcast()));
    listed.set_sender(sent.sender);
    listed.set_actor(sent.actor);
    listed.set_reason(sent.reason);
    listed.set_receipt(sent.receipt);
    listed.set_applied_counter(sent.is_cancelled ? 0 : queued.applied_counter);
    listed.set_cancelled_counter(sent.is_cancelled ? queued.applied_counter : 0);
    set_millis(*listed.mutable_queue_time(), sent.queued_at);
    sent.put_payloads(sim.library, game, payloads, listed);
  }
}

Result<Page> Page::of(std::string_view token, int32_t size) {
  constexpr int32_t kUsual = 100;
  constexpr int32_t kLargest = 1000;
  const Result<int64_t> after = token.empty() ? -1 : parse_scaled(token, 0);
  if (!after || *after < -1 || *after == kMaxInt64)
    return fail("pageToken: ", quote(token), " is not one that this call gave");
  if (size < 0) return fail("pageSize: it is below zero");
  return Page{*after, size == 0 ? kUsual : std::min(size, kLargest)};
}

}  // namespace reprise
