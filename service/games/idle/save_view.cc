#include "service/games/idle/save_view.h"

#include <algorithm>

#include "service/register/lru_cache.h"
#include "sim/kernel/schema/wire.h"

namespace reprise::dealings {
namespace {

// Calls `visit(number, the whole field, its payload)` for each field of a canonical message.
template <class Visit>
Status for_each_field(std::string_view bytes, Visit visit) {
  while (!bytes.empty()) {
    const std::string_view start = bytes;
    uint64_t tag = 0;
    uint64_t n = 0;
    std::string_view payload;
    if (!wire::take_varint(bytes, tag) || !wire::take_varint(bytes, n) ||
        ((tag & 7U) == wire::kDelimited && !wire::take_bytes(bytes, n, payload)))
      return fail_with(ErrorCode::kDamaged, "the save's state is cut short");
    visit(tag >> 3U, start.substr(0, start.size() - bytes.size()), payload);
  }
  return {};
}

// The fields of a message that a View has.
template <class View>
Result<std::string> fields_of(std::string_view bytes) {
  static constexpr uint64_t kWanted = [] {
    uint64_t bits = 0;
    for (const Field& field : kTypeOf<View>.fields()) bits |= uint64_t{1} << field.number;
    return bits;
  }();
  std::string kept;
  REPRISE_TRY(
      for_each_field(bytes, [&](uint64_t number, std::string_view field, std::string_view /*in*/) {
        if (number < 64 && ((kWanted >> number) & 1U) != 0) kept += field;
      }));
  return kept;
}

template <class View>
Result<View> decode_view(std::string_view bytes, const Catalog& catalog = {}) {
  REPRISE_LET(const std::string kept, fields_of<View>(bytes));
  return decode<View>(kept, catalog);
}

struct DealingsView {
  idle::Hall hall;
  idle::Wheel wheel;
  idle::Ring ring;
  std::optional<idle::Account> account;
};
REPRISE_FIELDS(DealingsView, "Some fields of a StateView.", (14, hall), (15, wheel), (16, ring),
               (21, account));

struct XpView {
  IdMap<idle::SkillKind, int64_t> xp_tenths;
};
REPRISE_FIELDS(XpView, "One field of a StateView.", (7, xp_tenths));

int64_t level_of(const idle::Content& content, const IdMap<idle::SkillKind, int64_t>& xp_tenths) {
  int64_t level = 1;
  for (const idle::SkillId skill : content.style_skills.values) {
    if (skill) level = std::max(level, idle::level_at(content, xp_tenths[skill]));
  }
  return level;
}

Result<ContentRef> load_content(const Pack& pack) {
  ContentReader files(pack.files, pack.rules.info().rules_version);
  auto content = std::make_shared<idle::Content>(idle::Game::load(files));
  if (!files.problems().empty()) return fail(files.problems().front().to_string());
  for (uint32_t kind = 0; kind < content->catalog.kinds.size(); ++kind) {
    if (content->catalog.table(kind).names != pack.catalog.table(kind).names)
      return fail("the built-in rules find other ids in it than its own rules do");
  }
  content->catalog = pack.catalog;  // For its renames.
  return content;
}

}  // namespace

Result<ContentRef> content_of(const Pack& pack) {
  // A version and a hash name one content for ever, so every register in a process can share this.
  static LruCache<std::pair<uint32_t, std::string>, idle::Content> cache(kMostCachedPacks);
  const std::pair key(pack.rules.info().rules_version, pack.hash);
  if (ContentRef known = cache.find(key)) return known;
  Result<ContentRef> content = load_content(pack);
  if (content) return cache.add(key, std::move(*content));
  return fail_with(ErrorCode::kRefused, "the ring, the halls and the wheel cannot read the pack ",
                   pack.hash, ": ", content.error().message);
}

Result<ContentRef> content_in_force(const Register& reg, Sql& sql, int64_t now) {
  REPRISE_LET(const auto activations, read_activations(sql, idle::Game::kInfo.name));
  REPRISE_LET(const PackRef pack,
              active_pack(reg.sim.library, idle::Game::kInfo.name, activations, now));
  return content_of(*pack);
}

Result<SaveView> SaveView::of(const Pack& pack, std::string_view state) {
  REPRISE_LET(ContentRef content, content_of(pack));
  REPRISE_LET(StateView view, decode_view<StateView>(state, pack.catalog));
  return SaveView{std::move(content), std::move(view)};
}

int64_t SaveView::level() const { return level_of(*content, state.xp_tenths); }

Result<bool> looks_the_same(const Pack& pack, std::string_view before, std::string_view after) {
  REPRISE_LET(const std::string was, fields_of<StateView>(before));
  REPRISE_LET(const std::string is, fields_of<StateView>(after));
  if (was == is) return true;
  REPRISE_LET(const std::string dealings_before, fields_of<DealingsView>(was));
  REPRISE_LET(const std::string dealings_after, fields_of<DealingsView>(is));
  REPRISE_LET(const ContentRef content, content_of(pack));
  REPRISE_LET(const XpView xp_before, decode_view<XpView>(was, pack.catalog));
  REPRISE_LET(const XpView xp_after, decode_view<XpView>(is, pack.catalog));
  return dealings_before == dealings_after &&
         level_of(*content, xp_before.xp_tenths) == level_of(*content, xp_after.xp_tenths);
}

Result<StatsView> StatsView::of(std::string_view state) {
  std::string_view stats;
  REPRISE_TRY(
      for_each_field(state, [&](uint64_t number, std::string_view /*field*/, std::string_view in) {
        if (number == kFieldOfState) stats = in;
      }));
  return decode_view<StatsView>(stats);
}

std::string_view alternative_in(const Type& one_of, std::string_view bytes) {
  uint64_t tag = 0;
  if (!wire::take_varint(bytes, tag)) return {};
  const auto found = std::ranges::find(one_of.fields(), tag >> 3U, &Field::number);
  return found == one_of.fields().end() ? "" : found->name;
}

bool is_booked(std::string_view event) {
  return std::ranges::count(kBookedEvents, alternative_in(kTypeOf<idle::Event>, event)) > 0;
}

Result<std::optional<idle::Event>> booked_event(std::string_view bytes, const Catalog& catalog) {
  if (!is_booked(bytes)) return std::nullopt;
  REPRISE_LET(idle::Event event, decode<idle::Event>(bytes, catalog));
  return event;
}

}  // namespace reprise::dealings
