#include "engine/workbench/results/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/text/units.h"

namespace clscope {
namespace {

ClNumber distance(ClNumber actual, ClNumber expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
  return std::isfinite(actual) && std::isfinite(expected) ? std::fabs(actual - expected) : INFINITY;
}

ArrayComparison compare_array(const NamedArray& array, DataArray expected, double tolerance) {
  const DataArray& actual = array.data;
  const std::size_t numbers = actual.numbers();
  if (expected.numbers() != numbers) {
    throw Error(fmt::format("{} has {}, but {} are expected", array.name, format_count(numbers, "value"),
                            format_count(expected.numbers())));
  }
  ArrayComparison result{array.name};
  const auto difference_at = [&](std::size_t index) {
    return Difference{index, actual.place(index), actual.text(index), expected.text(index),
                      static_cast<double>(distance(actual.number(index), expected.number(index)))};
  };
  std::pair<bool, ClNumber> worst{false, 0};
  std::size_t worst_index = 0;
  for (std::size_t index = 0; index < numbers; ++index) {
    const ClNumber got = actual.number(index);
    const ClNumber wanted = expected.number(index);
    const std::pair rank{!agree(actual.type.scalar, got, wanted, tolerance), distance(got, wanted)};
    if (rank.first && result.differing++ == 0) result.first = difference_at(index);
    if (rank > worst) std::tie(worst, worst_index) = std::tie(rank, index);
  }
  if (worst.second > 0) result.largest = difference_at(worst_index);
  result.expected = std::move(expected);
  return result;
}

}  // namespace

std::string ArrayComparison::summary() const {
  const auto spelled = [&](const Difference& difference) {
    return fmt::format("{}{} = {}, expected {} (off by {:g})", name, difference.place, difference.actual,
                       difference.expected, difference.size);
  };
  const std::string values = format_count(expected.numbers(), "value");
  if (!largest) return fmt::format("{}: {}, all equal", name, values);
  if (!first)
    return fmt::format("{}: {}, all within the tolerance\nlargest: {}", name, values, spelled(*largest));
  return fmt::format("{}: {} of {} {}\nfirst: {}\nlargest: {}", name, format_count(differing), values,
                     differing == 1 ? "differs" : "differ", spelled(*first), spelled(*largest));
}

bool Comparison::matches() const {
  return std::ranges::all_of(arrays, [](const ArrayComparison& array) { return array.differing == 0; });
}

bool agree(Scalar scalar, ClNumber actual, ClNumber expected, double tolerance) {
  const ClNumber apart = distance(actual, expected);
  if (apart == 0 || std::isinf(apart)) return apart == 0;
  return apart <= tolerance * (is_floating(scalar) ? std::max<ClNumber>(1, std::fabs(expected)) : 1);
}

Comparison compare_runs(const RunResult& run, const RunResult& reference, double tolerance) {
  Comparison comparison{reference.device, tolerance};
  for (const NamedArray& array : run.arrays) {
    if (array.output)
      comparison.arrays.push_back(compare_array(array, reference.array(array.name).data, tolerance));
  }
  if (comparison.arrays.empty()) throw Error(run.kernel + " has no output to compare");
  return comparison;
}

Comparison compare_with_expected(const RunResult& run, const std::map<std::string, std::string>& expected,
                                 double tolerance, ArraySources& sources) {
  Comparison comparison{"the expected values", tolerance};
  for (const auto& [name, text] : expected) {
    const NamedArray& array = run.array(name);
    DataArray values;
    try {
      values = make_array(text, array.data.type, sources);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      throw Error(fmt::format("the expected values of {}: {}", array.name, error.what()));
    }
    comparison.arrays.push_back(compare_array(array, std::move(values), tolerance));
  }
  return comparison;
}

}  // namespace clscope
