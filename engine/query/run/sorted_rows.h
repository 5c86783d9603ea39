// Rows with their sort keys as 64-bit words that compare as ORDER BY does.
#pragma once

#include "engine/job/radix_sort.h"
#include "engine/query/plan/projection.h"

namespace clscope::query {

class SortedRows {
 public:
  SortedRows(std::span<const SortKey> keys, const Projection& projection, std::size_t expected_rows);

  std::size_t size() const { return entries_.size(); }

  // `values` are the projection's for `rows`, which rise and come after all rows so far.
  void add(std::span<const std::uint64_t> rows, std::span<const std::uint64_t> values);

  // Drops all but the first `most`, and gives the row that is now last.
  std::uint64_t keep_first(std::size_t most);

  // Ties keep their order.
  std::vector<std::uint64_t> in_order(const Progress& progress);

 private:
  // One of the projection's values, which makes some bits of a word.
  struct Field {
    int value = 0;
    int present = -1;  // the value that is 0 where this one means nothing
    std::uint64_t flip = 0;
    std::size_t word = 0;
    int bits = 0;
  };

  std::uint64_t row_of(const Keyed& entry) const {
    return width_ == 0 ? entry.item : rest_[entry.item + width_ - 1];
  }
  bool sorts_before(const Keyed& a, const Keyed& b) const;

  std::vector<Field> fields_;
  std::size_t values_in_row_;
  // An entry has the first word, and the row if that is all. Else it has the place in `rest_` of the other
  // words and the row, which are `width_` together.
  std::vector<Keyed> entries_;
  std::vector<std::uint64_t> rest_;
  std::size_t width_ = 0;
  bool is_shuffled_ = false;
};

}  // namespace clscope::query
