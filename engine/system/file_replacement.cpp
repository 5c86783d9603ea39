#include "engine/system/file_replacement.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <sys/stat.h>

#include <cstdint>
#include <cstdio>

namespace clscope {
namespace {

// Beside the target, since a rename cannot cross file systems.
std::filesystem::path partial_name(const std::filesystem::path& target) {
  std::uint64_t ending = 0;
  if (getrandom(&ending, sizeof ending, 0) < 0) throw_system_error("cannot write " + target.string());
  constexpr std::size_t kLongestStem = 200;  // a name holds 255 bytes
  const std::string stem = target.filename().string().substr(0, kLongestStem);
  return target.parent_path() / fmt::format(".{}{}{:016x}", stem, kPartialFileMark, ending);
}

}  // namespace

FileReplacement::FileReplacement(const std::filesystem::path& target) : target_(target) {
  struct stat old {};
  const bool exists = stat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(open(target.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (!exists || access(target.c_str(), W_OK) == 0) {
    std::error_code unresolved;
    if (auto real = std::filesystem::canonical(target, unresolved); !unresolved) target_ = std::move(real);
    partial_ = partial_name(target_);
    file_ = Descriptor(open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
    if (file_ && exists) fchmod(file_.number(), old.st_mode & ACCESSPERMS);
  }
  if (!file_) throw_system_error("cannot write " + target.string());
}

FileReplacement::~FileReplacement() {
  if (!partial_.empty()) unlink(partial_.c_str());
}

void FileReplacement::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file_.number(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_system_error("cannot write " + target_.string());
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void FileReplacement::commit(Durable durable) {
  if (!partial_.empty()) {
    const bool synced = durable == Durable::No || fsync(file_.number()) == 0 || errno == EINVAL;
    if (!synced || std::rename(partial_.c_str(), target_.c_str()) != 0) {
      throw_system_error("cannot write " + target_.string());
    }
    partial_.clear();
  }
  file_.close();
}

void replace_file(const std::filesystem::path& target, std::string_view bytes, Durable durable) {
  FileReplacement replacement(target);
  replacement.write(bytes);
  replacement.commit(durable);
}

}  // namespace clscope
