// Tells how the global addresses of one instruction lie, from work-item to work-item.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <map>
#include <vector>

#include "engine/profile/site_counts.h"

namespace clscope {

class AccessPattern {
 public:
  // A GPU joins the accesses of this many work-items, so the first of a group are watched.
  static constexpr std::size_t kItems = 32;

  void note(std::size_t item, std::size_t address, std::size_t bytes) {
    constexpr std::size_t kMostAccesses = 16;
    addresses_.resize(kItems);
    if (addresses_[item].size() < kMostAccesses)
      addresses_[item].push_back(static_cast<std::int64_t>(address));
    bytes_ = static_cast<std::int64_t>(bytes);
  }

  // Compares each work-item's n-th access with its neighbour's in the same row of that work-group.
  void add(const AccessPattern& group, std::size_t row_length) {
    const auto is_near = [&](std::int64_t distance) { return std::abs(distance) <= group.bytes_; };
    for (std::size_t item = 0; item < group.addresses_.size(); ++item) {
      const std::vector<std::int64_t>& own = group.addresses_[item];
      for (std::size_t turn = 1; turn < own.size(); ++turn)
        walking_ += is_near(own[turn] - own[turn - 1]) ? 1 : -1;
      if (item % row_length == 0) continue;
      const std::vector<std::int64_t>& left = group.addresses_[item - 1];
      for (std::size_t turn = 0; turn < std::min(own.size(), left.size()); ++turn) {
        const std::int64_t distance = own[turn] - left[turn];
        ++(is_near(distance) ? near_ : gaps_[distance]);
      }
    }
  }

  void judge(SiteCounts& site) const {
    std::int64_t far = 0;
    for (const auto& [distance, count] : gaps_) far += count;
    if (far <= near_) return;
    const auto [distance, count] =
        *std::ranges::max_element(gaps_, {}, [](const auto& gap) { return gap.second; });
    site.scattered = 4 * count < 3 * far;
    site.stride = site.scattered ? 0 : std::abs(distance);
    site.walks = walking_ > 0;
  }

 private:
  std::vector<std::vector<std::int64_t>> addresses_;  // by work-item, within one group
  std::int64_t bytes_ = 0;
  std::int64_t near_ = 0;
  std::int64_t walking_ = 0;
  std::map<std::int64_t, std::int64_t> gaps_;  // how often each distance was seen
};

}  // namespace clscope
