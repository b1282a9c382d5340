// Patches, with no restart.
#include "service/register/register.h"

namespace reprise::rpc {

Status put_content(Register& reg, const v1::PutContentRequest& request,
                   v1::PutContentResponse& reply, const Call& /*call*/) {
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const Rules* rules, reg.sim.library.rules(request.game()));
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
  REPRISE_LET(const PackRef pack,
              load_pack(*rules, std::move(files), ContentSource::kStore).map_error(problems_error));
  REPRISE_TRY(id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) {
    return store_pack(sql, *pack).map([] { return Outcome{}; });
  }));
  reply.set_content_hash(pack->hash);
  put(pack->audit(), *reply.mutable_findings());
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
                        v1::ActivateContentResponse& reply, const Call& /*call*/) {
  REPRISE_TRY(check_name("contentHash", request.content_hash()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(const int64_t start,
              request.has_start_time() ? at(millis_from(request.start_time()), "startTime") : now);
  // Nothing can be activated before it, so a mistyped year would stop every patch until then.
  constexpr int64_t kMostDaysAhead = 30;
  if (start - now > kMostDaysAhead * kDayMs)
    return fail_with(ErrorCode::kTooLarge, "startTime: it is more than ", kMostDaysAhead,
                     " days ahead");
  REPRISE_LET(const PackRef pack, reg.sim.library.pack(request.game(), 0, request.content_hash()));
  REPRISE_LET(
      const Outcome outcome, id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<Outcome> {
        REPRISE_TRY(
            sql.run("UPDATE reprise SET version = version"));  // One at a time, across replicas.
        REPRISE_LET(std::vector<Activation> activations, read_activations(sql, request.game()));
        if (!activations.empty() && start < activations.back().time) {
          return fail_with(ErrorCode::kRefused,
                           "startTime: a pack is set to take effect later than that, at ",
                           format_timestamp(Timestamp::from_millis(activations.back().time)));
        }
        const auto add = [&](const Pack& added, int64_t time) {
          const uint32_t version = added.rules.info().rules_version;
          activations.push_back({version, added.hash, time});
          return sql.run("INSERT INTO activations VALUES ($1, $2, $3, $4, $5)",
                         {request.game(), activations.size(), version, added.hash, time});
        };
        if (activations.empty()) {
          // What has been in force until now is written down, so that going back to it is a patch
          // too.
          REPRISE_LET(const PackRef standing, reg.sim.library.pack(request.game()));
          REPRISE_TRY(add(*standing, 0));
        }
        REPRISE_TRY(add(*pack, start));
        return Outcome{.now = start};
      }));
  set_millis(*reply.mutable_start_time(), outcome.now);
  reply.set_rules_version(pack->rules.info().rules_version);
  return {};
}

}  // namespace reprise::rpc
