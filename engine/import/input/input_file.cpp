#include "engine/import/input/input_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>

#include <cstdlib>
#include <vector>

#include "engine/import/problems.h"
#include "engine/system/paths.h"

namespace clscope {
namespace {

struct stat status_of(const Descriptor& descriptor, const std::string& name) {
  struct stat status {};
  if (fstat(descriptor.number(), &status) != 0) throw_system_error("Cannot read " + name);
  return status;
}

std::int64_t modification_time(const struct stat& status) {
  constexpr std::int64_t kSecondsKept = 1 << 30;
  return status.st_mtim.tv_sec % kSecondsKept * 1'000'000'000 + status.st_mtim.tv_nsec;
}

std::size_t read_pipe(int descriptor, std::span<char> buffer, const std::string& name,
                      const Progress& progress) {
  constexpr int kPatienceMs = 100;
  for (pollfd waiting{descriptor, POLLIN, 0};;) {
    progress.throw_if_cancelled();
    if (poll(&waiting, 1, kPatienceMs) <= 0) continue;
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count >= 0) return count;
    if (errno != EINTR && errno != EAGAIN) throw_system_error("Cannot read " + name);
  }
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, const Progress& progress)
    : name_(path == "-" ? "standard input" : path.string()),
      descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (!descriptor_) throw_system_error("Cannot open " + name_);
  const struct stat status = status_of(descriptor_, name_);
  if (S_ISDIR(status.st_mode)) refuse(name_ + " is a folder. Choose the files in it.");
  if (S_ISBLK(status.st_mode) || (S_ISCHR(status.st_mode) && path != "-"))
    refuse(name_ + " is a device, not a file.");
  size_ = status.st_size;
  modified_ = modification_time(status);
  if (S_ISREG(status.st_mode) && size_ > 0 && lseek(descriptor_.number(), 0, SEEK_CUR) == 0) return;
  replace_contents(
      [&](std::span<char> buffer) { return read_pipe(descriptor_.number(), buffer, name_, progress); },
      progress);
}

void InputFile::replace_contents(const ByteReader& read, const Progress& progress) {
  const std::string folder = environment_variable("TMPDIR").value_or("/tmp");
  const std::string action = fmt::format("Cannot keep a copy of {} in {}", name_, folder);
  std::string path = folder + "/clscope-XXXXXX";
  Descriptor copy(mkostemp(path.data(), O_CLOEXEC));
  if (!copy) throw_system_error(action);
  unlink(path.c_str());

  std::vector<char> buffer(std::size_t{256} << 10);
  while (const std::size_t count = read(buffer)) {
    progress.report("Reading");
    for (std::size_t done = 0; done < count;) {
      const ssize_t written = write(copy.number(), buffer.data() + done, count - done);
      if (written < 0 && errno != EINTR) throw_system_error(action);
      done += std::max<ssize_t>(written, 0);
    }
  }
  descriptor_ = std::move(copy);
  const struct stat status = status_of(descriptor_, name_);
  size_ = status.st_size;
  modified_ = modification_time(status);
}

std::size_t InputFile::read(std::uint64_t offset, std::span<char> buffer) const {
  if (offset >= size_) return 0;
  for (;;) {
    const ssize_t count =
        pread(descriptor_.number(), buffer.data(), std::min<std::uint64_t>(buffer.size(), size_ - offset),
              static_cast<off_t>(offset));
    if (count >= 0) return count;
    if (errno != EINTR) throw_system_error("Cannot read " + name_);
  }
}

std::filesystem::path InputFile::reopenable_path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_.number());
}

void InputFile::require_unchanged() const {
  const struct stat status = status_of(descriptor_, name_);
  if (static_cast<std::uint64_t>(status.st_size) != size_ || modification_time(status) != modified_) {
    refuse(name_ + " changed while it was being read. Load it again when it is complete.");
  }
}

}  // namespace clscope
