// Plans aggregates as sums and maxima of integers in the cells of a table of groups.
#pragma once

#include "engine/query/plan/column_codes.h"
#include "engine/query/plan/selection.h"

namespace clscope::query {

// A launch takes at most 2^31 rows, so 32-bit limbs can be added in 64-bit cells without carries.
constexpr int kLimbBits = 32;
constexpr std::uint64_t kMostBatchRows = std::uint64_t{1} << 31;
constexpr int kKeyWordBits = 31;
constexpr int kNotFiniteCells = 3;

// A sum: limbs from `cell` on, least significant first. A float's are led by kNotFiniteCells counts.
struct Total {
  int cell = 0;
  int limbs = 1;
  std::optional<int> float_exponent;  // of the first limb's lowest bit
};

// A greatest code, or with its bits flipped a least one, as `words` cells of 32 bits.
struct Extreme {
  int cell = 0;
  int words = 1;
  bool flipped = false;
  Coding coding;
};

// Where one aggregate finds its parts. In an exact plan, low and high are the same cells.
struct Measure {
  int count = 0;  // candidates with a value
  int sure_count = 0;
  Total low;
  Total high;
  Total squares;
  Extreme best;       // of the most hopeful ends of all candidates
  Extreme sure_best;  // of the least hopeful ends of the sure rows
  Extreme worst;      // of the least hopeful ends of all candidates
  Value least;        // that the argument can be
  Value greatest;
};

struct KeyPart {
  Coding coding;
  bool nullable = false;  // then a bit that is 1 for NULL comes before the code
  int bits() const { return coding.bits + (nullable ? 1 : 0); }
};

// The keys' bits, first key first, make a number that sorts as the keys do. It is the slot itself, or
// if `program.key_words` is not 0, it is hashed as words of kKeyWordBits, most significant first.
struct GroupPlan {
  RowProgram program;
  std::vector<KeyPart> keys;
  int key_bits = 0;
  std::vector<int> cell_words;  // for each cell: 0 in a sum, else the words left of its maximum
  int rows = 0;                 // the cell that counts candidates
  int sure_rows = 0;
  std::vector<Measure> measures;  // one for each aggregate

  bool is_hashed() const { return program.key_words > 0; }
};

// Whether it needs each group's distinct values rather than cells.
bool needs_values(const Expression& aggregate);

// An aggregate that needs_values() gets only its counts.
GroupPlan plan_groups(const BoundQuery& query, const Selection& selection, const Planner& planner,
                      std::span<const Expr> keys, std::span<const Expr> aggregates, std::optional<int> bits);

}  // namespace clscope::query
