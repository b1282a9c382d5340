#include "replay/rules/rules.h"

#include <algorithm>

#include "replay/rules/object.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/codec.h"
#include "sim/kernel/schema/proto_writer.h"

namespace reprise {

Rules::Retyped::Retyped(const Type& original)
    : fields(original.fields().begin(), original.fields().end()), type(original) {
  type.first_field = fields.data();
}

void Rules::Retyped::retype(std::string_view field, const Type& replacement) {
  std::ranges::find(fields, field, &Field::name)->type = &replacement;
}

Rules::Rules(const GameTable& table) : table_(table) {
  optional_state_.element = table.state.type;
  command_list_.element = &logged_command_.type;
  save_.retype("setup", *table.setup.type);
  save_.retype("state", optional_state_);
  logged_command_.retype("command", *table.command.type);
  log_.retype("commands", command_list_);
  event_list_.element = &logged_event_.type;
  logged_event_.retype("event", *table.event.type);
  event_log_.retype("events", event_list_);
}

Result<const Question*> Rules::question(std::string_view name) const {
  std::vector<std::string> names;
  for (const Question& known : questions()) {
    if (known.name == name) return &known;
    names.emplace_back(known.name);
  }
  return fail_with(ErrorCode::kNotFound, info().name, " has no question ", quote(name), "; it has ",
                   names.empty() ? "none" : join(names, ", "));
}

std::vector<ContentFile> Rules::builtin_files() const {
  return files_of({table_.builtin_files, table_.builtin_file_count});
}

std::string Rules::proto() const {
  std::vector<const Type*> roots = {&save_type(), &log_type(), table_.event.type};
  if (table_.recap != nullptr) roots.push_back(table_.recap_data.type);
  for (const Question& known : questions())
    roots.insert(roots.end(), {known.request.type, known.answer.type});
  std::string package = info().name;
  std::ranges::replace(package, '-', '_');
  return write_proto(cat("reprise.games.", package, ".v1"),
                     cat(info().summary, ". Written by `reprise schema ", info().name, "`."),
                     roots);
}

std::vector<Problem> Pack::audit() const {
  if (table().audit == nullptr) return {};
  std::string report;
  table().audit(content.get(), Output::into(report));
  return decode<LoadReport>(report)
      .value_or(LoadReport{{{"", "", "the audit's report is malformed"}}})
      .problems;
}

Result<std::string> Pack::ask(const Question& question, std::string_view request,
                              const Subject* saves, const std::function<bool()>& cancelled) const {
  Object asked(question.request);
  REPRISE_TRY(at(asked.decode(catalog, request), "request"));
  Object answer(question.answer);
  std::string why;
  const Cancellation cancellation{&cancelled, [](const void* user) {
                                    const auto& check =
                                        *static_cast<const std::function<bool()>*>(user);
                                    return check && check();
                                  }};
  if (!question.ask(content.get(), asked.get(), saves, cancellation, answer.get(),
                    Output::into(why))) {
    return cancellation.requested() ? fail_with(ErrorCode::kCancelled, "the question was cancelled")
                                    : at<std::string>(fail(why), "request");
  }
  return answer.encode(catalog);
}

tl::expected<PackRef, std::vector<Problem>> load_pack(const Rules& rules,
                                                      std::vector<ContentFile> files,
                                                      ContentSource source) {
  std::vector<FileSlice> slices;
  slices.reserve(files.size());
  for (const ContentFile& file : files)
    slices.push_back({Slice::of(file.name), Slice::of(file.data.data)});
  std::string bytes;
  std::unique_ptr<void, void (*)(void*)> content(
      rules.table().load(slices.data(), slices.size(), Output::into(bytes)), rules.table().unload);
  Result<LoadReport> report = decode<LoadReport>(bytes);
  if (!report) return tl::unexpected(std::vector<Problem>{{"", "", report.error().message}});
  if (!content) return tl::unexpected(std::move(report->problems));
  return std::make_shared<const Pack>(Pack{rules, source, std::move(files), std::move(content),
                                           std::move(report->catalog), to_hex(report->hash),
                                           std::move(report->unread)});
}

Error problems_error(std::span<const Problem> problems) {
  constexpr size_t kShown = 10;
  std::string message =
      cat("the content has ", problems.size(), problems.size() == 1 ? " problem:" : " problems:");
  for (const Problem& problem : problems.first(std::min(problems.size(), kShown)))
    message += "\n  " + problem.to_string();
  if (problems.size() > kShown) message += "\n  `reprise content check` lists them all";
  return {ErrorCode::kInvalid, std::move(message)};
}

}  // namespace reprise
