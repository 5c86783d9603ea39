// Lays the memory of captured launches out as a Recording's buffers, so that what overlapped still does.
#pragma once

#include "engine/capture/capture.h"
#include "engine/launch/recording.h"

namespace clscope::capture {

// The bytes that an argument gives a kernel, within the buffer that owns them.
struct MemoryView {
  Index memory = kNone;
  Index root = kNone;
  std::uint64_t begin = 0, end = 0;
  std::uint64_t skipped = 0;  // of the memory's own bytes, by a pointer into SVM

  auto operator<=>(const MemoryView&) const = default;
};

// Throws Error where the memory was not recorded.
MemoryView view_of(const Capture& capture, const record::Argument& argument);

class StoragePlan {
 public:
  // `views` are all that the launches use.
  StoragePlan(const Capture& capture, std::vector<MemoryView> views);

  // In the order of the launches and transfers. Gives the buffer's place in the Recording, or nothing where
  // its contents are not known, for want of a snapshot.
  std::optional<std::size_t> use(const MemoryView& view, Index launch);
  // What the host changes between two launches is another buffer from then on.
  void overwrite(Index memory);

  // Fills the buffers and the captured outputs.
  void fill(Recording& recording) const;

 private:
  struct Use {
    MemoryView view;
    std::size_t buffer = 0;
    Index first_launch = kNone, last_launch = kNone;
  };
  // Views that overlap, and their uses since the host last wrote there.
  struct Block {
    MemoryView whole;
    bool shared = false;
    std::size_t buffer = 0;
    std::vector<Use> uses;
  };

  DataArray contents(const MemoryView& view, const std::vector<SnapshotPart>& parts) const;
  DataArray shaped(const MemoryView& view, std::string_view bytes) const;
  void fill_block(const Block& block, Recording& recording) const;

  const Capture& capture_;
  std::vector<Block> blocks_, overwritten_;
  std::size_t buffers_ = 0;
};

}  // namespace clscope::capture
