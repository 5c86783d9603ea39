#include "app/recorder/patching.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace clscope::recorder {
namespace {

struct Page {
  std::uintptr_t address = 0, bytes = 0;
  int protection = PROT_READ | PROT_WRITE;  // as on the heap
};

int find_protection(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  Page& page = *static_cast<Page*>(data);
  bool found = false;
  for (const ElfW(Phdr)* part = object->dlpi_phdr; part != object->dlpi_phdr + object->dlpi_phnum; ++part) {
    const std::uintptr_t start = (object->dlpi_addr + part->p_vaddr) / page.bytes * page.bytes;
    const std::uintptr_t end = object->dlpi_addr + part->p_vaddr + part->p_memsz;
    // The linker protects only the whole pages of this part.
    if (part->p_type == PT_GNU_RELRO && page.address >= start && page.address + page.bytes <= end) {
      page.protection = PROT_READ;
      return 1;
    }
    if (part->p_type == PT_LOAD && page.address >= start && page.address < end) {
      page.protection = PROT_READ | ((part->p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                        ((part->p_flags & PF_X) != 0 ? PROT_EXEC : 0);
      found = true;
    }
  }
  return found ? 1 : 0;
}

}  // namespace

void overwrite(void* place, const void* bytes, std::size_t size) {
  const auto first = reinterpret_cast<std::uintptr_t>(place);
  const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  for (std::uintptr_t at = first; at < first + size;) {
    Page page{at / page_bytes * page_bytes, page_bytes};
    dl_iterate_phdr(find_protection, &page);
    void* const start = reinterpret_cast<void*>(page.address);
    const bool locked = (page.protection & PROT_WRITE) == 0;
    if (locked && mprotect(start, page_bytes, page.protection | PROT_WRITE) != 0) return;
    const std::uintptr_t end = std::min(first + size, page.address + page_bytes);
    std::memcpy(reinterpret_cast<void*>(at), static_cast<const char*>(bytes) + (at - first), end - at);
    if (locked) mprotect(start, page_bytes, page.protection);
    at = end;
  }
}

}  // namespace clscope::recorder
