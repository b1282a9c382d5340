// What every command works with: its options, the games, and somewhere to send requests.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cli/commands.h"
#include "cli/io/files.h"
#include "cli/options.h"
#include "service/games/idle/dealings.h"
#include "service/register/register.h"
#include "service/rpc/server.h"
#include "service/simulator/simulator.h"

namespace reprise::cli {

// A field of a request, and the file that it was read from.
struct Source {
  std::string_view field;
  std::string_view path;
};

class App {
 public:
  explicit App(const Options& given);
  Status start();

  const Options& options;
  Simulator sim;
  std::unique_ptr<Register> reg;       // If there is a store.
  std::unique_ptr<Dealings> dealings;  // Likewise.
  std::vector<PackRef> given_packs;    // One for each --content.
  Methods methods;
  WorkerPool pool;

  [[nodiscard]] const Library& library() const { return sim.library; }
  [[nodiscard]] Budget budget() const { return {{}, sim.most_ticks, options.plain}; }

  // Sends a request here or to a server, in turn if there are several. An error about one of the
  // request's fields names its file instead.
  template <class Response>
  Result<Response> call(const Message& request, std::initializer_list<Source> sources = {}) {
    Response response;
    REPRISE_TRY(call(request, response, sources));
    return response;
  }
  Status call(const Message& request, Message& response, std::initializer_list<Source> sources = {},
              const ByteSource* replay = nullptr);

  // --store-timeout, if it was given, takes the place of the one in `usual`.
  [[nodiscard]] Result<Connector> connector(const std::string& url, StoreOptions usual) const;
  Status open_register(const std::string& url, StoreOptions usual);
  [[nodiscard]] Result<Tls> read_tls() const;

  // The rules that a reply's save is under.
  [[nodiscard]] Result<const Rules*> rules_of(const v1::Payload& save) const;
  // Stages a reply's save, as JSON if the name ends in .json.
  Status add_save(Outputs& outputs, const std::string& path, const v1::Payload& save) const;

  // The pack in a folder, under the newest rules of the game that it looks like.
  [[nodiscard]] Result<PackRef> read_pack(const std::string& folder) const;

  // Sets the request's `record` if --replay was given.
  template <class Request>
  void ask_for_replay(Request& request) const {
    if (!options.replay.empty()) set_recording(*request.mutable_record());
  }

 private:
  Status add_content(const std::string& folder);
  Status load_keys();
  Status connect_servers();
  void set_recording(v1::RecordOptions& record) const;

  std::vector<std::unique_ptr<Backend>> backends_;
  std::atomic<size_t> next_backend_ = 0;
};

// A file as a payload: JSON if it is text, and otherwise bytes.
Result<v1::Payload> payload_of(std::string file);
Result<v1::Payload> read_payload(const std::string& path);
// A log is text unless it is plainly the bytes of a CommandLog.
Result<v1::Payload> read_log(const std::string& path);
// An argument that is JSON itself, or else names a file.
Result<std::string> inline_or_file(const std::string& argument);

// Judges each file of the command line, whatever became of the others, and gives the worst outcome.
Exit judge_each(const App& app, const std::function<Result<Exit>(const std::string&)>& judge);

// Each sets a request's clock for a claim whose time of arrival is not known, and moves no epoch.
// The first allows any tick, and the second any up to the present.
void leave_clock_untested(v1::VerifySaveRequest& request);
void bound_by_present(v1::VerifySaveRequest& request, int64_t tolerance_ms = kDefaultToleranceMs);

inline Tick as_tick(uint64_t flag) { return Tick{static_cast<int64_t>(flag)}; }

}  // namespace reprise::cli
