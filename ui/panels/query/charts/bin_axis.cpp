#include "ui/panels/query/charts/bin_axis.h"

#include <QDateTime>
#include <algorithm>
#include <array>
#include <cmath>

#include "engine/query/query_engine.h"
#include "ui/models/value_text.h"

namespace clscope {
namespace {

std::string between(const std::string& reference, const std::string& low, const std::string& high) {
  return low == high ? reference + " = " + low : reference + " BETWEEN " + low + " AND " + high;
}

// A literal as a value that compares with those of a column of `type`.
std::optional<Value> as_type(const Value& literal, Type type) {
  const auto* text = std::get_if<std::string>(&literal);
  if (type == Type::Text) return text != nullptr ? std::optional(literal) : std::nullopt;
  if (!is_time(type)) return text == nullptr ? std::optional<Value>(to_double(literal)) : std::nullopt;
  if (text == nullptr) return std::nullopt;
  QString iso = QString::fromStdString(*text).replace(' ', 'T');
  if (!iso.contains('T')) iso += "T00:00:00";
  QDateTime time = QDateTime::fromString(iso + 'Z', Qt::ISODateWithMs);
  if (!time.isValid()) time = QDateTime::fromString(iso, Qt::ISODateWithMs);
  if (!time.isValid()) return std::nullopt;
  const double microseconds = static_cast<double>(time.toMSecsSinceEpoch()) * 1000;
  return type == Type::Date ? microseconds / kMicrosecondsPerDay : microseconds;
}

// The coarsest round step that is no more than `most` and no finer than the column's values.
double literal_step(const Histogram& histogram, double most) {
  if (histogram.type == Type::Date) return 1;
  if (histogram.type == Type::Timestamp) {
    constexpr std::array kSteps{8.64e10, 3.6e9, 6e7, 1e6, 1e3};
    const auto* step = std::ranges::find_if(kSteps, [&](double size) { return size <= most; });
    return step == kSteps.end() ? 1 : *step;
  }
  const auto* decimal = std::get_if<Decimal>(&histogram.bins.front().low);
  return std::max(std::pow(10.0, std::floor(std::log10(most))),
                  decimal != nullptr ? std::pow(10.0, -decimal->scale) : 1e-300);
}

std::string literal(Type type, double value, double step) {
  if (type == Type::Date) return sql_literal(Date{std::llround(value)});
  if (type == Type::Timestamp) return sql_literal(Timestamp{std::llround(value)});
  if (step < 1e-15 || step > 1e15) return QString::number(value, 'g', 15).toStdString();
  const int decimals = std::max(0, static_cast<int>(-std::lround(std::log10(step))));
  return QString::number(value + 0.0, 'f', decimals).toStdString();
}

}  // namespace

AxisUnit unit_of(Type type) {
  if (type == Type::Date) return AxisUnit::Days;
  if (type == Type::Timestamp) return AxisUnit::Microseconds;
  return type == Type::Integer ? AxisUnit::Integer : AxisUnit::Number;
}

std::uint64_t rows_in_bins(const Histogram& histogram) {
  std::uint64_t rows = 0;
  for (const Bin& bin : histogram.bins) rows += bin.candidates;
  return rows;
}

BinRun bins_without(const Histogram& histogram, std::uint64_t rows) {
  const std::vector<Bin>& bins = histogram.bins;
  BinRun run{0, bins.size() - 1};
  if (rows_in_bins(histogram) <= 2 * rows) return run;
  for (std::uint64_t seen = 0; (seen += bins[run.first].candidates) <= rows;) ++run.first;
  for (std::uint64_t seen = 0; (seen += bins[run.last].candidates) <= rows;) --run.last;
  return run;
}

BinRun bulk_of(const Histogram& histogram) { return bins_without(histogram, rows_in_bins(histogram) / 200); }

BinAxis::BinAxis(Histogram histogram, bool has_nulls) : histogram_(std::move(histogram)) {
  const std::vector<Bin>& bins = histogram_.bins;
  const std::size_t count = bins.size();
  named_ = count < 2 || !(is_number(histogram_.type) || is_time(histogram_.type));
  const bool single =
      std::ranges::all_of(bins, [](const Bin& bin) { return std::is_eq(compare(bin.low, bin.high)); });
  if (!named_) {
    // The first and the last bin may be cut short by the column's range, so the inner edges are measured.
    const double second = to_double(bins[1].low);
    const double last = to_double(bins.back().low);
    const double pitch =
        count > 2 ? (last - second) / static_cast<double>(count - 2) : second - to_double(bins[0].low);
    const double gap = histogram_.type == Type::Float ? 0 : second - to_double(bins[0].high);
    named_ = !std::isnormal(pitch * 100) || pitch < std::fabs(last) * 1e-12;
    if (!named_) {
      pitch_ = pitch;
      first_x_ = single ? second - pitch : second - (pitch + gap) / 2;
    }
  }
  discrete_ = named_ || single;

  // A bar that is no value stands clear of the scale, with room for its label.
  const double apart = named_ ? 1 : std::ceil(static_cast<double>(count) / 12) + (count > 12 ? 1 : 0);
  double x = first_x_ + (static_cast<double>(count) - 1) * pitch_;
  if (histogram_.not_finite.candidates > 0) not_finite_x_ = x += apart * pitch_;
  if (has_nulls || histogram_.nulls.candidates > 0) null_x_ = x + apart * pitch_;
}

ChartRange BinAxis::extent() const {
  return {first_x_ - pitch_ / 2, x_of(histogram_.bins.size()) - pitch_ / 2};
}

ChartRange BinAxis::bulk() const {
  if (histogram_.bins.empty()) return extent();
  const BinRun run = bulk_of(histogram_);
  return {x_of(run.first), x_of(run.last)};
}

bool BinAxis::reaches(const ColumnRange& range) const {
  const std::optional<ChartRange> picked = range.values ? brush(range) : std::nullopt;
  return !picked || (picked->low < extent().high && picked->high > extent().low);
}

ChartAxis BinAxis::axis() const {
  ChartAxis axis{.title = cell_text(histogram_.column)};
  const QString not_finite = QStringLiteral("NaN, ±∞");
  if (named_) {
    for (const Bin& bin : histogram_.bins) {
      axis.categories << readable_text(bin.low) + (std::is_eq(compare(bin.low, bin.high)) ? "" : "…");
    }
    if (not_finite_x_) axis.categories << not_finite;
    if (null_x_) axis.categories << "NULL";
    return axis;
  }
  axis.unit = unit_of(histogram_.type);
  if (not_finite_x_) axis.set_apart.push_back({*not_finite_x_, not_finite});
  if (null_x_) axis.set_apart.push_back({*null_x_, "NULL"});
  axis.range = extent();
  if (!axis.set_apart.empty()) axis.range->high = axis.set_apart.back().value + pitch_ / 2;
  const double margin = (axis.range->high - axis.range->low) / 80;
  axis.range = {axis.range->low - margin, axis.range->high + margin};
  return axis;
}

std::size_t BinAxis::bin_at(double x) const {
  const double last = static_cast<double>(histogram_.bins.size()) - 1;
  return static_cast<std::size_t>(std::clamp(std::round((x - first_x_) / pitch_), 0.0, last));
}

std::pair<std::string, std::string> BinAxis::literals(ChartRange brush) const {
  const std::vector<Bin>& bins = histogram_.bins;
  if (discrete_) {
    // A bar counts once the brush reaches well into it.
    const double inset = std::min(0.2 * pitch_, (brush.high - brush.low) / 2);
    return {sql_literal(bins[bin_at(brush.low + inset)].low),
            sql_literal(bins[bin_at(brush.high - inset)].high)};
  }
  const ChartRange all{to_double(bins.front().low), to_double(bins.back().high)};
  const double span = all.high - all.low;
  const double step =
      literal_step(histogram_, std::clamp((brush.high - brush.low) / 8, span / 1e6, span / 100));
  const auto rounded = [&](double x) {
    if (x <= all.low) return std::floor(all.low / step) * step;
    return (x >= all.high ? std::ceil(all.high / step) : std::round(x / step)) * step;
  };
  return {literal(histogram_.type, rounded(brush.low), step),
          literal(histogram_.type, rounded(brush.high), step)};
}

std::string BinAxis::condition(ChartRange brush, const std::string& reference) const {
  const bool nulls = null_x_ && brush.high >= *null_x_ - 0.3 * pitch_;
  std::string null_test = reference + " IS NULL";
  const bool values = !histogram_.bins.empty() && brush.low < extent().high;
  if (!values && nulls) return null_test;
  if (histogram_.bins.empty()) return {};
  const auto [low, high] = literals(brush);
  const std::string range = between(reference, low, high);
  return nulls ? '(' + range + " OR " + null_test + ')' : range;
}

std::optional<ValueSpan> BinAxis::values_in(ChartRange range) const {
  if (histogram_.bins.empty()) return std::nullopt;
  return std::pair(histogram_.bins[bin_at(range.low)].low, histogram_.bins[bin_at(range.high)].high);
}

std::string BinAxis::condition_of_bar(double x, const std::string& reference) const {
  if (x == null_x_) return reference + " IS NULL";
  if (x == not_finite_x_ || histogram_.bins.empty()) return {};
  const Bin& bin = histogram_.bins[bin_at(x)];
  return between(reference, sql_literal(bin.low), sql_literal(bin.high));
}

std::optional<double> BinAxis::position(const ColumnRange::End& end, bool upper) const {
  const std::optional<Value> value = as_type(end.value, histogram_.type);
  if (!value) return std::nullopt;
  if (!discrete_) return to_double(*value);
  const auto before_edge = [&](const Bin& bin) {
    const Value& own = upper ? bin.low : bin.high;
    const auto order = compare(histogram_.type == Type::Text ? own : Value(to_double(own)), *value);
    return std::is_lt(order) || (std::is_eq(order) && upper != end.open);
  };
  return x_of(static_cast<std::size_t>(std::ranges::count_if(histogram_.bins, before_edge))) - pitch_ / 2;
}

std::optional<ChartRange> BinAxis::brush(const ColumnRange& range) const {
  ChartRange brush = extent();
  if (!range.values) {
    if (!null_x_) return std::nullopt;
    return ChartRange{*null_x_ - pitch_ / 2, *null_x_ + pitch_ / 2};
  }
  const auto low = range.low ? position(*range.low, false) : brush.low;
  const auto high = range.high ? position(*range.high, true) : brush.high;
  if (!low || !high) return std::nullopt;
  brush = {std::clamp(*low, brush.low, brush.high), std::clamp(std::max(*low, *high), brush.low, brush.high)};
  if (range.nulls && null_x_) brush.high = *null_x_ + pitch_ / 2;
  return brush;
}

}  // namespace clscope
