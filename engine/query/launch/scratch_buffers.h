// The device buffers that one launch after another works in. They grow as needed.
#pragma once

#include "engine/query/launch/pass.h"
#include "engine/system/memory/pages.h"

namespace clscope::query {

class ScratchBuffers {
 public:
  ScratchBuffers(const Context& context, const DeviceTraits& traits) : context_(context), traits_(traits) {}

  // Makes one of those below larger than `bytes`, without its contents.
  const Buffer& reserve(Buffer& buffer, std::uint64_t bytes);
  const Buffer& reserve_table(std::uint64_t bytes);
  // The table's first bytes have been read, and their memory may go.
  void discard_table_front(std::uint64_t bytes);
  void release_large_table();

  // For an argument that the launch does not touch: clvk refuses a null one.
  const Buffer& unused() { return reserve(unused_, 0); }
  // The batch's chunks of that page. The latest copies are kept.
  Buffer copy_of(const std::shared_ptr<const BinPage>& page, const Batch& batch);

 private:
  struct PageCopy {
    std::weak_ptr<const BinPage> page;
    ChunkRange chunks;
    Buffer buffer;
  };

  Context context_;
  DeviceTraits traits_;
  std::vector<PageCopy> page_copies_;  // the latest last
  Buffer unused_;
  Pages table_pages_;  // under `table`, where a CPU has a large one

 public:
  Buffer control;
  Buffer sure_mask;
  Buffer candidate_mask;
  Buffer table;  // of groups, or of projected rows
};

}  // namespace clscope::query
