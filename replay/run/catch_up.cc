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
  REPRISE_LET(const int64_t lost, past_cap(runner, now));
  spill(runner, lost);
  CaughtUp caught;
  if (runner.info().clock != Clock::kAlwaysOn) {
    caught.lost_ms = lost;
    caught.text = "Nothing happens in this game while nobody plays.\n";
    return caught;
  }

  const Runner before = runner;
  std::vector<LoggedEvent> notable;
  runner.listen({Listening::kNotable, [&](Tick tick, std::string_view event) {
                   notable.push_back({tick, {std::string(event)}});
                 }});
  const Status ran = runner.run_to(last_tick_by(runner, now));
  runner.listen({});
  REPRISE_TRY(ran);

  caught.ticks = runner.tick() - before.tick();
  if (runner.rules().description().recap != nullptr) {
    REPRISE_LET(RecapReply recap, runner.live().recap(before.live(), notable));
    caught.recap = std::move(recap.data);
    caught.text = std::move(recap.text);
  }
  caught.add_loss(lost, ticks_to_millis(runner.info(), caught.ticks));
  return caught;
}

}  // namespace reprise
