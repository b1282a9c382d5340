#include "cli/io/viewer.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <filesystem>

#include "cli/io/plugins.h"
#include "service/rpc/crypto.h"
#include "sim/games/builtin.h"

namespace reprise::cli {
namespace {

constexpr std::string_view kAttachmentsTag = R"(<script id="attachments" type="application/json">)";

Json pack_attachment(const Pack& pack) {
  Json json = Json::object();
  json.add("game", Json::string(pack.rules.info().name));
  Json& files = json.add("files", Json::array());
  for (const ContentFile& file : pack.files)
    files.items.push_back(attachment(file.name, file.data.data));
  return json;
}

bool has_bundle(const Rules* rules) { return !rules->description().bundle_hash.empty(); }

// Every version of these games, since a replay may move from one to the next, and no other game.
Result<Json> script_attachments(const App& app, const std::set<std::string>& games) {
  Json scripts = Json::array();
  std::set<std::string> attached;
  for (const std::string& path : app.plugins.paths()) {
    if (!is_script(path)) continue;
    REPRISE_LET(const std::string bundle, read_file(path));
    const std::string hash = file_hash(bundle);
    const bool is_needed = std::ranges::any_of(app.library().games(), [&](const Rules* rules) {
      return rules->description().bundle_hash == hash && games.contains(rules->info().name);
    });
    if (is_needed && attached.insert(hash).second)
      scripts.items.push_back(
          attachment(printable(std::filesystem::path(path).filename().native()), bundle));
  }
  return scripts;
}

}  // namespace

Status check_viewable(const App& app, const std::string& game, uint32_t rules_version,
                      bool has_module) {
  const bool built_in = std::ranges::any_of(
      builtin_games(), [&](const GameTable* table) { return table->info.name == game; });
  const Result<const Rules*> rules = app.library().rules(game, rules_version);
  const bool is_scripted = std::ranges::any_of(app.library().versions_of(game), has_bundle);
  if (has_module || built_in || (rules ? has_bundle(*rules) : is_scripted)) return {};
  return fail(quote(game),
              " is not a built-in game; give its bundle with --plugin, or its WebAssembly build "
              "with --module");
}

Json attachment(std::string name, std::string_view bytes) {
  Json json = Json::object();
  json.add("name", Json::string(std::move(name)));
  json.add("data", Json::string(to_base64(bytes)));
  return json;
}

Result<Json> viewer_attachments(const App& app, Json replays, const std::set<std::string>& games,
                                const std::string& module_path) {
  Json json = Json::object();
  json.add("replays", std::move(replays));
  REPRISE_LET(Json scripts, script_attachments(app, games));
  json.add("scripts", std::move(scripts));
  Json& packs = json.add("packs", Json::array());
  for (const PackRef& pack : app.given_packs)
    if (games.contains(pack->rules.info().name)) packs.items.push_back(pack_attachment(*pack));
  if (module_path.empty()) return json;
  REPRISE_LET(const std::string module, read_file(module_path));
  if (!module.starts_with(std::string_view("\0asm", 4)))
    return fail(printable(module_path), ": it is not a WebAssembly module");
  json.add("module", Json::string(to_base64(module)));
  return json;
}

// The viewer must also work as it is, so it cannot be a template.
Result<std::string> viewer_page(const Json& attachments) {
  const std::optional<std::string> path = find_shipped_file("viewer.html");
  if (!path) {
    return fail_with(
        ErrorCode::kUnavailable,
        "this build has no viewer yet; `scripts/web` makes it, as does `scripts/run view`");
  }
  REPRISE_LET(std::string page, read_file(*path));
  // HTML's escapes mean nothing in a script. With no `<` in it, a file's name cannot end the
  // element.
  const std::string text = absl::StrReplaceAll(print_json(attachments), {{"<", "\\u003c"}});
  const std::string empty = cat(kAttachmentsTag, "{}</script>");
  if (absl::StrReplaceAll({{empty, cat(kAttachmentsTag, text, "</script>")}}, &page) == 0)
    return fail("viewer.html has no place for attachments");
  return page;
}

}  // namespace reprise::cli
