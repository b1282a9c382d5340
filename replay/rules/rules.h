// One version of one game, and the content packs that are played under it.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "replay/rules/backend.h"
#include "replay/rules/event_log.h"
#include "replay/rules/save.h"

namespace reprise {

class Rules {
 public:
  explicit Rules(std::unique_ptr<RulesBackend> backend);
  Rules(const Rules&) = delete;
  Rules& operator=(const Rules&) = delete;

  [[nodiscard]] const RulesBackend& backend() const { return *backend_; }
  [[nodiscard]] const GameDescription& description() const { return game_; }
  [[nodiscard]] const GameInfo& info() const { return game_.info; }
  [[nodiscard]] std::span<const QuestionInfo> questions() const { return game_.questions; }
  [[nodiscard]] Result<const QuestionInfo*> question(std::string_view name) const;
  [[nodiscard]] std::vector<ContentFile> builtin_files() const;

  [[nodiscard]] const Type& setup_type() const { return *game_.setup; }
  [[nodiscard]] const Type& state_type() const { return *game_.state; }
  [[nodiscard]] const Type& command_type() const { return *game_.command; }
  [[nodiscard]] const Type& event_type() const { return *game_.event; }
  // Save, the two logs and LoggedCommand with this game's messages in place of bytes, which is the
  // same on the wire.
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

  std::unique_ptr<RulesBackend> backend_;
  const GameDescription& game_;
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
  std::unique_ptr<const LoadedContent> content;
  Catalog catalog;
  std::string hash;
  std::vector<Problem> unread;  // What its files hold that the game passed over.
};
using PackRef = std::shared_ptr<const Pack>;

// The error gives the first few of a pack's problems. `problems`, if given, is set to them all.
Result<PackRef> load_pack(const Rules& rules, std::vector<ContentFile> files, ContentSource source,
                          std::vector<Problem>* problems = nullptr);

}  // namespace reprise
