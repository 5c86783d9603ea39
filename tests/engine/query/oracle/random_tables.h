// Seeded tables with a column of every type, for random queries.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "engine/query/query_engine.h"

namespace clscope::test {

// The same sequence with every standard library, which the distributions of <random> do not promise.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : generator_(seed) {}

  std::uint64_t bits() { return generator_(); }
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(bits() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool chance(int percent) { return between(0, 99) < percent; }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[bits() % choices.size()];
  }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[bits() % choices.size()];
  }

 private:
  std::mt19937_64 generator_;
};

struct PlainColumn {
  std::string name;
  Type type = Type::Integer;
  std::vector<Value> values;
  int scale = 0;
};

struct PlainTable {
  std::string name;
  std::vector<PlainColumn> columns;

  std::size_t rows() const { return columns.front().values.size(); }
};

void add_tables(QueryEngine& engine, const std::vector<PlainTable>& tables);

// A table t, whose first column `id` counts its rows, and a table u, to whose unique `code` and `word` t's
// `link` and `s` refer. Row counts, ranges, NULLs, skew and order vary with the seed.
std::vector<PlainTable> random_tables(Dice& dice, std::size_t most_rows);

}  // namespace clscope::test
