#include "engine/workbench/results/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/text/units.h"

namespace clscope {
namespace {

ClNumber distance(ClNumber actual, ClNumber expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected))) return 0;
  return std::isfinite(actual) && std::isfinite(expected) ? std::fabs(actual - expected) : INFINITY;
}

// Two units in the last place of a half; for the others, what a long sum in another order loses.
double default_share(Scalar scalar) {
  return scalar == Scalar::Half     ? 2e-3
         : scalar == Scalar::Float  ? 1e-5
         : scalar == Scalar::Double ? 1e-12
                                    : 0;
}

// A value near zero that came from cancelling carries the error of the buffer's ordinary values. Those are
// the median, or the largest as far as 1: a single huge value must not excuse all the others.
ClNumber magnitude_of(const DataArray& expected, std::size_t first, std::size_t step) {
  constexpr std::size_t kMostSampled = 1 << 14;
  const std::size_t numbers = expected.numbers();
  const std::size_t sampled_every = (numbers / step / kMostSampled) | 1U;
  std::vector<ClNumber> sample;
  ClNumber largest = 0;
  for (std::size_t index = first, count = 0; index < numbers; index += step) {
    const ClNumber size = std::fabs(expected.number(index));
    if (!std::isfinite(size)) continue;
    largest = std::max(largest, size);
    if (count++ % sampled_every == 0) sample.push_back(size);
  }
  if (sample.empty()) return 0;
  const auto middle = sample.begin() + (std::ssize(sample) - 1) / 2;
  std::ranges::nth_element(sample, middle);
  return std::max(*middle, std::min<ClNumber>(largest, 1));
}

ArrayComparison compare_array(const NamedArray& array, const DataArray& expected,
                              std::optional<double> given) {
  const DataArray& actual = array.data;
  const std::size_t numbers = actual.numbers();
  ArrayComparison result{array.name, expected};
  if (expected.numbers() != numbers) {
    result.differing = numbers;
    return result;
  }
  result.tolerance = Tolerance(actual, expected, given);
  if (actual.type == expected.type && actual.bytes == expected.bytes) return result;
  const auto difference_at = [&](std::size_t index) {
    return Difference{index, actual.place(index), actual.text(index), expected.text(index),
                      static_cast<double>(distance(actual.number(index), expected.number(index)))};
  };
  std::pair<bool, ClNumber> worst{false, 0};
  std::size_t worst_index = 0;
  for (std::size_t index = 0; index < numbers; ++index) {
    const ClNumber got = actual.number(index);
    const ClNumber wanted = expected.number(index);
    if (got == wanted) continue;
    const std::pair rank{!result.tolerance.allows(index, got, wanted), distance(got, wanted)};
    if (rank.first && result.differing++ == 0) result.first = difference_at(index);
    if (rank > worst) std::tie(worst, worst_index) = std::tie(rank, index);
  }
  if (worst.second > 0) result.largest = difference_at(worst_index);
  return result;
}

bool has_finite_value(const DataArray& data) {
  for (std::size_t index = 0; index < data.numbers(); ++index) {
    if (std::isfinite(data.number(index))) return true;
  }
  return false;
}

// A sub-buffer and its parent are the same memory.
bool overlap(const SharedBytes& one, const SharedBytes& other) {
  const std::less<> before;
  return before(one.data(), other.data() + other.size()) && before(other.data(), one.data() + one.size());
}

void add_caveats(Comparison& comparison, const std::vector<NamedArray>& actual) {
  std::vector<std::string> left_out;
  bool compares_change = false;
  for (const NamedArray& array : actual) {
    const ArrayComparison* compared = comparison.array(array.name);
    const auto stands_for_it = [&](const NamedArray& other) {
      return comparison.array(other.name) != nullptr && overlap(other.data.bytes, array.data.bytes);
    };
    if (array.changed() && std::ranges::none_of(actual, stands_for_it)) left_out.push_back(array.name);
    if (compared == nullptr) continue;
    compares_change = compares_change || array.changed();
    if (compared->differing == 0 && !has_finite_value(array.data))
      comparison.caveats.push_back(array.name +
                                   " holds nothing but NaN or infinities, so agreement means little");
  }
  if (!left_out.empty()) {
    comparison.caveats.push_back(fmt::format("the run also changed {}, which {} not compared",
                                             fmt::join(left_out, ", "),
                                             left_out.size() == 1 ? "was" : "were"));
  }
  if (!compares_change && comparison.matches())
    comparison.caveats.emplace_back(
        "the run changed none of the compared buffers, so agreement means little");
}

}  // namespace

Tolerance::Tolerance(const DataArray& actual, const DataArray& expected, std::optional<double> given) {
  rules_.resize(std::max<std::size_t>(actual.type.fields.size(), 1));
  // Devices may round a normalised channel either way.
  const bool normalised = actual.image && actual.image->format.full_scale() > 0;
  for (std::size_t field = 0; field < rules_.size(); ++field) {
    const Scalar scalar = actual.scalar(field);
    Rule& rule =
        rules_[field] = {is_floating(scalar), given.value_or(normalised ? 1 : default_share(scalar))};
    if (given || !rule.floating) continue;
    // Below its least normal number a type has a fixed step.
    const ClNumber least_normal = scalar == Scalar::Half ? 0x1p-14 : scalar == Scalar::Float ? 0x1p-126 : 0;
    rule.least_magnitude = std::max(magnitude_of(expected, field, rules_.size()), least_normal);
  }
}

bool Tolerance::allows(std::size_t index, ClNumber actual, ClNumber expected) const {
  const ClNumber apart = distance(actual, expected);
  if (apart == 0 || std::isinf(apart)) return apart == 0;
  const Rule& rule = rules_[index % rules_.size()];
  return apart <= rule.share * (rule.floating ? std::max(rule.least_magnitude, std::fabs(expected)) : 1);
}

double Tolerance::largest_share() const { return std::ranges::max(rules_, {}, &Rule::share).share; }

std::string ArrayComparison::summary() const {
  const auto spelled = [&](const Difference& difference) {
    return fmt::format("{}{} = {}, expected {} (off by {:g})", name, difference.place, difference.actual,
                       difference.expected, difference.size);
  };
  const std::string values = format_count(expected.numbers(), "value");
  if (differing > 0 && !first)
    return fmt::format("{}: {} in place of {}", name, format_count(differing), values);
  if (!largest) return fmt::format("{}: {}, all equal", name, values);
  if (!first)
    return fmt::format("{}: {}, all within the tolerance\nlargest: {}", name, values, spelled(*largest));
  return fmt::format("{}: {} of {} {}\nfirst: {}\nlargest: {}", name, format_count(differing), values,
                     differing == 1 ? "differs" : "differ", spelled(*first), spelled(*largest));
}

bool Comparison::matches() const {
  return std::ranges::all_of(arrays, [](const ArrayComparison& array) { return array.differing == 0; });
}

const ArrayComparison* Comparison::array(std::string_view name) const {
  const auto found = std::ranges::find(arrays, name, &ArrayComparison::name);
  return found == arrays.end() ? nullptr : &*found;
}

Comparison compare_with(const std::vector<NamedArray>& actual, const std::vector<ExpectedOutput>& expected,
                        std::optional<double> tolerance, std::string reference) {
  Comparison comparison{std::move(reference)};
  for (const ExpectedOutput& output : expected) {
    comparison.arrays.push_back(compare_array(actual.at(output.buffer), output.values,
                                              output.tolerance ? output.tolerance : tolerance));
  }
  add_caveats(comparison, actual);
  return comparison;
}

Comparison compare_outputs(const std::vector<NamedArray>& actual, const std::vector<NamedArray>& other,
                           std::optional<double> tolerance, std::string reference) {
  std::vector<ExpectedOutput> expected;
  for (std::size_t index = 0; index < actual.size(); ++index) {
    const auto same = std::ranges::find(other, actual[index].name, &NamedArray::name);
    if (actual[index].output && same != other.end()) expected.push_back({index, same->data});
  }
  return compare_with(actual, expected, tolerance, std::move(reference));
}

}  // namespace clscope
