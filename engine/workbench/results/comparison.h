// Where a run's outputs differ from another device's, or from expected values.
#pragma once

#include <map>
#include <optional>

#include "engine/workbench/arguments/array_text.h"
#include "engine/workbench/results/run_result.h"

namespace clscope {

constexpr double kDefaultTolerance = 1e-5;

struct Difference {
  std::size_t index = 0;  // among the array's numbers
  std::string place;      // "[12].y"
  std::string actual, expected;
  double size = 0;  // infinite where only one is NaN or infinite
};

struct ArrayComparison {
  std::string name;
  DataArray expected;
  std::size_t differing = 0;          // numbers beyond the tolerance
  std::optional<Difference> first;    // of those
  std::optional<Difference> largest;  // of those; without any, of the differences within the tolerance

  // "out: 2 of 64 values differ; first out[3] = 1, expected 2; largest ..."
  std::string summary() const;
};

struct Comparison {
  std::string reference;  // the other device, or "the expected values"
  double tolerance = 0;
  std::vector<ArrayComparison> arrays;

  bool matches() const;
};

// Floats agree within tolerance * max(1, |expected|), integers within the tolerance itself, NaN with NaN.
bool agree(Scalar scalar, ClNumber actual, ClNumber expected, double tolerance);

Comparison compare_runs(const RunResult& run, const RunResult& reference, double tolerance);

// `expected` has a text for some of the arrays, written as a buffer's is.
Comparison compare_with_expected(const RunResult& run, const std::map<std::string, std::string>& expected,
                                 double tolerance, ArraySources& sources);

}  // namespace clscope
