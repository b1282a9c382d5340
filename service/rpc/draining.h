// Stopping a gRPC server as soon as its real work is done. Left to itself, it also waits for what
// never ends: those who watch its health, streams of reflection, and clients that are not
// listening.
#pragma once

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/grpcpp.h>

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

namespace reprise {

// As the server's ContextAllocator, it learns when each call is wholly over.
class Draining final : public grpc::ContextAllocator {
 public:
  // A stop waits for this call.
  static void wait_for(grpc::CallbackServerContext* context) {
    static_cast<Context*>(context)->count();
  }

  void stop(grpc::Server& server, std::chrono::seconds longest) const {
    // Long enough for news to reach a client, and for a call that has arrived to be counted.
    constexpr std::chrono::milliseconds kQuiet(100);
    server.GetHealthCheckService()->Shutdown();
    // gRPC cancels a call that arrives as it stops, so those who watch are first let turn away.
    std::this_thread::sleep_for(kQuiet);
    const std::future<void> stopped = std::async(
        std::launch::async, [&] { server.Shutdown(std::chrono::system_clock::now() + longest); });
    for (bool was_quiet = calls_ == 0; stopped.wait_for(kQuiet) == std::future_status::timeout;) {
      const bool is_quiet = calls_ == 0;
      if (std::exchange(was_quiet, is_quiet) && is_quiet)
        grpc_server_cancel_all_calls(server.c_server());
    }
  }

  grpc::CallbackServerContext* NewCallbackServerContext() override { return new Context(calls_); }
  // For a method that is not served. gRPC would otherwise have us release a context of its own.
  grpc::GenericCallbackServerContext* NewGenericCallbackServerContext() override {
    return new grpc::GenericCallbackServerContext();
  }
  void Release(grpc::CallbackServerContext* context) override { delete context; }
  void Release(grpc::GenericCallbackServerContext* context) override { delete context; }

 private:
  class Context final : public grpc::CallbackServerContext {
   public:
    explicit Context(std::atomic<int64_t>& calls) : calls_(calls) {}
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() override {
      if (is_counted_) --calls_;
    }

    void count() {
      is_counted_ = true;
      ++calls_;
    }

   private:
    std::atomic<int64_t>& calls_;
    bool is_counted_ = false;
  };

  std::atomic<int64_t> calls_ = 0;
};

}  // namespace reprise
