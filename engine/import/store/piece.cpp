#include "engine/import/store/piece.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "engine/table/encode.h"

namespace clscope {

Piece::Piece(Meaning meaning, std::span<const std::int64_t> values, std::span<const std::uint8_t> present)
    : meaning_(meaning), rows_(values.size()) {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  std::int64_t greatest = std::numeric_limits<std::int64_t>::min();
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (present[row] == 0) continue;
    least = std::min(least, values[row]);
    greatest = std::max(greatest, values[row]);
  }
  if (least > greatest) return;
  least_ = least;
  greatest_ = greatest;
  const auto base = static_cast<std::uint64_t>(least);
  const std::size_t width = (std::bit_width(static_cast<std::uint64_t>(greatest) - base) + 7) / 8;
  width_ = width;

  // Whole words are written and read, each overlapping the next value's place.
  static_assert(std::endian::native == std::endian::little);
  packed_.resize(rows_ * width + sizeof(std::uint64_t));
  std::uint8_t* out = packed_.data();
  for (std::size_t row = 0; row < values.size(); ++row, out += width) {
    const std::uint64_t distance = present[row] != 0 ? static_cast<std::uint64_t>(values[row]) - base : 0;
    std::memcpy(out, &distance, sizeof distance);
  }
  if (std::memchr(present.data(), kNegativeZero, rows_) != nullptr) {
    for (std::uint32_t row = 0; row < rows_; ++row) {
      if (present[row] == kNegativeZero) negative_zeros_.push_back(row);
    }
  }
  if (std::memchr(present.data(), 0, rows_) == nullptr) return;
  present_.resize((rows_ + 63) / 64);
  for (std::size_t row = 0; row < values.size(); ++row)
    present_[row / 64] |= std::uint64_t{present[row] & 1U} << (row % 64);
}

void Piece::read(std::size_t first, std::span<std::int64_t> values, std::span<std::uint8_t> present) const {
  if (all_null()) {
    std::fill(values.begin(), values.end(), 0);
    std::fill(present.begin(), present.end(), 0);
    return;
  }
  const std::size_t width = width_;
  const auto base = static_cast<std::uint64_t>(least_);
  const std::uint64_t mask = width == 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << (8 * width)) - 1;
  const std::uint8_t* in = packed_.data() + first * width;
  for (std::int64_t& value : values) {
    std::uint64_t word = 0;
    std::memcpy(&word, in, sizeof word);
    value = static_cast<std::int64_t>(base + (word & mask));
    in += width;
  }
  const std::uint64_t* bits = present_.data();
  for (std::size_t i = 0, count = present_.empty() ? 0 : present.size(); i < count; ++i)
    present[i] = (bits[(first + i) / 64] >> ((first + i) % 64)) & 1U;
  for (auto row = std::ranges::lower_bound(negative_zeros_, first);
       row != negative_zeros_.end() && *row < first + present.size(); ++row)
    present[*row - first] = kNegativeZero;
}

}  // namespace clscope
