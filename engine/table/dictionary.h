// The distinct texts of a column in byte order; a text's position is its code.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clscope {

class Dictionary {
 public:
  // `text` must sort after every text appended before it.
  void append(std::string_view text) {
    longest_ = std::max(longest_, text.size());
    bytes_.append(text);
    ends_.push_back(bytes_.size());
  }
  void reserve(std::size_t texts, std::size_t bytes) {
    ends_.reserve(texts + 1);
    bytes_.reserve(bytes);
  }

  std::size_t size() const { return ends_.size() - 1; }
  std::size_t longest() const { return longest_; }
  std::size_t bytes() const { return bytes_.size() + ends_.size() * sizeof(std::uint64_t); }
  std::string_view operator[](std::size_t code) const {
    return {bytes_.data() + ends_[code], ends_[code + 1] - ends_[code]};
  }

  // The code of the first text that does not sort before `text`, or size().
  std::size_t lower_bound(std::string_view text) const {
    std::size_t low = 0;
    for (std::size_t high = size(); low < high;) {
      const std::size_t middle = low + (high - low) / 2;
      if ((*this)[middle] < text) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

 private:
  std::size_t longest_ = 0;
  std::string bytes_;
  std::vector<std::uint64_t> ends_{0};
};

}  // namespace clscope
