#include "engine/devices/drivers/pocl_folder.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "engine/devices/properties/spelling.h"
#include "engine/system/files/file_replacement.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kRoomForBuilds = 16 << 20;

fs::path usual_folder() {
  if (const auto chosen = environment_variable(kPoclFolderVariable)) return *chosen;
  const char* own = environment_variable("POCL_KERNEL_CACHE") == "0" ? "pocl/uncached" : "pocl/kcache";
  if (const auto cache = environment_variable("XDG_CACHE_HOME")) return fs::path(*cache) / own;
  if (const auto home = environment_variable("HOME")) return fs::path(*home) / ".cache" / own;
  return fs::path("/tmp") / own;
}

// Judges the part of the path that exists. Only a write shows a quota.
std::string fault_of(fs::path folder) {
  std::error_code ignored;
  for (folder = fs::absolute(folder, ignored); folder.has_relative_path() && !fs::exists(folder, ignored);)
    folder = folder.parent_path();
  const Descriptor file = nameless_file(folder);
  if (!file || !write_all(file, std::string(4096, ' '))) {
    if (errno == ENOSPC || errno == EDQUOT) return "is full";
    return fmt::format("cannot be written ({})", std::generic_category().message(errno));
  }
  struct statvfs system {};
  if (fstatvfs(file.number(), &system) != 0) return {};
  if ((system.f_flag & ST_NOEXEC) != 0) return "is on a file system that may not hold programs (noexec)";
  return system.f_blocks != 0 && system.f_bavail * system.f_frsize < kRoomForBuilds ? "is full" : "";
}

// PoCL runs the code that it finds there, so nobody else may have made the folder.
bool make_own(const fs::path& folder) {
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  return lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
         (status.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

}  // namespace

Problem PoclFolder::problem(const std::string& driver) const {
  const std::string cause =
      fmt::format("The folder in which PoCL compiles, {}, {}", spelling::cleaned(usual.string()), fault);
  const std::string fix = fmt::format(
      "Make that folder writable, with room to spare, or set {} to one that is.", kPoclFolderVariable);
  if (is_hopeless()) return {driver, cause + ", and no temporary folder works either.", fix};
  return {driver,
          fmt::format("{}. clscope gives it {} instead; in other programs PoCL will fail.", cause,
                      spelling::cleaned(substitute.string())),
          fix};
}

PoclFolder pocl_folder() {
  PoclFolder folder{usual_folder()};
  folder.fault = fault_of(folder.usual);
  if (folder.fault.empty()) return folder;
  for (const fs::path& root : {temporary_root(), fs::path("/var/tmp"), fs::path("/dev/shm")}) {
    const fs::path candidate = root / fmt::format("clscope-pocl-{}", geteuid());
    if (!fault_of(root).empty() || !make_own(candidate)) continue;
    folder.substitute = candidate;
    break;
  }
  return folder;
}

}  // namespace clscope
