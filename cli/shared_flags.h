// Groups of options that several commands take.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/flags.h"
#include "reprise/v1/simulator.pb.h"
#include "service/rpc/server.h"
#include "service/store/connector.h"
#include "service/workers/node_worker.h"

namespace reprise::cli {

// The games to load, the work allowed, and the form of the output.
struct CommonFlags {
  bool json = false;
  std::vector<std::string> content;
  std::vector<std::string> plugins;
  std::optional<uint64_t> threads;
  std::optional<Tick> max_ticks;
  std::optional<int64_t> worker_timeout_ms;
  std::optional<uint64_t> worker_memory_mib;

  void declare(Flags& flags);
  [[nodiscard]] WorkerOptions workers() const;
};

struct KeyFlags {
  std::string secret_key;
  std::vector<std::string> trusted_keys;
  bool require_seals = false;
  bool seal_unproven = false;

  void declare(Flags& flags);
  [[nodiscard]] bool any() const;
};

// The paths of PEM files.
struct TlsFlags {
  std::string authority;
  std::string certificate;
  std::string key;

  void declare(Flags& flags, const char* authority_help);
  [[nodiscard]] Result<Tls> read() const;
};

// Where to send calls. With no servers, they run in this process.
struct RemoteFlags {
  std::vector<std::string> servers;
  std::string token_file;
  bool use_tls = false;
  TlsFlags tls;
  bool insecure = false;

  void declare(Flags& flags);
  [[nodiscard]] Result<std::string> read_token() const;
};

struct StoreFlags {
  std::string url;
  std::optional<int64_t> timeout_ms;
  std::optional<int64_t> max_clock_lead_ms;

  void declare(Flags& flags);
  // For a command that takes only some of them.
  void declare_timeout(Flags& flags,
                       const char* help = "The longest wait for a store's answer [30s]");
  void declare_clock_lead(Flags& flags);

  // The timeout, if it was given, takes the place of the one in `usual`.
  [[nodiscard]] Result<Connector> connector(StoreOptions usual) const;
};

struct RecordingFlags {
  std::string path;
  std::string detail;
  bool embed_content = false;

  void declare(Flags& flags);

  // Sets the request's `record` if there is a path.
  template <class Request>
  void ask_in(Request& request) const {
    if (!path.empty()) *request.mutable_record() = options();
  }
  [[nodiscard]] v1::RecordOptions options() const;
};

// Single flags that mean the same wherever they come.
Flag& declare_game(Flags& flags, std::string& game);
Flag& declare_setup(Flags& flags, std::string& setup);
Flag& declare_module(Flags& flags, std::string& path);
Flag& declare_plain(Flags& flags, bool& plain);
// 0 stands for the newest.
Flag& declare_rules_version(Flags& flags, uint64_t& version);

}  // namespace reprise::cli
