// What one run prints, kept apart from the console so that it can be searched and sorted.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/job/progress.h"

namespace clscope {

enum class LineOrder : std::uint8_t {
  AsPrinted,
  FirstNumber,  // lines that agree in it stay as printed, which keeps each work-item's story together
  Text,         // with every number in it compared by value
};

struct PrintedLines {
  struct Line {
    std::uint32_t start = 0, size = 0;
  };
  std::string text;
  std::vector<Line> chosen;
  std::size_t longest = 0;    // of those, in bytes
  std::uint64_t kept = 0;     // the lines that were searched
  std::uint64_t printed = 0;  // those and the later ones

  std::string_view operator[](std::size_t index) const {
    return std::string_view(text).substr(chosen[index].start, chosen[index].size);
  }
};

// Every member may be called from any thread.
class PrintedText {
 public:
  static constexpr std::size_t kMostBytes = 16 << 20;

  // Beyond kMostBytes, lines are only counted.
  void append(std::string_view more);
  std::uint64_t lines() const;

  // The lines that contain `filter`, whatever its case in ASCII. Throws Cancelled.
  PrintedLines choose(std::string_view filter, LineOrder order, const Progress& progress = {}) const;

 private:
  mutable std::mutex mutex_;
  std::string text_;
  std::uint64_t line_ends_ = 0;
  bool line_open_ = false;
  bool cut_ = false;
};

}  // namespace clscope
