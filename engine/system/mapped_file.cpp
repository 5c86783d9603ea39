#include "engine/system/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstdint>

#include "engine/system/descriptor.h"

namespace clscope {
namespace {

Descriptor open_for_reading(const std::filesystem::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_system_error("cannot read " + path.string());
  return file;
}

std::size_t regular_size(const Descriptor& file) {
  struct stat status {};
  const bool regular = fstat(file.number(), &status) == 0 && S_ISREG(status.st_mode);
  return regular ? static_cast<std::size_t>(status.st_size) : 0;
}

std::string read_to_end(const Descriptor& file, const std::filesystem::path& path) {
  std::string bytes(regular_size(file) + 4096, '\0');
  for (std::size_t done = 0;;) {
    if (done == bytes.size()) bytes.resize(2 * done);
    const ssize_t got = read(file.number(), bytes.data() + done, bytes.size() - done);
    if (got == 0) {
      bytes.resize(done);
      return bytes;
    }
    if (got < 0 && errno != EINTR) throw_system_error("cannot read " + path.string());
    if (got > 0) done += static_cast<std::size_t>(got);
  }
}

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
  const Descriptor file = open_for_reading(path);
  const std::size_t size = regular_size(file);
  void* address = size == 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (address == MAP_FAILED) {
    copy_ = read_to_end(file, path);
  } else {
    mapping_ = {static_cast<const char*>(address), size};
  }
}

MappedFile::~MappedFile() {
  if (!mapping_.empty()) munmap(const_cast<char*>(mapping_.data()), mapping_.size());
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

std::string read_file(const std::filesystem::path& path) { return read_to_end(open_for_reading(path), path); }

}  // namespace clscope
