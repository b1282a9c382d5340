#include "replay/rules/script.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>

#include "replay/rules/script_content.h"
#include "replay/rules/script_reply.h"
#include "sim/kernel/math/decimal.h"

namespace reprise {
namespace {

constexpr int64_t kScriptProtocol = 1;

class ScriptBackend final : public RulesBackend {
 public:
  ScriptBackend(std::unique_ptr<const ScriptLink> link, ScriptReply described)
      : link_(std::move(link)), described_(std::move(described)) {}

  Status describe(std::string bundle_hash) {
    REPRISE_LET(const int64_t protocol, described_.integer("protocol"));
    if (protocol != kScriptProtocol) {
      return fail("it was built for version ", protocol,
                  " of the workers' protocol, and this build has version ", kScriptProtocol,
                  "; build it with this release's @reprise/sdk");
    }
    REPRISE_TRY(read_info());
    REPRISE_TRY(read_questions());
    if (has("room")) REPRISE_TRY(read_room());
    for (const Json& file : described_.list("files"))
      files_.push_back({Slice::of(file.key), Slice::of(file.text)});
    game_.setup = game_.state = game_.command = game_.event = &kJsonType;
    game_.recap = has("recap") ? &kJsonType : nullptr;
    game_.mail = has("mail") ? &kJsonType : nullptr;
    game_.builtin_files = files_;
    game_.has_fast_path = has("advance");
    game_.imports_saves = has("importSave");
    game_.bundle_hash = std::move(bundle_hash);
    return {};
  }

  [[nodiscard]] const GameDescription& description() const override { return game_; }

  [[nodiscard]] Result<LoadReply> load(std::span<const ContentFile> files) const override {
    return load_script_content(*link_, game_, ++packs_loaded_, files);
  }

 private:
  [[nodiscard]] bool has(std::string_view part) const {
    const std::span parts = described_.list("has");
    return std::ranges::find(parts, part, &Json::text) != parts.end();
  }

  [[nodiscard]] Result<uint32_t> count(std::string_view key, int64_t least) const {
    REPRISE_LET(const int64_t number, described_.integer(key));
    if (number < least || number > std::numeric_limits<int32_t>::max()) return malformed_reply(key);
    return static_cast<uint32_t>(number);
  }

  Status read_info() {
    constexpr std::array<std::string_view, 3> kClocks = {"none", "real-time", "always-on"};
    const ptrdiff_t clock = std::ranges::find(kClocks, described_.text("clock")) - kClocks.begin();
    if (clock == std::ssize(kClocks)) return malformed_reply("clock");
    GameInfo& info = game_.info;
    info.name = described_.text("name").c_str();
    info.summary = described_.text("summary").c_str();
    info.keys = described_.text("keys").c_str();
    info.clock = static_cast<Clock>(clock);
    REPRISE_LET(info.rules_version, count("rulesVersion", 1));
    REPRISE_LET(info.ticks_per_second, count("ticksPerSecond", info.clock == Clock::kNone ? 0 : 1));
    REPRISE_LET(info.keyframe_ticks, count("keyframeTicks", 1));
    return {};
  }

  Status read_room() {
    RoomInfo& room = game_.room;
    REPRISE_LET(room.seats, count("seats", 1));
    if (room.seats > kMostSeats) return malformed_reply("seats");
    REPRISE_LET(room.ticks_per_second, count("roomTicksPerSecond", 1));
    room.brings = described_.text("brings").c_str();
    if (!kClientOnly && room.brings[0] != 0 && Brings::of(room.brings).game.empty())
      return malformed_reply("brings must be GAME/QUESTION");
    const std::string& shared = described_.text("sharedDice");
    if (!shared.empty())
      room.shared_dice = shared == "day" ? ScorePeriod::kDay : ScorePeriod::kWeek;
    room.spectators = described_.flag("spectators");
    room.follows_patches = described_.flag("followsPatches");
    room.also_alone = described_.flag("alsoAlone");
    game_.has_rooms = true;
    game_.view = has("view") ? &kJsonType : nullptr;
    game_.brought = room.brings[0] != 0 ? &kJsonType : nullptr;
    return {};
  }

  Status read_questions() {
    for (const Json& question : described_.list("questions")) {
      const uint64_t saves = parse_unsigned(text_of(question, "saves")).value_or(0);
      if (saves > 2) return malformed_reply("saves");
      game_.questions.push_back({text_of(question, "name").c_str(),
                                 text_of(question, "summary").c_str(), static_cast<uint32_t>(saves),
                                 text_of(question, "long") == "true", &kJsonType, &kJsonType});
    }
    return {};
  }

  std::unique_ptr<const ScriptLink> link_;
  const ScriptReply described_;  // The description's texts are in here.
  std::vector<FileSlice> files_;
  GameDescription game_;
  mutable std::atomic<uint32_t> packs_loaded_ = 0;
};

}  // namespace

Result<std::unique_ptr<RulesBackend>> script_backend(std::unique_ptr<const ScriptLink> link,
                                                     std::string bundle_hash) {
  REPRISE_LET(ScriptReply described,
              link->call(R"({"call":"describe"})", {}).and_then(ScriptReply::parse));
  auto backend = std::make_unique<ScriptBackend>(std::move(link), std::move(described));
  REPRISE_TRY(backend->describe(std::move(bundle_hash)));
  return backend;
}

}  // namespace reprise
