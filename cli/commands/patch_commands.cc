// The commands of `reprise register` that store packs and activate them.
#include "cli/app.h"
#include "cli/commands/register_calls.h"
#include "cli/io/print.h"

namespace reprise::cli {
namespace {

void print_activation(const v1::Activation& one, std::string_view standing) {
  const bool is_first = one.start_time().seconds() == 0;
  say(padded(cat(one.number()), 5),
      padded(is_first ? "from the start" : time_text(one.start_time()), 25), one.content_hash(),
      "  rules ", one.rules_version(), one.fix() ? ", a fix" : "", ": ", standing);
}

}  // namespace

Result<Exit> put_content(App& app) {
  auto request = request_for<v1::PutContentRequest>(app.options);
  REPRISE_LET(const std::vector<ContentFile> files, read_folder(app.options.file));
  put(files, *request.mutable_files());
  REPRISE_LET(const auto reply, app.call<v1::PutContentResponse>(request));
  return show_reply(app, reply, [&] {
    const auto list = [](std::string_view label, const auto& problems) {
      for (const v1::Problem& one : problems)
        complain(cat(label, Problem{one.file(), one.path(), one.message()}.to_string()));
    };
    list("note: ", reply.unread());
    list("audit: ", reply.findings());
    say(reply.content_hash());
  });
}

Result<Exit> get_content(App& app) {
  auto request = request_for<v1::GetContentRequest>(app.options);
  request.set_content_hash(app.options.with);
  REPRISE_LET(auto reply, app.call<v1::GetContentResponse>(request));
  std::vector<ContentFile> files;
  for (const v1::ContentFile& file : reply.files()) files.push_back({file.name(), {file.data()}});
  REPRISE_TRY(write_folder(app.options.file, files));
  reply.clear_files();
  return show_reply(app, reply, [&] { say(app.options.file, ": content ", reply.content_hash()); });
}

Result<Exit> activate_content(App& app) {
  auto request = request_for<v1::ActivateContentRequest>(app.options);
  request.set_content_hash(app.options.with);
  request.clear_now();
  if (app.options.now) set_millis(*request.mutable_start_time(), *app.options.now);
  request.set_fix(app.options.fix);
  request.set_rules_version(static_cast<uint32_t>(app.options.rules_version.value_or(0)));
  REPRISE_LET(const auto reply, app.call<v1::ActivateContentResponse>(request));
  return show_reply(app, reply, [&] {
    say(reply.content_hash(), " is active from ", time_text(reply.start_time()), ", under rules ",
        reply.rules_version());
    for (const v1::Activation& later : reply.later()) print_activation(later, "will replace it");
  });
}

Result<Exit> list_activations(App& app) {
  REPRISE_LET(const auto reply, app.call<v1::ListActivationsResponse>(
                                    request_for<v1::ListActivationsRequest>(app.options)));
  return show_reply(app, reply, [&] {
    for (int i = 0; i < reply.started_size(); ++i)
      print_activation(reply.started(i), i + 1 == reply.started_size() ? "in force" : "replaced");
    for (const v1::Activation& one : reply.scheduled()) print_activation(one, "scheduled");
  });
}

Result<Exit> cancel_activation(App& app) {
  auto request = request_for<v1::CancelActivationRequest>(app.options);
  request.set_number(*app.options.count);
  REPRISE_LET(const auto reply, app.call<v1::CancelActivationResponse>(request));
  return show_reply(app, reply, [&] { say("activation ", request.number(), " is cancelled"); });
}

}  // namespace reprise::cli
