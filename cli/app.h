// What commands work with: the games, the register if there is a store, and somewhere to send
// requests.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/io/files.h"
#include "cli/io/plugin_files.h"
#include "cli/shared_flags.h"
#include "service/extension.h"
#include "service/simulator/simulator.h"
#include "service/workers/node_pool.h"

namespace reprise::cli {

// What a command wants ready before it runs, besides the games.
struct Needs {
  KeyFlags keys = {};
  RemoteFlags remote = {};
  StoreFlags store = {};  // Opened if it has a URL.
  StoreAccess access = StoreAccess::kRead;
  bool dry_run = false;
  bool outlives_plugins = false;  // It runs for so long that their files may change.
  bool settles_at_exit = true;    // There may be no server to settle what it stores.
};

// A field of a request, and the file that it was read from. No field stands for the whole request.
struct FieldFile {
  std::string_view field;
  std::string_view path;
};

class App {
 public:
  App(const CommonFlags& given, Needs needs);
  App(const App&) = delete;
  App& operator=(const App&) = delete;
  ~App();

  Status start();

  const CommonFlags& options;
  NodePool workers;
  PluginFiles plugins;
  Simulator sim;
  std::unique_ptr<Register> reg;     // If there is a store.
  std::vector<PackRef> given_packs;  // One for each --content.
  Methods methods;
  WorkerPool pool;

  [[nodiscard]] bool json() const { return options.json; }
  [[nodiscard]] const Needs& needs() const { return needs_; }
  [[nodiscard]] const Library& library() const { return sim.library; }
  [[nodiscard]] Budget budget() const { return {{}, sim.most_ticks}; }

  // Sends a request here or to a server, in turn if there are several. An error about one of the
  // request's fields names its file instead.
  template <class Response>
  Result<Response> call(const Message& request, std::initializer_list<FieldFile> files = {}) {
    Response response;
    REPRISE_TRY(call(request, response, files));
    return response;
  }
  Status call(const Message& request, Message& response,
              std::initializer_list<FieldFile> files = {}, const ByteSource* replay = nullptr);

  Status open_register(const StoreFlags& store, StoreOptions usual, RegisterOptions chosen = {},
                       std::function<void()> on_migrated = {});

  // Adds rules that have come since the start, with the packs of --content that they take.
  Status admit(Library latecomer);

  // The pack in a folder, under the rules of the game that it looks like. Version 0 is the newest.
  [[nodiscard]] Result<PackRef> read_pack(const std::string& folder, uint32_t version = 0) const;

 private:
  [[nodiscard]] Status check_remote_flags() const;
  Status add_content(const std::string& folder);
  Status load_keys();
  Status connect_servers();
  Status open_needed_store();

  Needs needs_;
  std::vector<std::unique_ptr<Backend>> backends_;
  std::atomic<size_t> next_backend_ = 0;
};

}  // namespace reprise::cli
