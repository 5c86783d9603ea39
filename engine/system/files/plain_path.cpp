#include "engine/system/files/plain_path.h"

#include <fcntl.h>

namespace clscope {

PlainPath::PlainPath(const std::filesystem::path& folder) : real_(folder.string()), name_(real_) {
  if (real_.find_first_of(" \t\r\n\"'\\") == std::string::npos) return;
  folder_ = Descriptor(open(real_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  name_ = "/proc/self/fd/" + std::to_string(folder_.number());
}

std::string PlainPath::restore(std::string text) const {
  if (!folder_) return text;
  for (std::size_t at = text.find(name_ + "/"); at != std::string::npos;
       at = text.find(name_ + "/", at + real_.size())) {
    text.replace(at, name_.size(), real_);
  }
  return text;
}

}  // namespace clscope
