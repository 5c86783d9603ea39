// Finds the next of a few special bytes, 64 bytes at a time.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace clscope {

template <std::size_t kCount>
class ByteScanner {
 public:
  ByteScanner(std::string_view text, std::array<char, kCount> wanted) : text_(text), wanted_(wanted) {
    load(0);
  }

  // The place of the first wanted byte from `from` on, or the text's size.
  std::size_t next(std::size_t from) {
    if (from - base_ >= kWindow) load(from);
    if (const std::uint64_t ahead = found_ >> (from - base_); ahead != 0)
      return from + std::countr_zero(ahead);
    do {
      load(base_ + kWindow);
    } while (found_ == 0);
    return std::min(base_ + std::countr_zero(found_), text_.size());
  }

 private:
  static constexpr std::size_t kWindow = 64;

  void load(std::size_t base) {
    base_ = base;
    std::uint64_t found = 0;
#ifdef __SSE2__
    if (base + kWindow <= text_.size()) {
#pragma GCC unroll 4
      for (std::size_t at = 0; at < kWindow; at += 16) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text_.data() + base + at));
        __m128i hits = _mm_setzero_si128();
#pragma GCC unroll 8
        for (const char byte : wanted_) hits = _mm_or_si128(hits, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte)));
        found |= static_cast<std::uint64_t>(_mm_movemask_epi8(hits)) << at;
      }
      found_ = found;
      return;
    }
#endif
    for (std::size_t at = 0; at < kWindow; ++at) {
      bool hit = base + at >= text_.size();
      for (const char byte : wanted_) hit = hit || text_[base + at] == byte;
      found |= static_cast<std::uint64_t>(hit) << at;
    }
    found_ = found;
  }

  std::string_view text_;
  std::array<char, kCount> wanted_;
  std::size_t base_ = 0;
  std::uint64_t found_ = 0;  // every place past the end counts as found
};

}  // namespace clscope
