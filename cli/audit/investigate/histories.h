// Where an investigation reads players' histories from: a register, or files.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cli/app.h"
#include "reprise/v1/register.pb.h"

namespace reprise::cli {

// Some of a player's history. A file is one page, with one entry.
struct HistoryPage {
  std::string replay;  // Of all that the entries played.
  Repeated<v1::HistoryEntry> entries;
  // The page's own, for a file. A register gives all of a player's with their first page.
  Repeated<v1::FailedClaim> failed_claims;
  std::string file;        // As in a Bookmark.
  bool is_dated = true;    // If not, its time is when the file was last written.
  bool is_upload = false;  // The replay is a file as it came, and not made from a claim.
};

class Histories {
 public:
  using Visit = std::function<Status(const HistoryPage& page)>;

  virtual ~Histories() = default;

  [[nodiscard]] virtual int64_t player_count() const = 0;
  // Some of the ids that come after `last`, in order. None once there are no more.
  virtual Result<std::vector<std::string>> players_after(const std::string& last) = 0;
  // Gives a player's pages to `visit`, oldest first. Several threads may call at once.
  virtual Status read(const std::string& player, const Visit& visit) = 0;
  // The same, for playing straight through: a replay may have no keyframes and hold no packs, which
  // the app's library then finds.
  virtual Status skim(const std::string& player, const Visit& visit) { return read(player, visit); }
};

// Whether the fault is the register's or the caller's, so that every other player would meet it.
bool stops_everything(const Error& error);

// With no store, has the library ask the server for any pack that it lacks.
void find_packs_on_server(App& app);

// On the app's store, or through its servers. An empty `game` is every game.
Result<std::unique_ptr<Histories>> register_histories(App& app, const std::string& game);

// Of replays and manifests, leaving out the files in `ours`. A case that names no player is the
// history of one who has the case's name.
Result<std::unique_ptr<Histories>> file_histories(App& app, const std::vector<std::string>& paths,
                                                  const std::vector<std::string>& ours);

}  // namespace reprise::cli
