// PoCL drops what does not fit its printf buffer without a word. It writes each thread's buffer to standard
// output in one piece, so a piece as long as the buffer is the only sign.
#pragma once

#include <atomic>
#include <cstdint>

namespace clscope {

inline std::atomic<std::uint64_t> longest_printed_piece = 0;

inline void note_printed_piece(std::uint64_t bytes) {
  std::uint64_t longest = longest_printed_piece;
  while (bytes > longest && !longest_printed_piece.compare_exchange_weak(longest, bytes)) {
  }
}

}  // namespace clscope
