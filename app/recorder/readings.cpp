#include "app/recorder/readings.h"

namespace clscope::recorder {
namespace {

std::array<std::size_t, 3> region_of(const ImageShape& image) {
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {image.width, image.layers, 1};
  return {image.width, image.height, image.depth * image.layers};
}

cl_event enqueue_read(const Queue& queue, const Memory& memory, char* bytes,
                      std::span<const cl_event> waits) {
  const cl_icd_dispatch& real = driver_of(queue.handle);
  const record::Memory& facts = memory.facts;
  const auto count = static_cast<cl_uint>(waits.size());
  const cl_event* list = waits.empty() ? nullptr : waits.data();
  const std::array<std::size_t, 3> origin{}, region = region_of(facts.image);
  const bool is_image = facts.kind == MemoryKind::Image;
  cl_event done = nullptr;
  if (facts.kind == MemoryKind::Svm) {
    real.clEnqueueSVMMemcpy(queue.handle, CL_FALSE, bytes, reinterpret_cast<void*>(facts.handle), facts.bytes,
                            count, list, &done);
  } else if ((facts.flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
    cl_mem copy = real.clCreateBuffer(queue.context, CL_MEM_READ_WRITE, facts.bytes, nullptr, nullptr);
    if (copy == nullptr) return nullptr;
    cl_event copied = nullptr;
    if (is_image) {
      real.clEnqueueCopyImageToBuffer(queue.handle, memory.handle(), copy, origin.data(), region.data(), 0,
                                      count, list, &copied);
    } else {
      real.clEnqueueCopyBuffer(queue.handle, memory.handle(), copy, 0, 0, facts.bytes, count, list, &copied);
    }
    if (copied != nullptr) {
      real.clEnqueueReadBuffer(queue.handle, copy, CL_FALSE, 0, facts.bytes, bytes, 1, &copied, &done);
      driver_of(copied).clReleaseEvent(copied);
    }
    driver_of(copy).clReleaseMemObject(copy);
  } else if (is_image) {
    real.clEnqueueReadImage(queue.handle, memory.handle(), CL_FALSE, origin.data(), region.data(), 0, 0,
                            bytes, count, list, &done);
  } else {
    real.clEnqueueReadBuffer(queue.handle, memory.handle(), CL_FALSE, 0, facts.bytes, bytes, count, list,
                             &done);
  }
  return done;
}

cl_int state_of(cl_event event) {
  return query<cl_int>(driver_of(event).clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

int references_of(cl_event event) {
  return query<int>(driver_of(event).clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT);
}

}  // namespace

Readings::Readings(Id launch, bool after, std::shared_ptr<Queue> queue,
                   const std::vector<std::shared_ptr<Memory>>& memories, std::span<const cl_event> waits)
    : launch(launch), after(after), queue(std::move(queue)) {
  // All that can throw comes before the driver has an address to write to.
  for (const auto& memory : memories)
    reads.push_back(
        {memory, std::make_unique_for_overwrite<char[]>(memory->facts.bytes)});  // NOLINT(*-avoid-c-arrays)
  for (cl_event event : waits) {
    if (event != nullptr) added_references.emplace_back(event, references_of(event));
  }
  for (Reading& read : reads) read.done = enqueue_read(*this->queue, *read.memory, read.bytes.get(), waits);
  for (auto& [event, count] : added_references) count = references_of(event) - count;
  complete = std::erase_if(reads, [](const Reading& read) { return read.done == nullptr; }) == 0;
}

Readings::~Readings() {
  for (const Reading& read : reads) {
    if (!queue->timed) {
      driver_of(read.done).clReleaseEvent(read.done);
      continue;
    }
    const Id id = file->new_id();
    write(record::Transfer{id, queue->id, TransferKind::Snapshot, false, read.memory->facts.bytes,
                           read.memory->facts.id});
    read_times({read.done, id});
  }
}

bool Readings::have_finished() const {
  return std::ranges::all_of(reads, [](const Reading& read) { return state_of(read.done) <= CL_COMPLETE; });
}

void Readings::store() const {
  record::Snapshot snapshot{launch, after};
  if (!complete) snapshot.failure = "the driver refused to read its memory";
  for (const Reading& read : reads) {
    if (state_of(read.done) != CL_COMPLETE)
      snapshot.failure = "its memory could not be read, as a command failed";
    StoredBlob stored;
    if (snapshot.failure.empty()) stored = store_blob({read.bytes.get(), read.memory->facts.bytes});
    if (snapshot.failure.empty() && !stored.digest) snapshot.failure = "its memory did not fit in the file";
    if (!stored.is_new)
      std::atomic_ref(file->header().snapshot_bytes_left) +=
          static_cast<std::int64_t>(read.memory->facts.bytes);
    snapshot.parts.push_back({read.memory->facts.id, stored.digest});
  }
  write_in_place(snapshot);
}

}  // namespace clscope::recorder
