#include "service/register/hooks.h"

namespace reprise {
namespace {

class RefusingHooks final : public Hooks {
 public:
  explicit RefusingHooks(const std::string& game)
      : cause_(cat("the store has tables for ", printable(game),
                   ", whose server side this build lacks")) {}

  Status joined(Sql& /*sql*/, const NewHead& /*head*/) override { return refusal(); }
  Status played(Sql& /*sql*/, const NewHead& /*head*/, std::span<const PlayedEvent> /*events*/,
                std::span<const Queued> /*delivered*/) override {
    return refusal();
  }
  Status restored(Sql& /*sql*/, const NewHead& /*head*/, uint64_t /*target*/) override {
    return refusal();
  }
  Status deleting(Sql& /*sql*/, const std::string& /*player*/) override { return refusal(); }

  Result<std::vector<std::string>> audit(Sql& /*sql*/) override {
    return std::vector{cause_ + ", so they could not be checked"};
  }

 private:
  [[nodiscard]] Failure refusal() const {
    return fail_with(ErrorCode::kRefused, cause_, ", so it cannot change that game's players");
  }

  std::string cause_;
};

}  // namespace

Result<bool> note_rest(Sql& sql, Hooks& hooks, const NewHead& head) {
  REPRISE_LET(const bool rests, hooks.is_at_rest(sql, head));
  REPRISE_TRY(sql.send("UPDATE players SET is_at_rest = $2 WHERE id = $1 AND is_at_rest <> $2",
                       {head.player, rests}));
  return rests;
}

std::unique_ptr<Hooks> refusing_hooks(const std::string& game) {
  return std::make_unique<RefusingHooks>(game);
}

}  // namespace reprise
