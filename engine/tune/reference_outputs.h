// The outputs of a tuning's reference, which every run of every candidate must give.
#pragma once

#include <mutex>
#include <set>

#include "engine/workbench/results/run_result.h"

namespace clscope {

// Safe from many threads.
class ReferenceOutputs {
 public:
  // The recording must outlive this.
  ReferenceOutputs(const Recording& recording, std::vector<NamedArray> arrays)
      : recording_(recording), arrays_(std::move(arrays)) {}

  // Throws Error where agreeing with them would prove nothing, or where they are not the expected values.
  void require_telling() const;

  // The first difference beyond the tolerance; empty for none.
  std::string difference(std::vector<NamedArray> actual) const;

 private:
  bool is_scratch(std::size_t buffer) const;

  const Recording& recording_;
  std::vector<NamedArray> arrays_;
  mutable std::mutex mutex_;
  mutable std::set<std::string> accepted_;  // digests, since comparing numbers takes longer than most kernels
};

}  // namespace clscope
