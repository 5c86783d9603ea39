#include "ui/panels/tune/trials_chart.h"

#include <QObject>
#include <algorithm>

#include "ui/panels/kernel/result_charts.h"
#include "ui/widgets/units.h"

namespace clscope {
namespace {

constexpr std::size_t kMostBars = 48;

ChartPoint point_of(const TuneResult& result, const Trial& trial, double x, double scale) {
  const auto [median, least, most, launches] = trial.time.value();
  QString tooltip =
      QObject::tr("%1: %2 (%3 to %4)")
          .arg(to_qt(result.label(trial)), time_text(median), time_text(least), time_text(most));
  if (!trial.message.empty()) tooltip += "\n" + to_qt(trial.message);
  return {x, median * scale, least * scale, most * scale, tooltip};
}

void add_bars(Chart& chart, const TuneResult& result, double scale) {
  const Tunable& tunable = result.space.tunables.front();
  chart.x.title = tunable.name == kLocalSizeName ? QObject::tr("Local size") : to_qt(tunable.name);
  for (const std::string& value : tunable.values)
    chart.x.categories << (tunable.name == kLocalSizeName ? to_qt(value).replace('x', "×") : to_qt(value));
  chart.series = {{.name = QObject::tr("Median")}};
  for (const Trial& trial : result.trials) {
    const std::uint16_t place = trial.configuration.front();
    if (trial.time) chart.series[0].points.push_back(point_of(result, trial, place, scale));
    if (trial.status != TrialStatus::Ok) chart.x.categories[place] += trial.time ? " ≠" : " ✕";
  }
}

void add_history(Chart& chart, const TuneResult& result, double scale) {
  chart.x = {.title = QObject::tr("Trial"), .unit = AxisUnit::Integer};
  ChartSeries trials{QObject::tr("Trial"), SeriesStyle::Scatter};
  ChartSeries best{QObject::tr("Best so far"), SeriesStyle::Line};
  double number = 0;
  double least = INFINITY;
  for (const Trial& trial : result.trials) {
    ++number;
    if (trial.status != TrialStatus::Ok) continue;
    const ChartPoint point = point_of(result, trial, number, scale);
    trials.points.push_back({.x = number, .y = point.y, .tooltip = point.tooltip});
    if (point.y >= least) continue;
    if (!best.points.empty()) best.points.push_back({number, least});
    best.points.push_back({number, least = point.y});
  }
  if (best.points.empty()) return;
  best.points.push_back({number, least});
  const double reference = result.reference.median_ms * scale;
  chart.y.log = std::ranges::max(trials.points, {}, &ChartPoint::y).y > 10 * least;
  chart.series = {
      trials,
      best,
      {QObject::tr("Reference"), SeriesStyle::Line, {{1, reference}, {number, reference}}, {}, kGreySeries}};
}

}  // namespace

Chart trials_chart(const TuneResult& result) {
  double longest = 0;
  for (const Trial& trial : result.trials)
    longest = std::max(longest, trial.time.value_or(Timing()).median_ms);
  const auto [scale, unit] = time_unit(longest);
  Chart chart{.y = {.title = QObject::tr("Kernel time (%1)").arg(unit)},
              .empty_text = QObject::tr("No candidate has been timed yet.")};
  const std::vector<Tunable>& tunables = result.space.tunables;
  (tunables.size() == 1 && tunables[0].values.size() <= kMostBars ? add_bars : add_history)(chart, result,
                                                                                            scale);
  return chart;
}

}  // namespace clscope
