// Arithmetic on doubles in a row program, with the ranges and magnitudes that exact sums are sized by.
#pragma once

#include "engine/query/plan/numbers.h"

namespace clscope::query {

class Floats {
 public:
  explicit Floats(ProgramBuilder& program) : program_(program), numbers_(program) {}

  Number constant(double value);
  // A number whose ordinals come from `lookup`.
  static Number of_lookup(Slot slot, const Lookup& lookup);

  // These need no fp64.
  Number of_exact(const Number& digits, int scale);
  Number to_exact(const Number& whole);
  Number negate(const Number& a);

  Number add(const Number& a, const Number& b);
  Number multiply(const Number& a, const Number& b);
  Number divide(const Number& a, const Number& b);
  // What rounding took from a * a.
  Number square_error(const Number& a);
  Number power(const Number& a, const Number& b);
  // `op` is one of those from Floor to Exp.
  Number function(Op op, const Number& a);

 private:
  ProgramBuilder& program_;
  Numbers numbers_;
};

}  // namespace clscope::query
