// keygen and check-seal.
#include <filesystem>

#include "cli/app.h"
#include "cli/io/print.h"
#include "service/simulator/convert.h"

namespace reprise::cli {
namespace {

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

}  // namespace

Result<Exit> keygen(App& app) {
  const std::string& path = app.options.output;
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
  app.options.json
      ? print_line(json)
      : say("key ", key.key_id, ": keep ", path, " secret, and give ", public_path, " to anyone");
  return Exit::kDone;
}

Result<Exit> check_seal(App& app) {
  return judge_each(app, [&](const std::string& path) -> Result<Exit> {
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
    app.options.json ? print_line(json) : say(path, ": ", finding);
    return holds ? Exit::kDone : Exit::kRejected;
  });
}

}  // namespace reprise::cli
