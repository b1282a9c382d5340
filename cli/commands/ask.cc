// ask.
#include <unistd.h>

#include "cli/app_command.h"
#include "cli/commands/families.h"
#include "cli/io/lines.h"
#include "cli/io/payloads.h"
#include "cli/io/print.h"

namespace reprise::cli {
namespace {

// The fault is in one question, and not in the saves or the server.
bool is_bad_question(const Error& error) { return error.place() == "request"; }

// One line of output for each of input, worked out on every thread. A bad line spoils no other.
Result<Exit> answer_lines(App& app, const std::string& source,
                          const std::function<Result<Json>(const Json&)>& answer_to) {
  const bool typed = trim(source).starts_with('{');
  const std::string name = typed ? "the question" : input_name(source);
  Exit exit = Exit::kDone;
  const auto answer_all = [&](const std::vector<JsonLine>& lines) -> Status {
    std::vector<Result<Json>> answers(lines.size());
    app.pool.for_each(answers.size(), [&](size_t i) { answers[i] = answer_to(lines[i].json); });
    for (size_t i = 0; i < answers.size(); ++i) {
      if (answers[i]) {
        print_line(*answers[i]);
        continue;
      }
      if (!is_bad_question(answers[i].error())) return Failure(answers[i].error());
      const std::string_view why = answers[i].error().reason();
      complain(cat(name, ": line ", lines[i].number, ": ", why));
      if (app.json()) print_error_line(why);
      exit = Exit::kFailed;
    }
    return {};
  };
  REPRISE_TRY(typed ? at(parse_json_lines(source), name).and_then(answer_all)
                    : for_each_batch(source, answer_all));
  return exit;
}

struct AskCommand : CallCommand {
  static constexpr Help kHelp = {"ask", "Answer a game's question; `reprise games` lists them",
                                 "ask idle rates --save hero.save"};

  std::string game;
  std::string question;
  std::string requests;
  std::vector<std::string> saves;

  void add_flags(Flags& flags) override {
    declare_game(flags, game);
    flags.argument("QUESTION", question, "One of its questions");
    flags.text("FILE", requests, "",
               "JSON Lines of requests, - for standard input, or one request itself [{}]");
    flags.texts("--save", saves, "SAVE",
                "The save that it is about; twice, oldest first, for a pair");
  }

  Result<Exit> run(App& app) override {
    v1::AskRequest request;
    request.set_game(game);
    request.set_question(question);
    for (const std::string& path : saves) {
      REPRISE_LET(*request.add_saves(), read_payload(path));
    }
    const std::string first_save = saves.empty() ? "" : saves.front();
    const std::string last_save = saves.empty() ? "" : saves.back();
    const auto answer_to = [&](const Json& asked) -> Result<Json> {
      v1::AskRequest own = request;
      own.mutable_request()->set_json(print_json(asked));
      REPRISE_LET(const auto reply,
                  app.call<v1::AskResponse>(own, {{"save 1", first_save}, {"save 2", last_save}}));
      return parse_json(reply.answer().json());
    };
    if (!requests.empty()) return answer_lines(app, requests, answer_to);

    // Many questions take nothing. One that needs more reads it from a pipe, if there is one.
    const Result<Json> answer = answer_to(Json::object());
    if (!answer && is_bad_question(answer.error())) {
      if (isatty(STDIN_FILENO) == 0) {
        Result<Exit> piped = answer_lines(app, "-", answer_to);
        if (piped || piped.error().code != ErrorCode::kNotFound) return piped;
      }
      return fail(question, " needs a FILE of questions: ", answer.error().reason());
    }
    REPRISE_TRY(answer);
    std::puts(
        print_json(*answer, app.json() ? JsonLayout::kOneLine : JsonLayout::kIndented).c_str());
    return Exit::kDone;
  }
};

}  // namespace

void add_ask_command(CommandTree& program) { program.add<AskCommand>(); }

}  // namespace reprise::cli
