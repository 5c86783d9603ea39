// How the C library's allocator treats this process's memory.
#pragma once

#include <cstddef>
#include <vector>

namespace clscope {

// Keeps up to 32 MiB of freed memory for the next query. By default glibc returns it at once, and the page
// faults then take a third of a small query's time. It is for a program's main(), not for a library.
void keep_freed_memory();

// Asks for huge pages under a large block that has not been written yet. Random access to it then misses
// the TLB far less, and filling it takes few page faults.
void prefer_huge_pages(void* block, std::size_t bytes);

template <class T>
void reserve_huge(std::vector<T>& items, std::size_t count) {
  items.reserve(count);
  prefer_huge_pages(items.data(), count * sizeof(T));
}

}  // namespace clscope
