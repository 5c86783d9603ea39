#include "engine/capture/record/recorder_setup.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "engine/capture/format/variables.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/paths.h"
#include "engine/system/programs/architecture.h"
#include "engine/system/programs/own_files.h"

namespace clscope::capture {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecorder = "libclscope-recorder.so";

// It outlasts the capture, or a process that the program leaves behind would find no driver. Others may read
// it, for a program that changes its user.
fs::path vendors_folder(const fs::path& recorder) {
  fs::path folder = fs::absolute(temporary_root()) /
                    fmt::format("clscope-vendors-{}-{:x}", geteuid(), fs::hash_value(recorder));
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0) throw_system_error("cannot create " + folder.string());
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
    throw Error(folder.string() +
                " is not this user's own folder; remove it, or set TMPDIR to another place");
  replace_file(folder / "clscope.icd", recorder.string() + "\n", Durable::No);
  chmod((folder / "clscope.icd").c_str(), 0644);
  chmod(folder.c_str(), 0755);
  return folder;
}

// Empty where the process has gone or is another user's.
std::string process_file(const std::string& process, const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(fs::path("/proc") / process / name).rdbuf();
  return std::move(text).str();
}

std::string unrecorded_driver_in(const std::string& process) {
  const std::string maps = process_file(process, "maps");
  if (maps.find(kRecorder) != std::string::npos) return {};
  for (const std::string_view driver :
       {"libpocl", "libnvidia-opencl", "libamdocl", "libigdrcl", "libintelocl", "libRusticlOpenCL",
        "libMesaOpenCL", "libmali", "libMali", "liboclgrind"}) {
    if (maps.find(driver) == std::string::npos) continue;
    const std::string name = process_file(process, "comm");
    const bool kept = process_file(process, "environ").find("clscope-vendors-") != std::string::npos;
    return fmt::format(
        "The recorder could not get into {}, which used the driver {}: {}.", name.substr(0, name.size() - 1),
        driver,
        kept ? "it loads that driver by itself, or sets OCL_ICD_VENDORS, so no ICD loader was asked for the "
               "recorder"
             : "it was started without the OCL_ICD_VENDORS that clscope had set, as by env -i or sudo");
  }
  return {};
}

}  // namespace

Environment recording_environment(const fs::path& capture, std::uint64_t identity) {
  const fs::path recorder = own_file(kRecorder, "to record a program");
  // Within another capture, the loader's variables already name a recorder.
  const bool nested = environment_variable(kFileVariable).has_value();
  return user_environment({
      {kFileVariable, fmt::format("{}:{}", identity, fs::absolute(capture).string())},
      {kVendorsVariable, environment_variable(nested ? kVendorsVariable : "OCL_ICD_VENDORS")},
      {kFilenamesVariable, environment_variable(nested ? kFilenamesVariable : "OCL_ICD_FILENAMES")},
      {"OCL_ICD_VENDORS", vendors_folder(recorder).string() + "/"},  // NVIDIA's loader needs the slash
      {"OCL_ICD_FILENAMES", recorder.parent_path().string() + kFilenamesMark + std::string(kRecorder)},
  });
}

std::string find_unrecorded_driver(pid_t program) {
  std::vector<std::string> processes{std::to_string(program)};
  for (std::size_t index = 0; index < processes.size(); ++index) {
    const std::string process = processes[index];
    if (std::string found = unrecorded_driver_in(process); !found.empty()) return found;
    std::istringstream children(process_file(process, "task/" + process + "/children"));
    for (std::string child; children >> child;) processes.push_back(child);
  }
  return {};
}

std::string explain_absence(const std::string& program) {
  const fs::path file =
      program.find('/') == std::string::npos ? find_on_path(program).value_or(program) : fs::path(program);
  if (const auto foreign = foreign_architecture(file)) {
    return fmt::format("The recorder could not get into {}, which is built for {}; clscope is built for {}.",
                       program, *foreign, own_architecture());
  }
  if (struct stat status{};
      stat(file.c_str(), &status) == 0 && (((status.st_mode & S_ISUID) != 0 && status.st_uid != getuid()) ||
                                           ((status.st_mode & S_ISGID) != 0 && status.st_gid != getgid()))) {
    return fmt::format(
        "The recorder could not get into {}: it runs as another user or group, so the ICD loader ignores its "
        "environment.",
        program);
  }
  return "The program never used OpenCL: no ICD loader asked for its drivers. If you expected it to, check "
         "that it does "
         "not clear its environment, or leave the work to a process that was already running.";
}

int count_processes_of(std::uint64_t identity) {
  const std::string entry = fmt::format("{}={}:", kFileVariable, identity);
  int count = 0;
  std::error_code ignored;
  for (fs::directory_iterator process("/proc", ignored); process != fs::directory_iterator();
       process.increment(ignored)) {
    const std::string name = process->path().filename();
    if (std::isdigit(name.front()) != 0 && process_file(name, "environ").find(entry) != std::string::npos)
      ++count;
  }
  return count;
}

}  // namespace clscope::capture
