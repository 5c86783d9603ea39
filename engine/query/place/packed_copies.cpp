#include "engine/query/place/packed_copies.h"

#include <algorithm>

namespace clscope::query {
namespace {

constexpr std::uint64_t kAccessBytes = 64;  // what memory gives for one word
constexpr std::size_t kMostCopies = 32;     // with those that are only wished for

}  // namespace

std::uint64_t bytes_from_planes(const RowProgram& program, std::uint64_t rows, std::uint64_t candidates) {
  const std::uint64_t planes = program.planes.size() - std::ranges::count(program.planes, kNoPlane);
  return planes * std::min(rows / 8, candidates * kAccessBytes);
}

std::uint64_t bytes_from_copy(const RowProgram& program, std::uint64_t rows, std::uint64_t candidates) {
  return program.bundles() * std::min(rows * kBundlePlanes / 8, candidates * kAccessBytes);
}

PackedCopies::Copy& PackedCopies::latest(const TablePtr& table, const RowProgram& program) {
  const auto known = std::ranges::find_if(
      copies_, [&](const Copy& copy) { return copy.table == table && copy.planes == program.planes; });
  if (known != copies_.end()) {
    copies_.splice(copies_.begin(), copies_, known);
  } else {
    copies_.push_front({table, program.planes});
    if (copies_.size() > kMostCopies) copies_.pop_back();
  }
  return copies_.front();
}

void PackedCopies::wish_for(const TablePtr& table, const RowProgram& program) {
  ++latest(table, program).wishes;
}

bool PackedCopies::grants(const TablePtr& table, const RowProgram& program, ChunkRange chunks,
                          std::uint64_t room) {
  const std::uint64_t rows = chunks.count() * table->chunk_rows;
  const std::uint64_t bytes = bytes_from_copy(program, rows, rows);
  if (gave_up_ || bytes == 0 || bytes > room) return false;
  Copy& copy = latest(table, program);
  if (copy.wishes < traits_.wishes_for_a_copy) return false;
  copy.bytes = bytes;
  shrink_to(room);
  return true;
}

const Buffer* PackedCopies::part_for(const Batch& batch, const std::function<void(const Buffer&)>& write) {
  Copy& copy = copies_.front();
  if (const auto known = copy.parts.find(batch.chunks.first); known != copy.parts.end())
    return &known->second.buffer;
  const std::uint64_t bytes = batch.mask_words() * copy.planes.size() * sizeof(std::uint32_t);
  if (bytes > traits_.largest_buffer) return nullptr;
  Part part;
  if (traits_.shares_host_memory) {
    try {
      part.pages = Pages(bytes);
    } catch (const Error&) {
      return nullptr;
    }
    part.buffer = Buffer(context_, bytes, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, part.pages.data());
  } else {
    part.buffer = Buffer(context_, bytes);
  }
  write(part.buffer);
  return &copy.parts.emplace(batch.chunks.first, std::move(part)).first->second.buffer;
}

void PackedCopies::shrink_to(std::uint64_t room) {
  while (bytes() > room) copies_.pop_back();
}

void PackedCopies::forget(const Table& table) {
  std::erase_if(copies_, [&](const Copy& copy) { return copy.table.get() == &table; });
  gave_up_ = false;
}

bool PackedCopies::give_up() {
  const bool frees_memory = bytes() > 0;
  copies_.clear();
  gave_up_ = true;
  return frees_memory;
}

std::uint64_t PackedCopies::bytes() const {
  std::uint64_t bytes = 0;
  for (const Copy& copy : copies_) bytes += copy.bytes;
  return bytes;
}

}  // namespace clscope::query
