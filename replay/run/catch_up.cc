#include "replay/run/catch_up.h"

#include <vector>

#include "replay/run/clock.h"

namespace reprise {

void CaughtUp::add_loss(int64_t ms, int64_t cap_ms) {
  lost_ms += ms;
  if (ms > 0 && cap_ms > 0)
    text += cat("Another ", format_duration(ms), " away was past the cap of ",
                format_duration(cap_ms), ", and earned nothing.\n");
}

Result<CaughtUp> catch_up(Runner& runner, int64_t now) {
  const GameTable& table = runner.table();
  const int64_t lost = spill(runner, past_cap(runner, now));
  CaughtUp caught;
  if (table.info.clock != Clock::kAlwaysOn) {
    caught.lost_ms = lost;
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
  caught.add_loss(lost, ticks_to_millis(table.info, caught.ticks));
  return caught;
}

}  // namespace reprise
