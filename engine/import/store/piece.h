// Some rows of one column, held in few bytes between parsing and encoding.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/table/value.h"

namespace clscope {

// What the integers of a piece or a column mean.
struct Meaning {
  Type type = Type::Text;
  int scale = 0;
  bool is_unsigned = false;
  bool is_single = false;  // floats of 32 bits or fewer
  bool operator==(const Meaning&) const = default;
};

class Piece {
 public:
  // Rows that are all NULL.
  explicit Piece(std::size_t rows = 0) : rows_(rows) {}

  // `values` are ordinals, or ids in a TextPool; `present` is as for ColumnSource::read.
  Piece(Meaning meaning, std::span<const std::int64_t> values, std::span<const std::uint8_t> present);

  std::size_t rows() const { return rows_; }
  std::size_t bytes() const { return packed_.size() + present_.size() * sizeof(std::uint64_t); }
  bool all_null() const { return packed_.empty(); }
  const Meaning& meaning() const { return meaning_; }
  std::int64_t least() const { return least_; }
  std::int64_t greatest() const { return greatest_; }

  // As ColumnSource::read. A NULL reads as least().
  void read(std::size_t first, std::span<std::int64_t> values, std::span<std::uint8_t> present) const;

  void serialize(auto& archive) {
    archive(meaning_.type, meaning_.scale, meaning_.is_unsigned, meaning_.is_single, rows_, least_, greatest_,
            width_, packed_, present_, negative_zeros_);
  }

 private:
  Meaning meaning_;
  std::size_t rows_ = 0;
  std::int64_t least_ = 0;
  std::int64_t greatest_ = 0;
  std::size_t width_ = 0;  // bytes for each value's distance from the least
  std::vector<std::uint8_t> packed_;
  std::vector<std::uint64_t> present_;         // a bit for each row; empty if there is no NULL
  std::vector<std::uint32_t> negative_zeros_;  // their rows
};

}  // namespace clscope
