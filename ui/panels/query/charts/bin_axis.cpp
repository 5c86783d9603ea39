#include "ui/panels/query/charts/bin_axis.h"

#include <QDateTime>
#include <algorithm>
#include <array>
#include <cmath>

#include <cfloat>
#include "engine/text/units.h"
#include "ui/models/value_text.h"

namespace clscope {
namespace {

using End = ColumnRange::End;

ColumnRange range_of_bins(const Bin& first, const Bin& last) {
  return {End{first.low}, End{last.high, last.open}};
}

// A literal as a value that compares with those of a column of `type`.
std::optional<Value> as_type(const Value& literal, Type type) {
  const auto* text = std::get_if<std::string>(&literal);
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

Value round_value(Type type, double value, double step) {
  if (type == Type::Date) return Date{std::llround(value)};
  if (type == Type::Timestamp) return Timestamp{std::llround(value)};
  if (step < 1e-15 || step > 1e15) return QString::number(value, 'g', 15).toDouble();
  const int exponent = static_cast<int>(std::lround(std::log10(step)));
  return Decimal{std::llround(value / step) * power_of_ten(std::max(exponent, 0)), std::max(-exponent, 0)};
}

}  // namespace

AxisUnit unit_of(Type type) {
  if (type == Type::Date) return AxisUnit::Days;
  if (type == Type::Timestamp) return AxisUnit::Microseconds;
  return type == Type::Integer ? AxisUnit::Integer : AxisUnit::Number;
}

QString range_text(const Bin& bin) {
  if (std::is_eq(compare(bin.low, bin.high))) return readable_text(bin.low);
  return (bin.open ? QObject::tr("%1 to under %2") : QObject::tr("%1 to %2"))
      .arg(readable_text(bin.low), readable_text(bin.high));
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

BinAxis::BinAxis(Histogram histogram) : histogram_(std::move(histogram)) {
  const std::vector<Bin>& bins = histogram_.bins;
  const auto count = static_cast<double>(bins.size());
  named_ = bins.size() < 2 || !(is_number(histogram_.type) || is_time(histogram_.type));
  const bool single =
      std::ranges::all_of(bins, [](const Bin& bin) { return std::is_eq(compare(bin.low, bin.high)); });
  if (!named_) {
    const double first = place_of(bins.front().low);
    const double last = place_of(bins.back().low);
    const double pitch = (last - first) / (count - 1);
    const double gap = bins[0].open ? 0 : place_of(bins[1].low) - place_of(bins[0].high);
    named_ = !std::isnormal(pitch * 100) || pitch < std::fabs(last) * 1e-12;
    if (!named_) {
      pitch_ = pitch;
      first_x_ = single ? first : first + (pitch - gap) / 2;
    }
  }
  discrete_ = named_ || single;

  // A bar that is no value stands clear of the scale, with room for its label.
  const double apart = named_ ? 1 : std::ceil(count / 12) + (count > 12 ? 1 : 0);
  double x = first_x_ + (count - 1) * pitch_;
  if (histogram_.not_positive) not_positive_x_ = x += apart * pitch_;
  if (histogram_.not_finite) not_finite_x_ = x += apart * pitch_;
  if (histogram_.nulls) null_x_ = x + apart * pitch_;
}

double BinAxis::place_of(const Value& value) const {
  return histogram_.log ? std::log10(std::max(to_double(value), DBL_MIN)) : to_double(value);
}

std::vector<BinAxis::Bar> BinAxis::bars(const Histogram& histogram) const {
  std::vector<Bar> bars;
  for (const Bin& bin : histogram.bins)
    bars.push_back({bin, x_of(bars.size()), range_text(bin), range_of_bins(bin, bin)});
  if (not_positive_x_)
    bars.push_back({histogram.not_positive.value_or(Bin{}), *not_positive_x_, "≤ 0",
                    ColumnRange{.high = End{Decimal{}}}});
  if (not_finite_x_) bars.push_back({histogram.not_finite.value_or(Bin{}), *not_finite_x_, "NaN, ±∞"});
  if (null_x_)
    bars.push_back(
        {histogram.nulls.value_or(Bin{}), *null_x_, "NULL", ColumnRange{.values = false, .nulls = true}});
  return bars;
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
  if (!range.values || !histogram_.outside) return true;
  const std::optional<ChartRange> picked = brush(range);
  if (!picked) return histogram_.type != Type::Text;
  return picked->high > extent().low && (picked->low < extent().high || picked->high > extent().high);
}

ChartAxis BinAxis::axis() const {
  ChartAxis axis{.title = cell_text(with_unit(histogram_.column, histogram_.unit))};
  const std::vector<Bar> all = bars(histogram_);
  if (named_) {
    for (const Bar& bar : all) {
      axis.categories << (std::is_eq(compare(bar.bin.low, bar.bin.high)) ? bar.name
                                                                         : readable_text(bar.bin.low) + "…");
    }
    return axis;
  }
  axis.unit = histogram_.log ? AxisUnit::Exponent : unit_of(histogram_.type);
  for (std::size_t i = histogram_.bins.size(); i < all.size(); ++i)
    axis.set_apart.push_back({all[i].x, all[i].name});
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

ColumnRange BinAxis::values_under(ChartRange brush) const {
  const std::vector<Bin>& bins = histogram_.bins;
  if (discrete_ || histogram_.log) {
    // A bar counts once the brush reaches well into it.
    const double inset = std::min(0.2 * pitch_, (brush.high - brush.low) / 2);
    const std::size_t first = bin_at(brush.low + inset);
    const std::size_t last = bin_at(brush.high - inset);
    if (histogram_.type != Type::Text) return range_of_bins(bins[first], bins[last]);
    ColumnRange texts;
    for (std::size_t bin = first; bin <= last; ++bin) texts.among.push_back(bins[bin].low);
    return texts;
  }
  const ChartRange all{to_double(bins.front().low), to_double(bins.back().high)};
  const double span = all.high - all.low;
  const double step =
      literal_step(histogram_, std::clamp((brush.high - brush.low) / 8, span / 1e6, span / 100));
  const auto rounded = [&](double x) {
    const double steps = x >= all.high ? std::ceil(all.high / step) : std::round(x / step);
    return End{
        round_value(histogram_.type, (x <= all.low ? std::floor(all.low / step) : steps) * step, step)};
  };
  return {rounded(brush.low), rounded(brush.high)};
}

std::optional<ColumnRange> BinAxis::range_of(ChartRange brush) const {
  const bool nulls = null_x_ && brush.high >= *null_x_ - 0.3 * pitch_;
  const bool values = !histogram_.bins.empty() && brush.low < extent().high;
  if (!values && nulls) return ColumnRange{.values = false, .nulls = true};
  if (!values && not_positive_x_) return ColumnRange{.high = End{Decimal{}}};
  if (histogram_.bins.empty()) return std::nullopt;
  ColumnRange range = values_under(brush);
  range.nulls = nulls;
  return range;
}

std::optional<ValueSpan> BinAxis::values_in(ChartRange range) const {
  if (histogram_.bins.empty()) return std::nullopt;
  return std::pair(histogram_.bins[bin_at(range.low)].low, histogram_.bins[bin_at(range.high)].high);
}

std::optional<double> BinAxis::position(const ColumnRange::End& end, bool upper) const {
  const std::optional<Value> value = as_type(end.value, histogram_.type);
  if (!value) return std::nullopt;
  if (!discrete_) return place_of(*value);
  const auto before_edge = [&](const Bin& bin) {
    const auto order = compare(to_double(upper ? bin.low : bin.high), *value);
    return std::is_lt(order) || (std::is_eq(order) && (upper != end.open || (!upper && bin.open)));
  };
  return x_of(static_cast<std::size_t>(std::ranges::count_if(histogram_.bins, before_edge))) - pitch_ / 2;
}

// Texts are in the order of their counts, so only a list of neighbours has a brush.
std::optional<ChartRange> BinAxis::brush_of_texts(const ColumnRange& range) const {
  const bool is_one = range.low && range.high && range.low->value == range.high->value;
  const std::vector<Value> texts = is_one ? std::vector{range.low->value} : range.among;
  std::vector<std::size_t> places;
  for (std::size_t bin = 0; bin < histogram_.bins.size(); ++bin) {
    if (std::ranges::count(texts, histogram_.bins[bin].low) > 0) places.push_back(bin);
  }
  if (places.empty() || places.back() - places.front() >= places.size()) return std::nullopt;
  return ChartRange{x_of(places.front()) - 0.5,
                    (range.nulls && null_x_ ? *null_x_ : x_of(places.back())) + 0.5};
}

std::optional<ChartRange> BinAxis::brush(const ColumnRange& range) const {
  ChartRange brush = extent();
  if (!range.values) {
    if (!null_x_) return std::nullopt;
    return ChartRange{*null_x_ - pitch_ / 2, *null_x_ + pitch_ / 2};
  }
  if (histogram_.type == Type::Text) return brush_of_texts(range);
  if (!range.among.empty()) return std::nullopt;
  if (not_positive_x_ && range.high && to_double(range.high->value) <= 0)
    return ChartRange{*not_positive_x_ - pitch_ / 2, *not_positive_x_ + pitch_ / 2};
  const auto low = range.low ? position(*range.low, false) : brush.low;
  const auto high = range.high ? position(*range.high, true) : brush.high;
  if (!low || !high) return std::nullopt;
  brush = {std::clamp(*low, brush.low, brush.high), std::clamp(std::max(*low, *high), brush.low, brush.high)};
  if (range.nulls && null_x_) brush.high = *null_x_ + pitch_ / 2;
  return brush;
}

}  // namespace clscope
