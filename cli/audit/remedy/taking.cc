#include "cli/audit/remedy/taking.h"

#include <algorithm>

#include "cli/audit/remedy/lineage.h"
#include "cli/io/moments.h"
#include "service/register/support_checks.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise::cli {
namespace {

v1::Payload json_payload(const std::string& json) {
  v1::Payload payload;
  payload.set_json(json);
  return payload;
}

// A gain that has been undone in another way since it was priced must not be charged.
Status check_still_owed(const TakeBackReceipt& priced, const Lineage& lineage,
                        const CommandRecord& record) {
  if (lineage.last_restore > priced.counter || lineage.head < priced.counter)
    return fail("they have been restored since this was priced; price it again");
  for (size_t i = priced.earlier; i < record.take_backs.size(); ++i) {
    const auto& [receipt, queued] = record.take_backs[i];
    if (!receipt.period.overlaps(priced.period)) continue;
    return fail("server command ", queued.number(),
                " has taken back from this period since it was priced; price it again");
  }
  return {};
}

// As the register would, it first moves the save to the pack in force, if that can be done.
Status move_to_pack_in_force(App& app, Runner& runner) {
  v1::ListActivationsRequest request;
  request.set_game(runner.envelope().game);
  REPRISE_LET(const auto listed, app.call<v1::ListActivationsResponse>(request));
  if (listed.started().empty()) return {};
  const v1::Activation& last = *listed.started().rbegin();
  REPRISE_LET(PackRef pack,
              app.library().pack(request.game(), last.rules_version(), last.content_hash()));
  return unless_rules_failed(runner.upgrade(std::move(pack)));
}

// `ahead` are the commands that would land first.
Result<Json> events_of_trial(Runner runner, std::span<const v1::QueuedCommand> ahead,
                             const v1::Payload& command) {
  const Pack& pack = *runner.pack();
  for (const v1::QueuedCommand& queued : ahead) {
    if (const Result<std::string> bytes = rpc::canonical_command(pack, queued.command()))
      REPRISE_TRY(runner.offer(*bytes, Issuer::kServer));
  }
  REPRISE_LET(const std::string bytes, rpc::canonical_command(pack, command));
  REPRISE_TRY(rpc::check_server_command(pack, bytes));
  Json events = Json::array();
  runner.listen({Listening::kNotable, [&](Tick /*tick*/, std::string_view event) {
                   events.items.push_back(
                       bytes_to_json(pack.rules.event_type(), event).value_or(Json()));
                 }});
  REPRISE_TRY(at(runner.apply(bytes, Issuer::kServer), "command"));
  return events;
}

Status note_sent(const v1::QueuedCommand& sent, const Lineage& lineage, Taking& taking) {
  taking.number = sent.number();
  REPRISE_LET(taking.command, parse_json(sent.command().json()));
  taking.stage = sent.cancelled_counter() != 0               ? Taking::Stage::kCancelled
                 : sent.applied_counter() == 0               ? Taking::Stage::kWaiting
                 : lineage.is_undone(sent.applied_counter()) ? Taking::Stage::kUndone
                                                             : Taking::Stage::kTaken;
  for (const v1::Payload& event : sent.events()) {
    REPRISE_LET(taking.events.items.emplace_back(), parse_json(event.json()));
  }
  return {};
}

}  // namespace

Result<Taking> examine_taking(App& app, const TakeBackRow& row) {
  const std::string& player = row.receipt.player;
  v1::GetSaveRequest request;
  request.set_player(player);
  REPRISE_LET(const auto stored, app.call<v1::GetSaveResponse>(request));
  REPRISE_LET(Save head, save_from(app.library(), stored.head().save()));
  if (row.receipt.text(head.seed) != row.receipt_text)
    return fail("receipt: it has been altered, or is of another player who had this id");
  REPRISE_LET(const Lineage lineage, Lineage::read(app, player));
  REPRISE_LET(CommandRecord record, CommandRecord::read(app, player));
  REPRISE_LET(PackRef pack, app.library().pack_of(head));
  const Budget budget;
  REPRISE_LET(Runner runner, Runner::open(std::move(pack), head, budget));
  Taking taking;
  taking.game = head.game;
  taking.time = lineage.head_time;
  taking.seed = head.seed;
  REPRISE_LET(taking.scores, runner.scores());
  REPRISE_TRY(move_to_pack_in_force(app, runner));

  const v1::Payload command = json_payload(row.command);
  const auto sent = std::ranges::find_if(record.take_backs, [&](const SentTakeBack& one) {
    return one.queued.receipt() == row.receipt_text;
  });
  if (sent == record.take_backs.end()) {
    REPRISE_TRY(check_still_owed(row.receipt, lineage, record));
    REPRISE_LET(taking.command, parse_json(row.command));
    REPRISE_LET(taking.events, events_of_trial(runner, record.waiting, command));
    REPRISE_LET(const std::string bytes, rpc::canonical_command(*runner.pack(), command));
    taking.doubts =
        record.doubts_of(command_json(runner.rules(), bytes), row.receipt.period.from, lineage);
    if (TakeBackReceipt::digest_of(taking.command) != row.receipt.command_digest)
      taking.doubts.emplace_back("edited: the command is not one that was priced for this player");
    return taking;
  }
  REPRISE_TRY(note_sent(sent->queued, lineage, taking));
  // One that has landed may be of rules that have gone.
  const Result<std::string> was = rpc::canonical_command(*runner.pack(), sent->queued.command());
  const Result<std::string> is = rpc::canonical_command(*runner.pack(), command);
  if (was && is && *was != *is) {
    return fail("command: this row was sent already, as ", clipped(sent->queued.command().json()),
                "; price it again to take more");
  }
  if (taking.stage != Taking::Stage::kWaiting) return taking;
  std::erase_if(record.waiting, [&](const auto& one) { return one.number() >= taking.number; });
  REPRISE_LET(taking.events, events_of_trial(runner, record.waiting, sent->queued.command()));
  return taking;
}

}  // namespace reprise::cli
