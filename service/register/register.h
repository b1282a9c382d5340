// The Register service, free of gRPC. Any number of these can share one PostgreSQL.
#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>

#include "reprise/v1/register.pb.h"
#include "service/register/appender.h"
#include "service/register/bundles.h"
#include "service/register/head_cache.h"
#include "service/register/hooks.h"
#include "service/register/packs.h"
#include "service/register/players.h"
#include "service/register/requests.h"
#include "service/register/schema.h"
#include "service/simulator/convert.h"
#include "service/simulator/simulator.h"
#include "service/store/bell.h"

namespace reprise {

inline constexpr int64_t kRequestLifeMs = kDayMs;

struct RegisterOptions {
  int64_t grace_ms = kDayMs;  // How long a replaced pack may still be played under.
  int64_t retention_ms = 0;   // How much history is kept. 0 is all.
  int64_t tolerance_ms = kDefaultToleranceMs;
  size_t head_cache_bytes = size_t{256} << 20U;
  bool plain = false;  // Each commit reads all that it needs and writes alone, as a reference.
};

class Register {
 public:
  // From here on `sim` finds the store's packs too, and the store keeps the packs that `sim` has.
  // Each game of the schema must be given its hooks before any call, as `open_register` does.
  static Result<std::unique_ptr<Register>> open(Simulator& sim, const Connector& connector,
                                                RegisterOptions options = {},
                                                const Schema& schema = {});
  Register(const Register&) = delete;
  Register& operator=(const Register&) = delete;
  ~Register();

  void add_methods(Methods& methods);

  // For rules and packs that are in the simulator's library, or are about to be. It refuses another
  // bundle than the store remembers, and stores the packs that came from folders.
  Status take_in(const Library& library);

  // Before any call. They are first told of any players who are older than the game's tables.
  Status add_hooks(std::string_view game, std::unique_ptr<Hooks> hooks);
  // Null if there are none for this game.
  [[nodiscard]] Hooks* hooks_for(std::string_view game) const;
  [[nodiscard]] bool has_hooks() const { return !hooks_.empty(); }
  // All that is wrong in the boards' counts, the record of mail and the games' own tables, in one
  // snapshot.
  Result<std::vector<std::string>> audit_game_tables();

  // Whether the store can be written now, and its tables are still as they were opened.
  Status probe();

  // Settles the log, forgets old request ids and prunes old history, a bounded amount at a time,
  // and says whether more is due. It does nothing while another replica is at it.
  Result<bool> do_housekeeping();

  // Settles the oldest tails, of at least so many players if there are that many.
  Status settle(int64_t players);
  Status settle_all() { return settle(kMaxInt64); }

  // Whether this replica has these rules, as the store remembers them. If not, it is kUnavailable:
  // the request is sound, and a device must keep its log for another replica or a later time. So it
  // is not for use within a transaction, where that code means that the store has failed.
  [[nodiscard]] Status check_playable(std::string_view game, uint32_t rules_version) const;

  // Loads a stored save under its own pack.
  [[nodiscard]] Result<Runner> load(Save& save, const Budget& budget,
                                    Reading::Parts wanted = 0) const;
  // Fills in a reply's head, sealed if the server has a key.
  // The state is left out if `known_hash` is its hash.
  Status put_head(Save save, const PayloadWriter& payloads, const Call& call, v1::Head& head,
                  std::string_view known_hash = {}) const;
  void put_commands(std::string_view game, std::span<const Queued> queue,
                    const PayloadWriter& payloads, Repeated<v1::QueuedCommand>& commands) const;

  Simulator& sim;
  const std::unique_ptr<Store> store;
  const RegisterOptions options;
  mutable Bundles bundles;
  HeadCache heads;
  Appender appender;
  Bell bell;                        // Its topics are the ids of rooms.
  std::atomic<int64_t> logged = 0;  // How many records this process may have added to the log.
  // By the hash of a room's id. They only spare a busy room's writes from racing each other.
  std::array<std::mutex, 1024> room_locks;
  // Is told why rules failed in a room, which its callers are not. It is set before any call.
  std::function<void(const std::string& fault)> report_room_fault;

 private:
  Register(Simulator& simulator, std::unique_ptr<Store> opened, const Connector& connector,
           RegisterOptions given);
  Status tell_of_earlier_players(Sql& sql, std::string_view game);

  PackCache packs_;
  bool writes_ = false;
  TableVersions versions_;
  std::map<std::string, std::unique_ptr<Hooks>, std::less<>> hooks_;
};

// What a game's new players and rooms start on.
struct StartingPack {
  PackRef pack;
  HeadContext context;
  bool is_pinned = false;
};

// With `writes`, the store remembers the bundle of its rules.
Result<StartingPack> starting_pack(Register& reg, const std::string& game, int64_t now,
                                   bool writes);

// A page of a listing. Its token is the last number that the page before held.
struct Page {
  int64_t after = 0;
  int64_t size = 0;

  static Result<Page> of(std::string_view token, int32_t size);
};

namespace rpc {

Status create_player(Register& reg, const v1::CreatePlayerRequest& request,
                     v1::CreatePlayerResponse& reply, const Call& call);
Status import_players(Register& reg, const v1::ImportPlayersRequest& request,
                      v1::ImportPlayersResponse& reply, const Call& call);
Status get_save(Register& reg, const v1::GetSaveRequest& request, v1::GetSaveResponse& reply,
                const Call& call);
Status hide_player(Register& reg, const v1::HidePlayerRequest& request,
                   v1::HidePlayerResponse& reply, const Call& call);
Status list_hidings(Register& reg, const v1::ListHidingsRequest& request,
                    v1::ListHidingsResponse& reply, const Call& call);
Status delete_player(Register& reg, const v1::DeletePlayerRequest& request,
                     v1::DeletePlayerResponse& reply, const Call& call);

Status commit_save(Register& reg, const v1::CommitSaveRequest& request,
                   v1::CommitSaveResponse& reply, const Call& call);
QuickWay quick_way_to_commit(Register& reg);
Status batch_commit_saves(Register& reg, const v1::BatchCommitSavesRequest& request,
                          v1::BatchCommitSavesResponse& reply, const Call& call);
Status catch_up_player(Register& reg, const v1::CatchUpRequest& request, v1::CatchUpResponse& reply,
                       const Call& call);

Status send_server_command(Register& reg, const v1::SendServerCommandRequest& request,
                           v1::SendServerCommandResponse& reply, const Call& call);
Status restore_player(Register& reg, const v1::RestorePlayerRequest& request,
                      v1::RestorePlayerResponse& reply, const Call& call);

Status put_content(Register& reg, const v1::PutContentRequest& request,
                   v1::PutContentResponse& reply, const Call& call);
Status get_content(Register& reg, const v1::GetContentRequest& request,
                   v1::GetContentResponse& reply, const Call& call);
Status activate_content(Register& reg, const v1::ActivateContentRequest& request,
                        v1::ActivateContentResponse& reply, const Call& call);
Status list_activations(Register& reg, const v1::ListActivationsRequest& request,
                        v1::ListActivationsResponse& reply, const Call& call);
Status cancel_activation(Register& reg, const v1::CancelActivationRequest& request,
                         v1::CancelActivationResponse& reply, const Call& call);

Status list_roster(Register& reg, const v1::ListPlayersRequest& request,
                   v1::ListPlayersResponse& reply, const Call& call);
Status move_players(Register& reg, const v1::MovePlayersRequest& request,
                    v1::MovePlayersResponse& reply, const Call& call);

Status list_server_commands(Register& reg, const v1::ListServerCommandsRequest& request,
                            v1::ListServerCommandsResponse& reply, const Call& call);
Status list_history(Register& reg, const v1::ListHistoryRequest& request,
                    v1::ListHistoryResponse& reply, const Call& call);
Status list_failed_claims(Register& reg, const v1::ListFailedClaimsRequest& request,
                          v1::ListFailedClaimsResponse& reply, const Call& call);
Status get_board(Register& reg, const v1::GetBoardRequest& request, v1::GetBoardResponse& reply,
                 const Call& call);
Status get_standings(Register& reg, const v1::GetStandingsRequest& request,
                     v1::GetStandingsResponse& reply, const Call& call);

}  // namespace rpc
}  // namespace reprise
