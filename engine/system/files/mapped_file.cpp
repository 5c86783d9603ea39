#include "engine/system/files/mapped_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>

#include "engine/system/files/guarded_range.h"
#include "engine/text/units.h"

namespace clscope {
namespace {

struct stat status_of(const Descriptor& file) {
  struct stat status {};
  fstat(file.number(), &status);
  return status;
}

// Without O_NONBLOCK, opening a named pipe would wait for its writer beyond the reach of a Progress.
Descriptor open_for_reading(const std::filesystem::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file) throw_system_error("cannot read " + path.string());
  const mode_t mode = status_of(file).st_mode;
  if (S_ISBLK(mode) || (S_ISCHR(mode) && isatty(file.number()) == 0))
    throw Error(fmt::format("cannot read {}: it is a device, not a file", path.string()));
  return file;
}

std::size_t regular_size(const Descriptor& file) {
  const struct stat status = status_of(file);
  return S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
}

std::string read_to_end(const Descriptor& file, const std::string& name, std::uint64_t most_bytes,
                        const Progress& progress) {
  const auto require_within_limit = [&](std::uint64_t bytes) {
    if (bytes > most_bytes)
      throw Error(
          fmt::format("cannot read {}: it is larger than the limit of {}", name, format_bytes(most_bytes)));
  };
  const std::size_t size = regular_size(file);
  require_within_limit(size);
  std::string bytes;
  bytes.reserve(size);
  std::string piece(std::size_t{64} << 10, '\0');
  while (const std::size_t count = read_some(file, piece, name, progress)) {
    require_within_limit(bytes.size() + count);
    bytes.append(piece, 0, count);
  }
  return bytes;
}

}  // namespace

std::size_t read_some(const Descriptor& file, std::span<char> buffer, const std::string& name,
                      const Progress& progress) {
  constexpr int kPatienceMs = 100;
  for (pollfd waiting{file.number(), POLLIN, 0};;) {
    progress.throw_if_cancelled();
    if (poll(&waiting, 1, kPatienceMs) <= 0) continue;
    const ssize_t count = read(file.number(), buffer.data(), buffer.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR && errno != EAGAIN) throw_system_error("cannot read " + name);
  }
}

std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes, const Progress& progress) {
  return read_to_end(open_for_reading(path), path, most_bytes, progress);
}

MappedFile::MappedFile(const std::filesystem::path& path, std::uint64_t most_piped_bytes)
    : name_(path), file_(open_for_reading(path)) {
  const std::size_t size = regular_size(file_);
  void* address = size == 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file_.number(), 0);
  if (address == MAP_FAILED) {
    copy_ = read_to_end(file_, name_, most_piped_bytes, {});
  } else {
    mapping_ = {static_cast<const char*>(address), size};
    guard_ = &GuardedRange::start(mapping_);
  }
}

MappedFile::~MappedFile() {
  if (mapping_.empty()) return;
  guard_->stop();
  munmap(const_cast<char*>(mapping_.data()), mapping_.size());
}

void MappedFile::require_whole() const {
  if (!mapping_.empty() && (guard_->faulted || regular_size(file_) < mapping_.size()))
    throw Error(name_ + " was cut short while it was being read");
}

void MappedFile::release(std::string_view part) const {
  const auto start = reinterpret_cast<std::uintptr_t>(mapping_.data());
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(part.data()) - start;
  if (offset >= mapping_.size() || part.size() > mapping_.size() - offset) return;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t first = (offset + page - 1) / page * page;
  const std::size_t last = (offset + part.size()) / page * page;
  if (first < last) madvise(const_cast<char*>(mapping_.data()) + first, last - first, MADV_DONTNEED);
}

}  // namespace clscope
