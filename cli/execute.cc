#include "cli/execute.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <system_error>

#include "cli/io/files.h"
#include "cli/io/print.h"
#include "service/rpc/heap.h"

namespace reprise::cli {
namespace {

// Running out of memory or threads, on whichever thread, is a failure to report and not a crash.
void report_exhaustion() {
  static const std::terminate_handler kUsual = std::get_terminate();
  std::set_terminate([] {
    const auto leave = [](const char* what, const char* why) {
      std::fflush(stdout);
      std::fprintf(stderr, "reprise: %s%s\n", what, why);
      std::_Exit(static_cast<int>(Exit::kFailed));
    };
    try {
      if (const std::exception_ptr thrown = std::current_exception())
        std::rethrow_exception(thrown);
    } catch (const std::bad_alloc&) {
      leave("there is not enough memory for this input", "");
    } catch (const std::system_error& error) {
      leave("the system refused a thread or another resource: ", error.what());
    } catch (...) {
      kUsual();
    }
    kUsual();
  });
}

}  // namespace

Exit execute(Command& command) {
  report_exhaustion();
  keep_freed_memory();
  Result<Exit> exit = command.execute();
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && exit)
    exit = system_failure("write", "standard output");
  if (!exit) complain(exit.error().message);
  return exit.value_or(Exit::kFailed);
}

}  // namespace reprise::cli
