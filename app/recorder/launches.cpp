#include "app/recorder/launches.h"

#include "app/recorder/commands.h"
#include "app/recorder/replacements.h"
#include "app/recorder/snapshots.h"

namespace clscope::recorder {
namespace {

Sizes sizes_of(const std::size_t* values, cl_uint dimensions) {
  Sizes sizes{};
  if (values != nullptr && dimensions <= sizes.size()) std::copy_n(values, dimensions, sizes.begin());
  return sizes;
}

// One launch on its way to the driver. Each try is written first, and the last one counts.
class Launcher {
 public:
  Launcher(Call& call, Enqueue& command, cl_command_queue queue, record::Launch facts)
      : call_(call), command_(command), queue_(queue), facts_(std::move(facts)) {}

  // `forward` calls the driver as the program did, with the command's wait list and event.
  cl_int launch(cl_kernel handle, auto forward) {
    const bool replaces = file->header().replaces_kernels != 0;
    const auto kernel = command_.queue == nullptr && !replaces ? nullptr : Kernels::all().find(handle);
    if (kernel == nullptr || queue_ == nullptr || (command_.count > 0 && command_.waits == nullptr)) {
      if (forward() == CL_SUCCESS) command_.done();
      return call_.status;
    }
    if (const auto queue = replaces ? find_queue(queue_) : nullptr)
      substitute_ = find_substitute(*kernel, *queue, facts_);
    if (command_.queue == nullptr) {
      if (!try_substitute() && forward() != CL_SUCCESS) return call_.status;
      command_.done();
      return CL_SUCCESS;
    }

    facts_.id = call_.command = file->new_id();
    facts_.queue = command_.queue->id;
    facts_.kernel = kernel->facts.id;
    facts_.arguments = prepare_launch(*kernel, command_.queue->device);
    facts_.waits = command_.users_waits();
    command_.need_times();
    SnapshotTaker snapshot(*kernel, facts_.id, command_);
    const bool replaced = try_substitute();
    if (!replaced) write_in_place(facts_);
    if (!replaced && forward() != CL_SUCCESS) return call_.status;
    if (replaced || !substitute_.refusal.empty()) write(record::Replacement{facts_.id, substitute_.refusal});
    snapshot.read_afterwards();
    command_.done(facts_.id);
    snapshot.finish();
    return CL_SUCCESS;
  }

 private:
  bool try_substitute() {
    if (substitute_.kernel == nullptr) return false;
    record::Launch facts = facts_;
    facts.kernel = substitute_.id;
    facts.global = substitute_.global;
    facts.local = substitute_.local;
    if (facts.id != 0) write_in_place(facts);
    const auto given = [](const Sizes& sizes) { return sizes == Sizes{} ? nullptr : sizes.data(); };
    if (call_.forward(driver_of(queue_).clEnqueueNDRangeKernel, queue_, substitute_.kernel, facts.dimensions,
                      given(facts.offset), given(facts.global), given(facts.local), command_.count,
                      command_.waits, command_.event) == CL_SUCCESS)
      return true;
    substitute_.refusal =
        "the driver refused the replacement's launch with status " + std::to_string(call_.status);
    return false;
  }

  Call& call_;
  Enqueue& command_;
  cl_command_queue queue_;
  record::Launch facts_;
  Substitute substitute_;
};

}  // namespace

cl_int launch_range(Call& call, CLSCOPE_REAL(clEnqueueNDRangeKernel) real, cl_command_queue queue,
                    cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                    const std::size_t* global, const std::size_t* local, cl_uint count, const cl_event* waits,
                    cl_event* event) {
  Enqueue command(call, queue, count, waits, event);
  return Launcher(call, command, queue,
                  {.dimensions = dimensions,
                   .global = sizes_of(global, dimensions),
                   .local = sizes_of(local, dimensions),
                   .offset = sizes_of(offset, dimensions)})
      .launch(kernel, [&] {
        return call.forward(real, queue, kernel, dimensions, offset, global, local, command.count,
                            command.waits, command.event);
      });
}

cl_int launch_task(Call& call, CLSCOPE_REAL(clEnqueueTask) real, cl_command_queue queue, cl_kernel kernel,
                   cl_uint count, const cl_event* waits, cl_event* event) {
  Enqueue command(call, queue, count, waits, event);
  return Launcher(call, command, queue, {.dimensions = 1, .global = {1}, .local = {1}}).launch(kernel, [&] {
    return call.forward(real, queue, kernel, command.count, command.waits, command.event);
  });
}

}  // namespace clscope::recorder
