// The Ring, Halls, Wheel and Books services, free of gRPC.
//
// Every write locks its rows in one order: players, by id, and then one hall or one round.
#pragma once

#include "reprise/v1/dealings.pb.h"
#include "service/register/register.h"

namespace reprise {

class Dealings final : public Hooks {
 public:
  // It follows the register's writes for as long as it lives. Every replica must have one.
  explicit Dealings(Register& reg) : reg_(reg) { reg_.hooks = this; }
  Dealings(const Dealings&) = delete;
  Dealings& operator=(const Dealings&) = delete;
  ~Dealings() override { reg_.hooks = nullptr; }

  // It reads the game's state and content as this build lays them out, so it takes no plug-in's.
  static Status check_rules(const Library& library);
  // Its GameMigration.
  static Status migrate_rows(Sql& sql, size_t from);

  void add_methods(Methods& methods);

  [[nodiscard]] std::string_view game() const override;
  Status joined(Sql& sql, const NewHead& head) override;
  Status played(Sql& sql, const NewHead& head, std::span<const PlayedEvent> events,
                std::span<const Queued> delivered) override;
  Status restored(Sql& sql, const NewHead& head, uint64_t target) override;
  Status deleting(Sql& sql, const std::string& player) override;
  Result<std::vector<std::string>> audit(Sql& sql) override;

 private:
  Register& reg_;
};

}  // namespace reprise
