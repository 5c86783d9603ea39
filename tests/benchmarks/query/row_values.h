// The benchmark's data as pure functions of the row number, shared by the host and the CUDA peers.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define CLSCOPE_ANYWHERE __host__ __device__ inline
#else
#define CLSCOPE_ANYWHERE inline
#endif

namespace clscope::benchmark {

// SplitMix64; each `stream` is an independent sequence.
CLSCOPE_ANYWHERE std::uint64_t random_bits(std::uint64_t row, std::uint64_t stream) {
  std::uint64_t bits = (row + (stream << 40U) + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31U);
}

CLSCOPE_ANYWHERE std::int64_t random_below(std::uint64_t limit, std::uint64_t row, std::uint64_t stream) {
  return static_cast<std::int64_t>(((random_bits(row, stream) >> 32U) * limit) >> 32U);
}

CLSCOPE_ANYWHERE std::uint32_t uniform_value(std::uint64_t row) {
  return static_cast<std::uint32_t>(random_bits(row, 0) >> 32U);
}

// A tenth of the 32-bit range, with neither end on a round number of bits.
constexpr std::uint32_t kRangeLow = 1'234'567'891;
constexpr std::uint32_t kRangeHigh = kRangeLow + 429'496'729;

// LINEITEM with the value ranges of TPC-H's section 4.2.3. Dates are days since 1970, money is cents.
namespace lineitem {

constexpr std::int64_t kFirstOrderDate = 8035;  // 1992-01-01
constexpr std::int64_t kOrderDates = 2406;      // to 1998-08-02
constexpr std::int64_t kCurrentDate = 9298;     // 1995-06-17
constexpr std::uint64_t kRowsPerPart = 30;

CLSCOPE_ANYWHERE std::int64_t ship_date(std::uint64_t row) {
  return kFirstOrderDate + random_below(kOrderDates, row / 4, 1) + 1 + random_below(121, row, 2);
}
CLSCOPE_ANYWHERE std::int64_t quantity(std::uint64_t row) { return 1 + random_below(50, row, 3); }
CLSCOPE_ANYWHERE std::int64_t discount(std::uint64_t row) { return random_below(11, row, 4); }
CLSCOPE_ANYWHERE std::int64_t tax(std::uint64_t row) { return random_below(9, row, 5); }
CLSCOPE_ANYWHERE std::int64_t part_key(std::uint64_t row, std::uint64_t parts) {
  return 1 + random_below(parts, row, 6);
}
CLSCOPE_ANYWHERE std::int64_t extended_price(std::uint64_t row, std::uint64_t parts) {
  const std::int64_t part = part_key(row, parts);
  return quantity(row) * (90'000 + part / 10 % 20'001 + 100 * (part % 1000));
}
// 0, 1, 2 for A, N, R.
CLSCOPE_ANYWHERE std::int64_t return_flag(std::uint64_t row) {
  const std::int64_t receipt_date = ship_date(row) + 1 + random_below(30, row, 7);
  return receipt_date > kCurrentDate ? 1 : 2 * random_below(2, row, 8);
}
CLSCOPE_ANYWHERE std::uint64_t parts_for(std::uint64_t rows) {
  return rows < kRowsPerPart ? 1 : rows / kRowsPerPart;
}

}  // namespace lineitem
}  // namespace clscope::benchmark
