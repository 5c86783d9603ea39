#include "engine/workbench/simulator.h"

#include <array>

#include "engine/opencl/build_options.h"
#include "engine/system/files/paths.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

// Oclgrind turns its extensions on, but not the features of OpenCL C 3.0 that must come with them.
constexpr std::string_view kFeaturesOf3 =
    " -cl-ext=+__opencl_c_fp64,+__opencl_c_images,+__opencl_c_3d_image_writes,+__opencl_c_read_write_images,"
    "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst,+__opencl_c_atomic_scope_device,"
    "+__opencl_c_program_scope_global_variables";

bool is_unknown_to_simulator(std::string_view option) {
  const auto starts = {"-cl-nv-",   "-nv-",   "-cl-intel-", "-cl-arm-", "-qcom-",
                       "-fno-bin-", "-fbin-", "-spir-std=", "-O"};
  return std::ranges::any_of(starts, [option](const char* start) { return option.starts_with(start); }) ||
         is_one_of(option, {"-g", "-legacy", "-fno-alias", "-cl-no-subgroup-ifp"});
}

std::string simulator_options(std::string_view given) {
  std::string options;
  for (const auto& [value, text] : split_options(given)) {
    if (!is_unknown_to_simulator(value)) options.append(options.empty() ? "" : " ").append(text);
    if (value == "-cl-std=CL3.0") options += kFeaturesOf3;
  }
  return options;
}

}  // namespace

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
  // What PoCL adds to every build is part of the program that is checked.
  if (const auto extra = environment_variable("POCL_EXTRA_BUILD_FLAGS");
      extra && imitated.platform == "Portable Computing Language") {
    environment["OCLGRIND_BUILD_OPTIONS"] =
        environment_variable("OCLGRIND_BUILD_OPTIONS").value_or("") + " " + simulator_options(*extra);
  }
  return environment;
}

ProgramCode for_simulator(ProgramCode program) {
  program.main.options = simulator_options(program.main.options);
  for (SourceUnit& unit : program.others) unit.options = simulator_options(unit.options);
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
