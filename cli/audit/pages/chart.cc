#include "cli/audit/pages/chart.h"

#include <algorithm>
#include <array>
#include <map>

#include "cli/audit/pages/words.h"

namespace reprise::cli::pages {
namespace {

// The template's `viewBox` is this wide and this high.
constexpr int64_t kUnits = 10'000;

class DateAxis {
 public:
  explicit DateAxis(TimeSpan dates) : dates_(dates) {}

  [[nodiscard]] int64_t x_of(int64_t time) const {
    return mul_div(std::clamp(time, dates_.from, dates_.to) - dates_.from, kUnits,
                   dates_.to - dates_.from);
  }

  // What is placed by percent keeps its shape at any width of the page.
  [[nodiscard]] Json mark(TimeSpan span, std::string_view title, std::string_view link) const {
    constexpr int64_t kThinnest = 30;
    const int64_t width = std::max(x_of(span.to) - x_of(span.from), kThinnest);
    return text_values({{"x", percent(std::min(x_of(span.from), kUnits - width))},
                        {"width", percent(width)},
                        {"title", title},
                        {"link", link}});
  }

  [[nodiscard]] Json ticks() const {
    const int64_t step = tick_step();
    Json ticks = Json::array();
    for (int64_t time = (dates_.from + step - 1) / step * step; time <= dates_.to; time += step) {
      const char* format = step >= 64 * kDayMs ? "%b %Y" : "%-d %b";
      if (time % kDayMs != 0) format = step < 60'000 ? "%H:%M:%S" : "%H:%M";
      ticks.items.push_back(mark({time, time}, date_words(time, format), ""));
    }
    return ticks;
  }

 private:
  static std::string percent(int64_t units) {
    return cat(units / 100, '.', units / 10 % 10, units % 10, '%');
  }

  [[nodiscard]] int64_t tick_step() const {
    constexpr int64_t kMostTicks = 6;
    constexpr std::array<int64_t, 12> kSeconds = {1,   5,    15,   30,     60,     300,
                                                  900, 1800, 3600, 10'800, 21'600, 43'200};
    const int64_t least = (dates_.to - dates_.from) / kMostTicks;
    for (const int64_t seconds : kSeconds)
      if (seconds * 1000 > least) return seconds * 1000;
    return ((least / kDayMs) + 1) * kDayMs;
  }

  TimeSpan dates_;
};

Json lane(std::string_view label, std::string_view tone) {
  Json json = text_values({{"label", label}, {"tone", tone}});
  json.add("bars", Json::array());
  json.add("dots", Json::array());
  return json;
}

Json sign_mark(const DateAxis& axis, const signs::Sign& sign) {
  const TimeSpan span{sign.passage.from.time, sign.passage.to.time};
  const signs::SignWords& words = signs::words_for(sign.kind);
  return axis.mark(span, cat(words.title, ", ", span_words(span.from, span.to)), words.name);
}

Json lanes_of(const DateAxis& axis, const Charted& charted) {
  Json lanes = Json::array();
  for (const signs::Sign& sign : charted.signs) {
    lanes.items.push_back(lane(cat("Sign: ", signs::words_for(sign.kind).title), "sign"));
    lanes.items.back().find("bars")->items.push_back(sign_mark(axis, sign));
  }
  for (const DeviceUse& device : charted.devices) {
    lanes.items.push_back(lane(device.name.empty() ? "Play" : "Play on " + device.name, "routine"));
    for (const TimeSpan& span : device.spans) {
      lanes.items.back().find("bars")->items.push_back(
          axis.mark(span, span_words(span.from, span.to), ""));
    }
  }
  std::map<Happening, Json> events;
  for (size_t i = 0; i < charted.rows.size(); ++i) {
    const TimelineRow& row = charted.rows[i];
    const HappeningWords& words = happening_words(row.kind);
    if (words.tone == "routine" || row.kind == Happening::kSign) continue;
    Json& own = events.try_emplace(row.kind, lane(words.label, words.tone)).first->second;
    own.find("dots")->items.push_back(axis.mark(
        {row.time, row.time}, cat(date_words(row.time), ": ", row.summary()), cat("row-", i)));
  }
  for (auto& [kind, own] : events) lanes.items.push_back(std::move(own));
  return lanes;
}

// Events are drawn across the scores too, while they are few enough to tell apart.
Json rules_of(const DateAxis& axis, std::span<const TimelineRow> rows) {
  constexpr size_t kMostRules = 30;
  Json rules = Json::array();
  for (const TimelineRow& row : rows) {
    const std::string_view tone = happening_words(row.kind).tone;
    if (tone == "routine" || row.kind == Happening::kSign) continue;
    rules.items.push_back(axis.mark({row.time, row.time}, "", ""));
    rules.items.back().add("tone", Json::string(std::string(tone)));
  }
  return rules.items.size() <= kMostRules ? rules : Json::array();
}

Json plot_of(const DateAxis& axis, const ScoreLine& line) {
  const int64_t lowest = line.lowest();
  const int64_t highest = line.highest();
  std::string points;
  std::string last;
  for (const ScorePoint& point : line.points) {
    const int64_t y =
        mul_div(saturating_sub(highest, point.value), kUnits, saturating_sub(highest, lowest));
    const std::string place = cat(axis.x_of(point.time), ',', y, ' ');
    if (place != std::exchange(last, place)) points += place;
  }
  return text_values({{"label", title_words(line.name)},
                      {"lowest", with_commas(lowest)},
                      {"highest", with_commas(highest)},
                      {"points", points}});
}

// Those that changed: first any that a sign names, and then in the game's order.
std::vector<const ScoreLine*> scores_to_plot(const Charted& charted) {
  constexpr size_t kMostPlots = 4;
  std::vector<const ScoreLine*> chosen;
  for (const ScoreLine& line : charted.scores)
    if (line.lowest() != line.highest()) chosen.push_back(&line);
  std::ranges::stable_partition(chosen, [&](const ScoreLine* line) {
    return std::ranges::any_of(charted.signs, [&](const signs::Sign& sign) {
      return sign.evidence.find(line->name) != std::string::npos;
    });
  });
  chosen.resize(std::min(chosen.size(), kMostPlots));
  return chosen;
}

}  // namespace

Json chart_values(TimeSpan dates, const Charted& charted) {
  if (dates.to <= dates.from) return Json::boolean(false);
  const DateAxis axis(dates);
  Json chart = Json::object();
  chart.add("ticks", axis.ticks());
  chart.add("lanes", lanes_of(axis, charted));
  chart.add("rules", rules_of(axis, charted.rows));
  Json& bands = chart.add("bands", Json::array());
  for (const signs::Sign& sign : charted.signs) bands.items.push_back(sign_mark(axis, sign));
  Json& plots = chart.add("plots", Json::array());
  for (const ScoreLine* line : scores_to_plot(charted)) plots.items.push_back(plot_of(axis, *line));
  return chart;
}

}  // namespace reprise::cli::pages
