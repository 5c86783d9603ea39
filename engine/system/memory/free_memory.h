// How much memory this process can still take, and giving back what it has freed.
#pragma once

#include <cstdint>

namespace clscope {

// The lesser of what the machine and this process's control group have left.
std::uint64_t available_memory_bytes();

// Throws an Error that gives both sizes unless `bytes` more are available.
void require_memory(std::uint64_t bytes);

// Hands the heap's free pages to the operating system.
void return_free_memory();

}  // namespace clscope
