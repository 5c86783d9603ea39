// The sizes past which a file is refused.
#pragma once

#include <cstddef>
#include <cstdint>

namespace clscope {

constexpr std::size_t kMaxColumns = 16'384;
constexpr std::size_t kMaxCellBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxRowBytes = std::size_t{64} << 20;
constexpr std::size_t kMaxSampleBytes = std::size_t{4} << 20;  // the first line must end within them
constexpr std::size_t kMaxNesting = 256;

// A pipe is copied to a temporary file, and may never end.
constexpr std::uint64_t kMaxPipedMebibytes = 2048;

// A compressed file may grow to kFreeExpansionBytes, or to kMaxExpansion times its size if that is more.
constexpr std::uint64_t kFreeExpansionBytes = std::uint64_t{256} << 20;
constexpr std::uint64_t kMaxExpansion = 500;

}  // namespace clscope
