#include "cli/shared_flags.h"

#include <algorithm>
#include <cstdlib>

#include "cli/io/files.h"

namespace reprise::cli {
namespace {

Result<std::string> read_pem(const std::string& path) {
  if (path.empty()) return "";
  REPRISE_LET(std::string pem, read_small_text(path));
  if (pem.find("-----BEGIN ") == std::string::npos)
    return fail(printable(path), ": it is not a PEM file");
  return pem;
}

}  // namespace

void CommonFlags::declare(Flags& flags) {
  flags.toggle("--json", json, "Print JSON");
  flags.texts("--content", content, "DIR", "Load a content pack; new saves use the last one given");
  flags.texts("--plugin", plugins, "PATH",
              "Load a game's .so or .js, or a folder of them; it is trusted code");
  flags.number("--threads", threads, 1, 1024, "Threads to work on [one for each core]");
  flags.ticks("--max-ticks", max_ticks, "The most ticks that one call may run", Tick{1});
  flags.period("--worker-timeout", worker_timeout_ms, "Stop .js rules that are stuck so long [5s]");
  flags.number("--worker-memory", worker_memory_mib, 128, 65'536,
               "Stop .js rules that take so many MiB [512]");
}

WorkerOptions CommonFlags::workers() const {
  WorkerOptions options;
  if (const char* node = std::getenv("REPRISE_NODE"); node != nullptr && *node != '\0')
    options.node = node;
  options.timeout_ms = worker_timeout_ms.value_or(options.timeout_ms);
  options.memory_mib = worker_memory_mib.value_or(options.memory_mib);
  return options;
}

void KeyFlags::declare(Flags& flags) {
  flags.text("--key", secret_key, "FILE", "Seal with this secret key");
  flags.texts("--trust", trusted_keys, "FILE", "Accept seals made by this public key");
  flags.toggle("--require-seals", require_seals, "Refuse what has no seal");
  flags.toggle("--seal-unproven", seal_unproven, "With --key, take unsealed saves on trust");
}

bool KeyFlags::any() const {
  return !secret_key.empty() || !trusted_keys.empty() || require_seals || seal_unproven;
}

void TlsFlags::declare(Flags& flags, const char* authority_help) {
  flags.text("--tls-ca", authority, "FILE", authority_help);
  flags.text("--tls-cert", certificate, "FILE", "This side's certificate, in PEM");
  flags.text("--tls-key", key, "FILE", "Its private key");
}

Result<Tls> TlsFlags::read() const {
  Tls tls;
  REPRISE_LET(tls.certificate, read_pem(certificate));
  REPRISE_LET(tls.key, read_pem(key));
  REPRISE_LET(tls.authority, read_pem(authority));
  return tls;
}

void RemoteFlags::declare(Flags& flags) {
  flags.texts("--server", servers, "ADDRESS", "Have this server do the work");
  flags.text("--token-file", token_file, "FILE",
             "The server's bearer token [the variable REPRISE_TOKEN]");
  flags.toggle("--tls", use_tls, "Use TLS, trusting the system's authorities");
  tls.declare(flags, "Use TLS, trusting this authority");
  flags.toggle("--insecure", insecure, "Send the token beyond loopback without TLS");
}

Result<std::string> RemoteFlags::read_token() const {
  // A token is never a flag, which other users could read.
  const char* from_environment = std::getenv("REPRISE_TOKEN");
  REPRISE_LET(const std::string file,
              token_file.empty() ? std::string(from_environment == nullptr ? "" : from_environment)
                                 : read_small_text(token_file));
  std::string token(trim(file));
  if (token.empty() && !token_file.empty())
    return fail(input_name(token_file), ": it holds no token");
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; }))
    return fail("the token must be one word of ASCII");
  return token;
}

void StoreFlags::declare(Flags& flags) {
  flags.text("--store", url, "URL", "The register: sqlite:FILE or postgresql://...");
  declare_timeout(flags);
  declare_clock_lead(flags);
}

void StoreFlags::declare_timeout(Flags& flags, const char* help) {
  flags.period("--store-timeout", timeout_ms, help);
}

void StoreFlags::declare_clock_lead(Flags& flags) {
  flags.length("--max-clock-lead", max_clock_lead_ms,
               "How far past this machine's clock a given time may be; raise it for tests [1d]");
}

Result<Connector> StoreFlags::connector(StoreOptions usual) const {
  if (timeout_ms) usual.timeout = std::chrono::milliseconds(*timeout_ms);
  return connector_for(url, usual);
}

void RecordingFlags::declare(Flags& flags) {
  flags.text("--replay", path, "FILE", "Write a replay");
  flags.text("--detail", detail, "LEVEL", "What the replay holds [sparse]")
      .one_of({"sparse", "ticks", "fields"})
      .needs("--replay");
  flags.toggle("--embed-content", embed_content, "Put the content pack in the replay")
      .needs("--replay");
}

v1::RecordOptions RecordingFlags::options() const {
  v1::RecordOptions record;
  record.set_detail(v1::DETAIL_SPARSE);
  if (detail == "ticks") record.set_detail(v1::DETAIL_TICKS);
  if (detail == "fields") record.set_detail(v1::DETAIL_FIELDS);
  record.set_embed_content(embed_content);
  return record;
}

Flag& declare_game(Flags& flags, std::string& game) {
  return flags.argument("GAME", game, "One of `reprise games`");
}

Flag& declare_setup(Flags& flags, std::string& setup) {
  return flags.text("--setup", setup, "FILE", "The game's Setup, as JSON");
}

Flag& declare_module(Flags& flags, std::string& path) {
  return flags.text("--module", path, "FILE", "The WebAssembly build of a plug-in's game");
}

Flag& declare_plain(Flags& flags, bool& plain) {
  return flags.toggle("--plain", plain,
                      "Take the reference path: tick by tick, no vector instructions");
}

Flag& declare_rules_version(Flags& flags, uint64_t& version) {
  return flags.number("--rules", version, 1, kMaxUint32, "The version of the rules [the newest]");
}

}  // namespace reprise::cli
