#include "app/recorder/memories.h"

#include <map>

#include "app/recorder/queues.h"
#include "app/recorder/snapshots.h"
#include "app/recorder/stacks.h"

namespace clscope::recorder {
namespace {

constinit std::atomic<bool> any_unannounced = false;

// By address; guarded by state_mutex.
std::map<std::uint64_t, std::shared_ptr<Memory>>& allocations() {
  static auto* const by_address = new std::map<std::uint64_t, std::shared_ptr<Memory>>;
  return *by_address;
}

void announce(Memory& memory) {
  if (const std::scoped_lock lock(state_mutex); memory.released || std::exchange(memory.announced, true))
    return;
  write(memory.facts);
}

void created(Call& call, const void* handle, const std::shared_ptr<Memory>& memory) {
  record::Memory& facts = memory->facts;
  facts.id = call.command = file->new_id();
  facts.handle = number_of(handle);
  facts.time = call.recording ? call.started : file->now();
  facts.stack = call.stack = current_stack();
  Memories::all().add(handle, memory);
  if (call.recording) {
    announce_memories();
    announce(*memory);
  } else {
    any_unannounced = true;
  }
}

void released(Memory& memory) {
  // The program may now free the storage that a snapshot is still reading.
  if (memory.facts.kind == MemoryKind::Svm || (memory.facts.flags & CL_MEM_USE_HOST_PTR) != 0)
    await_snapshots_of(memory);
  {
    const std::scoped_lock lock(state_mutex);
    memory.released = true;
    if (!memory.announced) return;
  }
  if (may_record()) write(record::Release{memory.facts.id, file->now()});
}

ImageShape shape_of(cl_mem image, cl_mem_object_type type) {
  const auto info = driver_of(image).clGetImageInfo;
  const auto format = query<cl_image_format>(info, image, CL_IMAGE_FORMAT);
  const auto size = [&](cl_uint name) {
    return std::max<std::size_t>(query<std::size_t>(info, image, name), 1);
  };
  const bool layered = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return {type,
          format.image_channel_order,
          format.image_channel_data_type,
          static_cast<std::uint32_t>(size(CL_IMAGE_ELEMENT_SIZE)),
          size(CL_IMAGE_WIDTH),
          size(CL_IMAGE_HEIGHT),
          type == CL_MEM_OBJECT_IMAGE3D ? size(CL_IMAGE_DEPTH) : 1,
          layered ? size(CL_IMAGE_ARRAY_SIZE) : 1};
}

}  // namespace

std::shared_ptr<Memory> find_svm_locked(const void* address) {
  const auto after = allocations().upper_bound(number_of(address));
  if (after == allocations().begin()) return nullptr;
  const std::shared_ptr<Memory>& memory = std::prev(after)->second;
  return number_of(address) - memory->facts.handle < memory->facts.bytes ? memory : nullptr;
}

void announce_memories() {
  if (!any_unannounced.load(std::memory_order_relaxed) || !any_unannounced.exchange(false)) return;
  for (const auto& memory : Memories::all().list()) announce(*memory);
}

void adopt_memory(Call& call, cl_mem handle) {
  const auto info = driver_of(handle).clGetMemObjectInfo;
  const auto memory = std::make_shared<Memory>();
  record::Memory& facts = memory->facts;
  const auto type = query<cl_mem_object_type>(info, handle, CL_MEM_TYPE);
  facts.bytes = query<std::size_t>(info, handle, CL_MEM_SIZE);
  facts.flags = query<cl_mem_flags>(info, handle, CL_MEM_FLAGS);
  if (const auto parent = Memories::all().find(query<cl_mem>(info, handle, CL_MEM_ASSOCIATED_MEMOBJECT))) {
    facts.parent = parent->facts.id;
    facts.offset = query<std::size_t>(info, handle, CL_MEM_OFFSET);
  }
  if (type == CL_MEM_OBJECT_BUFFER) {
    facts.kind = facts.parent != 0 ? MemoryKind::SubBuffer : MemoryKind::Buffer;
  } else if (type == CL_MEM_OBJECT_PIPE) {
    facts.kind = MemoryKind::Pipe;
  } else {
    facts.kind = MemoryKind::Image;
    const ImageShape& shape = facts.image = shape_of(handle, type);
    facts.bytes = shape.pixel_bytes * shape.width * shape.height * shape.depth * shape.layers;
  }
  created(call, handle, memory);
}

cl_int release_memory(Call& call, CLSCOPE_REAL(clReleaseMemObject) real, cl_mem handle) {
  if (const auto memory = Memories::all().release(handle)) released(*memory);
  return call.forward(real, handle);
}

cl_int object_info(Call& call, CLSCOPE_REAL(clGetMemObjectInfo) real, cl_mem handle, cl_uint name,
                   std::size_t room, void* value, std::size_t* needed) {
  if (name == CL_MEM_REFERENCE_COUNT) let_go_of_finished_work();
  return call.forward(real, handle, name, room, value, needed);
}

void* allocate_svm(Call& call, CLSCOPE_REAL(clSVMAlloc) real, cl_context context, cl_svm_mem_flags flags,
                   std::size_t bytes, unsigned alignment) {
  void* address = call.forward(real, context, flags, bytes, alignment);
  if (address == nullptr) {
    call.status = CL_MEM_OBJECT_ALLOCATION_FAILURE;  // the function has no status of its own
    return nullptr;
  }
  const auto memory =
      std::make_shared<Memory>(Memory{{.kind = MemoryKind::Svm, .bytes = bytes, .flags = flags}});
  created(call, address, memory);
  const std::scoped_lock lock(state_mutex);
  allocations()[number_of(address)] = memory;
  return address;
}

void forget_svm(const void* address) {
  if (const std::scoped_lock lock(state_mutex); allocations().erase(number_of(address)) == 0) return;
  if (const auto memory = Memories::all().release(address)) released(*memory);
}

void free_svm(Call& call, CLSCOPE_REAL(clSVMFree) real, cl_context context, void* address) {
  forget_svm(address);
  call.forward(real, context, address);
}

void adopt_sampler(cl_sampler handle) {
  const auto setting = [&](cl_uint name) {
    return query<cl_uint>(driver_of(handle).clGetSamplerInfo, handle, name);
  };
  Objects<Sampler>::all().add(
      handle, std::make_shared<Sampler>(
                  Sampler{{setting(CL_SAMPLER_NORMALIZED_COORDS), setting(CL_SAMPLER_ADDRESSING_MODE),
                           setting(CL_SAMPLER_FILTER_MODE)}}));
}

}  // namespace clscope::recorder
