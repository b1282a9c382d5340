// Patches, with no restart.
#include <algorithm>
#include <utility>

#include "service/register/register.h"
#include "service/register/trial.h"

namespace reprise::rpc {
namespace {

Result<std::vector<Activation>> activations_of(Register& reg, const std::string& game) {
  REPRISE_TRY(reg.sim.library.rules(game));
  return reg.store->get<std::vector<Activation>>(
      [&](Sql& sql) { return read_activations(sql, game); });
}

// Null if they are not loaded.
const Rules* loaded_rules_in_force(const Library& library, std::string_view game,
                                   std::span<const Activation> activations, int64_t time) {
  return library.rules(game, rules_in_force(library, game, activations, time)).value_or(nullptr);
}

// 0 if there are none.
uint32_t newer_rules(const Library& library, std::string_view game, uint32_t version) {
  const Result<const Rules*> newest = library.rules(game);
  return newest && (*newest)->info().rules_version > version ? (*newest)->info().rules_version : 0;
}

Result<PackRef> load_under(const Rules& rules, std::vector<ContentFile> files) {
  return at(load_pack(rules, std::move(files), ContentSource::kStore), "under version ",
            rules.info().rules_version, " of the rules");
}

Result<PackRef> pack_to_put(Register& reg, const v1::PutContentRequest& request,
                            std::vector<ContentFile> files) {
  const Library& library = reg.sim.library;
  REPRISE_LET(const Rules* rules, library.rules(request.game(), request.rules_version()));
  REPRISE_LET(const std::vector<Activation> activations, activations_of(reg, request.game()));
  const Rules* in_force =
      loaded_rules_in_force(library, request.game(), activations, reg.sim.clock());
  if (request.rules_version() != 0 || in_force == nullptr || in_force == rules)
    return load_pack(*rules, std::move(files), ContentSource::kStore);
  Result<PackRef> kept = load_under(*in_force, files);
  if (kept || kept.error().code == ErrorCode::kRulesFailed) return kept;
  Result<PackRef> newest = load_pack(*rules, std::move(files), ContentSource::kStore);
  return newest ? newest : kept;
}

// Saves never go back to older rules, so a hash alone takes newer ones only if it has to.
Result<const Rules*> rules_to_activate(const Library& library,
                                       const v1::ActivateContentRequest& request,
                                       std::span<const Activation> activations, int64_t start) {
  const std::string& game = request.game();
  const std::string& hash = request.content_hash();
  const Rules* in_force = loaded_rules_in_force(library, game, activations, start);
  if (hash.empty() || request.rules_version() != 0 || in_force == nullptr)
    return library.rules(game, request.rules_version());
  const uint32_t version = in_force->info().rules_version;
  const Result<PackRef> kept = library.pack(game, version, hash);
  if (kept) return in_force;
  // Stored files that are another pack under these rules count as damaged.
  if (kept.error().code != ErrorCode::kNotFound && kept.error().code != ErrorCode::kDamaged)
    return Failure(kept.error());
  const Result<PackRef> known = library.pack(game, 0, hash);
  return known && (*known)->rules.info().rules_version > version ? &(*known)->rules : in_force;
}

// The files that the request names, under the rules that it stands for.
Result<PackRef> pack_to_activate(Register& reg, const v1::ActivateContentRequest& request,
                                 std::span<const Activation> activations, int64_t start) {
  const Library& library = reg.sim.library;
  const std::string& game = request.game();
  REPRISE_LET(const Rules* rules, rules_to_activate(library, request, activations, start));
  const auto built_in = [&] {
    return library.packs_of(*rules).map([](const auto& packs) { return packs.front(); });
  };
  const std::string& hash = request.content_hash();
  if (!hash.empty()) {
    if (Result<PackRef> own = library.pack(game, rules->info().rules_version, hash)) return own;
  }
  Result<PackRef> named =
      hash.empty() ? active_pack(library, game, activations, start) : library.pack(game, 0, hash);
  if (named && &(*named)->rules == rules) return named;
  if (named && (*named)->source == ContentSource::kBuiltIn) return built_in();
  if (named) return load_under(*rules, (*named)->files);

  // It may have been for rules that are gone. Then the store has its files, unless they were built
  // in.
  const auto names_it = [&](const Activation& one) {
    return hash.empty() ? one.time <= start : one.hash == hash;
  };
  const auto known = std::find_if(activations.rbegin(), activations.rend(), names_it);
  if (known == activations.rend() || library.rules(game, known->rules_version) ||
      known->rules_version > rules->info().rules_version)
    return named;
  REPRISE_LET(auto files, reg.store->get<std::vector<ContentFile>>(
                              [&](Sql& sql) { return read_pack_files(sql, game, known->hash); }));
  return files.empty() ? built_in() : load_under(*rules, std::move(files));
}

std::string time_text(int64_t time) { return format_timestamp(Timestamp::from_millis(time)); }

Status check_order(std::span<const Activation> activations, const Activation& added, int64_t now) {
  for (const Activation& other : activations) {
    const bool comes_after = other.time > added.time;
    if (comes_after && other.time <= now) {
      return fail_with(ErrorCode::kRefused, "startTime: a pack took effect later than that, at ",
                       time_text(other.time));
    }
    if (comes_after ? other.rules_version >= added.rules_version
                    : other.rules_version <= added.rules_version)
      continue;
    return fail_with(ErrorCode::kRefused, "saves cannot move to older rules, and activation ",
                     other.number, " has version ", other.rules_version, " from ",
                     time_text(other.time),
                     comes_after ? "; keep to that version, or cancel it and schedule its patch "
                                   "again afterwards"
                                 : "");
  }
  return {};
}

// One change to the activations at a time, across replicas.
Result<std::vector<Activation>> lock_activations(Sql& sql, std::string_view game) {
  REPRISE_TRY(sql.run("UPDATE reprise SET version = version"));
  return read_activations(sql, game);
}

// Returns its number.
Result<int64_t> add_activation(Sql& sql, std::string_view game, const Activation& added) {
  REPRISE_LET(
      const int64_t last,
      sql.number("SELECT number FROM activations WHERE game = $1 ORDER BY number DESC LIMIT 1",
                 {game}));
  REPRISE_TRY(sql.run(
      "INSERT INTO activations VALUES ($1, $2, $3, $4, $5, $6, 0, $7)",
      {game, last + 1, added.rules_version, added.hash, added.time, added.is_fix, fresh_stamp()}));
  return last + 1;
}

Activation activation_of(const Pack& pack, int64_t time, bool is_fix = false) {
  return {pack.rules.info().rules_version, pack.hash, time, 0, is_fix};
}

void put_activation(const Activation& one, v1::Activation& listed) {
  listed.set_number(static_cast<int64_t>(one.number));
  listed.set_content_hash(one.hash);
  listed.set_rules_version(one.rules_version);
  set_millis(*listed.mutable_start_time(), one.time);
  listed.set_fix(one.is_fix);
}

// For a retry, it is the first call's. Release 1.0.0 kept no number under a request's id.
auto find_made(const std::vector<Activation>& activations, const Activation& added,
               std::string_view named_hash) {
  return std::ranges::find_if(activations, [&](const Activation& one) {
    return added.number != 0 ? one.number == added.number
                             : one.time == added.time && one.hash == named_hash;
  });
}

bool is_same_patch(const Activation& a, const Activation& b) {
  return a.hash == b.hash && a.rules_version == b.rules_version;
}

void put_activated(const Library& library, std::string_view game, const Activation& added,
                   std::span<const Activation> activations, v1::ActivateContentResponse& reply) {
  if (const Result<const Rules*> rules = library.rules(game, added.rules_version))
    reply.set_bundle_hash((*rules)->description().bundle_hash);
  reply.set_newer_rules_version(newer_rules(library, game, added.rules_version));
  set_millis(*reply.mutable_start_time(), added.time);
  reply.set_rules_version(added.rules_version);
  reply.set_content_hash(added.hash);
  reply.set_number(static_cast<int64_t>(added.number));
  for (const Activation& one : activations) {
    if (one.time > added.time) put_activation(one, *reply.add_later());
  }
}

// What has been in force before a game's first activation. It is written down with that, so that
// going back to it is a patch too.
Result<Activation> standing_activation(const Library& library, std::string_view game,
                                       std::span<const Activation> pin, const Activation& added) {
  REPRISE_LET(const PackRef standing, pin.empty() ? library.pack(game, added.rules_version)
                                                  : active_pack(library, game, pin, 0));
  return activation_of(*standing, 0);
}

Result<v1::Trial> try_activation(Register& reg, const std::string& game,
                                 std::vector<Activation> activations, Activation added,
                                 const PackRef& pack, int64_t now, const Call& call) {
  if (is_unactivated(activations)) {
    REPRISE_LET(const Activation standing,
                standing_activation(reg.sim.library, game, activations, added));
    activations = {standing};
    activations[0].number = 1;
  }
  REPRISE_TRY(check_order(activations, added, now));
  added.number = std::ranges::max(activations, {}, &Activation::number).number + 1;
  added.on_trial = pack;
  activations.insert(std::ranges::upper_bound(activations, added.time, {}, &Activation::time),
                     added);
  return try_players(reg, game, activations, std::max(now, added.time), call);
}

Failure refuse_activation(const v1::Trial& trial, uint32_t version) {
  // A status's message must fit in gRPC's headers.
  constexpr int kMostNamed = 3;
  std::string named;
  for (int i = 0; i < std::min(trial.stuck_size(), kMostNamed); ++i)
    named += cat(quote(trial.stuck(i).player()), ": ", trial.stuck(i).reason(), "; ");
  return fail_with(ErrorCode::kRefused, trial.stuck_count(), " of ",
                   trial.cut_short() ? "the first " : "", trial.tried_count(),
                   " players cannot move to version ", version, " of the rules: ", named,
                   "mend its `migrate`, or give --force to leave them on their own rules");
}

}  // namespace

Status put_content(Register& reg, const v1::PutContentRequest& request,
                   v1::PutContentResponse& reply, const Call& /*call*/) {
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_TRY(reg.sim.library.rules(request.game(), request.rules_version()));
  if (request.files().empty()) return fail("files: there are none");
  std::vector<ContentFile> files;
  for (const v1::ContentFile& file : request.files()) {
    // Whoever gets the pack may write it to a folder.
    if (!is_plain_path(file.name())) {
      return fail("files.name: ", quote(file.name()), " is not a plain path inside a folder");
    }
    if (std::ranges::find(files, file.name(), &ContentFile::name) != files.end())
      return fail("files.name: ", quote(file.name()), " is given twice");
    files.push_back({file.name(), {file.data()}});
  }
  REPRISE_LET(const PackRef pack, pack_to_put(reg, request, std::move(files)));
  REPRISE_LET(const std::vector<Problem> findings, pack->content->audit());
  REPRISE_TRY(id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) {
    return store_pack(sql, *pack).map([] { return WriteResult{}; });
  }));
  reply.set_content_hash(pack->hash);
  reply.set_rules_version(pack->rules.info().rules_version);
  reply.set_newer_rules_version(
      newer_rules(reg.sim.library, request.game(), reply.rules_version()));
  put(findings, *reply.mutable_findings());
  put(pack->unread, *reply.mutable_unread());
  return {};
}

Status get_content(Register& reg, const v1::GetContentRequest& request,
                   v1::GetContentResponse& reply, const Call& /*call*/) {
  const Library& library = reg.sim.library;
  REPRISE_TRY(library.rules(request.game()));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const std::vector<Activation> activations, read_activations(sql, request.game()));
    REPRISE_LET(
        const PackRef pack,
        request.content_hash().empty()
            ? active_pack(library, request.game(), activations, reg.sim.clock())
            : library.pack(request.game(), request.rules_version(), request.content_hash()));
    // The store has the latest wording under this hash.
    REPRISE_LET(const std::vector<ContentFile> stored,
                read_pack_files(sql, request.game(), pack->hash));
    reply.set_content_hash(pack->hash);
    reply.set_rules_version(pack->rules.info().rules_version);
    put(stored.empty() ? pack->files : stored, *reply.mutable_files());
    return {};
  });
}

Status activate_content(Register& reg, const v1::ActivateContentRequest& request,
                        v1::ActivateContentResponse& reply, const Call& call) {
  REPRISE_TRY(check_name("contentHash", request.content_hash(), 0));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(const int64_t start,
              request.has_start_time() ? at(millis_from(request.start_time()), "startTime") : now);
  // A mistyped year would otherwise pass for a patch that was made.
  constexpr int64_t kMostDaysAhead = 30;
  if (start - now > kMostDaysAhead * kDayMs)
    return fail_with(ErrorCode::kTooLarge, "startTime: it is more than ", kMostDaysAhead,
                     " days ahead");
  const Library& library = reg.sim.library;
  REPRISE_LET(const auto first,
              reg.store->get<std::optional<WriteResult>>([&](Sql& sql) { return id.recall(sql); }));
  const Status plugins = first ? Status() : reg.bundles.check_files(request.game());
  REPRISE_LET(const std::vector<Activation> before, activations_of(reg, request.game()));
  const Result<PackRef> found = pack_to_activate(reg, request, before, start);
  // The refused file may hold the rules that were meant. It holds up no patch of content alone.
  if (!found || request.content_hash().empty() ||
      &(*found)->rules != loaded_rules_in_force(library, request.game(), before, start))
    REPRISE_TRY(plugins);
  if (!found) return Failure(found.error());
  const PackRef& pack = *found;
  REPRISE_TRY(reg.bundles.check(pack->rules));
  Activation added = activation_of(*pack, start, request.fix());

  // A save that new content refuses plays on where it is, at no cost. One that new rules refuse
  // would keep the old plug-in in use for good.
  const std::span started = started_by(before, start);
  const bool changes_rules =
      !started.empty() && started.back().rules_version != added.rules_version;
  if (request.dry_run() || (changes_rules && !request.force() && !first)) {
    REPRISE_LET(*reply.mutable_trial(),
                try_activation(reg, request.game(), before, added, pack, now, call));
  }
  if (request.dry_run()) {
    const Result<PackRef> standing = active_pack(library, request.game(), before, start);
    reply.set_unchanged(standing && added.is_of(**standing));
    put_activated(library, request.game(), added, before, reply);
    return {};
  }
  if (reply.trial().stuck_count() > 0) return refuse_activation(reply.trial(), added.rules_version);

  REPRISE_TRY(reg.bundles.remember(pack->rules));
  const auto activate = [&](Sql& sql) -> Result<WriteResult> {
    REPRISE_LET(std::vector<Activation> activations, lock_activations(sql, request.game()));
    if (is_unactivated(activations)) {
      REPRISE_LET(const Activation standing,
                  standing_activation(library, request.game(), activations, added));
      activations = {standing};
      REPRISE_LET(activations[0].number, add_activation(sql, request.game(), activations[0]));
    }
    REPRISE_TRY(check_order(activations, added, now));
    REPRISE_LET(const std::vector<ContentFile> stored,
                read_pack_files(sql, request.game(), pack->hash));
    if (stored.empty() && pack->source != ContentSource::kBuiltIn)
      REPRISE_TRY(store_pack(sql, *pack));
    REPRISE_LET(const int64_t number, add_activation(sql, request.game(), added));
    return WriteResult{.number = number, .now = start};
  };
  REPRISE_LET(const WriteResult outcome, id.once(*reg.store, reg.sim.clock(), activate));

  REPRISE_LET(const std::vector<Activation> activations, activations_of(reg, request.game()));
  added.number = static_cast<uint64_t>(outcome.number);
  added.time = outcome.now;
  if (const auto made = find_made(activations, added, request.content_hash());
      made != activations.end()) {
    added = *made;
    reply.set_unchanged(made != activations.begin() && is_same_patch(*std::prev(made), added));
  }
  put_activated(library, request.game(), added, activations, reply);
  return {};
}

Status list_activations(Register& reg, const v1::ListActivationsRequest& request,
                        v1::ListActivationsResponse& reply, const Call& /*call*/) {
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(std::vector<Activation> activations, activations_of(reg, request.game()));
  if (is_unactivated(activations)) {
    REPRISE_LET(const PackRef standing,
                active_pack(reg.sim.library, request.game(), activations, now));
    activations = {activation_of(*standing, 0)};
  }
  for (const Activation& one : activations)
    put_activation(one, one.time <= now ? *reply.add_started() : *reply.add_scheduled());
  return {};
}

Status cancel_activation(Register& reg, const v1::CancelActivationRequest& request,
                         v1::CancelActivationResponse& /*reply*/, const Call& /*call*/) {
  if (request.number() < 0) return fail("number: it is negative");
  REPRISE_TRY(reg.sim.library.rules(request.game()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_TRY(id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
    REPRISE_LET(const std::vector<Activation> activations, lock_activations(sql, request.game()));
    const auto found = std::ranges::find(activations, static_cast<uint64_t>(request.number()),
                                         &Activation::number);
    if (found == activations.end()) {
      return fail_with(ErrorCode::kNotFound, request.game(), " has no activation ",
                       request.number(), ", or it has been cancelled");
    }
    if (found->time <= now) {
      return fail_with(ErrorCode::kRefused, "it took effect at ", time_text(found->time),
                       "; to go back, activate the pack before it");
    }
    REPRISE_TRY(
        sql.run("UPDATE activations SET cancelled = 1, stamp = $3 WHERE game = $1 AND number = $2",
                {request.game(), request.number(), fresh_stamp()}));
    return WriteResult{};
  }));
  return {};
}

}  // namespace reprise::rpc
