#include "engine/devices/drivers/probe.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/devices/device_description.h"
#include "engine/devices/drivers/pocl_folder.h"
#include "engine/devices/drivers/probe_messages.h"
#include "engine/devices/properties/spelling.h"
#include "engine/system/files/paths.h"
#include "engine/system/process/child_process.h"
#include "engine/system/process/messages.h"
#include "engine/system/programs/architecture.h"

namespace clscope {
namespace {

std::string reinstall_fix(const Driver& driver) {
  const std::string removal = driver.icd.empty() ? "remove " + spelling::cleaned(driver.library) +
                                                       (driver.in_filenames ? " from OCL_ICD_FILENAMES" : "")
                                                 : "delete " + driver.icd.string();
  return fmt::format("Reinstall or update this driver. If you do not need it, {}.", removal);
}

// The dynamic linker starts its message with the name of the file that it could not open.
Problem failure_problem(const Driver& driver, const std::string& failure) {
  const std::string library = spelling::cleaned(driver.library);
  const std::string file = spelling::cleaned(driver.file.string());
  if (failure.ends_with("Permission denied")) {
    return {driver.name, fmt::format("You have no permission to read its library {}.", library),
            fmt::format("Let everyone read {} and enter the folders above it (chmod a+rX).",
                        file.empty() ? library : file)};
  }
  // The linker passes over a library for another processor as if it were not there.
  if (const auto foreign = foreign_architecture(driver.file);
      foreign && failure.starts_with(library + ": ")) {
    return {driver.name,
            fmt::format("Its library {} is built for {}, but clscope runs on {}.", file, *foreign,
                        own_architecture()),
            fmt::format("Install this driver's package for {}.", own_architecture())};
  }
  const std::size_t cause = failure.find(": cannot open shared object file: No such file");
  if (cause == std::string::npos) {
    return {driver.name, fmt::format("The driver cannot be loaded: {}.", failure), reinstall_fix(driver)};
  }
  const std::string missing = failure.substr(0, cause);
  if (missing == library)
    return {driver.name, fmt::format("Its library {} is missing.", missing), reinstall_fix(driver)};
  return {driver.name, fmt::format("Its library {} needs {}, which is missing.", library, missing),
          fmt::format(
              "Install the package that holds {0} (\"apt-file search {0}\" names it), or add its folder to "
              "LD_LIBRARY_PATH.",
              missing)};
}

Problem no_device_problem(const Driver& driver, const std::string& platform) {
  Problem problem{
      driver.name,
      platform.empty() ? "The driver offers no platform, and so no device."
                       : fmt::format("The platform {} has no device.", platform),
      "Nothing needs doing unless you have hardware for this driver. If you do, check that its kernel "
      "module is loaded and is of the same release as the driver.",
      true};
  if (platform == "rusticl" && !environment_variable("RUSTICL_ENABLE")) {
    problem.message = "Mesa's rusticl has no device, as it is not enabled: RUSTICL_ENABLE is not set.";
    problem.fix =
        "To use it, start clscope with RUSTICL_ENABLE set to your GPU's Mesa driver: radeonsi (AMD), iris "
        "(Intel), nouveau (NVIDIA), panfrost (Mali) or llvmpipe (the CPU).";
  }
  return problem;
}

std::string why_unusable(const DeviceInfo& device) {
  if (device.text("CL_DEVICE_AVAILABLE") == "CL_FALSE") return "its driver says it is not available";
  if (device.text("CL_DEVICE_COMPILER_AVAILABLE") == "CL_FALSE") return "it has no compiler";
  for (const char* name : {"CL_DEVICE_VERSION", "CL_PLATFORM_VERSION"}) {
    if (const auto version = spelling::version(device.text(name)); version && *version < ComputeVersion{1, 2})
      return fmt::format("its driver has only OpenCL {}, {}", version->text(), kNeedsNewerOpenCl);
  }
  return {};
}

void check_pocl_folder(ProbeResult& result, const Driver& driver) {
  const bool is_pocl = driver.file.filename().string().starts_with("libpocl");
  const PoclFolder folder = is_pocl ? pocl_folder() : PoclFolder();
  if (folder.fault.empty()) return;
  if (folder.is_hopeless()) {
    result.problems.clear();
    result.breakdown.clear();
    for (DeviceInfo& device : result.devices)
      device.unusable = "the folder in which PoCL compiles " + folder.fault;
  }
  result.problems.push_back(folder.problem(driver.name));
}

void add_platform(ProbeResult& result, const Driver& driver, unsigned index, ProbedPlatform platform) {
  for (unsigned i = 0; i < platform.devices.size(); ++i) {
    std::vector<Property>& properties = platform.devices[i];
    properties.insert(properties.end(), platform.properties.begin(), platform.properties.end());
    DeviceInfo& device = result.devices.emplace_back(describe_device(std::move(properties)));
    device.address = {driver.library, index, i};
    device.id = fmt::format("{}/{}.{}/{}", driver.name, index, i, device.name);
    device.unregistered = driver.unregistered;
    device.unusable = why_unusable(device);
  }
  const std::string name = describe_device(std::move(platform.properties)).platform;
  if (!platform.failure.empty()) {
    result.problems.push_back(
        {driver.name, fmt::format("On the platform {}, {}.", name, platform.failure), reinstall_fix(driver)});
  } else if (platform.devices.empty()) {
    result.problems.push_back(no_device_problem(driver, name));
  }
}

std::string last_words(const ChildEnd& end) {
  const std::vector<std::string_view> lines = spelling::pieces(end.errors, "\n");
  return lines.empty()
             ? ""
             : fmt::format(" after printing \"{}\"", spelling::cleaned(lines.back().substr(0, 200)));
}

}  // namespace

Problem breakdown_problem(const Driver& driver, const std::string& breakdown) {
  return {driver.name, fmt::format("The driver {}.", breakdown), reinstall_fix(driver)};
}

ProbeResult probe_driver(const Driver& driver, double time_limit_seconds, const Progress& progress,
                         const std::function<void(const ProbeResult&)>& listed) {
  ChildProcess child({.task = std::string(kProbeTask), .time_limit_seconds = time_limit_seconds});
  ProbeResult result;
  bool answered = false;
  std::size_t verdicts = 0;
  const auto on_message = [&](const Message& message) {
    if (auto probed = decode<ProbedPlatforms>(message)) {
      std::vector<ProbedPlatform>& platforms = probed->platforms;
      if (platforms.empty()) result.problems.push_back(no_device_problem(driver, ""));
      for (unsigned i = 0; i < platforms.size(); ++i)
        add_platform(result, driver, i, std::move(platforms[i]));
      answered = true;
      listed(result);
    } else if (verdicts < result.devices.size()) {
      DeviceInfo& device = result.devices[verdicts++];
      const auto verdict = expect<DeviceVerdict>(message);
      if (device.unusable.empty()) device.unusable = verdict.failure;
      device.properties.insert(device.properties.end(), verdict.properties.begin(), verdict.properties.end());
      // A server's many GPUs may take longer together than the limit allows one.
      child.set_time_limit(time_limit_seconds);
    }
  };

  child.send(encode(ProbeOrder{driver.library}));
  const ChildEnd end = child.wait({.on_message = on_message}, progress);
  progress.throw_if_cancelled();

  if (answered) {
    if (end.kind == ChildEnd::Kind::TimedOut && verdicts == 0 && !result.devices.empty()) {
      result.breakdown = end.description() + " when asked for a context";
      result.problems.push_back(breakdown_problem(driver, result.breakdown));
    }
    for (; verdicts < result.devices.size(); ++verdicts) {
      result.devices[verdicts].unusable = "when asked for a context, its driver " + end.description();
    }
  } else if (!end.failure.empty()) {
    result.problems.push_back(failure_problem(driver, spelling::cleaned(end.failure)));
  } else {
    result.breakdown = (end.succeeded() ? "ended the process" : end.description()) + last_words(end);
    result.problems.push_back(breakdown_problem(driver, result.breakdown));
  }
  check_pocl_folder(result, driver);
  return result;
}

}  // namespace clscope
