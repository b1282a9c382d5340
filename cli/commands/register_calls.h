// What the commands that call the register, or a service on it, have in common.
#pragma once

#include "cli/app_command.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"

namespace reprise::cli {

struct StoreReadCommand : StoreCommand {
  [[nodiscard]] StoreAccess access() const final { return StoreAccess::kRead; }
};

// A write that can be given a request id.
struct StoreWriteCommand : StoreCommand {
  std::string request_id;

  // Those after --request-id.
  virtual void add_write_flags(Flags& flags) = 0;

  void add_flags(Flags& flags) final {
    flags.text("--request-id", request_id, "ID", "Makes the write safe to repeat");
    add_write_flags(flags);
  }
  [[nodiscard]] StoreAccess access() const override { return StoreAccess::kWrite; }

  template <class Request>
  [[nodiscard]] Request new_request() const {
    Request request;
    request.set_request_id(request_id);
    return request;
  }
};

// The time of a call, in place of the server's clock.
struct NowFlag {
  std::optional<int64_t> millis;

  void declare(Flags& flags) { flags.time("--now", millis, "RFC 3339 [the server's clock]"); }

  template <class Request>
  void set_in(Request& request) const {
    if (millis) set_millis(*request.mutable_now(), *millis);
  }
};

// Who changes a player's save, and why. The register keeps both.
struct AttributionFlags {
  std::string actor;
  std::string reason;

  void declare(Flags& flags, bool required = true) {
    flags.text("--actor", actor, "NAME", "Who is doing this").is_required = required;
    flags.text("--reason", reason, "TEXT", "Why").is_required = required;
  }

  template <class Request>
  void set_in(Request& request) const {
    request.set_actor(actor);
    request.set_reason(reason);
  }
};

inline Flag& declare_player(Flags& flags, std::string& player) {
  return flags.argument("PLAYER", player, "The player's id");
}

// How much of a board to show. A size of 0 leaves it to the server.
struct BoardFlags {
  std::string player;
  int64_t size = 0;

  void declare(Flags& flags) {
    flags.text("--player", player, "ID", "Add this player's own standing");
    flags.number("--size", size, 1, 1000, "How many from the top [100]");
  }

  template <class Request>
  void set_in(Request& request) const {
    request.set_player(player);
    request.set_page_size(static_cast<int32_t>(size));
  }
};

// Prints a reply: as JSON, or by `print_words`.
template <class PrintWords>
Result<Exit> show_reply(const App& app, const Message& reply, PrintWords print_words,
                        Exit exit = Exit::kDone) {
  if (app.json()) {
    REPRISE_TRY(print_reply(reply));
  } else {
    print_words();
  }
  return exit;
}

// Calls for page after page. `visit` returns a Status, or nothing.
template <class Response, class Request, class Visit>
Status for_each_page(App& app, Request request, Visit visit) {
  do {
    REPRISE_LET(const Response page, app.call<Response>(request));
    request.set_page_token(page.next_page_token());
    if constexpr (std::is_void_v<decltype(visit(page))>) {
      visit(page);
    } else {
      REPRISE_TRY(visit(page));
    }
  } while (!request.page_token().empty());
  return {};
}

// Shows each page: as the JSON that `to_json` makes, or by `print_words`.
template <class Response, class Request, class PrintWords, class ToJson>
Result<Exit> show_pages(App& app, const Request& request, PrintWords print_words, ToJson to_json) {
  REPRISE_TRY(for_each_page<Response>(app, request, [&](const Response& page) -> Status {
    if (app.json()) return to_json(page).map(print_line);
    print_words(page);
    return {};
  }));
  return Exit::kDone;
}

template <class Response, class Request, class PrintWords>
Result<Exit> show_pages(App& app, Request request, PrintWords print_words) {
  return show_pages<Response>(app, std::move(request), print_words,
                              [](const Response& page) { return message_json(page); });
}

// Where to write the head that a reply holds as JSON. It needs no rules here, and holds the seed.
struct HeadOutput {
  std::string path;

  void declare(Flags& flags) { flags.output(path, "SAVE", "Write the head"); }
  [[nodiscard]] Status write(App& app, const std::string& player, const v1::Head& head) const;
};

// What `register history` calls the replay of the page that begins at this counter.
std::string history_file_name(uint64_t first_counter);

void print_head(const std::string& player, const v1::Head& head);
void print_queued(std::string_view label, const Repeated<v1::QueuedCommand>& commands);
void print_piece(std::string_view label, const v1::MailPiece& piece);
void print_stuck(const Repeated<v1::StuckPlayer>& players);
std::string time_text(const google::protobuf::Timestamp& time);

}  // namespace reprise::cli
