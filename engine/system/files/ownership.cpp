#include "engine/system/files/ownership.h"

#include <sys/stat.h>

#include "engine/system/files/descriptor.h"

namespace clscope {

bool belongs_to_user(const std::filesystem::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && status.st_uid == geteuid();
}

void close_to_others(const std::filesystem::path& folder) {
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0) throw_system_error("cannot open " + folder.string());
  if (status.st_uid != geteuid()) throw Error(folder.string() + " belongs to another user");
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0 && chmod(folder.c_str(), status.st_mode & S_IRWXU) != 0) {
    throw_system_error("cannot make " + folder.string() + " private");
  }
}

}  // namespace clscope
