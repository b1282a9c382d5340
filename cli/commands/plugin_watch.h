// Has a server look for new plug-ins. It has a thread of its own, since a bad one may take seconds
// to fail. An activation has it look too, so it must outlive the server.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "cli/app.h"
#include "service/rpc/monitor.h"

namespace reprise::cli {

class PluginWatch {
 public:
  PluginWatch(App& app, Monitor& monitor);

  // Without waiting for the next look, and at those that were refused too.
  void look_now();

 private:
  void watch(const std::stop_token& stop);
  // Under `looking_`.
  void look(bool at_once);
  Status check_files(std::string_view game);

  App& app_;
  Monitor& monitor_;
  std::mutex looking_;
  std::mutex mutex_;
  std::condition_variable_any asked_;
  bool is_asked_ = false;
  std::jthread thread_;
};

}  // namespace reprise::cli
