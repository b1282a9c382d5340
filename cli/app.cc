#include "cli/app.h"

#include <algorithm>
#include <filesystem>

#include "cli/io/print.h"
#include "service/register/opening.h"
#include "service/rpc/client.h"

namespace reprise::cli {
namespace {

// One line, since a pack with keys for its client gets it on every run.
void note_unread(const std::string& folder, const Pack& pack) {
  if (pack.unread.empty()) return;
  const size_t more = pack.unread.size() - 1;
  complain(cat("note: ", folder, ": ", pack.unread.front().to_string(),
               more == 0 ? "" : cat(" (and ", more, " more; `reprise content check` lists them)")));
}

bool is_missing_file(std::string_view store_url) {
  constexpr std::string_view kSqlite = "sqlite:";
  std::error_code unknown;
  return store_url.starts_with(kSqlite) &&
         !std::filesystem::exists(store_url.substr(kSqlite.size()), unknown);
}

}  // namespace

App::App(const CommonFlags& given, Needs needs)
    : options(given),
      workers(given.workers(), given.threads.value_or(WorkerPool().threads())),
      plugins(given.plugins, workers, needs.outlives_plugins),
      // Each server is kept as busy as this machine would be.
      pool(given.threads.value_or(WorkerPool().threads() *
                                  std::max<size_t>(needs.remote.servers.size(), 1))),
      needs_(std::move(needs)) {}

// What a command has stored is durable whether or not this works.
App::~App() {
  if (needs_.settles_at_exit && reg && reg->logged > 0) static_cast<void>(reg->settle(reg->logged));
}

Status App::start() {
  REPRISE_TRY(check_remote_flags());
  REPRISE_TRY(sim.add_builtin_games());
  REPRISE_TRY(plugins.load_all(sim.library));
  for (const std::string& folder : options.content) REPRISE_TRY(add_content(folder));
  REPRISE_TRY(load_keys());
  sim.most_ticks = options.max_ticks;
  add_simulator_methods(sim, builtin_extensions(), methods);
  REPRISE_TRY(connect_servers());
  if (backends_.empty()) backends_.push_back(std::make_unique<LocalBackend>(methods, pool));
  return open_needed_store();
}

Status App::open_register(const StoreFlags& store, StoreOptions usual, RegisterOptions chosen,
                          std::function<void()> on_migrated) {
  sim.most_clock_lead = store.max_clock_lead_ms.value_or(kDayMs);
  const bool is_scratch = needs_.dry_run && usual.access == StoreAccess::kCreate;
  REPRISE_LET(Connector connector, is_scratch ? scratch_connector() : store.connector(usual));
  connector.on_migrated = std::move(on_migrated);
  REPRISE_LET(reg, reprise::open_register(sim, builtin_extensions(), std::move(connector), chosen,
                                          methods));
  reg->report_room_fault = [](const std::string& fault) { complain(fault); };
  return {};
}

Status App::open_needed_store() {
  if (needs_.store.url.empty()) return {};
  const bool may_create = needs_.access == StoreAccess::kCreate;
  // The store would keep the pack, and a commit would move its player to it.
  if (!may_create && !options.content.empty())
    return fail("with --store, the content is the store's own: use `register put-content`");
  // A dry run must not change a store, nor make one: a scratch store stands in.
  Status opened =
      open_register(needs_.store, {needs_.dry_run ? StoreAccess::kRead : needs_.access});
  if (opened || opened.error().code != ErrorCode::kNotFound) return opened;
  if (may_create) return needs_.dry_run ? open_register(needs_.store, {needs_.access}) : opened;
  if (!is_missing_file(needs_.store.url)) return opened;
  return fail_with(ErrorCode::kNotFound, "there is no store ", printable(needs_.store.url),
                   "; `reprise register create` or `reprise serve` makes one");
}

Status App::check_remote_flags() const {
  if (needs_.remote.servers.empty()) return {};
  if (needs_.keys.any() || options.max_ticks || needs_.store.max_clock_lead_ms)
    return fail(
        "with --server, keys and limits are the server's own: give them to `reprise serve`");
  if (!options.content.empty())
    return fail(
        "with --server, the content is the server's own: give --content to `reprise serve`");
  return {};
}

Status App::add_content(const std::string& folder) {
  REPRISE_LET(const std::vector<ContentFile> files, read_folder(folder));
  REPRISE_LET(const Rules* newest, at(library().guess_game(files), printable(folder)));
  REPRISE_LET(const PackRef pack,
              at(sim.library.add_content(newest->info().name, files), printable(folder)));
  given_packs.push_back(pack);
  if (&pack->rules == newest) {
    note_unread(folder, *pack);
  } else {
    complain(cat("note: ", folder, " loads only under older rules"));
  }
  return {};
}

Status App::admit(Library latecomer) {
  const std::string_view game = latecomer.games().front()->info().name;
  for (const PackRef& pack : given_packs) {
    if (pack->rules.info().name == game)
      REPRISE_TRY(unless_rules_failed(latecomer.add_content(game, pack->files)));
  }
  return add_latecomers(sim, reg.get(), builtin_extensions(), std::move(latecomer));
}

Status App::connect_servers() {
  const RemoteFlags& remote = needs_.remote;
  if (remote.servers.empty()) return {};
  if (!needs_.store.url.empty()) return fail("give --store or --server, not both");
  REPRISE_LET(const std::string token, remote.read_token());
  REPRISE_LET(const Tls tls, remote.tls.read());
  if (tls.certificate.empty() != tls.key.empty())
    return fail("--tls-cert and --tls-key go together");
  for (const std::string& address : remote.servers) {
    const ClientOptions server{.address = address,
                               .token = token,
                               .tls = tls,
                               .use_tls = remote.use_tls,
                               .insecure = remote.insecure,
                               .refuses_older = true};
    REPRISE_TRY(check_exposure(server));
    backends_.push_back(connect(server));
  }
  return {};
}

Status App::load_keys() {
  const KeyFlags& keys = needs_.keys;
  if (!keys.secret_key.empty()) {
    REPRISE_LET(const std::string file, read_small_text(keys.secret_key));
    REPRISE_TRY(at(sim.keys.set_secret(file), keys.secret_key));
  }
  for (const std::string& path : keys.trusted_keys) {
    REPRISE_LET(const std::string file, read_small_text(path));
    REPRISE_TRY(at(sim.keys.trust(file), path));
  }
  if (keys.require_seals && sim.keys.empty()) return fail("--require-seals needs --key or --trust");
  if (keys.require_seals) sim.keys.require_seals();
  if (keys.seal_unproven && (!sim.keys.seals() || keys.require_seals))
    return fail("--seal-unproven needs --key, and cannot go with --require-seals");
  sim.seal_unproven = keys.seal_unproven;
  return {};
}

Status App::call(const Message& request, Message& response, std::initializer_list<FieldFile> files,
                 const ByteSource* replay) {
  Status status = backends_[next_backend_++ % backends_.size()]->send(request, response, replay);
  if (status) return status;
  const Error& error = status.error();
  for (const FieldFile& file : files) {
    if (file.path.empty()) continue;
    if (file.field.empty()) {
      if (error.code != ErrorCode::kUnavailable) return at(status, printable(file.path));
    } else if (file.field == error.place()) {
      return at<void>(fail_with(error.code, error.reason()), printable(file.path));
    }
  }
  return status;
}

Result<PackRef> App::read_pack(const std::string& folder, uint32_t version) const {
  REPRISE_LET(std::vector<ContentFile> files, read_folder(folder));
  REPRISE_LET(const Rules* newest, at(library().guess_game(files), printable(folder)));
  REPRISE_LET(const Rules* rules, library().rules(newest->info().name, version));
  REPRISE_LET(PackRef pack,
              at(load_pack(*rules, std::move(files), ContentSource::kFolder), printable(folder)));
  note_unread(folder, *pack);
  return pack;
}

}  // namespace reprise::cli
