// Sending and listing broadcasts.
#include "service/register/mail/broadcasts.h"
#include "service/register/mail/calls.h"
#include "service/register/support_checks.h"

namespace reprise::rpc {

Status send_broadcast(Register& reg, const v1::SendBroadcastRequest& request,
                      v1::SendBroadcastResponse& reply, const Call& call) {
  REPRISE_TRY(check_sending(request));
  REPRISE_TRY(reg.sim.library.rules(request.game()));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  REPRISE_LET(const int64_t now, reg.sim.now_of(request));
  REPRISE_LET(const WriteResult outcome,
              id.once(*reg.store, reg.sim.clock(), [&](Sql& sql) -> Result<WriteResult> {
                REPRISE_LET(const auto activations, read_activations(sql, request.game()));
                REPRISE_LET(const PackRef pack,
                            active_pack(reg.sim.library, request.game(), activations, now));
                REPRISE_LET(const std::string command, canonical_command(*pack, request.command()));
                REPRISE_TRY(check_server_command(*pack, command));
                SentCommand sent{{command}, call.caller.name, request.actor(), request.reason(), "",
                                 now};
                sent.set_rules(pack->rules, true);
                REPRISE_LET(const uint64_t number, add_broadcast(sql, request.game(), sent));
                return WriteResult{.number = static_cast<int64_t>(number)};
              }));
  reply.set_number(outcome.number);
  return {};
}

Status list_broadcasts(Register& reg, const v1::ListBroadcastsRequest& request,
                       v1::ListBroadcastsResponse& reply, const Call& /*call*/) {
  REPRISE_TRY(check_name("game", request.game()));
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const uint64_t last, last_broadcast(sql, request.game()));
    const std::vector<uint64_t> numbers =
        broadcasts_between({static_cast<uint64_t>(std::max<int64_t>(page.after, 0))}, {last},
                           static_cast<size_t>(page.size));
    if (!numbers.empty() && numbers.back() < last) reply.set_next_page_token(cat(numbers.back()));
    REPRISE_LET(const std::vector<Queued> sent, read_broadcasts(sql, request.game(), numbers));
    reg.put_commands(request.game(), sent, {request.reply_form(), {}}, *reply.mutable_broadcasts());
    return {};
  });
}

}  // namespace reprise::rpc
