// How the C library's allocator treats this process's memory.
#pragma once

namespace clscope {

// Keeps up to 32 MiB of freed memory for the next query. By default glibc returns it at once, and the page
// faults then take a third of a small query's time. It is for a program's main(), not for a library.
void keep_freed_memory();

}  // namespace clscope
