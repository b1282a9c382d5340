// One version of one game, and the content packs that are played under it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "replay/rules/event_log.h"
#include "replay/rules/save.h"
#include "sim/kernel/base/result.h"
#include "sim/kernel/game/game_table.h"

namespace reprise {

class Rules {
 public:
  explicit Rules(const GameTable& table);
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;

  [[nodiscard]] const GameTable& table() const { return table_; }
  [[nodiscard]] const GameInfo& info() const { return table_.info; }
  [[nodiscard]] std::span<const Question> questions() const {
    return {table_.questions, table_.question_count};
  }
  [[nodiscard]] Result<const Question*> question(std::string_view name) const;
  [[nodiscard]] std::vector<ContentFile> builtin_files() const;

  // Save, the two logs and LoggedCommand with this game's messages in place of bytes, which is the
  // same on the wire. They describe bytes and JSON only, not objects.
  [[nodiscard]] const Type& save_type() const { return save_.type; }
  [[nodiscard]] const Type& logged_command_type() const { return logged_command_.type; }
  [[nodiscard]] const Type& log_type() const { return log_.type; }
  [[nodiscard]] const Type& event_log_type() const { return event_log_.type; }

  [[nodiscard]] std::string proto() const;

 private:
  struct Retyped {
    explicit Retyped(const Type& original);
    void retype(std::string_view field, const Type& replacement);

    std::vector<Field> fields;
    Type type;
  };

  const GameTable& table_;
  Type optional_state_ = kTypeOf<std::optional<Bytes>>;
  Type command_list_ = kTypeOf<std::vector<LoggedCommand>>;
  Type event_list_ = kTypeOf<std::vector<LoggedEvent>>;
  Retyped save_{kTypeOf<Save>};
  Retyped logged_command_{kTypeOf<LoggedCommand>};
  Retyped log_{kTypeOf<CommandLog>};
  Retyped logged_event_{kTypeOf<LoggedEvent>};
  Retyped event_log_{kTypeOf<EventLog>};
};

enum class ContentSource : uint8_t { kUnspecified, kBuiltIn, kFolder, kReplay, kStore };
REPRISE_ENUM(ContentSource,
             "Where a content pack was found. One known only from a replay proves nothing.",
             kUnspecified, kBuiltIn, kFolder, kReplay, kStore);

// Loaded content. It never changes, so threads share it freely.
struct Pack {
  const Rules& rules;
  ContentSource source;
  std::vector<ContentFile> files;
  std::unique_ptr<void, void (*)(void*)> content;
  Catalog catalog;
  std::string hash;
  std::vector<Problem> unread;  // What its files hold that the game passed over.

  [[nodiscard]] const GameTable& table() const { return rules.table(); }
  // Faults of design, in a pack that is sound enough to load.
  [[nodiscard]] std::vector<Problem> audit() const;
  // The answer's bytes. `saves` holds as many as the question is about.
  [[nodiscard]] Result<std::string> ask(const Question& question, std::string_view request,
                                        const Subject* saves,
                                        const std::function<bool()>& cancelled = {}) const;
};
using PackRef = std::shared_ptr<const Pack>;

// A pack, or all that is wrong with it.
tl::expected<PackRef, std::vector<Problem>> load_pack(const Rules& rules,
                                                      std::vector<ContentFile> files,
                                                      ContentSource source);

// The first few problems, as one error.
Error problems_error(std::span<const Problem> problems);

}  // namespace reprise
