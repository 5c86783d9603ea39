#include "engine/child/listing_task.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/child/device_run.h"
#include "engine/devices/device_directory.h"
#include "engine/launch/listing_messages.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/limited_read.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

constexpr std::uint64_t kMostListingBytes = 64 << 20;

// Empty where objdump is missing or fails.
std::string disassembly(const std::filesystem::path& library) {
  const std::string output = library.string() + ".s";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                   0600);
  const std::array<const char*, 6> words{"objdump", "--disassemble", "--line-numbers", "--no-show-raw-insn",
                                         library.c_str()};
  pid_t process = 0;
  const int error =
      posix_spawnp(&process, words[0], &actions, nullptr, const_cast<char**>(words.data()), environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || waitpid(process, &status, 0) != process || status != 0) return {};
  return read_limited(output, kMostListingBytes, "generated code");
}

// PoCL compiles a library for each size, as KERNEL/16-8-1-goffs0/KERNEL.so.
std::string code_in_folder(const std::filesystem::path& folder, const KernelListing& kernel, bool sized) {
  Extent group = kernel.group;
  group.resize(3, 1);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string size = entry.path().parent_path().filename().string() + "-";
    if (entry.path().filename() == kernel.name + ".so" &&
        (!sized || size.starts_with(extent_text(group, "-") + "-")))
      return disassembly(entry.path());
  }
  return {};
}

void serve_listing(ParentLink& parent) {
  const auto [build, run, driver_folder] = expect<ListingOrder>(parent.receive());
  const Context context(open_device(DeviceAddress::parse(build.device_address)), nullptr);
  ProgramCache cache;
  std::vector<UserProgram> programs;
  for (const ProgramCode& code : build.programs)
    programs.push_back(build_user_program(context, cache, code, false));
  if (!driver_folder.empty()) run_on_device(context, cache, programs, run, [](std::size_t) {});
  Listed listed;
  for (const RecordedStep& step : run.steps) {
    const UserProgram& built = programs.at(step.program);
    const KernelSignature signature = built.kernel(step.kernel).signature();
    KernelListing& kernel = listed.steps.emplace_back(
        KernelListing{signature.name, built.program->build_log(), signature.private_bytes, step.sizes.local});
    if (!driver_folder.empty()) {
      kernel.code = code_in_folder(driver_folder, kernel, !kernel.group.empty());
      continue;
    }
    if (kernel.group.empty()) kernel.group = group_chosen_by_driver(context, cache, step.sizes.global);
    if (std::string binary = built.program->binary(); is_ptx(binary)) kernel.code = std::move(binary);
  }
  parent.send(encode(listed));
  // The parent ends this process, which spares it the storing of binaries that nobody will ask for.
  parent.receive();
}

}  // namespace

ChildTask listing_task() { return {kListingTask, serve_listing}; }

}  // namespace clscope
