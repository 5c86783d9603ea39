#include "engine/devices/ranking.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace clscope {

std::optional<RankMode> parse_rank_mode(std::string_view name) {
  if (name == "flops") return RankMode::Flops;
  if (name == "memory") return RankMode::Memory;
  if (name == "compute") return RankMode::Compute;
  if (name == "none") return RankMode::None;
  return std::nullopt;
}

bool ranks_before(const DeviceInfo& first, const DeviceInfo& second, RankMode mode) {
  const auto greater_by = [&](auto... keys) { return std::tie(first.*keys...) > std::tie(second.*keys...); };
  constexpr auto kFlops = &DeviceInfo::estimated_gflops;
  constexpr auto kMemory = &DeviceInfo::memory_bytes;
  constexpr auto kCompute = &DeviceInfo::compute_version;
  switch (mode) {
    case RankMode::Flops:
      return greater_by(kFlops, kMemory, kCompute);
    case RankMode::Memory:
      return greater_by(kMemory, kFlops, kCompute);
    case RankMode::Compute:
      return greater_by(kCompute, kFlops, kMemory);
    case RankMode::None:
      break;
  }
  return false;
}

std::vector<std::size_t> ranked_order(const DeviceList& list, RankMode mode) {
  std::vector<std::size_t> order = list.found_order;
  std::ranges::stable_sort(order, [&](std::size_t first, std::size_t second) {
    return ranks_before(list.devices[first], list.devices[second], mode);
  });
  return order;
}

DeviceList rank_devices(std::vector<DeviceInfo> found) {
  DeviceList unranked{std::move(found)};
  unranked.found_order.resize(unranked.devices.size());
  std::iota(unranked.found_order.begin(), unranked.found_order.end(), 0);
  DeviceList list;
  list.found_order.resize(unranked.devices.size());
  for (const std::size_t index : ranked_order(unranked, RankMode::Flops)) {
    list.found_order[index] = list.devices.size();
    list.devices.push_back(std::move(unranked.devices[index]));
  }
  return list;
}

}  // namespace clscope
