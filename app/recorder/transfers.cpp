#include "app/recorder/transfers.h"

#include "app/recorder/snapshots.h"

namespace clscope::recorder {
namespace {

// Hashing every upload whole would slow a GPU's transfers down by half, so a few pieces come first.
constexpr std::size_t kSamples = 32;
constexpr std::size_t kSampleBytes = 64;

// An upload's bytes on the host.
struct Rows {
  const char* first;
  std::size_t bytes, rows, slices, row_pitch, slice_pitch;

  const char* row(std::size_t index) const {
    return first + index % rows * row_pitch + index / rows * slice_pitch;
  }

  std::uint64_t hash(std::uint64_t seed) const {
    for (std::size_t index = 0; index < rows * slices; ++index) seed = hash_of({row(index), bytes}, seed);
    return seed | 1;
  }

  std::uint64_t sample(std::uint64_t seed) const {
    const std::size_t total = bytes * rows * slices;
    if (total <= 2 * kSamples * kSampleBytes) return hash(seed);
    for (std::size_t index = 0; index <= kSamples; ++index) {
      const std::size_t at = index == kSamples ? total - kSampleBytes : total / kSamples * index;
      seed = hash_of({row(at / bytes) + at % bytes, std::min(kSampleBytes, bytes - at % bytes)}, seed);
    }
    return seed | 1;
  }
};

void hash_upload(const Movement& movement, Memory& target, record::Transfer& transfer) {
  Rows rows{static_cast<const char*>(movement.host), transfer.bytes, 1, 1, 0, 0};
  std::array<std::size_t, 5> place{movement.offset, transfer.bytes};
  if (movement.region != nullptr) {
    rows.rows = movement.region[1];
    rows.slices = movement.region[2];
    rows.bytes = transfer.bytes / (rows.rows * rows.slices);
    rows.row_pitch = movement.row_pitch != 0 ? movement.row_pitch : rows.bytes;
    rows.slice_pitch = movement.slice_pitch != 0 ? movement.slice_pitch : rows.row_pitch * rows.rows;
    // Its second coordinate counts layers.
    if (target.facts.image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && movement.slice_pitch != 0)
      rows.row_pitch = movement.slice_pitch;
    std::copy_n(movement.origin, 3, place.begin() + 2);
  }
  const std::uint64_t seed = hash_of({reinterpret_cast<const char*>(place.data()), sizeof place});
  transfer.place = seed;
  transfer.sample = rows.sample(seed);
  {
    const std::scoped_lock lock(state_mutex);
    auto& recent = target.recent_uploads;
    if (std::ranges::count(recent, transfer.sample) == 0) {
      std::shift_right(recent.begin(), recent.end(), 1);
      recent.front() = transfer.sample;
      return;
    }
  }
  transfer.contents = rows.hash(seed);
}

// The caller holds state_mutex.
void follow_mapping(const Call& call, const Movement& movement, Memory& memory, record::Transfer& transfer) {
  if (movement.kind == Map) {
    memory.mappings.push_back(
        {movement.svm ? movement.source : reinterpret_cast<void*>(call.result), transfer.bytes});
  } else if (const auto found = std::ranges::find(memory.mappings, movement.host, &Memory::Mapping::address);
             found != memory.mappings.end()) {
    transfer.bytes = found->bytes;
    memory.mappings.erase(found);
  }
}

}  // namespace

void record_transfer(Call& call, Enqueue& command, Movement movement) {
  if (command.queue == nullptr) return command.done();
  announce_memories();
  std::unique_lock lock(state_mutex);
  const auto find = [&](const void* place) {
    return movement.svm ? find_svm_locked(place) : Memories::all().find_locked(place);
  };
  const std::shared_ptr<Memory> source = find(movement.source);
  const std::shared_ptr<Memory> target = find(movement.target);
  if (movement.svm && movement.kind == Copy && (source == nullptr) != (target == nullptr)) {
    movement.kind = source == nullptr ? Write : Read;
    movement.host = movement.source;
    movement.offset = number_of(movement.target);
  }
  record::Transfer transfer{file->new_id(),
                            command.queue->id,
                            movement.kind,
                            movement.blocking,
                            movement.bytes,
                            source ? source->facts.id : 0,
                            target ? target->facts.id : 0};
  if (movement.region != nullptr) {
    const auto pixel = [](const std::shared_ptr<Memory>& memory) {
      return memory ? memory->facts.image.pixel_bytes : 0;
    };
    transfer.bytes = std::max({pixel(source), pixel(target), 1U}) * movement.region[0] * movement.region[1] *
                     movement.region[2];
  }
  if ((movement.kind == Map || movement.kind == Unmap) && source != nullptr)
    follow_mapping(call, movement, *source, transfer);
  lock.unlock();

  transfer.waits = command.users_waits();
  // Behind a wait list, the bytes may not be there yet.
  if (movement.kind == Write && target != nullptr && transfer.bytes > 0 &&
      (movement.blocking || transfer.waits.empty()))
    hash_upload(movement, *target, transfer);
  write_in_place(transfer);
  command.done(transfer.id);
  if (!movement.blocking) return;
  store_finished_snapshots();
  read_finished_times(*command.queue);
}

}  // namespace clscope::recorder
