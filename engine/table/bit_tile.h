// Transposes 512 values of 32 bits into 32 bit planes of one cache line each, and back.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

namespace clscope {

class BitTile {
 public:
  static constexpr std::uint32_t kRows = 512;
  static constexpr std::uint32_t kWords = kRows / 32;

  // Takes the low 32 bits of value_of(row) for every row, and turns them into planes.
  template <class ValueOf>
  void from_values(const ValueOf& value_of) {
    for (std::uint32_t word = 0; word < kWords; ++word) {
#pragma GCC unroll 32
      for (std::uint32_t bit = 0; bit < 32; ++bit) {
        lines_[bit][word] = static_cast<std::uint32_t>(value_of(word * 32 + bit));
      }
    }
    transpose();
  }

  // Writes the `bits` low planes, most significant first and `stride` words apart.
  void store_planes(int bits, std::uint32_t* first, std::uint32_t stride) const {
    for (int bit = bits - 1; bit >= 0; --bit, first += stride) std::memcpy(first, &lines_[bit], sizeof(Line));
  }

  // The inverse of from_values() and store_planes(); value() then gives each row.
  void from_planes(int bits, const std::uint32_t* first, std::uint32_t stride) {
    lines_ = {};
    for (int bit = bits - 1; bit >= 0; --bit, first += stride) std::memcpy(&lines_[bit], first, sizeof(Line));
    transpose();
  }
  std::uint32_t value(std::uint32_t row) const { return lines_[row % 32][row / 32]; }

 private:
  using Line = std::array<std::uint32_t, kWords>;

  // Sixteen 32 by 32 bit matrices side by side, so the inner loop is plain vector arithmetic.
  template <int kDistance, std::uint32_t kMask>
  void swap_blocks() {
#pragma GCC unroll 16
    for (int pair = 0; pair < 16; ++pair) {
      const int low = pair / kDistance * 2 * kDistance + pair % kDistance;
      for (std::uint32_t word = 0; word < kWords; ++word) {
        const std::uint32_t moved =
            ((lines_[low][word] >> kDistance) ^ lines_[low + kDistance][word]) & kMask;
        lines_[low][word] ^= moved << kDistance;
        lines_[low + kDistance][word] ^= moved;
      }
    }
  }

  void transpose() {
    swap_blocks<16, 0x0000ffff>();
    swap_blocks<8, 0x00ff00ff>();
    swap_blocks<4, 0x0f0f0f0f>();
    swap_blocks<2, 0x33333333>();
    swap_blocks<1, 0x55555555>();
  }

  alignas(64) std::array<Line, 32> lines_;
};

}  // namespace clscope
