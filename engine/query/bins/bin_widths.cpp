#include "engine/query/bins/bin_widths.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "engine/job/error.h"
#include "engine/table/calendar.h"
#include "engine/text/ascii.h"

namespace clscope::query {
namespace {

constexpr std::int64_t kNanosInSecond = 1'000'000'000;
constexpr std::int64_t kDay = 86'400 * kNanosInSecond;
constexpr int kFirstMonday = 4;  // days since 1970
constexpr long double kWidest = 2e37L;
constexpr int kMostMonths = 12'000;

struct TimeUnit {
  std::string_view name;
  std::int64_t nanoseconds = 0;
  std::array<int, 9> round_counts{};
};
constexpr std::array kThousand{1, 2, 5, 10, 20, 50, 100, 200, 500};
constexpr std::array<TimeUnit, 8> kTimeUnits{{{"nanosecond", 1, kThousand},
                                              {"microsecond", 1000, kThousand},
                                              {"millisecond", 1'000'000, kThousand},
                                              {"second", kNanosInSecond, {1, 2, 5, 10, 15, 30}},
                                              {"minute", 60 * kNanosInSecond, {1, 2, 5, 10, 15, 30}},
                                              {"hour", 3600 * kNanosInSecond, {1, 2, 3, 6, 12}},
                                              {"day", kDay, {1}},
                                              {"week", 7 * kDay, {1}}}};

BinWidth of_months(const Grid& grid, int months) { return {grid.per_day * months * 487 / 16, months}; }

Int128 start_of_month(const Grid& grid, int months) {
  const int year = floor_divide(months, 12);
  return grid.per_day * days_of({year, months - year * 12 + 1, 1}).value_or(std::int64_t{year} * 366);
}

int month_of(const Grid& grid, Int128 value) {
  const CivilDate date = civil_date(static_cast<std::int64_t>(floor_divide(value, grid.per_day)));
  return date.year * 12 + date.month - 1;
}

// 1, 2, 5, 10 and so on times `unit`.
std::vector<BinWidth> decades_of(Int128 unit) {
  std::vector<BinWidth> widths;
  for (; static_cast<long double>(unit) * 5 < kWidest; unit *= 10) {
    for (const int factor : {1, 2, 5}) widths.push_back({unit * factor});
  }
  widths.push_back({unit});
  return widths;
}

std::string counted(Int128 count, std::string_view unit) {
  return fmt::format("{} {}{}", count, unit, count == 1 ? "" : "s");
}

}  // namespace

std::vector<BinWidth> round_widths(const Grid& grid, Int128 step, int months) {
  std::vector<BinWidth> widths;
  if (grid.per_day == 0) {
    widths = decades_of(1);
    std::erase_if(widths, [&](const BinWidth& width) { return width.units % step != 0; });
    if (widths.empty() || widths.front().units / 10 > step) return decades_of(step);
    if (widths.front().units != step) widths.insert(widths.begin(), {step});
    return widths;
  }
  if (months == 0 && grid.per_day % step != 0) return decades_of(step);
  for (const TimeUnit& unit : kTimeUnits) {
    for (const int count : unit.round_counts) {
      const Int128 scaled = grid.per_day * count * unit.nanoseconds;
      if (months == 0 && count > 0 && scaled % (kDay * step) == 0) widths.push_back({scaled / kDay});
    }
  }
  for (const int count : {1, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, kMostMonths}) {
    if (count >= months) widths.push_back(of_months(grid, count));
  }
  return widths;
}

Int128 edge_below(const Grid& grid, const BinWidth& width, Int128 value) {
  if (width.months > 0)
    return start_of_month(grid, floor_divide(month_of(grid, value), width.months) * width.months);
  const Int128 origin =
      grid.per_day > 0 && width.units % (7 * grid.per_day) == 0 ? kFirstMonday * grid.per_day : 0;
  return origin + floor_divide(value - origin, width.units) * width.units;
}

Int128 next_edge(const Grid& grid, const BinWidth& width, Int128 edge) {
  return width.months > 0 ? start_of_month(grid, month_of(grid, edge) + width.months) : edge + width.units;
}

std::string width_name(const Grid& grid, const BinWidth& width) {
  if (width.months > 0)
    return width.months % 12 == 0 ? counted(width.months / 12, "year") : counted(width.months, "month");
  if (grid.per_day == 0)
    return fmt::format(
        "{:.12g}", static_cast<double>(static_cast<long double>(width.units) / std::pow(10.0L, grid.scale)));
  const Int128 nanoseconds = width.units * (kDay / grid.per_day);
  const auto unit = std::find_if(kTimeUnits.rbegin(), kTimeUnits.rend(),
                                 [&](const TimeUnit& own) { return nanoseconds % own.nanoseconds == 0; });
  return counted(nanoseconds / unit->nanoseconds, unit->name);
}

BinWidth width_named(const Grid& grid, const std::string& name) {
  double count = 1;
  const char* rest = std::from_chars(name.data(), name.data() + name.size(), count).ptr;
  std::string unit = lower_case(rest);
  std::erase(unit, ' ');
  if (unit.ends_with('s')) unit.pop_back();
  long double units = 0;
  if (grid.per_day == 0) {
    if (unit.empty()) units = count * std::pow(10.0L, grid.scale);
  } else if (unit == "month" || unit == "quarter" || unit == "year") {
    const double months = count * (unit == "year" ? 12 : 1) * (unit == "quarter" ? 3 : 1);
    if (months >= 1 && months <= kMostMonths && months == std::floor(months))
      return of_months(grid, static_cast<int>(months));
  } else if (const auto* own = std::ranges::find(kTimeUnits, unit, &TimeUnit::name);
             own != kTimeUnits.end() && count < 1e9) {
    units = count * static_cast<long double>(grid.per_day * own->nanoseconds) / kDay;
  }
  if (!(units > 0 && units < kWidest)) {
    throw Error(fmt::format("\"{}\" is no width for these bins; write {}", name,
                            grid.per_day == 0 ? "a number, such as 5" : "one such as 1 day or 3 months"));
  }
  if (std::fabs(units - std::round(units)) > units * 1e-9L)
    throw Error(fmt::format("the bins' width must be a multiple of {}", width_name(grid, {1})));
  // The product above is off in its last digits.
  const Int128 precision = power_of_ten(std::max(static_cast<int>(std::log10(units)) - 13, 0));
  return {static_cast<Int128>(std::round(units / static_cast<long double>(precision))) * precision};
}

}  // namespace clscope::query
