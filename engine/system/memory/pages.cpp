#include "engine/system/memory/pages.h"

#include <sys/mman.h>

#include <cstdint>

#include "engine/system/files/descriptor.h"

namespace clscope {
namespace {

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }
std::size_t round_up(std::size_t value, std::size_t step) { return (value + step - 1) / step * step; }

}  // namespace

Pages::Pages(std::size_t bytes) : bytes_(bytes) {
  if (bytes == 0) return;
  const std::size_t length = round_up(bytes, page_bytes());
  const std::size_t slack = bytes >= kHugePageBytes ? kHugePageBytes : 0;
  data_ = mmap(nullptr, length + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data_ == MAP_FAILED) throw_system_error("cannot allocate " + std::to_string(bytes) + " bytes");
  if (slack == 0) return;

  const auto address = reinterpret_cast<std::uintptr_t>(data_);
  const std::size_t head = round_up(address, kHugePageBytes) - address;
  if (head > 0) munmap(data_, head);
  data_ = static_cast<char*>(data_) + head;
  munmap(static_cast<char*>(data_) + length, slack - head);
  madvise(data_, length, MADV_HUGEPAGE);
}

Pages::~Pages() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void Pages::discard_front(std::size_t bytes) const {
  madvise(data_, bytes / page_bytes() * page_bytes(), MADV_DONTNEED);
}

std::size_t physical_memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_bytes();
}

}  // namespace clscope
