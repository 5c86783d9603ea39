// Reads the commonest spelling of a number, [-]digits[.digits], without a branch on its length.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "engine/import/cells/number_text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace clscope {

// How far before a cell's end parse_plain_number reads.
constexpr std::size_t kPlainNumberReach = 17;

// As parse_number, but any other spelling is a misfit. `text` is not empty.
[[gnu::always_inline]] inline ParsedNumber parse_plain_number([[maybe_unused]] std::string_view text,
                                                              [[maybe_unused]] char decimal_mark) {
#ifdef __SSE2__
  constexpr int kLongest = 15;
  static constexpr auto kMasks = [] {
    std::array<char, 32> masks{};
    std::fill(masks.begin() + 16, masks.end(), '\xff');
    return masks;
  }();
  const auto load = [](const char* at) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at)); };
  const auto last_lanes = [&](int count) { return load(kMasks.data() + count); };

  const bool negative = text[0] == '-';
  const int size = static_cast<int>(text.size()) - static_cast<int>(negative);
  if (size < 1 || size > kLongest) return {};
  const char* const end = text.data() + text.size();
  const __m128i zeros = _mm_set1_epi8('0');
  const __m128i bytes = load(end - 16);
  const __m128i values = _mm_sub_epi8(bytes, zeros);
  const unsigned own = 0xffffU << (16 - size) & 0xffffU;
  const unsigned others =
      ~_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_min_epu8(values, _mm_set1_epi8(9)), values)) & own;
  const unsigned marks =
      _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(decimal_mark))) & own & 0x7fffU;
  const bool has_mark = marks != 0;
  const int mark_lane = std::countr_zero(marks | 0x8000U);
  const int scale = 15 - mark_lane;
  const int whole = size - scale - static_cast<int>(has_mark);
  const int leading_zeros = static_cast<int>(end[-size] == '0');
  if (others != (marks & -marks) || whole == 0 || leading_zeros * whole > 1) return {};

  // The digits before the mark move up by one lane, over it.
  const __m128i in_place = last_lanes(scale | (has_mark ? 0 : 16));
  const __m128i moved = _mm_andnot_si128(in_place, _mm_sub_epi8(load(end - kPlainNumberReach), zeros));
  const __m128i digits =
      _mm_and_si128(_mm_or_si128(_mm_and_si128(in_place, values), moved), last_lanes(whole + scale));
  const __m128i pairs = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
  const __m128i fours = _mm_madd_epi16(pairs, _mm_set1_epi32(1 << 16 | 100));
  const __m128i eights = _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10'000));
  const auto halves = std::bit_cast<std::array<std::uint32_t, 4>>(eights);
  const std::uint64_t number = std::uint64_t{100'000'000} * halves[0] + halves[1];

  const Traits traits = trait::kNoUnit |
                        static_cast<Traits>(has_mark) * (trait::kFraction | trait::kDepends) |
                        (static_cast<Traits>(negative) & static_cast<Traits>(number != 0)) * trait::kNegative;
  return {traits, scale, whole - leading_zeros, number};
#else
  return {};
#endif
}

}  // namespace clscope
