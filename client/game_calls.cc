// The C interface: reading a game at one moment.
#include "client/handles.h"
#include "sim/kernel/base/encoding.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/schema/diff.h"

using namespace reprise;
using namespace reprise::abi;

namespace {

Result<std::string> read_part(const Runner& runner, reprise_part part, reprise_form form) {
  const Rules& rules = runner.rules();
  switch (part) {
    case REPRISE_PART_SAVE: {
      REPRISE_LET(const Save save, runner.snapshot());
      return to_form(rules.save_type(), encode(save), form);
    }
    case REPRISE_PART_ENVELOPE: return to_form(rules.save_type(), encode(runner.envelope()), form);
    case REPRISE_PART_STATE: {
      REPRISE_LET(std::string state, runner.state_bytes());
      return to_form(rules.state_type(), std::move(state), form);
    }
    case REPRISE_PART_SCORES: {
      REPRISE_LET(std::vector<Score> scores, runner.scores());
      return to_form(kTypeOf<Scores>, encode(Scores{std::move(scores)}), form);
    }
    case REPRISE_PART_STATE_HASH: return runner.state_hash().map(to_hex);
    case REPRISE_PART_PICTURE: return runner.picture();
    case REPRISE_PART_FINISHED: {
      REPRISE_LET(const bool finished, runner.finished());
      return finished ? "true" : "false";
    }
    case REPRISE_PART_FIELDS: {
      const Type& type = rules.state_type();
      REPRISE_LET(const std::string bytes, runner.state_bytes());
      REPRISE_LET(const Value state, value_from_bytes(type, bytes));
      return to_form(kTypeOf<FieldChanges>, encode(FieldChanges{flatten(type, state)}), form);
    }
    default: return fail("part: there is no part ", part);
  }
}

// Text is given as the rules read it. A pack may also hold a client's pictures and sounds.
Result<std::string> as_read(const std::string& file) {
  std::string text = normalise_text(file);
  return is_utf8(text) && text.find('\0') == std::string::npos ? text : file;
}

Result<std::string> answer_question(const Runner& runner, std::string_view name,
                                    std::string_view request, reprise_form form) {
  const Pack& pack = *runner.pack();
  REPRISE_LET(const QuestionInfo* question, pack.rules.question(name));
  if (question->saves > 1)
    return fail("the question ", name, " is about ", question->saves, " saves; ask the server");
  REPRISE_LET(const std::string bytes, at(from_form(*question->request, request, form), "request"));
  REPRISE_LET(std::string answered,
              ask_question(pack, *question, bytes, {&runner, question->saves}));
  return to_form(*question->answer, std::move(answered), form);
}

}  // namespace

int64_t reprise_game_tick(const reprise_game* game) { return game->runner().tick().count; }

uint32_t reprise_game_rules_version(const reprise_game* game) {
  return game->runner().envelope().rules_version;
}

int32_t reprise_game_always_on(const reprise_game* game) {
  return game->runner().info().clock == Clock::kAlwaysOn ? 1 : 0;
}

int32_t reprise_game_finished(const reprise_game* game) {
  return game->runner().finished().value_or(false) ? 1 : 0;
}

reprise_status reprise_game_read(const reprise_game* game, reprise_part part, reprise_form form,
                                 reprise_buffer* out) {
  return answer(read_part(game->runner(), part, form), out);
}

reprise_status reprise_game_file(const reprise_game* game, const char* name, reprise_buffer* out) {
  const std::vector<ContentFile>& files = game->runner().pack()->files;
  const auto found = std::ranges::find(files, text_at(name), &ContentFile::name);
  if (found != files.end()) return answer(as_read(found->data.data), out);
  return answer(
      Status(fail_with(ErrorCode::kNotFound, "the pack has no file ", quote(text_at(name)))), out);
}

reprise_status reprise_game_ask(const reprise_game* game, const char* question, reprise_form form,
                                const char* request, size_t size, reprise_buffer* out) {
  return answer(answer_question(game->runner(), text_at(question), bytes_at(request, size), form),
                out);
}

reprise_status reprise_game_listen(reprise_game* game, reprise_listening level,
                                   reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  if (level < REPRISE_HEAR_NOTHING || level > REPRISE_HEAR_ALL)
    return answer(Status(fail("level: there is no level ", level)), out);
  game->level = static_cast<Listening>(level);
  game->listen(game->event_sink());
  return answer(Status(), out);
}

reprise_status reprise_game_take_events(reprise_game* game, reprise_form form,
                                        reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  game->drop_outdated_events();
  const EventLog log{{game->events.begin(), game->events.end()}, game->dropped};
  const reprise_status status =
      answer(to_form(game->runner().pack()->rules.event_log_type(), encode(log), form), out);
  if (status == REPRISE_OK) game->forget_events();
  return status;
}
