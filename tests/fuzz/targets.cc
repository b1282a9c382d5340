#include "tests/fuzz/targets.h"

#include "replay/analysis/check.h"
#include "replay/analysis/compare.h"
#include "replay/analysis/cut.h"
#include "replay/analysis/inspect.h"
#include "replay/file/recorder.h"
#include "replay/rules/forms.h"
#include "replay/rules/native_object.h"
#include "replay/run/bot.h"
#include "replay/run/import.h"
#include "replay/run/verify.h"
#include "sim/kernel/base/hash.h"
#include "sim/kernel/math/dice.h"
#include "sim/kernel/schema/carry.h"
#include "sim/kernel/schema/value_json.h"
#include "sim/kernel/schema/wire.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/samples.h"

namespace reprise::fuzz {
namespace {

Runner open_sample(const Sample& sample, size_t stage) {
  Save save = sample.saves[stage];
  return must(Runner::open(sample.pack, save, small_budget()), "a sample opens");
}

CommandLog bots_log(const Sample& sample) {
  Runner runner = open_sample(sample, 1);
  CommandLog log;
  must(play_bot(runner, 1, runner.tick() + Tick{40}, &log), "the bot plays");
  return log;
}

std::array<const Root*, 4> roots_of(const Sample& sample) {
  const GameTable& table = *sample.table;
  return {&table.state, &table.command, &table.setup, &table.event};
}

// The one-pass decoder, the tree and JSON must agree on what any bytes mean.
void wire_bytes(Input& in) {
  const Sample& sample = in.one_of(samples());
  const std::array roots = roots_of(sample);
  const Root& root = *in.one_of(roots);
  const Type& type = *root.type;
  const std::string_view bytes = in.rest();
  NativeObject object(root);
  const Result<bool> was_canonical = object.decode(sample.pack->catalog, bytes);
  const Result<std::string> canonical = canonicalise(type, bytes);
  if (passes(was_canonical)) {
    require(canonical == object.encode(sample.pack->catalog), "both decoders read the same");
    require(*was_canonical == (*canonical == bytes), "canonical bytes are known as such");
  }
  if (!passes(canonical)) return;
  require(canonicalise(type, *canonical) == *canonical, "canonical bytes stay as they are");
  const Json json = must(parse_json(print_json(must(bytes_to_json(type, bytes), "bytes print"))),
                         "our JSON parses");
  if (was_canonical) require(json_to_bytes(type, json) == *canonical, "JSON loses nothing");
  (void)summarise_bytes(type, bytes);
  passes(diff_bytes(type, bytes, ""));
}

Seeds wire_seeds() {
  Seeds seeds;
  for (size_t game = 0; game < samples().size(); ++game) {
    const Sample& sample = samples()[game];
    seeds.push_back(seed({game, 0}, sample.saves[1].state->data));
    for (const LoggedCommand& entry : bots_log(sample).commands)
      seeds.push_back(seed({game, 1}, entry.command.data));
  }
  return seeds;
}

// Any message to any other type, as if that were the next season's.
void carried_message(Input& in) {
  const Sample& sample = in.one_of(samples());
  const std::array old_roots = roots_of(sample);
  const std::array new_roots = roots_of(in.one_of(samples()));
  const VersionedType from{*in.one_of(old_roots)->type, 1};
  const VersionedType to{*in.one_of(new_roots)->type, 2};
  const auto how = static_cast<Carrying>(in.below(3));
  const std::string bytes = edit_message(in, from.type, sample.pack->catalog, "", in.below(12));
  const Result<Value> value = value_from_bytes(from.type, bytes);
  if (!passes(value)) return;
  const Result<Value> carried = carry_fields(from, to, *value, how);
  if (how == Carrying::kSaved && passes(check_carries(from, to)))
    must(carried, "types that carry, carry any value");
  if (passes(carried) && how != Carrying::kReading)
    must(canonicalise(to.type, value_to_bytes(to.type, *carried)), "it is of the new type");
}

void save_file(Input& in) {
  const std::string_view file = in.rest();
  const Result<Save> save = read_save(library(), file);
  if (!passes(save)) return;
  const Result<PackRef> pack = library().pack_of(*save);
  if (!passes(pack)) return;
  passes(save_to_json((*pack)->rules, *save));
  passes(compare_saves(library(), *save, sample_of(save->game).saves[0]));
  exercise(*pack, *save, in);
}

Seeds save_seeds() {
  Seeds seeds;
  for (const Sample& sample : samples()) {
    for (const Save& save : {sample.saves[0], sample.saves[5]}) {
      seeds.push_back(encode(save));
      seeds.push_back(print_json(must(save_to_json(sample.pack->rules, save), "a save prints")));
    }
  }
  return seeds;
}

// A sound save with some of its fields changed, or a new game with a setup that is made up.
void game_state(Input& in) {
  const Sample& sample = in.one_of(samples());
  const Rules& rules = sample.pack->rules;
  const Catalog& catalog = sample.pack->catalog;
  Save save = in.one_of(sample.saves);
  const size_t edits = in.below(8);
  if (const size_t way = in.below(16); way == 15) {
    const std::string setup = edit_message(in, rules.setup_type(), catalog, "", 3 * edits);
    Result<Runner> runner = Runner::start(sample.pack, in.number(1), setup, {}, small_budget());
    if (passes(runner)) exercise(std::move(*runner), in);
  } else {
    if (way == 14) save.tick = Tick{static_cast<int64_t>(edge_number(in))};
    save.state->data = edit_message(in, rules.state_type(), catalog, save.state->data, edits);
    exercise(sample.pack, std::move(save), in);
  }
}

std::string random_bytes(Dice& dice, size_t size) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(dice.draw());
  return bytes;
}

// Some faults need several odd fields at once, and nearly any such change is refused. So this makes
// hundreds of changes, and keeps each one that leaves the save valid.
void forged_state(Input& in) {
  const Sample& sample = in.one_of(samples());
  Save save = in.one_of(sample.saves);
  Dice dice(Stream{in.number(8), 0});
  for (size_t edits = 4 * in.below(256); edits > 0; --edits) {
    const std::string choices = random_bytes(dice, 24);
    Input edit(choices);
    Save forged = save;
    forged.state->data = edit_message(edit, sample.pack->rules.state_type(), sample.pack->catalog,
                                      save.state->data, 1);
    if (passes(Runner::open(sample.pack, forged, small_budget()))) save = std::move(forged);
  }
  const std::string deeds = random_bytes(dice, 200);
  Input play(deeds);
  exercise(sample.pack, std::move(save), play);
}

Seeds forged_seeds() {
  Seeds seeds;
  for (size_t game = 0; game < samples().size(); ++game)
    seeds.push_back(seed({game, 8}, "any dice\x20"));
  return seeds;
}

// Makes each frame's checksum right, as a cheat would.
std::string with_checksums(std::string_view file) {
  std::string mended(file);
  std::string_view rest = file.substr(std::min(file.size(), kReplayMagic.size()));
  std::string_view body;
  for (uint64_t chain = 0, length = 0; wire::take_varint(rest, length) &&
                                       wire::take_bytes(rest, length, body) && rest.size() >= 8;) {
    chain = hash_bytes(body, chain);
    for (size_t i = 0; i < 8; ++i)
      mended[file.size() - rest.size() + i] = static_cast<char>(chain >> (8 * i));
    rest.remove_prefix(8);
  }
  return mended;
}

void replay_file(Input& in) {
  supply_ciphers();
  const size_t way = in.below(8);
  const Tick some{static_cast<int64_t>(in.number(1))};
  const std::string bytes = way == 0 ? std::string(in.rest()) : with_checksums(in.rest());
  const Result<ReplayFile> file = ReplayFile::open(bytes);
  if (!passes(file)) return;
  const Replay replay{*file, library(), small_budget()};
  const Tick tick = file->first_tick() + some;
  const MomentSink ignore = [](const Moment& /*unused*/) {};
  if (way <= 2) passes(check(replay));
  if (way == 3) passes(Playback::seek(replay, tick));
  if (way == 4) {
    passes(list_actions(replay, {}, kLastTick, ignore));
    passes(list_events(replay, {}, tick, ignore));
    passes(list_history(replay, "", tick, tick + Tick{2}, ignore));
  }
  if (way >= 5) {
    const Result<Cut> part = way == 5 ? repair(replay) : cut(replay, tick, tick + Tick{20});
    if (!passes(part)) return;
    const Result<ReplayFile> made = ReplayFile::open(part->replay);
    must(made.and_then(&ReplayFile::require_whole), "a cut is a whole replay");
    passes(compare_replays(replay, {*made, library(), small_budget()}));
  }
}

Seeds replay_seeds() {
  Seeds seeds;
  for (const Sample& sample : samples()) {
    for (const Detail detail : {Detail::kSparse, Detail::kTicks, Detail::kFields}) {
      Runner runner = open_sample(sample, 0);
      Recorder recorder(runner, must(runner.snapshot(), "the rules work"), {.detail = detail});
      must(play_bot(runner, 1, Tick{detail == Detail::kSparse ? 150 : 8}, nullptr),
           "the bot plays");
      runner.move_epoch(Timestamp::from_millis(5000));
      const std::string replay = must(recorder.finish(runner), "the rules work");
      for (const size_t way : {1, 4, 6}) seeds.push_back(seed({way, 3}, replay));
    }
  }
  const std::string room = source_file("tests/golden/rooms/gen1-battle.replay");
  for (const size_t way : {1, 3, 4, 6}) seeds.push_back(seed({way, 3}, room));
  return seeds;
}

void command_log(Input& in) {
  const Sample& sample = in.one_of(samples());
  const Rules& rules = sample.pack->rules;
  const bool is_json = in.below(2) == 0;
  const Result<CommandLog> log =
      is_json ? log_from_json(rules, in.rest()) : decode<CommandLog>(in.rest());
  if (!passes(log)) return;
  passes(log_to_json_lines(rules, *log));
  Runner runner = open_sample(sample, 1);
  const Claim claim{runner.tick() + Tick{60}, sample.saves[1].state};
  const int64_t now = ticks_to_millis(rules.info(), claim.tick);
  const Result<Judgement> judged = verify(runner, sample.saves[1], *log, claim, {now});
  if (passes(judged)) exercise(std::move(runner), in);
}

Seeds log_seeds() {
  Seeds seeds;
  for (size_t game = 0; game < samples().size(); ++game) {
    const CommandLog log = bots_log(samples()[game]);
    seeds.push_back(seed({game, 0}, must(log_to_json_lines(samples()[game].pack->rules, log), "")));
    seeds.push_back(seed({game, 1}, encode(log)));
  }
  return seeds;
}

void content_pack(Input& in) {
  const Sample& sample = in.one_of(samples());
  std::vector<ContentFile> files = sample.pack->files;
  if (files.empty()) return;
  for (size_t edits = 1 + in.below(4); edits > 0; --edits)
    edit_file(in, in.one_of(files).data.data);
  std::vector<Problem> problems;
  Result<PackRef> pack = load_pack(sample.pack->rules, files, ContentSource::kFolder, &problems);
  if (!passes(pack)) {
    const std::vector<ContentFile> refused = files;
    move_into_range(files, problems);
    const auto text = [](const ContentFile& file) { return std::string_view(file.data.data); };
    if (std::ranges::equal(files, refused, {}, text, text)) return;
    pack = load_pack(sample.pack->rules, files, ContentSource::kFolder);
    if (!pack) return;
  }
  if (in.below(8) == 7) must((*pack)->content->audit(), "a pack is audited");
  Result<Runner> fresh = Runner::start(*pack, 1, "", {}, small_budget());
  Runner upgraded = open_sample(sample, in.below(sample.saves.size()));
  if (passes(upgraded.upgrade(*pack))) exercise(std::move(upgraded), in);
  if (passes(fresh)) exercise(std::move(*fresh), in);
}

std::string old_save() { return source_file("tests/games/idle/old-save.json"); }

void imported_save(Input& in) {
  const PackRef& pack = sample_of("idle").pack;
  const size_t edits = in.below(6);
  std::string file = edits == 0 ? std::string(in.rest()) : old_save();
  for (size_t i = 0; i < edits; ++i) edit_file(in, file);
  Result<ImportedSave> imported = import_file(pack, file, 1);
  if (passes(imported)) exercise(pack, std::move(imported->save), in);
}

void team_text(Input& in) {
  const PackRef& pack = sample_of("gen1-battle").pack;
  Json setup = Json::object();
  setup.add("anyMoves", Json::boolean(in.below(2) == 0));
  setup.add("side1", Json::object()).add("paste", Json::string(std::string(in.rest())));
  const std::string bytes = must(json_to_bytes(pack->rules.setup_type(), setup), "a setup");
  Result<Runner> runner = Runner::start(pack, 1, bytes, {}, small_budget());
  if (passes(runner)) exercise(std::move(*runner), in);
}

Seeds team_seeds() {
  return {
      seed({0},
           "=== [gen1ou] Two ===\n\nBull (Tauros) (M)\nAbility: No Ability\n- Body Slam\n"
           "- Hyper Beam\n\nChansey @ Nothing\nLevel: 55\nShiny: Yes\n- Soft-Boiled\n"),
      seed({1}, "Mew\nLevel: 7\nEVs: 252 HP / 4 Def / 0 SpA\nIVs: 2 Atk / 30 Spe\n- Pound\n"),
      seed({0}, "Ox|Tauros||-|BodySlam,Blizzard||252,,4,,,||,2,,,,||50|]Jynx||||Psychic|||||||"),
      seed({0}, R"([{"species": "Mew", "level": 7, "evs": {"hp": 4}, "moves": ["Pound"]}])")};
}

void typed_lines(Input& in) {
  const Sample& sample = sample_of("gen1");
  Runner runner = open_sample(sample, in.below(sample.saves.size()));
  for (const std::string_view line : split_lines(in.rest())) {
    const Interpretation typed = must(runner.live().interpret(line, {}), "a reply is text");
    if (typed.command && passes(runner.apply(*typed.command))) {
      must(runner.run_to(runner.tick() + Tick{1}), "a turn is played");
    }
  }
  exercise(std::move(runner), in);
}

Seeds typed_seeds() {
  Seeds seeds;
  for (size_t stage = 0; stage < 16; ++stage) {
    seeds.push_back(seed(
        {stage},
        stage % 2 == 0
            ? "help\nchoose squirtle\nlook\ngo north\nsearch 1\nfight 1 copy 2\nrun\nparty 1\nbag\n"
              "use potion on 1 move 2\ntalk 1\naccept 1\nnurse\nheal\nfish\nswitch 2\n"
            : "shop\nbuy potion 3\nsell tm 01\npc\ndeposit 2\nwithdraw 1\nrelease 1\npokedex 25\n"
              "forget 1\nskip\nevolve\nstop\ncry pikachu\ngo to route-1\npick up\nmap\nstatus\n"));
  }
  return seeds;
}

constexpr std::array kTargets = {
    Target{"wire", wire_bytes, wire_seeds},
    Target{"save", save_file, save_seeds},
    Target{"state", game_state},
    Target{"forged", forged_state, forged_seeds},
    Target{"replay", replay_file, replay_seeds},
    Target{"log", command_log, log_seeds},
    Target{"content", content_pack},
    Target{"import", imported_save, [] { return Seeds{seed({0}, old_save())}; }},
    Target{"team", team_text, team_seeds},
    Target{"typed", typed_lines, typed_seeds},
    Target{"abi", call_the_c_interface},
    Target{"carry", carried_message},
    Target{"sync", run_a_sync},
    Target{"worker", answer_as_a_script, script_replies},
    Target{"json", compare_script_states, script_states},
    Target{"csv", read_a_table, tables},
    Target{"argument", read_an_argument, arguments}};

}  // namespace

std::string seed(std::initializer_list<size_t> choices, std::string_view text) {
  std::string input;
  for (const size_t choice : choices) input += static_cast<char>(choice);
  return input.append(text);
}

std::span<const Target> targets() { return kTargets; }

}  // namespace reprise::fuzz
