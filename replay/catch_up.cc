#include "replay/catch_up.h"

#include <vector>

#include "replay/clock.h"

namespace reprise {

Result<CaughtUp> catch_up(Runner& runner, int64_t now) {
  const GameTable& table = runner.table();
  CaughtUp caught{.lost_ms = spill_past_cap(runner, now)};
  if (table.info.clock != Clock::kAlwaysOn) {
    caught.text = "Nothing happens in this game while nobody plays.\n";
    return caught;
  }

  const Object before(table.state, runner.subject().state);
  const Tick from = runner.tick();
  std::vector<Object> events;
  std::vector<HeardEvent> heard;
  auto hear = [&](Tick tick, const void* event) {
    heard.push_back({tick.count, events.emplace_back(table.event, event).get()});
  };
  runner.listen(listener_for(Listening::kNotable, hear));
  const Status ran = runner.run_to(last_tick_by(runner, now));
  runner.listen({});
  REPRISE_TRY(ran);

  caught.ticks = runner.tick() - from;
  if (table.recap != nullptr) {
    Object recap(table.recap_data);
    table.recap(runner.content(), {before.get(), from.count}, runner.subject(), heard.data(),
                heard.size(), recap.get(), Output::into(caught.text));
    caught.recap = recap.encode(runner.pack()->catalog);
  }
  if (caught.lost_ms > 0) {
    caught.text +=
        cat("Another ", format_duration(caught.lost_ms), " away was past the cap of ",
            format_duration(ticks_to_millis(table.info, caught.ticks)), ", and earned nothing.\n");
  }
  return caught;
}

}  // namespace reprise
