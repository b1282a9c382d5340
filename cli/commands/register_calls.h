// What the commands that call the register, or a service on it, have in common.
#pragma once

#include "cli/app.h"
#include "cli/io/print.h"

namespace reprise::cli {

template <class Request>
Request request_for(const Options& o) {
  Request request;
  if constexpr (requires { request.player(); }) request.set_player(o.player);
  if constexpr (requires { request.game(); }) request.set_game(o.game);
  if constexpr (requires { request.device(); }) request.set_device(o.device);
  if constexpr (requires { request.request_id(); }) request.set_request_id(o.request_id);
  if constexpr (requires { request.dry_run(); }) request.set_dry_run(o.dry_run);
  if constexpr (requires { request.reply_form(); }) request.set_reply_form(v1::PAYLOAD_FORM_JSON);
  if constexpr (requires { request.actor(); }) {
    request.set_actor(o.actor);
    request.set_reason(o.reason);
  }
  if constexpr (requires { request.now(); }) {
    if (o.now) set_millis(*request.mutable_now(), *o.now);
  }
  return request;
}

// Prints a reply: as JSON, or by `tell`. Writes its head to -o.
template <class Response, class Tell>
Result<Exit> show_reply(App& app, const Response& reply, Tell tell, Exit exit = Exit::kDone) {
  if constexpr (requires { reply.head(); }) {
    REPRISE_LET(const Save save, save_from(app.library(), reply.head().save()));
    v1::Payload bytes;
    bytes.set_data(encode(save));
    Outputs outputs;
    REPRISE_TRY(app.add_save(outputs, app.options.output, bytes));
    REPRISE_TRY(outputs.commit());
  }
  if (app.options.json) return print_reply(reply).map([&] { return exit; });
  tell();
  if constexpr (requires { reply.head(); }) {
    const v1::Head& head = reply.head();
    say(app.options.player, ": counter ", head.counter(), ", tick ", head.tick(), ", state ",
        head.state_hash(), ", content ", head.content_hash());
  }
  return exit;
}

inline std::string time_text(const google::protobuf::Timestamp& time) {
  return format_timestamp(Timestamp::from_millis(millis_from(time).value_or(0)));
}

// Calls for page after page.
template <class Response, class Request, class Tell>
Result<Exit> each_page(App& app, Request request, Tell tell) {
  do {
    REPRISE_LET(Response page, app.call<Response>(request));
    request.set_page_token(page.next_page_token());
    if constexpr (requires { page.clear_replay(); }) {
      REPRISE_TRY(tell.keep(page));
      page.clear_replay();
    }
    REPRISE_TRY(show_reply(app, page, [&] { tell(page); }));
  } while (!request.page_token().empty());
  return Exit::kDone;
}

// "bout 1, ada against bob: the caller wins ...; copper-sword goes to ada".
std::string describe_staked_bout(const v1::Bout& bout);

}  // namespace reprise::cli
