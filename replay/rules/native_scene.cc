#include "replay/rules/native_scene.h"

#include "replay/rules/cipher.h"
#include "replay/rules/forms.h"
#include "replay/rules/native_object.h"
#include "sim/kernel/schema/value_json.h"

namespace reprise {
namespace {

// Another game or other rules may have written it, so it is read by its names.
Result<NativeObject> object_from_json(const Root& root, const Catalog& catalog,
                                      std::string_view text) {
  REPRISE_LET(const Json json, parse_json(text));
  REPRISE_LET(const std::string bytes, json_to_bytes(*root.type, json));
  NativeObject object(root);
  REPRISE_TRY(object.decode(catalog, with_renames(*root.type, catalog, bytes)));
  return object;
}

}  // namespace

NativeScene::NativeScene(const GameTable& table, const Catalog& catalog, Acting acting,
                         const PlayRequest& request, Outbox& outbox)
    : table_(table), catalog_(catalog), acting_(acting), outbox_(outbox), sink_(request.events) {
  acting_.scene = {
      .secret = secret_of(request.key),
      .user = this,
      .tell =
          [](void* user, int64_t tick, Audience audience, const void* event) {
            auto& self = *static_cast<NativeScene*>(user);
            self.outbox_.told.push_back(
                {Tick{tick}, audience, encode(*self.table_.event.type, self.catalog_, event)});
          },
      .post = [](void* user, Address to,
                 const void* body) { static_cast<NativeScene*>(user)->post(to, body); }};
  if (kClientOnly || !sink_.hear_chance) return;
  acting_.scene.report_chance = [](void* user, int64_t tick, const Chance* chance) {
    static_cast<NativeScene*>(user)->report(Tick{tick}, *chance);
  };
}

void NativeScene::report(Tick tick, const Chance& chance) {
  if (!has_sound_odds(chance)) return;
  if (waiting_ == nullptr) {
    sink_.hear_chance(tick, chance);
  } else {
    waiting_->push_back(
        {tick, std::string(chance.kind.view()), chance.ways, chance.of, chance.lucky});
  }
}

template <class Function>
bool NativeScene::report_if_taken(Function function) {
  if (kClientOnly || !sink_.hear_chance) return function();
  std::vector<KeptChance> chances;
  waiting_ = &chances;
  const bool is_taken = function();
  waiting_ = nullptr;
  if (!is_taken) return false;
  for (const KeptChance& kept : chances) sink_.hear_chance(kept.tick, kept.chance());
  return true;
}

void NativeScene::post(Address to, const void* body) {
  const Type& type = *table_.mail.body.type;
  // What does not read back, such as text that is not UTF-8, goes as null and is refused.
  const Json json = bytes_to_json(type, encode(type, catalog_, body)).value_or(Json());
  outbox_.posted.push_back({to.kind, to.seat, std::string(to.id.view()), print_json(json)});
}

void NativeScene::run_to(Tick target, bool plain) {
  const int64_t count = (target - tick()).count;
  if (count <= 0) return;
  if (table_.run_in_scene != nullptr) {
    table_.run_in_scene(&acting_, count, plain);
  } else {
    table_.run(acting_.content, acting_.state, acting_.tick, count, plain, acting_.listener);
  }
  acting_.tick = target.count;
}

// `function` is given where to write its reason, and returns false to refuse.
template <class Function>
Status NativeScene::act(uint32_t seat, Function function) {
  const size_t told = outbox_.told.size();
  const size_t posted = outbox_.posted.size();
  std::string why;
  acting_.scene.seat = seat;
  const bool is_taken = report_if_taken([&] { return function(Output::into(why)); });
  acting_.scene.seat = 0;
  if (is_taken) return {};
  outbox_.told.resize(told);
  outbox_.posted.resize(posted);
  return fail(why);
}

Status NativeScene::apply(const void* command, uint32_t seat) {
  return act(seat, [&](Output why) {
    return table_.apply_in_scene != nullptr
               ? table_.apply_in_scene(&acting_, command, why)
               : table_.apply(acting_.content, acting_.state, acting_.tick, command,
                              acting_.listener, why);
  });
}

Status NativeScene::take(const Notice& notice) {
  if (notice.is_mail()) return take_mail(notice);
  if (notice.kind == NoticeKind::kJoin) return take_seat(notice);
  const auto function = notice.kind == NoticeKind::kLeave ? table_.room.leave : table_.room.close;
  return act(notice.seat, [&](Output /*why*/) {
    if (function != nullptr) function(&acting_);
    return true;
  });
}

Status NativeScene::take_seat(const Notice& notice) {
  const RoomTable& room = table_.room;
  if (room.join == nullptr) return {};
  std::optional<NativeObject> brought;
  if (room.brought.type != nullptr) {
    REPRISE_LET(brought,
                at(object_from_json(room.brought, catalog_, notice.body), "what they bring"));
  }
  return act(notice.seat, [&](Output why) {
    return room.join(&acting_, brought ? brought->get() : nullptr, why);
  });
}

Status NativeScene::take_mail(const Notice& notice) {
  const MailTable& mail = table_.mail;
  if (mail.receive == nullptr) return fail(table_.info.name, " takes no mail");
  REPRISE_LET(const NativeObject body, object_from_json(mail.body, catalog_, notice.body));
  const Sender from{Slice::of(notice.from_game), Slice::of(notice.from_room), notice.seat,
                    notice.kind == NoticeKind::kReturn};
  return act(notice.seat, [&](Output why) {
    if (notice.kind == NoticeKind::kMail &&
        !mail.accepts(acting_.content, acting_.state, body.get(), &from, why))
      return false;
    notice.kind == NoticeKind::kTakeBack ? mail.take_back(&acting_, body.get())
                                         : mail.receive(&acting_, body.get(), &from);
    return true;
  });
}

}  // namespace reprise
