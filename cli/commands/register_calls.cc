#include "cli/commands/register_calls.h"

namespace reprise::cli {
namespace {

std::string paperwork_text(const v1::QueuedCommand& c) {
  return cat(c.actor().empty() ? "" : " from " + c.actor(), " at ", time_text(c.queue_time()),
             c.reason().empty() ? "" : ": " + quote(c.reason()),
             c.receipt().empty() ? "" : ", receipt " + quote(c.receipt()));
}

std::string mail_text(const v1::QueuedCommand& c) {
  const v1::QueuedMail& mail = c.mail();
  return cat(printable(mail.body()), " at ", time_text(c.queue_time()), ": ",
             enum_word(v1::NoticeKind_Name(mail.kind()), 2), ", piece ", mail.piece());
}

std::string party_text(const v1::MailParty& party) {
  if (party.has_room()) return party.room().empty() ? "(no room)" : "room " + party.room();
  return party.player().empty() ? "(nobody)" : party.player();
}

Result<std::string> head_file(App& app, const std::string& path, const std::string& player,
                              const v1::Head& head) {
  if (names_json(path)) {
    REPRISE_LET(const Json json, parse_json(head.save().json()));
    return print_json(json, JsonLayout::kIndented) + '\n';
  }
  const Result<Save> save = save_from(app.library(), head.save());
  if (save) return encode(*save);
  // Only the game's rules can make bytes of it, and a caller of a server may not have them.
  v1::GetSaveRequest request;
  request.set_player(player);
  request.set_reply_form(v1::PAYLOAD_FORM_DATA);
  REPRISE_LET(const auto reply, app.call<v1::GetSaveResponse>(request));
  // A dry run's head was never stored, and any other may have been replaced since.
  if (reply.head().counter() != head.counter() || reply.head().state_hash() != head.state_hash())
    return Failure(save.error());
  return reply.head().save().data();
}

}  // namespace

Status HeadOutput::write(App& app, const std::string& player, const v1::Head& head) const {
  if (path.empty()) return {};
  REPRISE_LET(const std::string file, head_file(app, path, player, head));
  return write_file(path, file, OutputFile::kPrivate);
}

std::string history_file_name(uint64_t first_counter) {
  const std::string counter = cat(first_counter);
  return cat(std::string(9 - std::min<size_t>(counter.size(), 9), '0'), counter, ".replay");
}

void print_head(const std::string& player, const v1::Head& head) {
  say(player, ": counter ", head.counter(), ", tick ", head.tick(), ", state ", head.state_hash(),
      ", content ", head.content_hash());
}

void print_queued(std::string_view label, const Repeated<v1::QueuedCommand>& commands) {
  const auto shown = [](const v1::Payload& payload) {
    return payload.has_json() ? payload.json() : "(of rules that are not loaded)";
  };
  for (const v1::QueuedCommand& c : commands) {
    const std::string place =
        c.broadcast() == 0 ? cat(c.number()) : cat("(broadcast ", c.broadcast(), ')');
    const std::string what =
        c.has_mail() ? mail_text(c) : cat(shown(c.command()), paperwork_text(c));
    std::string unapplied = c.broadcast() == 0 ? "; waiting" : "";
    if (c.cancelled_counter() != 0)
      unapplied = cat("; cancelled by the restore at counter ", c.cancelled_counter());
    say(label, place, ' ', what,
        c.applied_counter() == 0 ? unapplied : cat("; in counter ", c.applied_counter()));
    for (const v1::Payload& event : c.events()) say("  it raised ", shown(event));
  }
}

void print_piece(std::string_view label, const v1::MailPiece& piece) {
  say(label, piece.number(), " from ", party_text(piece.sender()), " to ",
      party_text(piece.recipient()), " at ", time_text(piece.post_time()), ": ",
      printable(piece.body()));
  for (const v1::MailMove& move : piece.moves()) {
    say("  ",
        move.amount() < 0   ? ""
        : move.amount() > 0 ? "+"
                            : " ",
        move.amount(), ' ', party_text(move.party()), ": ",
        enum_word(v1::MailMoveKind_Name(move.kind()), 3), ", ",
        move.state() == v1::MAIL_MOVE_STATE_MADE
            ? cat(move.party().has_room() ? "in step " : "in counter ", move.counter())
            : enum_word(v1::MailMoveState_Name(move.state()), 3),
        move.reason().empty() ? "" : "; ", move.reason());
  }
}

void print_stuck(const Repeated<v1::StuckPlayer>& players) {
  for (const v1::StuckPlayer& one : players)
    say(one.player(), ", on rules ", one.rules_version(), ", cannot move: ", one.reason());
}

std::string time_text(const google::protobuf::Timestamp& time) {
  return format_timestamp(Timestamp::from_millis(millis_from(time).value_or(0)));
}

}  // namespace reprise::cli
