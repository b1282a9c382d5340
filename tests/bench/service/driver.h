// A client that keeps a server on loopback busy, and a bare echo to measure the server against.
#pragma once

#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <latch>
#include <span>
#include <string>
#include <vector>

namespace reprise::bench {

using Steady = std::chrono::steady_clock;

class Echo final : public grpc::CallbackGenericService {
  struct Reactor final : grpc::ServerGenericBidiReactor {
    Reactor() { StartRead(&bytes); }
    void OnReadDone(bool ok) override {
      ok ? StartWriteAndFinish(&bytes, {}, grpc::Status::OK) : Finish(grpc::Status::CANCELLED);
    }
    void OnDone() override { delete this; }
    grpc::ByteBuffer bytes;
  };
  grpc::ServerGenericBidiReactor* CreateReactor(
      grpc::GenericCallbackServerContext* /*context*/) override {
    return new Reactor();
  }
};

struct Measured {
  double rate = 0;
  double p50_ms = 0;
  double p99_ms = 0;
  double cpu_us = 0;  // For each call, the client's share included.
};

// Sends `count` requests, going round the list, with some always in flight.
class Driver {
 public:
  Driver(const std::string& address, const std::string& method,
         std::span<const std::string> requests, size_t count, size_t in_flight)
      : stub_(channel_to(address)),
        method_("/reprise.v1." + method),
        requests_(requests),
        millis_(count),
        slots_(in_flight),
        idle_(static_cast<ptrdiff_t>(in_flight)) {}

  Measured run() {
    const Steady::time_point began = Steady::now();
    const std::clock_t cpu = std::clock();
    for (Slot& slot : slots_) send(slot);
    idle_.wait();
    const double seconds = std::chrono::duration<double>(Steady::now() - began).count();
    if (failures_ > 0) throw std::runtime_error(method_ + " failed");
    std::ranges::sort(millis_);
    const auto count = static_cast<double>(millis_.size());
    return {count / seconds, millis_[millis_.size() / 2], millis_[millis_.size() * 99 / 100],
            static_cast<double>(std::clock() - cpu) * 1e6 / CLOCKS_PER_SEC / count};
  }

 private:
  static std::shared_ptr<grpc::Channel> channel_to(const std::string& address) {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  }

  struct Slot {
    std::unique_ptr<grpc::ClientContext> context;
    grpc::ByteBuffer request;
    grpc::ByteBuffer reply;
  };

  void send(Slot& slot) {
    const size_t index = next_++;
    if (index >= millis_.size()) {
      idle_.count_down();
      return;
    }
    const std::string& bytes = requests_[index % requests_.size()];
    const grpc::Slice slice(bytes.data(), bytes.size(), grpc::Slice::STATIC_SLICE);
    slot.request = grpc::ByteBuffer(&slice, 1);
    slot.context = std::make_unique<grpc::ClientContext>();
    stub_.UnaryCall(slot.context.get(), method_, {}, &slot.request, &slot.reply,
                    [this, &slot, index, sent = Steady::now()](const grpc::Status& status) {
                      millis_[index] =
                          std::chrono::duration<double, std::milli>(Steady::now() - sent).count();
                      if (!status.ok()) ++failures_;
                      send(slot);
                    });
  }

  grpc::GenericStub stub_;
  std::string method_;
  std::span<const std::string> requests_;
  std::vector<double> millis_;
  std::vector<Slot> slots_;
  std::latch idle_;
  std::atomic<size_t> next_ = 0;
  std::atomic<size_t> failures_ = 0;
};

}  // namespace reprise::bench
