#include "engine/workbench/simulator.h"

#include <array>

#include "engine/opencl/build_options.h"
#include "engine/system/paths.h"

namespace clscope {

std::optional<DeviceInfo> find_oclgrind() {
  std::vector<std::filesystem::path> libraries;
  if (const auto chosen = environment_variable("CLSCOPE_OCLGRIND")) {
    libraries.emplace_back(*chosen);
  } else if (const auto program = find_on_path("oclgrind")) {
    for (const char* folder : {"lib/oclgrind", "lib", "lib64"}) {
      libraries.push_back(program->parent_path().parent_path() / folder / "liboclgrind-rt-icd.so");
    }
  }
  for (const std::filesystem::path& library : libraries) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(library, ignored)) continue;
    return DeviceInfo{.id = "oclgrind",
                      .address = {library},
                      .name = "Oclgrind Simulator",
                      .platform = "Oclgrind",
                      .type = DeviceType::Simulator};
  }
  return std::nullopt;
}

EnvironmentChanges simulator_environment(const DeviceInfo& imitated) {
  EnvironmentChanges environment{{"OCLGRIND_MAX_ERRORS", std::to_string(INT32_MAX)},
                                 {"OCLGRIND_INTERACTIVE", std::nullopt},
                                 {"OCLGRIND_LOG", std::nullopt},
                                 {"OCLGRIND_QUICK", std::nullopt}};
  constexpr std::array<std::pair<const char*, const char*>, 4> kLimits{
      {{"OCLGRIND_MAX_WGSIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE"},
       {"OCLGRIND_LOCAL_MEM_SIZE", "CL_DEVICE_LOCAL_MEM_SIZE"},
       {"OCLGRIND_CONSTANT_MEM_SIZE", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"},
       {"OCLGRIND_GLOBAL_MEM_SIZE", "CL_DEVICE_GLOBAL_MEM_SIZE"}}};
  for (const auto& [variable, property] : kLimits) {
    const std::uint64_t limit = std::min<std::uint64_t>(imitated.number(property).value_or(0), INT32_MAX);
    if (limit > 0) environment[variable] = std::to_string(limit);
  }
  return environment;
}

ProgramCode for_simulator(ProgramCode program) {
  std::string options;
  for (const auto& [value, text] : split_options(program.main.options)) {
    const auto vendors = {"-cl-nv-", "-nv-", "-cl-intel-", "-cl-arm-", "-qcom-", "-fno-bin-", "-fbin-"};
    if (std::ranges::none_of(vendors,
                             [&value = value](const char* start) { return value.starts_with(start); }))
      options.append(options.empty() ? "" : " ").append(text);
  }
  program.main.options = options;
  return program;
}

std::vector<Finding> with_whole_paths(std::vector<Finding> findings,
                                      const std::filesystem::path& source_folder) {
  std::error_code ignored;
  for (Finding& finding : findings) {
    std::string& file = finding.location.file;
    for (std::filesystem::path folder : {source_folder, std::filesystem::current_path(ignored)}) {
      for (; !file.empty() && folder.has_relative_path(); folder = folder.parent_path()) {
        if (std::filesystem::is_regular_file(folder / file, ignored))
          file = (folder / file).lexically_normal();
      }
    }
  }
  return findings;
}

}  // namespace clscope
