// Keeps the planes that row programs read again and again as a word for each row too; see bundles.cl.
// A copy only saves time, so any of them can be dropped between two launches.
#pragma once

#include <list>
#include <map>

#include "engine/opencl/handles.h"
#include "engine/query/place/batch.h"
#include "engine/system/memory/pages.h"

namespace clscope::query {

// The most that a program reads of `rows` to run on `candidates` among them.
std::uint64_t bytes_from_planes(const RowProgram& program, std::uint64_t rows, std::uint64_t candidates);
std::uint64_t bytes_from_copy(const RowProgram& program, std::uint64_t rows, std::uint64_t candidates);

class PackedCopies {
 public:
  PackedCopies(const Context& context, const DeviceTraits& traits) : context_(context), traits_(traits) {}

  // Notes a pass that a copy would have served.
  void wish_for(const TablePtr& table, const RowProgram& program);

  // Whether these chunks are to be read from a copy. If so, older copies have made way within `room` bytes.
  bool grants(const TablePtr& table, const RowProgram& program, ChunkRange chunks, std::uint64_t room);

  // A batch's part of the copy that was last granted, which `write` fills if it is new. Null if it cannot
  // be that large.
  const Buffer* part_for(const Batch& batch, const std::function<void(const Buffer&)>& write);

  void shrink_to(std::uint64_t room);
  void forget(const Table& table);
  // Drops all, and grants none until a table is forgotten. False if that frees nothing.
  bool give_up();
  std::uint64_t bytes() const;

 private:
  struct Part {
    Pages pages;  // where the device shares the host's memory
    Buffer buffer;
  };
  struct Copy {
    TablePtr table;
    PlaneList planes;
    int wishes = 0;
    std::uint64_t bytes = 0;              // of all parts, from when it is granted
    std::map<std::uint64_t, Part> parts;  // by their first chunk
  };

  Copy& latest(const TablePtr& table, const RowProgram& program);

  Context context_;
  DeviceTraits traits_;
  std::list<Copy> copies_;  // the latest first
  bool gave_up_ = false;
};

}  // namespace clscope::query
