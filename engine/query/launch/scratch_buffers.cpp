#include "engine/query/launch/scratch_buffers.h"

#include <algorithm>

namespace clscope::query {
namespace {

constexpr std::uint64_t kKeptScratchBytes = 64 << 20;

}  // namespace

const Buffer& ScratchBuffers::reserve(Buffer& buffer, std::uint64_t bytes) {
  if (buffer.bytes() <= bytes) {
    buffer = {};
    buffer = Buffer(context_, std::min(bytes + bytes / 8 + 4096, std::max(traits_.largest_buffer, bytes)));
  }
  return buffer;
}

void ScratchBuffers::release_large_table() {
  if (table.bytes() <= kKeptScratchBytes) return;
  table = {};
  table_pages_ = {};
}

// A CPU probes a large table at random, which takes half the time on huge pages.
const Buffer& ScratchBuffers::reserve_table(std::uint64_t bytes) {
  if (!traits_.cpu_form || !traits_.shares_host_memory || bytes <= kKeptScratchBytes)
    return reserve(table, bytes);
  if (table.bytes() >= bytes) return table;
  table = {};
  table_pages_ = Pages(bytes);
  return table = Buffer(context_, bytes, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, table_pages_.data());
}

Buffer ScratchBuffers::copy_of(const std::shared_ptr<const BinPage>& page, const Batch& batch) {
  std::erase_if(page_copies_, [](const PageCopy& copy) { return copy.page.expired(); });
  std::uint64_t kept = 0;
  for (const PageCopy& copy : page_copies_) {
    if (copy.page.lock() == page && copy.chunks.first == batch.chunks.first &&
        copy.chunks.end == batch.chunks.end)
      return copy.buffer;
    kept += copy.buffer.bytes();
  }
  const std::uint64_t stride = std::uint64_t{page->planes} * batch.chunk_words;
  Buffer buffer(context_, batch.chunks.count() * stride * kWordBytes, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                const_cast<std::uint32_t*>(&page->words[batch.chunks.first * stride]));
  page_copies_.push_back({page, batch.chunks, buffer});
  for (kept += buffer.bytes(); kept > std::min(traits_.plane_budget, traits_.memory) / 8;
       page_copies_.erase(page_copies_.begin()))
    kept -= page_copies_.front().buffer.bytes();
  return buffer;
}

void ScratchBuffers::discard_table_front(std::uint64_t bytes) {
  if (table_pages_.bytes() > 0) table_pages_.discard_front(bytes / kHugePageBytes * kHugePageBytes);
}

}  // namespace clscope::query
