#include "engine/system/files/file_replacement.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <poll.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <random>

#include "engine/system/files/paths.h"
#include "engine/system/process/standard_output.h"

namespace clscope {
namespace {

namespace fs = std::filesystem;

std::atomic<int> commits_under_way = 0;

struct CommitUnderWay {
  CommitUnderWay() { ++commits_under_way; }
  ~CommitUnderWay() { --commits_under_way; }
  CommitUnderWay(const CommitUnderWay&) = delete;
  CommitUnderWay& operator=(const CommitUnderWay&) = delete;
};

fs::path folder_of(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

// Beside the target, since a rename cannot cross file systems.
fs::path partial_name(const fs::path& target) {
  constexpr std::size_t kLongestStem = 200;  // a name holds 255 bytes
  std::random_device random;
  const std::string stem = target.filename().string().substr(0, kLongestStem);
  return folder_of(target) / fmt::format(".{}{}{:08x}{:08x}", stem, kPartialFileMark, random(), random());
}

bool names_own_descriptor(const fs::path& path) {
  std::error_code ignored;
  return fs::equivalent(folder_of(path), "/proc/self/fd", ignored);
}

// Unlike canonical(), this follows a link to a file that does not exist yet, and stops at a descriptor.
fs::path without_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code no_link;
  for (int links = 0; links < kMostLinks && !names_own_descriptor(path); ++links) {
    const fs::path destination = fs::read_symlink(path, no_link);
    if (no_link) break;
    path = folder_of(path) / destination;
  }
  return path;
}

// Access control lists are among them. What only the system may set is left to the system.
bool copy_extended_attributes(const fs::path& from, const Descriptor& to) {
  fremovexattr(to.number(), "system.posix_acl_access");  // inherited from the folder
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t end = listxattr(from.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name - names.data() < end; name += std::strlen(name) + 1) {
    const ssize_t size = getxattr(from.c_str(), name, value.data(), value.size());
    const bool copied = size >= 0 && fsetxattr(to.number(), name, value.data(), size, 0) == 0;
    if (!copied && !std::string_view(name).starts_with("security.")) return false;
  }
  return true;
}

bool take_place_of(const fs::path& target, const Descriptor& file) {
  struct stat old {};
  if (stat(target.c_str(), &old) != 0) return true;
  return old.st_nlink == 1 && copy_extended_attributes(target, file) &&
         fchown(file.number(), old.st_uid, old.st_gid) == 0 &&
         fchmod(file.number(), old.st_mode & ALLPERMS) == 0;
}

bool copy_contents(const Descriptor& from, const Descriptor& to) {
  constexpr std::size_t kStep = std::size_t{1} << 30;
  for (off_t offset = 0;;) {
    const ssize_t count = sendfile(to.number(), from.number(), &offset, kStep);
    if (count == 0) return ftruncate(to.number(), offset) == 0;
    if (count < 0 && errno != EINTR) return false;
  }
}

bool reach_disk(const Descriptor& file, Durable durable) {
  return durable == Durable::No || fsync(file.number()) == 0 || errno == EINVAL;
}

}  // namespace

bool is_committing_a_file() { return commits_under_way > 0; }

Descriptor nameless_file(const fs::path& folder) {
  Descriptor file(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE));
  if (file || errno != EOPNOTSUPP) return file;
  // NFS and FAT have no nameless files, but keep an open one that has lost its name.
  std::string path = folder / ".clscope-XXXXXX";
  file = Descriptor(mkostemp(path.data(), O_CLOEXEC));
  if (file) unlink(path.c_str());
  return file;
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.number(), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (pollfd writable{file.number(), POLLOUT, 0}; errno == EAGAIN) {
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

FileReplacement::FileReplacement(const fs::path& target) : name_(target), target_(without_links(target)) {
  struct stat old {};
  const bool exists = stat(target_.c_str(), &old) == 0;
  require(exists || errno == ENOENT);
  if (exists && names_own_descriptor(target_)) {
    const int number = std::stoi(target_.filename());
    route_ = number == STDOUT_FILENO ? Route::StandardOutput : Route::Direct;
    file_ = Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0));
  } else if (exists && !S_ISREG(old.st_mode)) {
    route_ = Route::Direct;
    file_ = Descriptor(open(target_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  } else {
    require(!exists || access(target_.c_str(), W_OK) == 0);
    const bool folder_is_closed = exists && access(folder_of(target_).c_str(), W_OK) != 0;
    file_ = nameless_file(folder_is_closed ? temporary_root() : folder_of(target_));
  }
  require(static_cast<bool>(file_));
}

void FileReplacement::require(bool success) const {
  if (const int code = errno; !success) throw_system_error("cannot write " + name_, code);
}

void FileReplacement::write(std::string_view bytes) {
  if (route_ == Route::StandardOutput) return write_standard_output(bytes);
  require(write_all(file_, bytes));
}

void FileReplacement::commit(Durable durable) {
  if (route_ == Route::Staged) {
    require(reach_disk(file_, durable));
    const CommitUnderWay commit;
    if (!rename_over_target(durable)) overwrite_target(durable);
  }
  file_.close();
}

// False where the old file must stay: it has other names, another owner, or is a mount point.
bool FileReplacement::rename_over_target(Durable durable) {
  const std::string staged = fmt::format("/proc/self/fd/{}", file_.number());
  const auto link_as = [&](const fs::path& name) {
    return linkat(AT_FDCWD, staged.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (link_as(target_)) return true;
  if (!take_place_of(target_, file_)) return false;
  const fs::path partial = partial_name(target_);
  bool whole = link_as(partial);
  if (!whole) {
    const Descriptor copy(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE));
    whole = copy && take_place_of(target_, copy) && copy_contents(file_, copy) && reach_disk(copy, durable);
  }
  if (whole && std::rename(partial.c_str(), target_.c_str()) == 0) return true;
  const int code = errno;
  unlink(partial.c_str());
  if (code != EACCES && code != EPERM && code != EBUSY) throw_system_error("cannot write " + name_, code);
  return false;
}

void FileReplacement::overwrite_target(Durable durable) {
  const Descriptor old(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  require(static_cast<bool>(old));
  // With the room reserved first, a full disk leaves the old contents as they are.
  const off_t size = lseek(file_.number(), 0, SEEK_END);
  require(size == 0 || fallocate(old.number(), FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP);
  require(copy_contents(file_, old) && reach_disk(old, durable));
}

void replace_file(const fs::path& target, std::string_view bytes, Durable durable) {
  FileReplacement replacement(target);
  replacement.write(bytes);
  replacement.commit(durable);
}

}  // namespace clscope
