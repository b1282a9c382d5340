// The Books service.
#include "service/games/idle/books.h"
#include "service/games/idle/calls.h"
#include "service/games/idle/halls.h"

namespace reprise::dealings {
namespace {

Status check_books_call(Register& reg, const v1::CheckBooksRequest& /*request*/,
                        v1::CheckBooksResponse& reply, const Call& /*call*/) {
  return reg.store->read([&](Sql& sql) { return check_books(reg, sql, reply); });
}

void put_transfer(Row row, v1::Transfer& transfer) {
  transfer.set_number(row[0].number);
  set_millis(*transfer.mutable_time(), row[1].number);
  transfer.set_reason(static_cast<v1::TransferReason>(row[2].number));
  transfer.set_source(static_cast<v1::LedgerAccount>(row[3].number));
  transfer.set_target(static_cast<v1::LedgerAccount>(row[4].number));
  transfer.set_item(row[5].text());
  transfer.set_qty(row[6].number);
  transfer.set_subject(row[7].number);
  transfer.set_counter(row[8].count());
  transfer.set_reversal(row[9].number != 0);
  transfer.set_charged(row[10].number);
}

Status list_transfers(Register& reg, const v1::ListTransfersRequest& request,
                      v1::ListTransfersResponse& reply, const Call& /*call*/) {
  REPRISE_LET(const Page page, Page::of(request.page_token(), request.page_size()));
  return reg.store->read([&](Sql& sql) -> Status {
    REPRISE_LET(const PlayerAccount account, PlayerAccount::read(sql, request.player(), 0));
    REPRISE_TRY(sql.run(
        "SELECT number, time, reason, source, target, item, qty, subject, counter, reversal, "
        "charged FROM transfers WHERE dealer = $1 AND number > $2 ORDER BY number LIMIT $3",
        {account.number, page.after, page.size}, [&](Row row) {
          put_transfer(row, *reply.add_transfers());
          if (reply.transfers_size() == page.size) reply.set_next_page_token(cat(row[0].number));
        }));
    return {};
  });
}

Status import_holdings(Register& reg, const v1::ImportHoldingsRequest& request,
                       v1::ImportHoldingsResponse& reply, const Call& /*call*/) {
  if (request.chips() < 0 || request.chips() > kMostBooked)
    return fail("chips: it must be from 0 to ", with_commas(kMostBooked));
  REPRISE_LET(const RequestId id, RequestId::of(request));
  const int64_t now = reg.sim.clock();
  REPRISE_LET(const WriteResult outcome,
              id.once(*reg.store, now, [&](Sql& sql) -> Result<WriteResult> {
                REPRISE_LET(PlayerAccount account, PlayerAccount::lock(sql, request.player(), now));
                REPRISE_LET(const Player player, read_player(sql, request.player()));
                if (player.import_digest.empty())
                  return refuse(quote(player.id), " was not imported");
                if (std::exchange(account.record.holdings_imported, true))
                  return WriteResult{.repeated = true};
                account.post({v1::TRANSFER_REASON_IMPORT, v1::LEDGER_ACCOUNT_OUTSIDE,
                              v1::LEDGER_ACCOUNT_CHIPS, request.chips()});
                if (!request.hall_name().empty() || !request.progress().empty())
                  REPRISE_TRY(import_hall(reg, account, request));
                REPRISE_TRY(account.store());
                return WriteResult{};
              }));
  reply.set_already_imported(outcome.repeated);
  return {};
}

}  // namespace

void add_book_methods(Register& reg, Methods& methods) {
  methods.add(reg, list_transfers, Lane::kStoreRead, kSupport | kAuditor);
  methods.add(reg, check_books_call, Lane::kLong, kAuditor);
  methods.add(reg, import_holdings, Lane::kStore, kSupport);
}

}  // namespace reprise::dealings
