#include "engine/query/bins/round_bins.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <random>

#include <utility>
#include "engine/query/bins/bin_widths.h"
#include "engine/query/bins/binning.h"
#include "engine/table/calendar.h"

namespace clscope::query {
namespace {

constexpr std::uint64_t kSampleRows = 8192;
constexpr int kCrowding = 6;     // outliers matter once the other rows take up one part in so many
constexpr int kFloatDigits = 7;  // of a span of floats that the grid tells apart

using Ordinals = std::vector<Int128>;

// Numbers as they lie on an axis; long, so that no difference overflows.
long double place_of(const Column& column, Int128 ordinal) {
  if (column.type == Type::Float) return float_of_ordinal(static_cast<std::int64_t>(ordinal));
  return static_cast<long double>(ordinal);
}

Range finite_range(const Column& column) {
  if (column.type == Type::Float) return {float_ordinal(column.finite_min), float_ordinal(column.finite_max)};
  return {column.ordinal(0), column.ordinal(column.max_code)};
}

// Rising. No value fills more than a fiftieth of it, so that zeros and sentinels do not hide the others.
Ordinals sample_of(const Table& table, int index, Range wanted) {
  std::mt19937_64 dice(table.rows);
  Ordinals all;
  for (std::uint64_t i = 0; i < std::min(table.rows, kSampleRows); ++i) {
    const std::optional<std::uint64_t> code =
        table.code(table.rows > kSampleRows ? dice() % table.rows : i, index);
    if (!code) continue;
    const Int128 ordinal = table.columns[index].ordinal(*code);
    if (wanted.holds({ordinal, ordinal})) all.push_back(ordinal);
  }
  std::ranges::sort(all);
  const std::size_t most = all.size() / 50 + 1;
  Ordinals sample;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i < most || all[i - most] != all[i]) sample.push_back(all[i]);
  }
  return sample;
}

// All but the outermost half per cent, and but a first or last value that lies far from the others.
std::span<const Int128> bulk_of(const Column& column, std::span<const Int128> sample) {
  sample = sample.subspan(sample.size() / 200, sample.size() - sample.size() / 200 * 2);
  if (sample.empty() || sample.front() == sample.back()) return sample;
  auto first = std::ranges::upper_bound(sample, sample.front());
  auto last = std::ranges::lower_bound(sample, sample.back()) - 1;
  if (last - first < 20 || *first == *last) return sample;
  const long double far = kCrowding * (place_of(column, *last) - place_of(column, *first));
  if (place_of(column, *first) - place_of(column, sample.front()) <= far) first = sample.begin();
  if (place_of(column, sample.back()) - place_of(column, *last) <= far) last = sample.end() - 1;
  return {first, last + 1};
}

Range without_outliers(const Column& column, Range all, std::span<const Int128> sample) {
  const std::span<const Int128> bulk = bulk_of(column, sample);
  if (bulk.empty() || bulk.front() == bulk.back()) return all;
  const long double low = place_of(column, bulk.front());
  const long double high = place_of(column, bulk.back());
  if ((high - low) * kCrowding > place_of(column, all.high) - place_of(column, all.low)) return all;
  Range kept{bulk.front(), bulk.back()};
  const auto keep_if_near = [&](Int128 ordinal) {
    if (std::fabs(place_of(column, ordinal) - (low + high) / 2) > high - low) return;
    kept = {std::min(kept.low, ordinal), std::max(kept.high, ordinal)};
  };
  std::ranges::for_each(sample, keep_if_near);
  keep_if_near(all.low);
  keep_if_near(all.high);
  return kept;
}

// Then even bins would put half of the rows into their first fortieth.
bool has_long_tail(const Column& column, std::span<const Int128> sample) {
  std::span<const Int128> bulk = bulk_of(column, sample);
  if (bulk.empty() || bulk.front() < 0) return false;
  bulk = {std::ranges::upper_bound(bulk, 0), bulk.end()};
  if (bulk.size() < 50) return false;
  const auto at = [&](std::size_t percent) {
    return place_of(column, bulk[(bulk.size() - 1) * percent / 100]);
  };
  return at(100) > 40 * at(50) && at(90) > 4 * at(50);
}

// Turns a column's ordinals into whole numbers and back.
class Ruler {
 public:
  Ruler(const Column& column, Range shown) : grid{column.scale}, column_(column) {
    if (column.type == Type::Date) grid = {0, 1};
    if (column.type == Type::Timestamp) grid = {0, kMicrosecondsPerDay * power_of_ten(column.scale)};
    if (column.type == Type::Float)
      grid = {kFloatDigits - static_cast<int>(std::floor(
                                 std::log10(place_of(column, shown.high) - place_of(column, shown.low))))};
  }

  Int128 units(Int128 ordinal) const {
    if (column_.type != Type::Float) return ordinal;
    return static_cast<Int128>(std::round(place_of(column_, ordinal) * std::pow(10.0L, grid.scale)));
  }
  Value value(Int128 units) const {
    if (column_.type != Type::Float) return value_of_ordinal(units, column_.type, column_.scale, nullptr);
    return std::strtod(fmt::format("{}e{}", units, -grid.scale).c_str(), nullptr);
  }
  Int128 ordinal(Int128 units) const { return ordinal_in(column_, value(units)); }

  // The largest step that nearly all values keep to: a few magnitudes of 5.58 do not make it 0.01.
  Int128 step(std::span<const Int128> sample, Range shown) const {
    const Int128 span = units(shown.high) / 2 - units(shown.low) / 2;
    const bool exact = column_.type != Type::Float;
    Int128 best = exact ? common_step(sample) : finest_step(shown);
    Ordinals values;
    for (const Int128 own : sample) values.push_back(units(own));
    const auto keeps_to = [&](Int128 step) {
      const Int128 slack = exact ? 0 : step / 500;
      return std::ranges::count_if(values,
                                   [&](Int128 own) {
                                     return own + slack - floor_divide(own + slack, step) * step <= 2 * slack;
                                   }) *
                 10 >=
             std::ssize(values) * 9;
    };
    std::vector<BinWidth> steps = round_widths(grid, 1, 0);
    for (int power = 0; grid.per_day == 0 && power < 36; ++power) steps.push_back({25 * power_of_ten(power)});
    for (const BinWidth& step : steps) {
      if (step.months == 0 && step.units > best && step.units <= span / 2 && !values.empty() &&
          keeps_to(step.units))
        best = step.units;
    }
    return best;
  }

  // 12 for values that are a year apart, 3 for quarters, 1 for months; else 0.
  int step_in_months(std::span<const Int128> sample) const {
    if (grid.per_day == 0 || sample.empty() || sample.front() == sample.back()) return 0;
    Int128 gap = sample.back() - sample.front();
    for (std::size_t i = 1; i < sample.size(); ++i) {
      if (sample[i] != sample[i - 1]) gap = std::min(gap, sample[i] - sample[i - 1]);
    }
    const Int128 days = gap / grid.per_day;
    if (days >= 360) return 12;
    if (days >= 88) return 3;
    return days >= 27 ? 1 : 0;
  }

  Grid grid;

 private:
  Int128 common_step(std::span<const Int128> sample) const {
    UInt128 step = 0;
    for (std::size_t i = 1; i < sample.size(); ++i) {
      for (UInt128 rest = static_cast<UInt128>(sample[i]) - sample[i - 1]; rest != 0;)
        step = std::exchange(rest, step % rest);
    }
    // Two values have any step.
    const bool is_shown =
        step > 0 && step < static_cast<UInt128>(sample.back()) - sample.front() && step <= UINT64_MAX;
    return is_shown ? static_cast<Int128>(step) : column_.step;
  }

  // Edges that are closer than this may be the same float.
  Int128 finest_step(Range shown) const {
    const long double most = std::max(-place_of(column_, shown.low), place_of(column_, shown.high));
    const long double gap =
        std::max<long double>(most * (column_.single ? FLT_EPSILON : DBL_EPSILON), DBL_TRUE_MIN);
    return power_of_ten(std::max(static_cast<int>(std::ceil(std::log10(2 * gap))) + grid.scale, 0));
  }

  const Column& column_;
};

long double bins_over(Range units, const BinWidth& width) {
  return (static_cast<long double>(units.span()) + 1) / static_cast<long double>(width.units);
}

std::vector<Int128> edges_over(const Grid& grid, const BinWidth& width, Range units) {
  std::vector<Int128> edges{edge_below(grid, width, units.low)};
  while (edges.back() <= units.high && edges.size() <= 2 * kMostBins)
    edges.push_back(next_edge(grid, width, edges.back()));
  return edges;
}

// The finest that gives no more than `most` bins, or up to twice as many where the next would give few.
BinWidth fitting_width(const Grid& grid, std::span<const BinWidth> widths, Range units, std::size_t most) {
  const auto count = [&](const BinWidth& width) {
    return bins_over(units, width) > kMostBins ? kMostBins : edges_over(grid, width, units).size() - 1;
  };
  const auto width =
      std::find_if(widths.begin(), widths.end() - 1, [&](const BinWidth& own) { return count(own) <= most; });
  const bool finer = width != widths.begin() && count(*width) < most / 4 && count(width[-1]) <= 2 * most;
  return finer ? width[-1] : *width;
}

void add_even_bins(Histogram& histogram, const Column& column, Range shown, std::span<const Int128> sample,
                   const std::string& chosen, std::size_t most_bins) {
  const Ruler ruler(column, shown);
  const Range units{ruler.units(shown.low), ruler.units(shown.high)};
  sample = {std::ranges::lower_bound(sample, shown.low), std::ranges::upper_bound(sample, shown.high)};
  const Int128 step = ruler.step(sample, shown);
  const std::vector<BinWidth> widths = round_widths(ruler.grid, step, ruler.step_in_months(sample));
  for (const BinWidth& other : widths) {
    if (bins_over(units, other) >= 2 && bins_over(units, other) < kMostBins - 1)
      histogram.widths.push_back(width_name(ruler.grid, other));
  }
  const BinWidth width =
      chosen.empty() ? fitting_width(ruler.grid, widths, units, most_bins) : width_named(ruler.grid, chosen);
  if (bins_over(units, width) > kMostBins) {
    throw Error(
        fmt::format("bins of {} would be {:.0f} bars, and the limit is {}; zoom in, or choose wider ones",
                    chosen, static_cast<double>(bins_over(units, width)), kMostBins));
  }
  histogram.width = width_name(ruler.grid, width);
  std::vector<Int128> edges = edges_over(ruler.grid, width, units);
  const bool is_float = column.type == Type::Float;
  // A computed 0.3 may lie just below the literal, so the edges go between the steps.
  const auto is_just_below = [&](Int128 own) {
    const Int128 near = floor_divide(ruler.units(own) + step / 500, step) * step;
    return own < ruler.ordinal(near);
  };
  if (is_float && step > 1 && std::ranges::any_of(sample, is_just_below)) {
    for (Int128& edge : edges) edge -= step / 2;
  }
  if (ruler.ordinal(edges.front()) > shown.low) edges.insert(edges.begin(), edges.front() - width.units);
  if (ruler.ordinal(edges.back()) <= shown.high) edges.push_back(edges.back() + width.units);
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    if (!is_float && width.months == 0 && width.units == column.step && !column.wide_ordinals) {
      const Value only =
          ruler.value(column.base - floor_divide(column.base - edges[i], width.units) * width.units);
      histogram.bins.push_back({only, only});
    } else {
      const bool open = is_float || column.type == Type::Timestamp;
      histogram.bins.push_back({ruler.value(edges[i]), ruler.value(edges[i + 1] - (open ? 0 : 1)), open});
    }
  }
}

// Near the step of the values, only doubling gives each bin its fair share of them.
void add_log_bins(Histogram& histogram, const Column& column, Range shown, std::span<const Int128> sample,
                  std::size_t most_bins) {
  const long double low = place_of(column, shown.low);
  const long double high = place_of(column, shown.high);
  const bool is_float = column.type == Type::Float;
  const bool all_whole =
      std::ranges::all_of(sample, [&](Int128 own) { return std::fmod(place_of(column, own), 1) == 0; });
  const long double step = is_float && !all_whole ? 0 : static_cast<long double>(is_float ? 1 : column.step);
  const bool doubles = low >= step && low < 40 * step;
  const long double unit = doubles ? step : 1;
  long double decades = doubles ? std::log10(2.0L) : 0.1L;
  while (std::log10(high / low) / decades > static_cast<long double>(most_bins - 2))
    decades *= decades == 0.2L ? 2.5L : 2;
  const auto edge = [&](int index) -> Value {
    const long double exact = unit * std::pow(10.0L, index * decades);
    const long double digit = doubles ? unit : std::pow(10.0L, std::floor(std::log10(exact)) - 2);
    const long double round = std::round(exact / digit) * digit;
    if (is_float) return static_cast<double>(round);
    return Decimal{static_cast<Int128>(std::min(std::round(round), 1.5e38L)), column.scale};
  };
  int index = static_cast<int>(std::floor(std::log10(low / unit) / decades)) - 1;
  while (ordinal_in(column, edge(index + 1)) <= shown.low) ++index;
  histogram.bins.clear();
  for (; ordinal_in(column, edge(index)) <= shown.high; ++index) {
    if (edge(index) != edge(index + 1)) histogram.bins.push_back({edge(index), edge(index + 1), true});
  }
  histogram.log = true;
  histogram.width = kLogarithmicBins;
}

// Logarithmic bins have room for all but the wildest outliers.
Range positive_part(const Column& column, Range all, std::span<const Int128> sample, bool whole) {
  const std::span<const Int128> positive{std::ranges::upper_bound(sample, 0), sample.end()};
  Range part{
      std::max(all.low, column.type == Type::Float ? Int128{float_ordinal(column.least_magnitude)} : 1),
      all.high};
  if (whole || positive.empty()) return part;
  if (all.low <= 0 || place_of(column, part.low) * 1000 < place_of(column, positive.front()))
    part.low = positive.front();
  const Int128 last = positive[positive.size() - 1 - positive.size() / 200];
  for (auto own = positive.rbegin(); place_of(column, part.high) / 1000 > place_of(column, last); ++own)
    part.high = *own;
  return part;
}

}  // namespace

Histogram round_bins(const Table& table, int index, const BinChoice& choice, std::size_t most_bins) {
  const Column& column = table.columns[index];
  Histogram histogram{column.name, column.type, column.unit};
  Range all = finite_range(column);
  if (column.nulls == table.rows || all.low > all.high) return histogram;
  if (choice.span) {
    // The upper end is often the edge of an open bin.
    const bool open = column.type == Type::Float || column.type == Type::Timestamp;
    const Int128 low = std::clamp(ordinal_in(column, choice.span->first), all.low, all.high);
    all = {low, std::clamp(ordinal_in(column, choice.span->second) - (open ? 1 : 0), low, all.high)};
  }
  if (all.low == all.high || column.type == Type::Boolean) {
    for (Int128 ordinal = all.low; ordinal <= all.high; ++ordinal) {
      const Value only = value_of_ordinal(ordinal, column.type, column.scale, nullptr);
      histogram.bins.push_back({only, only});
    }
    return histogram;
  }
  const Ordinals sample = sample_of(table, index, all);
  const bool whole = choice.whole || choice.span;
  const bool may_be_log = column.type != Type::Date && column.type != Type::Timestamp && all.high > 0;
  const bool wants_log = choice.width == kLogarithmicBins;
  add_even_bins(histogram, column, whole ? all : without_outliers(column, all, sample), sample,
                wants_log ? "" : choice.width, most_bins);
  if (may_be_log) histogram.widths.emplace_back(kLogarithmicBins);
  if (may_be_log && (wants_log || (choice.width.empty() && has_long_tail(column, sample))))
    add_log_bins(histogram, column, positive_part(column, all, sample, whole), sample, most_bins);
  return histogram;
}

}  // namespace clscope::query
