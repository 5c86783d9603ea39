// Collects a device's Fit, from questions about its properties.
#pragma once

#include "engine/devices/device_info.h"
#include "engine/devices/fit.h"

namespace clscope::fit {

// Nothing where the device's report does not tell.
using Known = std::optional<bool>;

Known either(Known first, Known second);

class Verdict {
 public:
  explicit Verdict(const DeviceInfo& device) : device_(device) {}

  const DeviceInfo& device() const { return device_; }
  const Fit& fit() const { return fit_; }

  bool reports(std::string_view property) const;
  Known is_true(std::string_view property) const;
  Known has_extension(std::string_view name) const;
  Known has_opencl(ComputeVersion version) const;
  // An optional part of OpenCL C 3.0 that 2.0 always has, such as "__opencl_c_pipes".
  Known has_feature(std::string_view name) const;

  // `need` begins a sentence, "blur uses double", and `what` names what that takes: "fp64".
  void require(Known has, const std::string& need, std::string_view what);
  // "blur needs 64 KiB of local memory" holds `amount` against that property.
  void require_at_most(std::uint64_t amount, std::string_view property, const std::string& need);

  // Each takes a sentence without its full stop, and keeps it once.
  void refuse(const std::string& reason);
  void doubt(const std::string& reason);

 private:
  const DeviceInfo& device_;
  Fit fit_;
};

// "48 KiB", or "49,153 bytes" where rounding could hide a difference.
std::string exact_bytes(std::uint64_t bytes);

}  // namespace clscope::fit
