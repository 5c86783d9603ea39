#include "engine/query/place/device_traits.h"

#include <algorithm>
#include <bit>

#include "engine/opencl/handles.h"
#include "engine/query/plan/group_plan.h"

namespace clscope::query {
namespace {

// A launch cannot be cancelled, and the watchdog of a GPU that drives a screen ends one after a second or
// two. The smallest GPUs' compute units take some 5 million rows a second through a long program.
constexpr std::uint64_t kRowsInCpuLaunch = 1 << 26;
constexpr std::uint64_t kRowsInLaunchPerUnit = 1 << 20;

// Only NVIDIA's driver tells.
bool may_have_watchdog(const Context& context) {
  cl_bool has_one = CL_TRUE;
  if (context.has_extension("cl_nv_device_attribute_query"))
    context.device().getInfo(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, &has_one);
  return has_one != CL_FALSE;
}

}  // namespace

DeviceTraits traits_of(const Context& context, const QuerySettings& settings) {
  const cl::Device& device = context.device();
  const cl_device_type type = device.getInfo<CL_DEVICE_TYPE>();
  const bool on_cpu = (type & CL_DEVICE_TYPE_CPU) != 0;
  DeviceTraits traits;
  traits.is_simulator = on_cpu && (type & CL_DEVICE_TYPE_GPU) != 0;
  traits.emulates_gpu =
      on_cpu && !traits.is_simulator && device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_INT>() <= 1;
  const bool is_cpu = on_cpu && !traits.emulates_gpu;
  traits.cpu_form = settings.form == KernelForm::Automatic ? is_cpu : settings.form == KernelForm::Cpu;
  traits.has_fp64 = !settings.hide_fp64 && context.has_extension("cl_khr_fp64");
  // The drivers of Mali, Adreno and clvk report unified memory too, but copy what a host pointer holds.
  traits.shares_host_memory = is_cpu && device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != CL_FALSE;
  traits.units = std::max(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1U);
  if (traits.cpu_form) {
    traits.vector_longs =
        std::bit_floor(std::clamp(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG>(), 2U, 8U));
  } else {
    traits.group_size =
        std::bit_floor(std::clamp<std::size_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), 1, 256));
    traits.local_table_bytes =
        std::min<std::uint64_t>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() / 2, 24 << 10);
  }
  traits.memory = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
  // Offsets within a buffer are 32-bit counts of words.
  traits.largest_buffer =
      std::min<std::uint64_t>(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(), std::uint64_t{15} << 30);
  // A quarter is left for masks, groups and other programs. A CPU reads the table where it already lies.
  const std::uint64_t automatic = traits.shares_host_memory ? UINT64_MAX : traits.memory / 4 * 3;
  traits.plane_budget = settings.memory_budget != 0 ? settings.memory_budget : automatic;
  traits.batch_rows = is_cpu ? kRowsInCpuLaunch : kMostBatchRows;
  if (!is_cpu && may_have_watchdog(context))
    traits.batch_rows = std::min(traits.units * kRowsInLaunchPerUnit, kMostBatchRows);
  // Making one costs about as much as two passes without it.
  traits.wishes_for_a_copy = settings.packing == Packing::Always ? 0 : 2;
  return traits;
}

}  // namespace clscope::query
