#include "cli/app.h"

#include <grpc/support/log.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <system_error>

#include "cli/io/plugins.h"
#include "cli/io/print.h"
#include "replay/rules/forms.h"
#include "service/rpc/client.h"
#include "service/rpc/heap.h"
#include "service/simulator/convert.h"
#include "sim/kernel/schema/names.h"

namespace reprise::cli {
namespace {

// A JSON payload must be UTF-8, so a byte that is not is named here, with its place.
Result<v1::Payload> text_payload(std::string_view file) {
  v1::Payload payload;
  payload.set_json(normalise_text(file));
  if (is_utf8(payload.json())) return payload;
  std::string_view rest = payload.json();
  size_t number = 1;
  while (const std::optional<char32_t> point = take_code_point(rest))
    number += *point == '\n' ? 1U : 0U;
  return fail("line ", number, ": it is not UTF-8 text");
}

bool names_json(std::string_view path) {
  const size_t dot = path.rfind('.');
  return dot != std::string_view::npos && same_name(path.substr(dot), ".json");
}

// One line, since a pack with keys for its client gets it on every run.
void note_unread(const std::string& folder, const Pack& pack) {
  if (pack.unread.empty()) return;
  const size_t more = pack.unread.size() - 1;
  complain(cat("note: ", folder, ": ", pack.unread.front().to_string(),
               more == 0 ? "" : cat(" (and ", more, " more; `reprise content check` lists them)")));
}

// Running out of memory or threads, on whichever thread, is a failure to report and not a crash.
void report_exhaustion() {
  static const std::terminate_handler kUsual = std::get_terminate();
  std::set_terminate([] {
    const auto leave = [](const char* what, const char* why) {
      std::fflush(stdout);
      std::fprintf(stderr, "reprise: %s%s\n", what, why);
      std::_Exit(static_cast<int>(Exit::kFailed));
    };
    try {
      if (const std::exception_ptr thrown = std::current_exception())
        std::rethrow_exception(thrown);
    } catch (const std::bad_alloc&) {
      leave("there is not enough memory for this input", "");
    } catch (const std::system_error& error) {
      leave("the system refused a thread or another resource: ", error.what());
    } catch (...) {
      kUsual();
    }
    kUsual();
  });
}

StoreAccess store_access(Command& command) {
  if (&command == create_player || &command == import_players) return StoreAccess::kCreate;
  const std::array readers = {audit,        get_save,           list_server_commands,
                              list_history, list_failed_claims, get_board,
                              get_content,  list_activations,   list_opponents,
                              get_card,     get_bout,           get_ring_board,
                              get_hall,     list_halls,         list_transfers,
                              check_books};
  return std::ranges::count(readers, &command) > 0 ? StoreAccess::kRead : StoreAccess::kWrite;
}

}  // namespace

App::App(const Options& given)
    : options(given),
      // Each server is kept as busy as this machine would be.
      pool(given.threads.value_or(WorkerPool().threads() *
                                  std::max<size_t>(given.servers.size(), 1))) {}

Status App::start() {
  // Our own messages say what went wrong. GRPC_VERBOSITY brings gRPC's back.
  if (std::getenv("GRPC_VERBOSITY") == nullptr)
    gpr_set_log_function([](gpr_log_func_args* /*line*/) {});
  if (!options.servers.empty() &&
      (!options.key.empty() || !options.trust.empty() || options.require_seals ||
       options.seal_unproven || options.max_ticks || options.clock_lead)) {
    return fail(
        "with --server, keys and limits are the server's own: give them to `reprise serve`");
  }
  if (!options.servers.empty() && !options.content.empty())
    return fail(
        "with --server, the content is the server's own: give --content to `reprise serve`");
  REPRISE_TRY(sim.add_builtin_games());
  for (const std::string& path : options.plugins) REPRISE_TRY(add_plugin(sim.library, path));
  for (const std::string& folder : options.content) REPRISE_TRY(add_content(folder));
  REPRISE_TRY(load_keys());
  if (options.max_ticks) sim.most_ticks = as_tick(*options.max_ticks);
  sim.add_methods(methods);
  REPRISE_TRY(connect_servers());
  if (backends_.empty()) backends_.push_back(std::make_unique<LocalBackend>(methods, pool));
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

Status App::connect_servers() {
  if (options.servers.empty()) return {};
  if (!options.store.empty()) return fail("give --store or --server, not both");
  // A token is never a flag, which other users could read.
  const char* from_environment = std::getenv("REPRISE_TOKEN");
  REPRISE_LET(const std::string file,
              options.token_file.empty()
                  ? std::string(from_environment == nullptr ? "" : from_environment)
                  : read_small_text(options.token_file));
  const std::string token(trim(file));
  if (token.empty() && !options.token_file.empty())
    return fail(input_name(options.token_file), ": it holds no token");
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }))
    return fail("the token must be one word of ASCII");
  REPRISE_LET(const Tls tls, read_tls());
  if (tls.certificate.empty() != tls.key.empty())
    return fail("--tls-cert and --tls-key go together");
  for (const std::string& address : options.servers) {
    const ClientOptions server{address, std::nullopt, token, tls, options.tls, options.insecure};
    REPRISE_TRY(check_exposure(server));
    backends_.push_back(connect(server));
  }
  return {};
}

Result<Tls> App::read_tls() const {
  const auto read = [](const std::string& path) -> Result<std::string> {
    if (path.empty()) return "";
    REPRISE_LET(std::string pem, read_small_text(path));
    if (pem.find("-----BEGIN ") == std::string::npos)
      return fail(printable(path), ": it is not a PEM file");
    return pem;
  };
  Tls tls;
  REPRISE_LET(tls.certificate, read(options.tls_cert));
  REPRISE_LET(tls.key, read(options.tls_key));
  REPRISE_LET(tls.authority, read(options.tls_ca));
  return tls;
}

Result<Connector> App::connector(const std::string& url, StoreOptions usual) const {
  if (options.store_timeout) usual.timeout = std::chrono::milliseconds(*options.store_timeout);
  return connector_for(url, usual);
}

Status App::open_register(const std::string& url, StoreOptions usual) {
  REPRISE_TRY(Dealings::check_rules(library()));
  sim.most_clock_lead = options.clock_lead.value_or(kDayMs);
  RegisterOptions chosen{.game_migration = Dealings::migrate_rows};
  chosen.grace_ms = options.grace.value_or(chosen.grace_ms);
  chosen.retention_ms = options.retention.value_or(chosen.retention_ms);
  chosen.tolerance_ms = options.tolerance.value_or(chosen.tolerance_ms);
  REPRISE_LET(Connector store, connector(url, usual));
  REPRISE_LET(reg, Register::open(sim, std::move(store), chosen));
  reg->add_methods(methods);
  dealings = std::make_unique<Dealings>(*reg);
  dealings->add_methods(methods);
  return {};
}

Status App::load_keys() {
  if (!options.key.empty()) {
    REPRISE_LET(const std::string file, read_small_text(options.key));
    REPRISE_TRY(at(sim.keys.set_secret(file), options.key));
  }
  for (const std::string& path : options.trust) {
    REPRISE_LET(const std::string file, read_small_text(path));
    REPRISE_TRY(at(sim.keys.trust(file), path));
  }
  if (options.require_seals && sim.keys.empty())
    return fail("--require-seals needs --key or --trust");
  if (options.require_seals) sim.keys.require_seals();
  if (options.seal_unproven && (!sim.keys.seals() || options.require_seals))
    return fail("--seal-unproven needs --key, and cannot go with --require-seals");
  sim.seal_unproven = options.seal_unproven;
  return {};
}

Status App::call(const Message& request, Message& response, std::initializer_list<Source> sources,
                 const ByteSource* replay) {
  Status status = backends_[next_backend_++ % backends_.size()]->send(request, response, replay);
  for (const Source& source : sources) {
    if (status || source.path.empty()) continue;
    if (source.field.empty() && status.error().code != ErrorCode::kUnavailable)
      return at(status, printable(source.path));
    std::string& message = status.error().message;
    if (!message.starts_with(cat(source.field, ": "))) continue;
    message.replace(0, source.field.size(), printable(source.path));
    break;
  }
  return status;
}

Result<const Rules*> App::rules_of(const v1::Payload& save) const {
  REPRISE_LET(const Save read, save_from(library(), save));
  return library().rules(read.game, read.rules_version);
}

Status App::add_save(Outputs& outputs, const std::string& path, const v1::Payload& save) const {
  if (!names_json(path)) return outputs.add(path, save.data());
  REPRISE_LET(const Rules* rules, rules_of(save));
  REPRISE_LET(const Json json, bytes_to_json(rules->save_type(), save.data()));
  return outputs.add(path, print_json(json, JsonLayout::kIndented) + '\n');
}

Result<PackRef> App::read_pack(const std::string& folder) const {
  REPRISE_LET(std::vector<ContentFile> files, read_folder(folder));
  REPRISE_LET(const Rules* rules, at(library().guess_game(files), printable(folder)));
  REPRISE_LET(
      PackRef pack,
      at(load_pack(*rules, std::move(files), ContentSource::kFolder).map_error(problems_error),
         printable(folder)));
  note_unread(folder, *pack);
  return pack;
}

void App::set_recording(v1::RecordOptions& record) const {
  record.set_detail(v1::DETAIL_SPARSE);
  if (options.detail == "ticks") record.set_detail(v1::DETAIL_TICKS);
  if (options.detail == "fields") record.set_detail(v1::DETAIL_FIELDS);
  record.set_embed_content(options.embed_content);
}

Result<v1::Payload> payload_of(std::string file) {
  if (is_json_save(file)) return text_payload(file);
  v1::Payload payload;
  payload.set_data(std::move(file));
  return payload;
}

Result<v1::Payload> read_payload(const std::string& path) {
  REPRISE_LET(std::string file, read_file(path));
  return at(payload_of(std::move(file)), printable(path));
}

Result<v1::Payload> read_log(const std::string& path) {
  v1::Payload payload;
  if (path.empty()) return payload;
  REPRISE_LET(std::string file, read_file(path));
  if (!decode<CommandLog>(file)) return at(text_payload(file), printable(path));
  payload.set_data(std::move(file));
  return payload;
}

Result<std::string> inline_or_file(const std::string& argument) {
  if (trim(argument).starts_with('{')) return argument;
  REPRISE_LET(std::string file, read_file(argument));
  // It would pass for a message with nothing set.
  if (file.empty()) return fail(input_name(argument), ": it is empty");
  return file;
}

Exit judge_each(const App& app, const std::function<Result<Exit>(const std::string&)>& judge) {
  Exit worst = Exit::kDone;
  for (const std::string& path : app.options.files) {
    const Result<Exit> exit = judge(path);
    if (!exit) complain(exit.error().message);
    if (!exit && app.options.json) print_error_line(exit.error().message);
    worst = std::max(worst, exit.value_or(Exit::kFailed));
  }
  return worst;
}

void bound_by_present(v1::VerifySaveRequest& request, int64_t tolerance_ms) {
  request.mutable_now();
  set_millis(*request.mutable_tolerance(), wall_clock() + tolerance_ms);
}

void leave_clock_untested(v1::VerifySaveRequest& request) {
  request.mutable_now();
  request.mutable_tolerance()->set_seconds(Timestamp::kLastSecond);
}

int execute(Command& command, const Options& options) {
  report_exhaustion();
  keep_freed_memory();
  App app(options);
  Result<Exit> exit = app.start().and_then([&]() -> Result<Exit> {
    // A server opens its store last, when all else is in order.
    if (options.store.empty() || &command == serve) return command(app);
    const StoreAccess access = store_access(command);
    // The store would keep the pack, and a commit would move its player to it.
    if (access != StoreAccess::kCreate && !options.content.empty())
      return fail("with --store, the content is the store's own: use `register put-content`");
    // A dry run must not migrate a store, but may be the first use of one.
    Status opened =
        app.open_register(options.store, {options.dry_run ? StoreAccess::kRead : access});
    if (!opened && opened.error().code == ErrorCode::kNotFound && options.dry_run &&
        access == StoreAccess::kCreate)
      opened = app.open_register(options.store, {access});
    REPRISE_TRY(std::move(opened));
    return command(app);
  });
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && exit)
    exit = system_failure("write", "standard output");
  if (!exit) complain(exit.error().message);
  return static_cast<int>(exit.value_or(Exit::kFailed));
}

}  // namespace reprise::cli
