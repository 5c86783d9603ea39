#include "engine/capture/replay/storage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace clscope::capture {
namespace {

bool contains(const MemoryView& outer, const MemoryView& inner) {
  return outer.root == inner.root && outer.begin <= inner.begin && inner.end <= outer.end;
}

bool overlap(const MemoryView& one, const MemoryView& other) {
  return one.root == other.root && one.begin < other.end && other.begin < one.end;
}

MemoryView whole_view(const Capture& capture, Index memory) {
  MemoryView view{memory, memory};
  for (; capture.memories[view.root].parent != kNone; view.root = capture.memories[view.root].parent)
    view.begin += capture.memories[view.root].facts.offset;
  view.end = view.begin + capture.memories[memory].facts.bytes;
  if (view.end <= view.begin) throw Error("the capture is damaged");
  return view;
}

// On another run, the allocations lie elsewhere.
void refuse_stored_pointers(const Capture& capture, const Memory& holder, std::string_view bytes) {
  std::vector<std::pair<Handle, Handle>> allocations;
  for (const Memory& memory : capture.memories) {
    if (memory.facts.kind == MemoryKind::Svm && memory.process == holder.process)
      allocations.emplace_back(memory.facts.handle, memory.facts.handle + memory.facts.bytes);
  }
  if (allocations.empty()) return;
  std::ranges::sort(allocations);
  for (std::size_t at = 0; at + sizeof(Handle) <= bytes.size(); at += sizeof(Handle)) {
    Handle value = 0;
    std::memcpy(&value, bytes.data() + at, sizeof value);
    const auto after = std::ranges::upper_bound(allocations, value, {}, &std::pair<Handle, Handle>::first);
    if (after == allocations.begin() || value >= std::prev(after)->second) continue;
    throw Error(fmt::format(
        "its buffer {} holds a pointer into SVM, at byte {}, which would point nowhere in a replay",
        &holder - capture.memories.data() + 1, at));
  }
}

}  // namespace

MemoryView view_of(const Capture& capture, const record::Argument& argument) {
  const Index memory = capture.find_memory(argument.memory);
  if (memory == kNone) throw Error("one of its buffers was not recorded");
  if (capture.memories[memory].facts.kind == MemoryKind::Pipe)
    throw Error("it takes a pipe, whose contents cannot be recorded");
  MemoryView view = whole_view(capture, memory);
  if (argument.number >= view.end - view.begin) throw Error("the capture is damaged");
  view.skipped = argument.number;
  view.begin += view.skipped;
  return view;
}

StoragePlan::StoragePlan(const Capture& capture, std::vector<MemoryView> views) : capture_(capture) {
  std::ranges::sort(views, {}, [](const MemoryView& view) { return std::pair(view.root, view.begin); });
  for (const MemoryView& view : views) {
    if (blocks_.empty() || !overlap(blocks_.back().whole, view)) blocks_.push_back({view});
    Block& block = blocks_.back();
    block.shared |= view != block.whole;
    block.whole.end = std::max(block.whole.end, view.end);
  }
}

std::optional<std::size_t> StoragePlan::use(const MemoryView& view, Index launch) {
  Block& block =
      *std::ranges::find_if(blocks_, [&](const Block& other) { return contains(other.whole, view); });
  if (const auto known = std::ranges::find(block.uses, view, &Use::view); known != block.uses.end()) {
    known->last_launch = launch;
    return known->buffer;
  }
  const bool covered =
      std::ranges::any_of(block.uses, [&](const Use& use) { return contains(use.view, view); });
  if (!covered && capture_.snapshot(capture_.launches[launch]) == nullptr) return std::nullopt;
  if (block.uses.empty()) block.buffer = buffers_++;
  const bool is_whole = !block.shared || (contains(view, block.whole) &&
                                          capture_.memories[view.memory].facts.kind != MemoryKind::Image);
  return block.uses
      .emplace_back(Use{view, is_whole ? block.buffer : buffers_++, covered ? kNone : launch, launch})
      .buffer;
}

void StoragePlan::overwrite(Index memory) {
  const MemoryView view = whole_view(capture_, memory);
  for (Block& block : blocks_) {
    if (block.uses.empty() || !overlap(block.whole, view)) continue;
    overwritten_.push_back(block);
    block.uses.clear();
  }
}

DataArray StoragePlan::shaped(const MemoryView& view, std::string_view bytes) const {
  const record::Memory& facts = capture_.memories[view.memory].facts;
  if (facts.kind != MemoryKind::Image) return {.bytes = SharedBytes(bytes)};
  const ImageShape& image = facts.image;
  const ImageLayout layout{static_cast<ImageType>(image.type), {image.order, image.channel_type}};
  if (layout.type < ImageType::Flat || layout.type > ImageType::LineBuffer)
    throw Error("one of its images is of an unknown type");
  if (layout.type == ImageType::LineArray)
    return image_array(layout, SharedBytes(bytes), image.width, image.layers);
  return image_array(layout, SharedBytes(bytes), image.width, image.height, image.depth * image.layers);
}

DataArray StoragePlan::contents(const MemoryView& view, const std::vector<SnapshotPart>& parts) const {
  const Memory& memory = capture_.memories[view.memory];
  const auto part = std::ranges::find(parts, memory.facts.id, &SnapshotPart::memory);
  const std::string bytes = part == parts.end() ? "" : capture_.blob(part->contents);
  if (bytes.size() != memory.facts.bytes) throw Error("its snapshot is damaged");
  refuse_stored_pointers(capture_, memory, bytes);
  return shaped(view, std::string_view(bytes).substr(view.skipped));
}

void StoragePlan::fill_block(const Block& block, Recording& recording) const {
  const auto snapshot = [&](Index launch) { return capture_.snapshot(capture_.launches[launch]); };
  const Index last_launch = std::ranges::max(block.uses, {}, &Use::last_launch).last_launch;
  std::string bytes;
  // Backwards, so that where two views overlap the contents from before the earlier one win.
  for (auto use = block.uses.rbegin(); use != block.uses.rend(); ++use) {
    const MemoryView& view = use->view;
    if (use->last_launch == last_launch && snapshot(last_launch) != nullptr && snapshot(last_launch)->after)
      recording.captured.push_back({use->buffer, contents(view, *snapshot(last_launch)->after)});
    RecordedBuffer& buffer = recording.buffers[use->buffer];
    if (use->first_launch != kNone) buffer.data = contents(view, *snapshot(use->first_launch)->before);
    if (!block.shared) return;
    const std::uint64_t offset = view.begin - block.whole.begin;
    bytes.resize(std::max<std::uint64_t>(bytes.size(), offset + buffer.data.bytes.size()));
    std::copy_n(buffer.data.bytes.data(), buffer.data.bytes.size(), bytes.data() + offset);
    if (use->buffer == block.buffer) continue;
    const ImageShape& image = capture_.memories[view.memory].facts.image;
    if (image.type != 0 && static_cast<ImageType>(image.type) != ImageType::LineBuffer)
      throw Error("it uses an image together with the buffer that holds its pixels, which replay cannot do");
    buffer.data = image.type == 0 ? DataArray{} : shaped(view, std::string(view.end - view.begin, '\0'));
    buffer.part = {block.buffer, offset, view.end - view.begin};
  }
  recording.buffers[block.buffer].data = {.bytes = SharedBytes(bytes)};
}

void StoragePlan::fill(Recording& recording) const {
  recording.buffers.resize(buffers_);
  for (const std::vector<Block>* blocks : {&overwritten_, &blocks_}) {
    for (const Block& block : *blocks) {
      if (!block.uses.empty()) fill_block(block, recording);
    }
  }
  std::ranges::sort(recording.captured, {}, &ExpectedOutput::buffer);
}

}  // namespace clscope::capture
