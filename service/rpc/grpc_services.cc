// It registers handlers just as generated stubs do. gRPC's generic service would hide the methods
// from reflection, and make every unary call a stream.
#include "service/rpc/grpc_services.h"

#include <google/protobuf/descriptor.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/support/message_allocator.h>

#include <atomic>
#include <deque>
#include <map>

#include "reprise/v1/simulator.pb.h"
#include "service/rpc/arena.h"
#include "service/rpc/draining.h"
#include "service/rpc/pacer.h"
#include "service/rpc/server.h"
#include "service/rpc/streamed_request.h"

namespace reprise {

// gRPC's unary handler wants a type that it could construct, which Message is not.
struct MessageRef {
  Message* message = nullptr;
};

}  // namespace reprise

template <>
class grpc::SerializationTraits<reprise::MessageRef> {
  using Traits = SerializationTraits<reprise::Message>;

 public:
  static Status Serialize(const reprise::MessageRef& from, ByteBuffer* to, bool* owns_buffer) {
    return Traits::Serialize(*from.message, to, owns_buffer);
  }
  static Status Deserialize(ByteBuffer* from, reprise::MessageRef* to) {
    return Traits::Deserialize(from, to->message);
  }
};

namespace reprise {
namespace {

// One call from a client, of any form. A stop waits for it.
class ClientCall {
 public:
  ClientCall(Dispatcher& dispatcher, grpc::CallbackServerContext* context)
      : dispatcher_(dispatcher), context_(context) {
    Draining::wait_for(context);
  }

  [[nodiscard]] const Methods& methods() const { return dispatcher_.methods(); }
  [[nodiscard]] Result<Caller> admit(const Method& method) const {
    return dispatcher_.admit(method, authorization());
  }

  void dispatch(const Method& method, const Message& request, Message& response,
                std::function<void(const Status&)> done, const ByteSource* replay = nullptr) const {
    dispatcher_.dispatch({&method, &request, &response, authorization(),
                          [context = context_] { return context->IsCancelled(); }, std::move(done),
                          replay,
                          context_->client_metadata().contains("grpc-previous-rpc-attempts")});
  }

  // What to finish with. An error's place goes with it.
  [[nodiscard]] grpc::Status ending(const Status& status) const {
    if (status) return grpc::Status::OK;
    const Error& error = status.error();
    context_->AddTrailingMetadata(kPlaceSizeKey, cat(printable(error.place(), true).size()));
    // It travels in a header, where a byte may take three, and clients refuse headers past 8 KiB.
    constexpr size_t kLongestStatus = 2000;
    const std::string message = printable(error.message, true);
    std::string_view rest = message;
    while (message.size() - rest.size() < kLongestStatus && take_code_point(rest)) {
    }
    return {static_cast<grpc::StatusCode>(status_code(error.code)),
            message.substr(0, message.size() - rest.size())};
  }

 private:
  [[nodiscard]] std::string_view authorization() const {
    const auto found = context_->client_metadata().find("authorization");
    return found == context_->client_metadata().end()
               ? std::string_view()
               : std::string_view(found->second.data(), found->second.size());
  }

  Dispatcher& dispatcher_;
  grpc::CallbackServerContext* context_;
};

// Makes the request and the reply of each call of one unary method.
class UnaryMessages final : public grpc::MessageAllocator<MessageRef, MessageRef> {
 public:
  explicit UnaryMessages(const Method& method) : method_(method) {}

  grpc::MessageHolder<MessageRef, MessageRef>* AllocateMessages() override {
    return new Holder(method_);
  }

 private:
  class Holder final : public grpc::MessageHolder<MessageRef, MessageRef> {
   public:
    explicit Holder(const Method& method) {
      google::protobuf::Arena* arena =
          method.uses_arena ? &arena_.emplace(call_arena_options()) : nullptr;
      in_.message = method.request->New(arena);
      out_.message = method.response->New(arena);
      set_request(&in_);
      set_response(&out_);
    }

    void Release() override {
      if (!arena_) {
        delete in_.message;
        delete out_.message;
      }
      delete this;
    }

   private:
    std::optional<google::protobuf::Arena> arena_;
    MessageRef in_;
    MessageRef out_;
  };

  const Method& method_;
};

// Gathers a request from its pieces, runs it, and sends the reply in pieces.
class CallInPieces final
    : public grpc::ServerBidiReactor<v1::StreamCallRequest, v1::StreamCallResponse> {
 public:
  explicit CallInPieces(ClientCall call) : call_(call) { StartRead(&piece_in_); }

  void OnReadDone(bool ok) override {
    const Status status = ok ? take_piece() : run();
    if (!status) Finish(call_.ending(status));
  }

  void OnWriteDone(bool ok) override { ok ? write_next() : Finish(grpc::Status::CANCELLED); }
  void OnDone() override { delete this; }

 private:
  Status take_piece() {
    if (method_ == nullptr) {
      method_ = call_.methods().find(piece_in_.method());
      if (method_ == nullptr) return fail("method: there is no call ", quote(piece_in_.method()));
      // Before a stranger's bytes are kept.
      REPRISE_TRY(call_.admit(*method_));
      REPRISE_TRY(pieces_.expect(piece_in_.size()));
    }
    REPRISE_TRY(pieces_.append(piece_in_.data()));
    StartRead(&piece_in_);
    return {};
  }

  Status run() {
    if (method_ == nullptr) return fail("the stream held no pieces");
    request_.reset(method_->request->New());
    response_.reset(method_->response->New());
    REPRISE_TRY(pieces_.parse(*request_));
    call_.dispatch(
        *method_, *request_, *response_, [this](const Status& status) { reply(status); },
        pieces_.replay());
    return {};
  }

  void reply(Status status) {
    if (status && !response_->SerializeToString(&bytes_))
      status = fail_with(ErrorCode::kTooLarge, "the reply is past 2 GiB");
    status ? write_next() : Finish(call_.ending(status));
  }

  void write_next() {
    if (sent_ >= bytes_.size()) {
      Finish(grpc::Status::OK);
      return;
    }
    piece_out_.set_data(bytes_.substr(sent_, kStreamPiece));
    sent_ += kStreamPiece;
    StartWrite(&piece_out_);
  }

  ClientCall call_;
  const Method* method_ = nullptr;
  std::unique_ptr<Message> request_;
  std::unique_ptr<Message> response_;
  v1::StreamCallRequest piece_in_;
  v1::StreamCallResponse piece_out_;
  StreamedRequest pieces_;
  std::string bytes_;  // The reply.
  size_t sent_ = 0;
};

// Polls, writes what is new, and sleeps, so it holds no thread. Only one of those three is ever
// under way. Not even its headers are sent before it has a reply or an end.
class FeedCall final : public grpc::ServerWriteReactor<Message>, Pacer::Sleeper {
 public:
  FeedCall(ClientCall call, std::unique_ptr<Feed> feed, Pacer& pacer)
      : call_(call),
        pacer_(pacer),
        method_(*call_.methods().find(feed->poll())),
        feed_(std::move(feed)) {
    if (++open_count > kMostOpen) {
      Finish({grpc::StatusCode::RESOURCE_EXHAUSTED,
              cat("this replica has ", kMostOpen, " streams open already")});
      return;
    }
    // The first poll refuses a stranger.
    if (call_.admit(method_)) feed_->wake_by([this] { pacer_.wake(*this); });
    pacer_.sleep(*this, {});
  }

  void OnWriteDone(bool ok) override { ok ? write_next() : Finish(grpc::Status::CANCELLED); }
  void OnCancel() override { pacer_.dismiss(*this); }
  void OnDone() override {
    --open_count;
    delete this;
  }

 private:
  static constexpr int kMostOpen = 100'000;
  static inline std::atomic<int> open_count = 0;

  void take_turn() override {
    polled_.reset(method_.response->New());
    call_.dispatch(method_, feed_->poll(), *polled_, [this](const Status& status) {
      constexpr std::chrono::milliseconds kWhileBusy(100);
      pacer_.end_turn();
      if (status) {
        write_next();
      } else if (status.error().code == ErrorCode::kBusy) {
        pacer_.sleep(*this, kWhileBusy);
      } else {
        Finish(call_.ending(status));
      }
    });
  }

  // A caller who has left is told nothing.
  void leave() override { Finish({grpc::StatusCode::UNAVAILABLE, "the server is stopping"}); }

  void write_next() {
    if (const Message* news = feed_->next(*polled_)) {
      StartWrite(news);
    } else if (feed_->is_over(*polled_)) {
      Finish(grpc::Status::OK);
    } else {
      const std::unique_ptr<Message> polled = std::move(polled_);
      pacer_.sleep(*this, feed_->quiet_time(*polled));
    }
  }

  ClientCall call_;
  Pacer& pacer_;
  const Method& method_;
  std::unique_ptr<Message> polled_;
  std::unique_ptr<Feed> feed_;  // It goes first, since until then it may wake this.
};

class ListedService final : public grpc::Service {
 public:
  ListedService(Dispatcher& dispatcher, std::stop_token stopping)
      : dispatcher_(dispatcher), stopping_(std::move(stopping)) {}

  void add(const Method& method) {
    switch (method.form) {
      case Method::Form::kUnary: add_unary(method); break;
      case Method::Form::kFeed: add_feed(method); break;
      case Method::Form::kPieces: add_pieces(method); break;
    }
  }

 private:
  using RpcMethod = grpc::internal::RpcMethod;

  void add_unary(const Method& method) {
    auto* handler = new grpc::internal::CallbackUnaryHandler<MessageRef, MessageRef>(
        [this, &method](grpc::CallbackServerContext* context, const MessageRef* request,
                        MessageRef* response) {
          const ClientCall call(dispatcher_, context);
          grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
          call.dispatch(
              method, *request->message, *response->message,
              [reactor, call](const Status& status) { reactor->Finish(call.ending(status)); });
          return reactor;
        });
    handler->SetMessageAllocator(&messages_.emplace_back(method));
    add_handler(method, RpcMethod::NORMAL_RPC, handler);
  }

  void add_feed(const Method& method) {
    constexpr size_t kPollsAtOnce = 16;
    Pacer& pacer = pacers_.emplace_back(stopping_, kPollsAtOnce);
    const auto open = [this, &method, &pacer](grpc::CallbackServerContext* context,
                                              const grpc::ByteBuffer* sent) -> FeedCall* {
      const std::unique_ptr<Message> request(method.request->New());
      grpc::ByteBuffer bytes = *sent;
      // gRPC then answers as it does to any request that does not parse.
      if (!grpc::SerializationTraits<Message>::Deserialize(&bytes, request.get()).ok())
        return nullptr;
      return new FeedCall({dispatcher_, context}, method.open_feed(*request), pacer);
    };
    add_handler(
        method, RpcMethod::SERVER_STREAMING,
        new grpc::internal::CallbackServerStreamingHandler<grpc::ByteBuffer, Message>(open));
  }

  void add_pieces(const Method& method) {
    add_handler(
        method, RpcMethod::BIDI_STREAMING,
        new grpc::internal::CallbackBidiHandler<v1::StreamCallRequest, v1::StreamCallResponse>(
            [this](grpc::CallbackServerContext* context) {
              return new CallInPieces({dispatcher_, context});
            }));
  }

  // The service comes to own the handler.
  void add_handler(const Method& method, RpcMethod::RpcType type,
                   grpc::internal::MethodHandler* handler) {
    const std::string& path = paths_.emplace_back(path_of(*method.descriptor));
    AddMethod(new grpc::internal::RpcServiceMethod(path.c_str(), type, nullptr));
    MarkMethodCallback(static_cast<int>(paths_.size() - 1), handler);
  }

  Dispatcher& dispatcher_;
  std::stop_token stopping_;
  std::deque<Pacer> pacers_;
  // gRPC keeps pointers into both.
  std::deque<std::string> paths_;
  std::deque<UnaryMessages> messages_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> grpc_services(Dispatcher& dispatcher,
                                                          const std::stop_token& stopping) {
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::map<std::string, ListedService*> by_name;
  for (const Method& method : dispatcher.methods().all()) {
    ListedService*& service = by_name[std::string(method.descriptor->service()->full_name())];
    if (service == nullptr) {
      auto added = std::make_unique<ListedService>(dispatcher, stopping);
      service = added.get();
      services.push_back(std::move(added));
    }
    service->add(method);
  }
  return services;
}

}  // namespace reprise
