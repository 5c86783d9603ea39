// Where a run's outputs differ from another run's, or from expected values.
#pragma once

#include <optional>

#include "engine/launch/recording.h"
#include "engine/workbench/results/named_array.h"

namespace clscope {

// How far each number of an array may lie from the expected one. NaN agrees with NaN.
class Tolerance {
 public:
  Tolerance() = default;
  // With a `given` one, floats agree within given * max(1, |expected|), and integers within it. Without, the
  // share follows the type of `actual`, the expected values' magnitude stands for the 1, and integers are
  // exact.
  Tolerance(const DataArray& actual, const DataArray& expected, std::optional<double> given);

  bool allows(std::size_t index, ClNumber actual, ClNumber expected) const;
  double largest_share() const;

 private:
  struct Rule {
    bool floating = false;
    double share = 0;
    ClNumber least_magnitude = 1;
  };
  std::vector<Rule> rules_{Rule()};  // one, or one for each field
};

struct Difference {
  std::size_t index = 0;  // among the array's numbers
  std::string place;      // "[12].y"
  std::string actual, expected;
  double size = 0;  // infinite where only one is NaN or infinite
};

struct ArrayComparison {
  std::string name;
  DataArray expected;
  Tolerance tolerance;
  std::size_t differing = 0;          // numbers beyond the tolerance
  std::optional<Difference> first;    // of those; nothing where the arrays differ in size
  std::optional<Difference> largest;  // of those; without any, of the differences within the tolerance

  // "out: 2 of 64 values differ\nfirst: out[3] = 1, expected 2 ...\nlargest: ..."
  std::string summary() const;
};

struct Comparison {
  std::string reference;  // the other device, "the expected values" or "the capture"
  std::vector<ArrayComparison> arrays;
  std::vector<std::string> caveats;  // why agreement means little

  bool matches() const;
  const ArrayComparison* array(std::string_view name) const;
};

// `actual` are a run's arrays, in the order of the recording's buffers. An output's own tolerance goes first.
Comparison compare_with(const std::vector<NamedArray>& actual, const std::vector<ExpectedOutput>& expected,
                        std::optional<double> tolerance, std::string reference);

// Each output of `actual` with the array of that name in `other`.
Comparison compare_outputs(const std::vector<NamedArray>& actual, const std::vector<NamedArray>& other,
                           std::optional<double> tolerance, std::string reference);

}  // namespace clscope
