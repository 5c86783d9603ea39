#include "engine/profile/occupancy.h"

#include <algorithm>
#include <array>

namespace clscope {
namespace {

struct Multiprocessor {
  std::uint64_t capability;  // 90 for 9.0
  std::uint64_t warps, groups, local_kib;
};

constexpr std::array<Multiprocessor, 15> kGenerations{{{50, 64, 32, 64},
                                                       {52, 64, 32, 96},
                                                       {53, 64, 32, 64},
                                                       {60, 64, 32, 64},
                                                       {61, 64, 32, 96},
                                                       {62, 64, 32, 64},
                                                       {70, 64, 32, 96},
                                                       {72, 64, 32, 96},
                                                       {75, 32, 16, 64},
                                                       {80, 64, 32, 164},
                                                       {86, 48, 16, 100},
                                                       {87, 48, 16, 164},
                                                       {89, 48, 24, 100},
                                                       {90, 64, 32, 228},
                                                       {100, 64, 32, 228}}};
constexpr std::uint64_t kWarpItems = 32;
// A multiprocessor has four schedulers, each with its own registers, which a warp gets in blocks.
constexpr std::uint64_t kSchedulers = 4;
constexpr std::uint64_t kSchedulerRegisters = 16384;
constexpr std::uint64_t kRegisterBlock = 256;

std::uint64_t blocks(std::uint64_t amount, std::uint64_t block) { return (amount + block - 1) / block; }

}  // namespace

std::optional<Occupancy> occupancy_of(const DeviceInfo& device, const GroupNeeds& needs) {
  const std::uint64_t capability = 10 * device.number("CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV").value_or(0) +
                                   device.number("CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV").value_or(0);
  const auto* unit = std::ranges::find(kGenerations, capability, &Multiprocessor::capability);
  if (unit == kGenerations.end() || needs.items == 0 || needs.registers == 0) return std::nullopt;
  const std::uint64_t warps = blocks(needs.items, kWarpItems);
  const std::uint64_t warp_registers = blocks(needs.registers * kWarpItems, kRegisterBlock) * kRegisterBlock;
  // From 8.0 on, the driver keeps 1 KiB for itself in each group.
  const std::uint64_t local = capability >= 80
                                  ? blocks(needs.local_bytes + 1024, 128) * 128
                                  : blocks(std::max<std::uint64_t>(needs.local_bytes, 1), 256) * 256;
  const std::array<std::pair<std::uint64_t, const char*>, 3> room{
      {{std::min(unit->warps / warps, unit->groups), "the work-group size"},
       {kSchedulerRegisters / warp_registers * kSchedulers / warps, "registers"},
       {(unit->local_kib << 10U) / local, "local memory"}}};
  const auto [fitting, limit] = std::ranges::min(room, {}, [](const auto& each) { return each.first; });
  const double given =
      static_cast<double>(needs.groups) / static_cast<double>(device.compute_units.value_or(1));
  const double share = std::min(given, static_cast<double>(fitting)) * static_cast<double>(warps) /
                       static_cast<double>(unit->warps);
  return Occupancy{share, share >= 1                             ? ""
                          : given < static_cast<double>(fitting) ? "too few work-groups"
                                                                 : limit};
}

}  // namespace clscope
