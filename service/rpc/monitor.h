// Logs, as lines of JSON on standard error, and Prometheus metrics.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "service/rpc/dispatcher.h"

namespace reprise {

class Monitor {
 public:
  // `level` is debug, info, warn, error or off. With no `metrics_address`, none are served.
  static Result<std::unique_ptr<Monitor>> start(const std::string& level,
                                                const std::string& metrics_address);
  virtual ~Monitor() = default;

  // Neither a request nor a token is ever logged.
  virtual void observe(const CallRecord& call) = 0;
  virtual void note(std::string_view event, std::string_view detail) = 0;
  virtual void warn(std::string_view event, std::string_view detail) = 0;
  // Each logs only a change.
  virtual void report_store(const Status& status) = 0;
  virtual void report_housekeeping(const Status& status) = 0;
};

}  // namespace reprise
