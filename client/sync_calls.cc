// The C interface: syncs.
#include "client/sync/sync.h"

using namespace reprise;
using namespace reprise::abi;

struct reprise_sync {
  sync::Sync sync;
};

reprise_status reprise_sync_new(reprise_library* library, const char* nonce, const char* record,
                                size_t record_size, const char* pack, size_t pack_size,
                                reprise_sync** sync, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  constexpr size_t kShortest = 16;
  constexpr size_t kLongest = 40;
  const std::string_view text = text_at(nonce);
  if (text.size() < kShortest || text.size() > kLongest ||
      text.find_first_not_of("0123456789abcdefABCDEF-") != std::string_view::npos) {
    return answer(Status(fail("nonce: it must be ", kShortest, " to ", kLongest,
                              " random hex digits and hyphens, such as a UUID")),
                  out);
  }
  *sync = new reprise_sync{{library->games, std::string(text), bytes_at(record, record_size),
                            bytes_at(pack, pack_size)}};
  return answer(Status(), out);
}

void reprise_sync_free(reprise_sync* sync) {
  if (is_inside_script()) return;
  delete sync;
}
reprise_play* reprise_sync_play(reprise_sync* sync) { return sync->sync.handle(); }

void reprise_sync_carry_on(reprise_sync* sync) {
  if (is_inside_script()) return;
  sync->sync.carry_on();
}

void reprise_sync_update(reprise_sync* sync, int64_t steady_now, int64_t wall_now) {
  if (is_inside_script()) return;
  sync->sync.update(steady_now, wall_now);
}

reprise_status reprise_sync_send(reprise_sync* sync, reprise_form form, const char* command,
                                 size_t size, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  if (const Status open = sync->sync.check_playable(); !open) return answer(open, out);
  return reprise_play_send(sync->sync.handle(), form, command, size, out);
}

void reprise_sync_flush(reprise_sync* sync) {
  if (is_inside_script()) return;
  sync->sync.flush();
}

void reprise_sync_claim_whole(reprise_sync* sync, int32_t whole) {
  if (is_inside_script()) return;
  sync->sync.claim_whole(whole != 0);
}

reprise_status reprise_sync_report(reprise_sync* sync, reprise_form form, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  // A bad form must be found before the news is taken.
  if (const auto known = from_form(kTypeOf<SyncReport>, "", form); !known)
    return answer(known, out);
  return report<SyncReport>(sync->sync.report(), form, out);
}

reprise_task reprise_sync_next(reprise_sync* sync, reprise_buffer* out) {
  if (is_inside_script()) return REPRISE_TASK_NONE;
  out->bytes.clear();
  return sync->sync.next(out->bytes);
}

void reprise_sync_stored(reprise_sync* sync, reprise_storing outcome) {
  if (is_inside_script()) return;
  sync->sync.stored(outcome);
}

void reprise_sync_answered(reprise_sync* sync, const char* reply, size_t size) {
  if (is_inside_script()) return;
  sync->sync.answered(bytes_at(reply, size));
}

void reprise_sync_failed(reprise_sync* sync, reprise_trouble trouble, const char* message) {
  if (is_inside_script()) return;
  sync->sync.failed(trouble, clipped(printable(text_at(message))));
}
