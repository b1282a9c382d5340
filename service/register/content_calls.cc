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

// The files that the request names, under the rules that it names.
Result<PackRef> pack_to_activate(Register& reg, const v1::ActivateContentRequest& request,
                                 std::span<const Activation> activations, int64_t start) {
  const Library& library = reg.sim.library;
  const std::string& game = request.game();
  REPRISE_LET(const Rules* rules, library.rules(game, request.rules_version()));
  const auto built_in = [&] {
    return library.packs_of(*rules).map([](const auto& packs) { return packs.front(); });
  };
  const auto under_rules = [&](std::vector<ContentFile> files) {
    return at(load_pack(*rules, std::move(files), ContentSource::kStore), "under version ",
              rules->info().rules_version, " of the rules");
  };
  const std::string& hash = request.content_hash();
  Result<PackRef> named =
      hash.empty() ? active_pack(library, game, activations, start) : library.pack(game, 0, hash);
  if (named && &(*named)->rules == rules) return named;
  if (named && (*named)->source == ContentSource::kBuiltIn) return built_in();
  if (named) return under_rules((*named)->files);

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
  return files.empty() ? built_in() : under_rules(std::move(files));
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
                     comes_after ? "; cancel it, or keep to that version" : "");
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

void put_activated(const Activation& added, std::span<const Activation> activations,
                   v1::ActivateContentResponse& reply) {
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
  REPRISE_LET(const Rules* rules, reg.sim.library.rules(request.game(), request.rules_version()));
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
  REPRISE_LET(const PackRef pack, load_pack(*rules, std::move(files), ContentSource::kStore));
  REPRISE_LET(const std::vector<Problem> findings, pack->content->audit());
  REPRISE_TRY(id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) {
    return store_pack(sql, *pack).map([] { return WriteResult{}; });
  }));
  reply.set_content_hash(pack->hash);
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
  REPRISE_LET(const std::vector<Activation> before, activations_of(reg, request.game()));
  REPRISE_LET(const PackRef pack, pack_to_activate(reg, request, before, start));
  REPRISE_TRY(reg.bundles.check(pack->rules));
  Activation added = activation_of(*pack, start, request.fix());

  // A save that new content refuses plays on where it is, at no cost. One that new rules refuse
  // would keep the old plug-in in use for good.
  const std::span started = started_by(before, start);
  const bool changes_rules =
      !started.empty() && started.back().rules_version != added.rules_version;
  REPRISE_LET(const auto first,
              reg.store->get<std::optional<WriteResult>>([&](Sql& sql) { return id.recall(sql); }));
  if (request.dry_run() || (changes_rules && !request.force() && !first)) {
    REPRISE_LET(*reply.mutable_trial(),
                try_activation(reg, request.game(), before, added, pack, now, call));
  }
  if (request.dry_run()) {
    put_activated(added, before, reply);
    return {};
  }
  if (reply.trial().stuck_count() > 0) return refuse_activation(reply.trial(), added.rules_version);

  REPRISE_TRY(reg.bundles.remember(pack->rules));
  const auto activate = [&](Sql& sql) -> Result<WriteResult> {
    REPRISE_LET(std::vector<Activation> activations, lock_activations(sql, request.game()));
    if (is_unactivated(activations)) {
      REPRISE_LET(const Activation standing,
                  standing_activation(reg.sim.library, request.game(), activations, added));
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
  for (const Activation& one : activations) {
    if (one.number == added.number) added = one;  // For a retry, it is the first's.
  }
  put_activated(added, activations, reply);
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
