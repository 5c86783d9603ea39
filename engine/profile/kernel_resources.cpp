#include "engine/profile/kernel_resources.h"

#include "engine/launch/listing_messages.h"
#include "engine/system/files/paths.h"
#include "engine/system/process/child_process.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

bool is_pocl_cpu(const DeviceInfo& device) {
  return device.type == DeviceType::Cpu && device.platform == "Portable Computing Language";
}

std::vector<KernelListing> listings(const Recording& recording, const DeviceInfo& device,
                                    const Progress& progress) {
  const TemporaryFolder folder;
  ListingOrder order{{device.address.text(), recording.programs}, {recording.buffers, recording.steps}};
  if (is_pocl_cpu(device)) order.driver_folder = folder.path() / "driver";
  for (ProgramCode& program : order.build.programs) {
    if (is_pocl_cpu(device) && program.form == ProgramForm::Source) program.main.options += " -g";
    if (device.has_extension("cl_nv_compiler_options"))
      program.main.options += " -cl-nv-verbose -nv-line-info";
  }
  const double limit = recording.time_limit_seconds;
  ChildProcess child({std::string(kListingTask),
                      {{"CLSCOPE_CACHE_DIR", folder.path().string()},
                       {"POCL_CACHE_DIR", (folder.path() / "driver").string()},
                       {"POCL_KERNEL_CACHE", "1"},
                       {"CUDA_CACHE_DISABLE", "1"}},
                      limit == 0 ? 0 : 60 + limit * static_cast<double>(recording.steps.size())});
  child.send(encode(order));
  std::optional<Listed> listed;
  const ChildListener listener{
      .on_message = [&](const Message& message) { listed = expect<Listed>(message); }};
  const auto end = child.wait_until([&] { return listed.has_value(); }, listener, progress);
  progress.throw_if_cancelled();
  if (end) throw Error("asking the compiler " + end->description());
  return std::move(listed.value().steps);
}

}  // namespace

void ask_driver(std::vector<KernelResources>& steps, const Recording& recording, const DeviceInfo& device,
                bool wants_code, const Progress& progress) {
  if (device.type != DeviceType::Gpu && !(wants_code && is_pocl_cpu(device))) return;
  progress.report("Asking the compiler");
  const std::vector<KernelListing> all = listings(recording, device, progress);
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const KernelListing& kernel = all.at(index);
    KernelResources& step = steps[index];
    step.code_language = is_pocl_cpu(device) ? "machine code" : "PTX";
    if (wants_code)
      step.code = is_pocl_cpu(device) ? lines_of_objdump(kernel.code, kernel.name)
                                      : lines_of_ptx(kernel.code, kernel.name);
    if (is_pocl_cpu(device)) continue;  // it gives every kernel the same private size
    const AssemblerReport report = assembler_report(kernel.build_log, kernel.name);
    // The driver adds a few bytes of its own to what the kernel declares.
    if (report.registers)
      step.local_bytes = report.local_bytes + local_bytes_needed({}, recording.steps[index], kernel.group);
    step.registers = report.registers;
    step.spill_bytes = report.spill_bytes;
    step.private_bytes = report.stack_bytes.value_or(kernel.private_bytes);
    const std::uint64_t items = volume(kernel.group);
    step.occupancy = occupancy_of(device, {items, report.registers.value_or(0), step.local_bytes,
                                           volume(recording.steps[index].sizes.global) / items});
  }
}

}  // namespace clscope
