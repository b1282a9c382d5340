#include "cli/io/how_made.h"

#include "cli/io/replay_dates.h"
#include "service/simulator/wall_clock.h"

namespace reprise::cli {
namespace {

// A password may come before the host, or among the parameters.
std::string without_secrets(std::string_view url) {
  if (url.empty() || url.starts_with("sqlite:")) return std::string(url);
  const size_t parameters = std::min(url.find('?'), url.size());
  const size_t at_sign = url.rfind('@');
  const size_t host = at_sign == std::string_view::npos ? url.find("//") + 2 : at_sign + 1;
  return host < parameters ? cat("postgresql://", url.substr(host, parameters - host))
                           : "PostgreSQL";
}

std::string trusted_keys(const App& app) {
  if (!app.needs().remote.servers.empty()) return "the server's own";
  if (app.sim.keys.empty()) return "none";
  return cat(join(app.sim.keys.trusted_ids(), ", "),
             app.needs().keys.require_seals ? "; seals were required" : "",
             app.needs().keys.seal_unproven ? "; unsealed saves were taken on trust" : "");
}

}  // namespace

Json how_made(const App& app, const std::vector<Particular>& own) {
  Json made = Json::array();
  const auto add = [&](const std::string& label, const std::string& text) {
    if (text.empty()) return;
    Json& row = made.items.emplace_back(Json::object());
    row.add("label", Json::string(label));
    row.add("text", Json::string(text));
  };
  add("Made", date_text(wall_clock() / 1000 * 1000));
  add("By", "reprise " REPRISE_VERSION);
  add("Store", without_secrets(app.needs().store.url));
  add("Server", join(app.needs().remote.servers, ", "));
  for (const auto& [label, text] : own) add(label, text);
  for (size_t i = 0; i < app.given_packs.size(); ++i)
    add("Content", cat(app.options.content[i], " (", app.given_packs[i]->hash, ')'));
  add("Plug-ins", join(app.options.plugins, ", "));
  if (app.options.max_ticks) add("Most ticks", with_commas(app.options.max_ticks->count));
  add("Keys trusted", trusted_keys(app));
  return made;
}

}  // namespace reprise::cli
