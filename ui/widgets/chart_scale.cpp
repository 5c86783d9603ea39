#include "ui/widgets/chart_scale.h"

#include <QDateTime>
#include <QLocale>
#include <QTimeZone>
#include <algorithm>
#include <array>
#include <cmath>

#include "engine/table/calendar.h"

namespace clscope {
namespace {

constexpr double kSecondsPerDay = 86400;
constexpr double kLastSecond = 2.5e11;  // near the year 9999
constexpr int kMostTicks = 200;

struct AxisExtent {
  bool log = false;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  void add(double value) {
    if (!std::isfinite(value) || (log && value <= 0)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }

  ChartScale scale() const {
    if (low > high) return {log ? ChartRange{1, 10} : ChartRange{0, 1}, log};
    if (low < high) return {{low, high}, log};
    if (log) return {{low / 2, high * 2}, log};
    const double room = std::max(1.0, std::fabs(low) * 1e-9);
    return {{low == 0 ? 0 : low - room, high + room}, log};
  }
};

ChartScale padded(const ChartScale& scale, double below, double above) {
  const ChartRange wider{scale.value(-below), scale.value(1 + above)};
  return std::isfinite(wider.low) && std::isfinite(wider.high) ? ChartScale{wider, scale.log} : scale;
}

bool is_bar(SeriesStyle style) { return style != SeriesStyle::Line && style != SeriesStyle::Scatter; }

std::optional<ChartScale> given_scale(const ChartAxis& axis, int cells) {
  AxisExtent extent{axis.log && axis.categories.isEmpty() && cells == 0};
  if (axis.range) {
    extent.add(axis.range->low);
    extent.add(axis.range->high);
    return extent.scale();
  }
  const double count = axis.categories.isEmpty() ? cells : static_cast<double>(axis.categories.size());
  if (count > 0) return ChartScale{{-0.5, count - 0.5}};
  return std::nullopt;
}

double round_step(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::vector<double> multiples(ChartRange range, double step) {
  std::vector<double> values;
  const double first = std::ceil(range.low / step - 1e-9);
  for (int i = 0; i < kMostTicks && (first + i) * step <= range.high + step * 1e-9; ++i) {
    values.push_back((first + i) * step + 0.0);
  }
  return values;
}

// The fewest characters that tell values `step` apart: 250, 1.5k, 20M.
QString short_number(double value, double step, double largest) {
  if (value == 0) return "0";
  if (largest >= 1e15 || largest < 1e-4) {
    const int digits = static_cast<int>(std::ceil(std::log10(largest / step))) + 1;
    return QString::number(value, 'g', std::clamp(digits, 1, 17));
  }
  constexpr std::array<std::pair<double, const char*>, 4> kPrefixes{
      {{1e12, "T"}, {1e9, "G"}, {1e6, "M"}, {1e3, "k"}}};
  for (const auto& [size, prefix] : kPrefixes) {
    if (largest >= std::max(size, 1e4) && step >= size / 100) {
      return QString::number(value / size, 'g', 15) + prefix;
    }
  }
  return QString::number(value, 'f', std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-9))));
}

QString short_bytes(double value) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; std::fabs(value) >= 1024 && unit + 1 < kUnits.size(); ++unit) value /= 1024;
  return QString::number(value, 'g', 4) + ' ' + kUnits.at(unit);
}

double seconds_per_unit(AxisUnit unit) { return unit == AxisUnit::Days ? kSecondsPerDay : 1e-6; }

QString date_label(double seconds, const char* format) {
  const QDateTime time = QDateTime::fromMSecsSinceEpoch(std::llround(seconds * 1000), QTimeZone::utc());
  return QLocale::c().toString(time, QString(format));
}

std::vector<ChartTick> month_ticks(ChartRange seconds, double least_months) {
  int months = static_cast<int>(round_step(std::max(1.0, least_months / 12))) * 12;
  for (const int fewer : {6, 3, 2, 1}) {
    if (fewer >= least_months) months = fewer;
  }
  const int year = civil_date(static_cast<std::int64_t>(std::floor(seconds.low / kSecondsPerDay))).year;
  std::vector<ChartTick> ticks;
  for (int month = floor_divide(year * 12, months) * months;; month += months) {
    const int whole_years = floor_divide(month, 12);
    const auto days = days_of({whole_years, month - whole_years * 12 + 1, 1});
    if (!days) return ticks;
    const double at = static_cast<double>(*days) * kSecondsPerDay;
    if (at > seconds.high) return ticks;
    if (at >= seconds.low) ticks.push_back({at, date_label(at, months >= 12 ? "yyyy" : "MMM yyyy")});
  }
}

std::vector<ChartTick> time_ticks(AxisUnit unit, ChartRange range, int most) {
  const double factor = seconds_per_unit(unit);
  const ChartRange seconds{range.low * factor, range.high * factor};
  const double least = std::max((seconds.high - seconds.low) / most, std::max(factor, 1e-3));
  std::vector<ChartTick> ticks;
  if (least > 14 * kSecondsPerDay) {
    ticks = month_ticks(seconds, least / (30.5 * kSecondsPerDay));
  } else {
    constexpr std::array<double, 17> kSteps{1,    5,     15,    30,    60,     300,    900,    1800,   3600,
                                            7200, 10800, 21600, 43200, 86400., 172800, 604800, 1209600};
    const double step = least < 0.5 ? round_step(least) : *std::ranges::lower_bound(kSteps, least);
    const char* clock = step < 1 ? "mm:ss.zzz" : (step < 60 ? "HH:mm:ss" : "HH:mm");
    for (const double at : multiples(seconds, step)) {
      ticks.push_back({at, date_label(at, std::fmod(at, kSecondsPerDay) == 0 ? "MMM d" : clock)});
    }
  }
  for (ChartTick& tick : ticks) tick.value /= factor;
  return ticks;
}

std::vector<double> log_values(ChartRange range, bool bytes, int most) {
  const double base = bytes ? 2 : 10;
  const ChartRange powers{std::log(range.low) / std::log(base), std::log(range.high) / std::log(base)};
  const double span = powers.high - powers.low;
  const bool between = !bytes && span * 3 <= most;
  std::vector<double> values;
  for (const double power : multiples({std::floor(powers.low), powers.high}, std::ceil(span / most))) {
    for (const double factor : {1.0, 2.0, 5.0}) {
      const double value = factor * std::pow(base, power);
      if ((between || factor == 1) && value >= range.low && value <= range.high) values.push_back(value);
    }
  }
  return values;
}

bool is_time(AxisUnit unit, double largest) {
  return (unit == AxisUnit::Days || unit == AxisUnit::Microseconds) &&
         largest * seconds_per_unit(unit) < kLastSecond;
}

std::vector<ChartTick> scale_ticks(const ChartAxis& axis, ChartRange range, bool log, int most) {
  const double largest = std::max(std::fabs(range.low), std::fabs(range.high));
  if (is_time(axis.unit, largest)) return time_ticks(axis.unit, range, most);

  if (axis.unit == AxisUnit::Exponent) {
    const auto power = [](double exponent) { return std::pow(10.0, std::clamp(exponent, -307.0, 308.0)); };
    std::vector<ChartTick> ticks = scale_ticks({}, {power(range.low), power(range.high)}, true, most);
    for (ChartTick& tick : ticks) tick.value = std::log10(tick.value);
    return ticks;
  }

  const bool bytes = axis.unit == AxisUnit::Bytes;
  const bool whole = axis.unit != AxisUnit::Number;
  std::vector<ChartTick> ticks;
  if (log) {
    for (const double value : log_values(range, bytes, most)) {
      if (whole && value < 1) continue;
      ticks.push_back({value, bytes ? short_bytes(value) : short_number(value, value, value)});
    }
    if (ticks.size() >= 2) return ticks;
    ticks.clear();
  }
  const double least = std::max(range.high / most - range.low / most, whole ? 1.0 : 1e-300);
  const double step = bytes ? std::exp2(std::ceil(std::log2(least))) : round_step(least);
  for (const double value : multiples(range, step)) {
    ticks.push_back({value, bytes ? short_bytes(value) : short_number(value, step, largest)});
  }
  return ticks;
}

}  // namespace

bool ChartScale::holds(double value) const { return std::isfinite(value) && (!log || value > 0); }

// Halves keep the difference of the largest doubles finite.
double ChartScale::fraction(double value) const {
  if (!log) return (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
  if (value <= 0) return -HUGE_VAL;
  return (std::log(value) - std::log(range.low)) / (std::log(range.high) - std::log(range.low));
}

double ChartScale::value(double fraction) const {
  if (!log) return std::lerp(range.low, range.high, fraction);
  return std::exp(std::lerp(std::log(range.low), std::log(range.high), fraction));
}

double bar_pitch(const Chart& chart) {
  if (!chart.x.categories.isEmpty()) return 1;
  double pitch = HUGE_VAL;
  for (const ChartSeries& series : chart.series) {
    if (!is_bar(series.style)) continue;
    for (std::size_t i = 1; i < series.points.size(); ++i) {
      const double distance = std::fabs(series.points[i].x - series.points[i - 1].x);
      if (distance > 0) pitch = std::min(pitch, distance);
    }
  }
  return std::isfinite(pitch) ? pitch : 1;
}

ChartScale full_x_scale(const Chart& chart) {
  if (const auto given = given_scale(chart.x, chart.heat_map ? chart.heat_map->columns : 0)) return *given;
  const double half = bar_pitch(chart) / 2;
  AxisExtent extent{chart.x.log};
  for (const ChartSeries& series : chart.series) {
    const double room = is_bar(series.style) ? half : 0;
    for (const ChartPoint& point : series.points) {
      extent.add(point.x - room);
      extent.add(point.x + room);
    }
  }
  return padded(extent.scale(), 0.015, 0.015);
}

ChartScale full_y_scale(const Chart& chart) {
  if (const auto given = given_scale(chart.y, chart.heat_map ? chart.heat_map->rows : 0)) return *given;
  AxisExtent extent{chart.y.log};
  for (const ChartSeries& series : chart.series) {
    const bool from_zero = series.style == SeriesStyle::Bars || series.style == SeriesStyle::Histogram;
    if (from_zero) extent.add(0);
    for (const ChartPoint& point : series.points) {
      for (const double value : {point.y, point.low, point.high}) extent.add(value);
      // On a log scale the shortest bar still needs a length.
      if (from_zero && chart.y.log) extent.add(point.y / 2);
    }
  }
  const ChartScale scale = extent.scale();
  // A histogram's top moves in round steps, so that its axis mostly holds still while a brush moves.
  if (!scale.log && !chart.series.empty() && chart.series.front().style == SeriesStyle::Histogram) {
    const double step = round_step(scale.range.high / 20);
    extent.add(std::ceil(scale.range.high / step) * step);
    return padded(extent.scale(), 0, 0.02);
  }
  return padded(scale, scale.range.low == 0 ? 0 : 0.04, scale.range.high == 0 ? 0 : 0.06);
}

std::vector<ChartTick> ticks_of(const ChartAxis& axis, const ChartScale& scale, int most) {
  most = std::clamp(most, 2, kMostTicks);
  std::vector<ChartTick> ticks;
  if (!axis.categories.isEmpty()) {
    const double step = std::max(1.0, std::ceil((scale.range.high - scale.range.low) / most));
    for (const double at : multiples(scale.range, step)) {
      if (at >= 0 && at < static_cast<double>(axis.categories.size())) {
        ticks.push_back({at, axis.categories[static_cast<qsizetype>(at)]});
      }
    }
    return ticks;
  }
  ChartRange range = scale.range;
  if (!axis.set_apart.empty()) {
    const double clear = scale.value(scale.fraction(axis.set_apart.front().value) - 0.7 / most);
    range.high = std::min(range.high, clear);
  }
  if (range.low < range.high) ticks = scale_ticks(axis, range, scale.log, most);
  for (const ChartTick& tick : axis.set_apart) {
    if (tick.value >= scale.range.low && tick.value <= scale.range.high) ticks.push_back(tick);
  }
  return ticks;
}

QString label_of(const ChartAxis& axis, double value) {
  if (!axis.categories.isEmpty()) return axis.categories.value(std::llround(value));
  if (is_time(axis.unit, std::fabs(value))) {
    return date_label(value * seconds_per_unit(axis.unit),
                      axis.unit == AxisUnit::Days ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss");
  }
  if (axis.unit == AxisUnit::Bytes) return short_bytes(value);
  if (value == std::round(value) && std::fabs(value) < 1e15) return QString::number(value, 'f', 0);
  return QString::number(value, 'g', 7);
}

}  // namespace clscope
