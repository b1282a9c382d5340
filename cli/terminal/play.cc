// play.
#include "cli/terminal/play.h"

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/payloads.h"

namespace reprise::cli {
namespace {

struct PlayCommand : AppCommand {
  static constexpr Help kHelp = {
      "play", "Play a game; it is always recorded, and resumes from its save", "play mossvale"};

  PlayOptions options;

  void add_flags(Flags& flags) override {
    declare_game(flags, options.game);
    flags.text("--save", options.save, "SAVE",
               "The save to resume and to write [GAME.save], or a typed game's folder of slots "
               "[GAME-saves]");
    flags.text("--assets", options.assets, "DIR", "Your own sprites and sounds, for a typed game");
    flags.text(
        "--sound-player", options.sound_player, "PROGRAM",
        "What plays its sounds, with any arguments; {file}, {volume} and {gain} are filled in");
    flags.number("--seed", options.seed, 0, kMaxUint64, "The seed of a new game [drawn at random]");
    flags.text("--setup", options.setup, "FILE", "The Setup of a new game, as JSON");
    flags.text("--replay", options.replay, "FILE",
               "The replay to write [GAME-N.replay, for the first free N]");
  }

  Result<Exit> run(App& app) override {
    REPRISE_LET(const Rules* const rules, app.library().rules(options.game));
    if (rules->description().takes_typed_lines) return play_typed(app, options);
    return play_by_keys(app, options);
  }
};

}  // namespace

Result<v1::Payload> new_game(App& app, const PlayOptions& options) {
  v1::NewSaveRequest request;
  request.set_game(options.game);
  if (options.seed) request.set_seed(*options.seed);
  if (!options.setup.empty()) {
    REPRISE_LET(*request.mutable_setup(), inline_or_file_payload(options.setup));
  }
  return app.call<v1::NewSaveResponse>(request, {{"setup", options.setup}})
      .map(&v1::NewSaveResponse::save);
}

void add_play_command(CommandTree& program) { program.add<PlayCommand>(); }

}  // namespace reprise::cli
