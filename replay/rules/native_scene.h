// One call of native rules that change a state, with all that rooms and mail add to it.
#pragma once

#include "replay/rules/backend.h"
#include "replay/rules/chances.h"
#include "sim/kernel/game/game_table.h"

namespace reprise {

class NativeScene {
 public:
  // The scene of `acting` is filled in. All must outlive this.
  NativeScene(const GameTable& table, const Catalog& catalog, Acting acting,
              const PlayRequest& request, Outbox& outbox);
  NativeScene(const NativeScene&) = delete;
  NativeScene& operator=(const NativeScene&) = delete;
  ~NativeScene() = default;

  [[nodiscard]] Tick tick() const { return Tick{acting_.tick}; }

  void run_to(Tick target, bool plain);
  // An error is a refusal, and what was sent out before it is dropped.
  Status apply(const void* command, uint32_t seat);
  Status take(const Notice& notice);

 private:
  template <class Function>
  Status act(uint32_t seat, Function function);
  template <class Function>
  bool report_if_taken(Function function);
  Status take_seat(const Notice& notice);
  Status take_mail(const Notice& notice);
  void post(Address to, const void* body);
  void report(Tick tick, const Chance& chance);

  const GameTable& table_;
  const Catalog& catalog_;
  Acting acting_;
  Outbox& outbox_;
  const EventSink& sink_;
  // Where chances wait while the rules may yet refuse. Null while they make ticks.
  std::vector<KeptChance>* waiting_ = nullptr;
};

}  // namespace reprise
