// Seeded random expressions, each spelled for clscope and DuckDB and, with the same meaning, for SQLite.
#pragma once

#include "tests/engine/query/oracle/random_tables.h"

namespace clscope::test {

// SQLite has no exact decimals, so there a decimal is the integer of its digits.
struct Term {
  std::string sql;
  std::string sqlite;
  Type type = Type::Integer;
  int scale = 0;
  double magnitude = 0;  // of the digits at most, which keeps SQLite within 64 bits
  Value sample;          // near the values that it takes, so that conditions split the rows
};

// The term at a larger scale, or as a double.
std::string sqlite_at_scale(const Term& term, int scale);
std::string sqlite_as_float(const Term& term);

class RandomExpressions {
 public:
  RandomExpressions(Dice& dice, std::vector<const PlainColumn*> columns)
      : dice_(dice), columns_(std::move(columns)) {}

  Term any(int depth);
  Term exact_number(int depth);
  Term float_number(int depth);
  Term condition(int depth);
  Term key();
  Term column(std::initializer_list<Type> types);
  Term comparison(const Term& left, const Term& right);
  Term literal_near(const Term& term);

  // Whether anything made so far may need double precision on the device.
  bool computes_with_floats() const { return computes_with_floats_; }

 private:
  Term arithmetic(const Term& left, const Term& right);
  Term rounding(const Term& value);
  Term calendar_part();
  Term simple_condition(int depth);
  Term text();

  Dice& dice_;
  std::vector<const PlainColumn*> columns_;
  bool computes_with_floats_ = false;
};

}  // namespace clscope::test
