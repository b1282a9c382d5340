#include "tests/population/device.h"

#include "reprise/testing.h"

namespace reprise::population {
namespace {

using test::must;

thread_local uint64_t newcomers_seed = 0;

}  // namespace

uint64_t seed_of_newcomer() { return newcomers_seed; }

// Calls are made one after another, so each arrives a round trip after the last at the soonest.
template <class Request>
void Device::address(Request& request, int64_t now) {
  constexpr int64_t kRoundTrip = 40;
  last_call_ = std::max(now, last_call_ + kRoundTrip);
  request.set_player(role_.id);
  request.set_request_id(cat(role_.id, '/', last_call_));
  set_millis(*request.mutable_now(), last_call_);
}

template <class Request, class Reply>
Reply Device::call(Status (&method)(Register&, const Request&, Reply&, const Call&),
                   Request& request, int64_t now) {
  address(request, now);
  Reply reply;
  must(method(server_.reg, request, reply, server_.call));
  return reply;
}

Device::Device(Server& server, const Role& role, int64_t now)
    : server_(server), role_(role), claims_(role) {
  newcomers_seed = role.whims("seed").draw64();
  v1::CreatePlayerRequest request;
  request.set_game(std::string(role.habit.game));
  go_on_from(call(rpc::create_player, request, now).head());
  ++server_.entries;
}

void Device::go_on_from(const v1::Head& head) {
  Save save = must(decode<Save>(head.save().data()));
  counter_ = head.counter();
  if (head.state_omitted()) {
    // A cut may leave the state that was claimed, on an earlier tick.
    if (save.tick == runner_->tick()) return runner_->move_epoch(save.epoch);
    save.state = {must(runner_->state_bytes())};
  }
  runner_ = must(server_.reg.load(save, budget_));
}

void Device::open(int64_t now, std::string_view name, int64_t already_lost_to_cap) {
  if (has_slices()) send(now);
  claims_.start_program();
  v1::CatchUpRequest request;
  request.set_device(name_ = name);
  set_millis(*request.mutable_already_lost_to_cap(), already_lost_to_cap);
  go_on_from(call(rpc::catch_up_player, request, now).head());
  ++server_.entries;
}

bool Device::give(std::string command) {
  if (must(runner_->offer(command))) return false;
  log_.commands.push_back({runner_->tick(), {std::move(command)}});
  return true;
}

void Device::end_slice(int64_t now) {
  server_.commands += log_.commands.size();
  Slice& slice = slices_.emplace_back();
  slice.deserved = claims_.make(*runner_, std::exchange(log_, {}), now, slice.request);
}

void Device::commit(int64_t now) {
  end_slice(now);
  send(now);
}

void Device::send(int64_t now) {
  // Unlike `commit_save`, a batch takes the quick way where it can, as a server does.
  v1::BatchCommitSavesRequest batch;
  for (auto& [request, deserved] : slices_) {
    address(request, now);
    request.set_device(name_);
    request.set_counter(counter_++);
    request.set_partial(&request != &slices_.back().request);
    request.set_omit_known_state(true);
    *batch.add_requests() = request;
  }
  v1::BatchCommitSavesResponse replies;
  must(rpc::batch_commit_saves(server_.reg, batch, replies, server_.call));
  const bool may_be_cut = role_.is("wrong-clock") || role_.cheat == Cheat::kOftenCut;
  for (int i = 0; i < replies.results_size(); ++i) {
    const v1::Verdict verdict = replies.results(i).response().verdict();
    if (verdict != slices_[i].deserved && !(may_be_cut && verdict == v1::VERDICT_AHEAD_OF_CLOCK))
      throw std::runtime_error("a commit got " + clipped(replies.results(i).ShortDebugString()));
  }
  server_.entries += slices_.size();
  slices_.clear();
  go_on_from(replies.results().rbegin()->response().head());
}

void Device::purchase(int64_t now, std::string_view grant) {
  v1::SendServerCommandRequest request;
  request.mutable_command()->set_json(std::string(grant));
  request.set_actor("shop");
  request.set_reason("a purchase");
  request.set_receipt(cat(role_.id, '/', counter_));
  call(rpc::send_server_command, request, now);
}

void Device::restore(int64_t now, uint64_t counter) {
  v1::RestorePlayerRequest request;
  request.set_counter(counter);
  request.set_actor("support");
  request.set_reason("they sold something by mistake");
  call(rpc::restore_player, request, now);
  ++server_.entries;
}

}  // namespace reprise::population
