// keygen and check-seal.
#include <filesystem>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"
#include "service/simulator/convert.h"

namespace reprise::cli {
namespace {

struct KeygenCommand : AppCommand {
  static constexpr Help kHelp = {"keygen", "Make a key for seals", "keygen -o season1.key"};

  std::string path;

  void add_flags(Flags& flags) override {
    flags.output(path, "FILE", "The secret key; the public key goes in FILE.pub").required();
  }

  Result<Exit> run(App& app) override {
    const std::string public_path = path + ".pub";
    std::error_code unknown;
    if (std::filesystem::exists(path, unknown) || std::filesystem::exists(public_path, unknown)) {
      return fail(path, ": it or its .pub exists, and a key is never overwritten");
    }
    const KeyFiles key = generate_key();
    Outputs outputs;
    REPRISE_TRY(outputs.add(path, key.secret, OutputFile::kPrivate));
    REPRISE_TRY(outputs.add(public_path, key.public_key));
    REPRISE_TRY(outputs.commit());
    Json json = Json::object();
    json.add("keyId", Json::string(key.key_id));
    app.json()
        ? print_line(json)
        : say("key ", key.key_id, ": keep ", path, " secret, and give ", public_path, " to anyone");
    return Exit::kDone;
  }
};

Result<bool> is_sealed(const App& app, std::string bytes) {
  if (is_replay(bytes)) {
    REPRISE_LET(const ReplayFile file, ReplayFile::open(bytes));
    REPRISE_TRY(file.require_whole());
    REPRISE_LET(const Rules* rules, app.library().rules(file.header().start.game));
    // A sealed first save says nothing of who made the rest.
    return file.seal() ? app.sim.keys.check(*rules, file) : false;
  }
  REPRISE_LET(const v1::Payload payload, payload_of(std::move(bytes)));
  REPRISE_LET(const Save save, save_from(app.library(), payload));
  REPRISE_LET(const Rules* rules, app.library().rules(save.game));
  return app.sim.keys.check(*rules, save);
}

Result<Exit> check_seal(const App& app, const std::string& path) {
  REPRISE_LET(std::string bytes, read_file(path));
  const Result<bool> sealed = is_sealed(app, std::move(bytes));
  if (!sealed && sealed.error().code != ErrorCode::kUnproven)
    return at<Exit>(Failure(sealed.error()), path);
  const bool holds = sealed.value_or(false);
  std::string finding = holds ? "sealed by a trusted key" : "it has no seal";
  if (!sealed) finding = sealed.error().message;
  Json json = Json::object();
  json.add("file", Json::string(path));
  json.add("sealed", Json::boolean(holds));
  json.add("message", Json::string(finding));
  app.json() ? print_line(json) : say(path, ": ", finding);
  return holds ? Exit::kDone : Exit::kRejected;
}

struct CheckSealCommand : AppCommand {
  static constexpr Help kHelp = {"check-seal",
                                 "Check who issued saves or replays, with a public key alone",
                                 "check-seal hero.save --trust season1.key.pub"};

  std::vector<std::string> files;
  KeyFlags keys;

  void add_flags(Flags& flags) override {
    flags.texts("FILE", files, "", "Saves or replays").required();
    flags.texts("--trust", keys.trusted_keys, "FILE", "A public key").required();
  }

  [[nodiscard]] Needs needs() const override { return {keys}; }

  Result<Exit> run(App& app) override {
    return judge_each(app, files, [&](const std::string& path) { return check_seal(app, path); });
  }
};

}  // namespace

void add_seal_commands(CommandTree& program) {
  program.add<KeygenCommand>();
  program.add<CheckSealCommand>();
}

}  // namespace reprise::cli
