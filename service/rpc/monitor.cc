#include "service/rpc/monitor.h"

#include <google/protobuf/descriptor.h>
#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <map>
#include <mutex>

#include "reprise/v1/register.pb.h"
#include "sim/kernel/base/json.h"

namespace reprise {
namespace {

using Level = spdlog::level::level_enum;

using google::protobuf::MethodDescriptor;

// The verdict of any reply that has one.
std::string verdict_in(const Message& response) {
  const google::protobuf::FieldDescriptor* field =
      response.GetDescriptor()->FindFieldByName("verdict");
  if (field == nullptr || response.GetReflection()->GetEnumValue(response, field) == 0) return "";
  return std::string(response.GetReflection()->GetEnum(response, field)->name());
}

Level level_of(const CallRecord& call) {
  // What support does is rare, and is what someone will ask about later.
  if (call.status) return call.method.roles == kSupport ? Level::info : Level::debug;
  switch (call.status.error().code) {
    case ErrorCode::kBroken:
    case ErrorCode::kRulesFailed:
    case ErrorCode::kUnavailable: return Level::err;
    case ErrorCode::kUnknownCaller:
    case ErrorCode::kUnproven:
    case ErrorCode::kDamaged: return Level::warn;
    case ErrorCode::kBusy:
    case ErrorCode::kCancelled: return Level::debug;
    default: return Level::info;
  }
}

class LiveMonitor final : public Monitor {
 public:
  explicit LiveMonitor(Level level) {
    log_.set_level(level);
    log_.set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)",
                     spdlog::pattern_time_type::utc);
  }

  Status expose(const std::string& address) {
    try {
      exposer_.emplace(address, 1);
    } catch (const std::exception&) {
      return fail_with(ErrorCode::kUnavailable, "cannot serve metrics on ", quote(address),
                       ": the address is in use, or is not this machine's");
    }
    exposer_->RegisterCollectable(registry_);
    note("metrics",
         cat(address.substr(0, address.rfind(':')), ':', exposer_->GetListeningPorts().front()));
    return {};
  }

  void observe(const CallRecord& call) override {
    const Level level = level_of(call);
    if (!exposer_ && !log_.should_log(level)) return;
    const MethodDescriptor& method = *call.method.descriptor;
    const int code = call.status ? 0 : status_code(call.status.error().code);
    const std::string verdict = call.response == nullptr ? "" : verdict_in(*call.response);
    if (exposer_) {
      const Series& series = series_for(method, code, verdict);
      series.calls->Increment();
      series.seconds->Observe(std::chrono::duration<double>(call.took).count());
      if (const auto* batch = dynamic_cast<const v1::BatchCommitSavesResponse*>(call.response))
        count_commits(*batch);
    }
    if (!log_.should_log(level)) return;
    Json line = Json::object();
    line.add("event", Json::string("call"));
    line.add("method", Json::string(std::string(method.name())));
    line.add("caller", Json::string(std::string(call.caller)));
    line.add("code", Json::number(code));
    line.add(
        "micros",
        Json::number(std::chrono::duration_cast<std::chrono::microseconds>(call.took).count()));
    if (!verdict.empty()) line.add("verdict", Json::string(verdict));
    if (!call.status) line.add("error", Json::string(call.status.error().message));
    write(level, line);
  }

  void note(std::string_view event, std::string_view detail) override {
    write(Level::info, event, detail);
  }

  void warn(std::string_view event, std::string_view detail) override {
    write(Level::warn, event, detail);
  }

  void report_store(const Status& status) override {
    store_up_.Set(status ? 1 : 0);
    if (std::exchange(store_was_up_, status.has_value()) == status.has_value()) return;
    write(status ? Level::info : Level::err, status ? "store-up" : "store-down",
          status ? "" : status.error().message);
  }

  void report_housekeeping(const Status& status) override {
    if (std::exchange(housekeeping_was_ok_, status.has_value()) && !status)
      write(Level::warn, "housekeeping-failed", status.error().message);
  }

 private:
  struct Series {
    prometheus::Counter* calls = nullptr;
    prometheus::Histogram* seconds = nullptr;
  };

  // So that a wave of mismatches shows, however the commits are sent.
  void count_commits(const v1::BatchCommitSavesResponse& batch) {
    const MethodDescriptor& method = method_taking(*v1::CommitSaveRequest::descriptor());
    for (const v1::BatchCommitSavesResponse::Result& result : batch.results())
      series_for(method, result.status().code(), verdict_in(result.response())).calls->Increment();
  }

  const Series& series_for(const MethodDescriptor& method, int code, const std::string& verdict) {
    const std::scoped_lock lock(mutex_);
    Series& series = series_[{&method, code, verdict}];
    if (series.calls == nullptr) {
      const prometheus::Labels::value_type named("method", method.name());
      series.calls = &calls_.Add({named, {"code", cat(code)}, {"verdict", verdict}});
      series.seconds =
          &seconds_.Add({named}, prometheus::Histogram::BucketBoundaries{
                                     1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10});
    }
    return series;
  }

  void write(Level level, std::string_view event, std::string_view detail) {
    Json line = Json::object();
    line.add("event", Json::string(std::string(event)));
    line.add("detail", Json::string(std::string(detail)));
    write(level, line);
  }

  // The pattern has opened the object.
  void write(Level level, const Json& line) {
    log_.log(level, spdlog::string_view_t(print_json(line).substr(1)));
  }

  spdlog::logger log_{"reprise", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
  std::shared_ptr<prometheus::Registry> registry_ = std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Counter>& calls_ =
      prometheus::BuildCounter()
          .Name("reprise_calls_total")
          .Help("Calls, by method, gRPC status code and verdict")
          .Register(*registry_);
  prometheus::Family<prometheus::Histogram>& seconds_ =
      prometheus::BuildHistogram()
          .Name("reprise_call_seconds")
          .Help("From arrival to reply, waiting included")
          .Register(*registry_);
  prometheus::Gauge& store_up_ = prometheus::BuildGauge()
                                     .Name("reprise_store_up")
                                     .Help("Whether the store can be written")
                                     .Register(*registry_)
                                     .Add({});
  std::optional<prometheus::Exposer> exposer_;
  std::mutex mutex_;
  std::map<std::tuple<const MethodDescriptor*, int, std::string>, Series> series_;
  bool store_was_up_ = true;
  bool housekeeping_was_ok_ = true;
};

}  // namespace

Result<std::unique_ptr<Monitor>> Monitor::start(const std::string& level,
                                                const std::string& metrics_address) {
  auto monitor = std::make_unique<LiveMonitor>(spdlog::level::from_str(level));
  if (!metrics_address.empty()) REPRISE_TRY(monitor->expose(metrics_address));
  return monitor;
}

}  // namespace reprise
