// The C interface: plays.
#include "client/handles.h"
#include "replay/rules/forms.h"

using namespace reprise;
using namespace reprise::abi;

reprise_status reprise_play_start(const reprise_library* library, const char* game, uint64_t seed,
                                  int64_t epoch, reprise_form form, const char* setup, size_t size,
                                  reprise_play** play, reprise_buffer* out) {
  const auto start = [&]() -> Status {
    const Timestamp time = Timestamp::from_millis(epoch);
    if (time.millis() != epoch) return fail("epoch: ", epoch, " is outside the years 1970 to 9999");
    REPRISE_LET(PackRef pack, library->games.pack(text_at(game)));
    REPRISE_LET(const std::string bytes,
                at(from_form(pack->rules.setup_type(), bytes_at(setup, size), form), "setup"));
    REPRISE_LET(Runner runner, Runner::start(std::move(pack), seed, bytes, time, Play::budget()));
    *play = new reprise_play(Play(library->games, std::move(runner)));
    return {};
  };
  return answer(start(), out);
}

reprise_status reprise_play_open(const reprise_library* library, const char* save, size_t size,
                                 reprise_play** play, reprise_buffer* out) {
  const auto open = [&]() -> Status {
    REPRISE_LET(Save read, read_save(library->games, bytes_at(save, size)));
    REPRISE_LET(PackRef pack, library->games.pack_of(read));
    REPRISE_LET(Runner runner, Runner::open(std::move(pack), read, Play::budget()));
    *play = new reprise_play(Play(library->games, std::move(runner)));
    return {};
  };
  return answer(open(), out);
}

void reprise_play_free(reprise_play* play) {
  if (is_inside_script()) return;
  delete play;
}
reprise_game* reprise_play_game(reprise_play* play) { return play; }

reprise_status reprise_play_send(reprise_play* play, reprise_form form, const char* command,
                                 size_t size, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  const auto send = [&]() -> Status {
    const Type& type = play->runner().rules().command_type();
    REPRISE_LET(const std::string given, from_form(type, bytes_at(command, size), form));
    // What is malformed is an invalid argument, and not the rules' refusal.
    REPRISE_LET(std::string bytes, canonicalise(type, given));
    return play->play.send(std::move(bytes));
  };
  return answer(send(), out);
}

reprise_status reprise_play_press(reprise_play* play, const char* held, const char* pressed,
                                  reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  return answer(play->play.press(text_at(held), text_at(pressed)), out);
}

reprise_status reprise_play_advance(reprise_play* play, int64_t ticks, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  return answer(play->hear_unless_undone([&] { return play->play.advance(Tick{ticks}); }), out);
}

reprise_status reprise_play_bot(reprise_play* play, uint64_t seed, int64_t ticks,
                                reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  const auto let_play = [&] { return play->play.let_bot_play(seed, Tick{ticks}); };
  return answer(play->hear_unless_undone(let_play), out);
}

reprise_play* reprise_play_snapshot(const reprise_play* play) {
  return new reprise_play(play->play);
}

void reprise_play_roll_back(reprise_play* play, const reprise_play* snapshot) {
  if (is_inside_script()) return;
  play->play.roll_back(snapshot->play);
  play->forget_events();
}

reprise_status reprise_play_log(const reprise_play* play, reprise_form form, reprise_buffer* out) {
  const Type& type = play->runner().pack()->rules.log_type();
  const CommandLog log = play->play.log_to_send();
  if (form != REPRISE_JSON || !log.marks.empty())
    return answer(to_form(type, encode(log), form), out);
  // A reader that does not know of marks need not meet the key for nothing.
  const auto without_marks = [](Json json) {
    std::erase_if(json.items, [](const Json& member) { return member.key == "marks"; });
    return print_json(json);
  };
  return answer(bytes_to_json(type, encode(log)).map(without_marks), out);
}

size_t reprise_play_log_count(const reprise_play* play) { return play->play.log().commands.size(); }

void reprise_play_set_clock(reprise_play* play, int64_t server_now, int64_t local_now) {
  play->play.set_clock(server_now, local_now);
}

int64_t reprise_play_ticks_due(const reprise_play* play, int64_t local_now) {
  return play->play.ticks_due(local_now).count;
}

reprise_status reprise_play_rebase(reprise_play* play, const char* head, size_t size,
                                   size_t answered, reprise_form form, reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  const auto rebase = [&]() -> Result<Rebased> {
    // A bad form must be found before anything has changed.
    REPRISE_TRY(from_form(kTypeOf<Rebased>, "", form));
    REPRISE_LET(Save save, at(read_save(play->play.library(), bytes_at(head, size)), "head"));
    return play->play.rebase(std::move(save), answered);
  };
  return report(rebase(), form, out);
}

reprise_status reprise_play_record(reprise_play* play, reprise_detail detail, size_t most_bytes,
                                   reprise_buffer* out) {
  if (is_inside_script()) return refuse_reentry(out);
  if (detail < REPRISE_RECORD_NOTHING || detail > REPRISE_RECORD_FIELDS)
    return answer(Status(fail("detail: there is no level ", detail)), out);
  return answer(play->play.record(static_cast<Detail>(detail), most_bytes), out);
}

reprise_status reprise_play_recording(const reprise_play* play, reprise_buffer* out) {
  return answer(play->play.recording(), out);
}
