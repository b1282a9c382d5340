#include "cli/games/ring/demo.h"

#include "cli/games/ring/draw_bout.h"
#include "replay/file/playback.h"
#include "service/games/ring/bout_message.h"
#include "sim/games/ring/game.h"

namespace reprise::cli {
namespace {

// The blows as this process makes them from the replay alone.
Result<v1::ResolveBoutResponse> fight_again(const Library& library, std::string_view bytes) {
  REPRISE_LET(const ReplayFile file, ReplayFile::open(bytes));
  const Budget budget;
  REPRISE_LET(Playback playback, Playback::begin({file, library, budget}));
  std::vector<std::string> events;
  playback.runner().listen({Listening::kAll, [&](Tick /*tick*/, std::string_view event) {
                              events.emplace_back(event);
                            }});
  REPRISE_TRY(playback.play_to(file.last_tick()));
  v1::ResolveBoutResponse bout;
  for (const std::string& event_bytes : events) {
    REPRISE_LET(const auto event, decode<ring::Event>(event_bytes));
    put_blow(std::get<ring::Blow>(event), *bout.add_blows());
  }
  REPRISE_LET(const std::string state_bytes, playback.runner().state_bytes());
  REPRISE_LET(const auto state, decode<ring::State>(state_bytes));
  put_outcome(state.caller.fighter, state.called.fighter, ring::outcome(state), bout);
  return bout;
}

v1::ResolveBoutRequest demo_bout(const Demo& demo) {
  v1::ResolveBoutRequest request;
  if (demo.rivals) {
    *request.mutable_caller_save() = demo.rivals->first;
    *request.mutable_called_save() = demo.rivals->second;
  } else {
    *request.mutable_caller() = fighter_message(
        {.attack = 15, .strength = 9, .defence = 8, .swing_ticks = 30, .max_hp = 10});
    *request.mutable_called() = fighter_message(
        {.attack = 13, .strength = 11, .defence = 7, .swing_ticks = 36, .max_hp = 11});
  }
  request.set_seed(42);
  request.mutable_record();
  return request;
}

}  // namespace

Status show_ring_demo(Demo& demo) {
  demo.heading(demo.rivals ? demo.rivals->description : "Two fighters", " meet in the ring");
  REPRISE_LET(const auto bout, demo.call<v1::ResolveBoutResponse>(demo_bout(demo)));
  const std::string& path = demo.replay_path;
  REPRISE_TRY(write_file(path, bout.replay()));
  say(describe_ending(bout));
  say("its replay is ", path, ", ", counted(static_cast<int64_t>(bout.replay().size()), "byte"));

  demo.heading("The replay is run again, and drawn");
  v1::CheckReplayRequest check;
  REPRISE_LET(*check.mutable_replay(), read_file(path));
  REPRISE_LET(const auto checked, demo.call<v1::CheckReplayResponse>(check));
  REPRISE_TRY(
      Demo::expect(checked.verdict() == v1::REPLAY_VERDICT_ACCEPTED, "the replay did not hold"));
  say("every hash holds; final state ", checked.state_hash());
  REPRISE_LET(const v1::ResolveBoutResponse again, fight_again(demo.library, check.replay()));
  draw_bout(again);
  say("\nNext: `reprise watch ", path, "`, `reprise play mossvale` or `reprise --help`.");
  return {};
}

}  // namespace reprise::cli
