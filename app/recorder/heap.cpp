#include "app/recorder/heap.h"

#include <sys/mman.h>

#include <array>
#include <bit>
#include <cstddef>
#include <new>
#include <utility>

namespace clscope::recorder {
namespace {

// Small blocks come in powers of two and are reused; larger ones are mappings of their own.
constexpr std::size_t kLargestSmall = 32 << 10;
constexpr std::size_t kArenaBytes = 256 << 10;

struct alignas(std::max_align_t) Block {
  std::size_t bytes;  // with this header
  Block* next_free;
};

constinit std::mutex mutex;
constinit std::array<Block*, std::bit_width(kLargestSmall) + 1> free_blocks{};
constinit char* arena = nullptr;
constinit std::size_t arena_left = 0;

void* map(std::size_t bytes) {
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return pages;
}

Block* take(std::size_t bytes) {
  if (bytes > kLargestSmall) return new (map(bytes)) Block{bytes, nullptr};
  bytes = std::bit_ceil(bytes);
  const std::scoped_lock lock(mutex);
  if (Block*& first = free_blocks[std::bit_width(bytes)]; first != nullptr)
    return std::exchange(first, first->next_free);
  if (arena_left < bytes) {
    arena = static_cast<char*>(map(kArenaBytes));
    arena_left = kArenaBytes;
  }
  arena_left -= bytes;
  return new (std::exchange(arena, arena + bytes)) Block{bytes, nullptr};
}

void give_back(Block* block) {
  if (block->bytes > kLargestSmall) {
    munmap(block, block->bytes);
    return;
  }
  const std::scoped_lock lock(mutex);
  block->next_free = std::exchange(free_blocks[std::bit_width(block->bytes)], block);
}

}  // namespace

std::mutex& heap_mutex() { return mutex; }

}  // namespace clscope::recorder

void* operator new(std::size_t bytes) {
  return clscope::recorder::take(bytes + sizeof(clscope::recorder::Block)) + 1;
}

void operator delete(void* memory) noexcept {
  if (memory != nullptr) clscope::recorder::give_back(static_cast<clscope::recorder::Block*>(memory) - 1);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }
