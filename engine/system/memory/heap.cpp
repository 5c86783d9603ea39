#include "engine/system/memory/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <memory>

#include "engine/system/memory/pages.h"

namespace clscope {

void keep_freed_memory() {
#ifdef M_TRIM_THRESHOLD
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
#endif
}

void prefer_huge_pages(void* block, std::size_t bytes) {
  if (bytes >= 4 * kHugePageBytes && std::align(kHugePageBytes, kHugePageBytes, block, bytes) != nullptr)
    madvise(block, bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

}  // namespace clscope
