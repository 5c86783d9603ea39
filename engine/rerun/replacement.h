// One launch file of --use: whether it fits a program's kernel, and with which sizes it then runs.
#pragma once

#include "engine/capture/format/requests.h"
#include "engine/workbench/workbench.h"

namespace clscope {

class Replacement {
 public:
  // Throws Error for a launch that can replace nothing.
  explicit Replacement(const std::filesystem::path& file);

  // A launch that names no kernel has only one, whose name a build must tell.
  bool may_be_called(const std::string& name) const;

  // Nothing for a kernel of another name. Throws an Error that says why it does not fit.
  std::optional<capture::KernelRequest::Reply> fit(const capture::KernelRequest& request, Workbench& bench,
                                                   const DeviceInfo& device,
                                                   const std::filesystem::path& cache_folder);

  // After fit(). Throws an Error that says why that launch does not fit.
  capture::SizesRequest::Reply sizes_for(const capture::SizesRequest& request) const;

 private:
  const LaunchStep& step() const { return prepared_->launch.steps.front(); }
  const KernelOutline& kernel() const { return prepared_->outlines.front().kernel(step().kernel); }
  void require_same_parameters(const capture::KernelRequest& request, Workbench& bench,
                               const DeviceInfo& device) const;
  Symbols symbols_for(const capture::SizesRequest& request, std::uint64_t scale = 1) const;
  Extent global_for(const capture::SizesRequest& request, const Extent& own) const;
  bool sizes_mention(const std::string& name) const;

  Launch launch_;
  std::optional<Workbench::Prepared> prepared_;
};

}  // namespace clscope
