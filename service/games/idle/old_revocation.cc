#include "service/games/idle/old_revocation.h"

#include <algorithm>

#include "service/games/idle/save_view.h"

namespace reprise::dealings {

Status trim_old_revocation(const Runner& runner, SentCommand& sent) {
  if (!is_from_first_release(sent) ||
      alternative_in(kTypeOf<idle::Command>, sent.command.data) != "revoke")
    return {};
  // The rules say what it finds, on a copy.
  std::string told;
  Runner trial = runner;
  trial.record_to(nullptr);
  trial.listen({Listening::kNotable, [&](Tick /*tick*/, std::string_view event) {
                  if (alternative_in(kTypeOf<idle::Event>, event) == "revoked") told = event;
                }});
  REPRISE_TRY(trial.offer(sent.command.data, Issuer::kServer));
  if (told.empty()) return {};

  REPRISE_LET(const ContentRef content, content_of(*runner.pack()));
  REPRISE_LET(const idle::Event event, decode<idle::Event>(told, content->catalog));
  const auto& revoked = std::get<idle::Revoked>(event);
  if (!revoked.owed) return {};
  REPRISE_LET(idle::Command command, decode<idle::Command>(sent.command.data, content->catalog));
  auto& goods = std::get<idle::Revoke>(command);
  goods.items = revoked.items;
  goods.coins = revoked.coins;
  for (const idle::WareId lacking : revoked.owed->wares) {
    const auto found = std::ranges::find(goods.wares, lacking);
    if (found != goods.wares.end()) goods.wares.erase(found);
  }
  sent.command.data = encode(command, content->catalog);
  return {};
}

}  // namespace reprise::dealings
