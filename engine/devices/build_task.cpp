#include "engine/devices/build_task.h"

#include <array>

#include "engine/devices/device_directory.h"
#include "engine/devices/drivers/opened_devices.h"
#include "engine/system/process/messages.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

constexpr std::string_view kTask = "build";

struct Order {
  static constexpr std::string_view kKind = "order";
  std::string device_address;
  ProgramSource source;
  FirstLaunch launch;
};
void serialize(auto& archive, Order& order) {
  archive(order.device_address, order.source.routine, order.source.precision, order.source.source,
          order.source.options, order.launch.kernel, order.launch.arguments, order.launch.group_size);
}

struct BuiltInChild {
  static constexpr std::string_view kKind = "stored";
  std::string activity;
};
void serialize(auto& archive, BuiltInChild& stored) { archive(stored.activity); }

void serve(ParentLink& parent) {
  const auto order = expect<Order>(parent.receive());
  const Context context(open_device(DeviceAddress::parse(order.device_address)));
  ProgramCache cache;
  const std::shared_ptr<const Program> program = cache.get(context, order.source);
  // Where the group is too large for it, the parent learns that from the cache.
  if (program->kernel(order.launch.kernel).signature().work_group_size >= order.launch.group_size)
    primed_kernel(context, *program, order.launch);
  cache.store_pending();
  parent.send(encode(BuiltInChild{cache.take_activity()}));
}

}  // namespace

Kernel primed_kernel(const Context& context, const Program& program, const FirstLaunch& launch) {
  Kernel kernel = program.kernel(launch.kernel);
  std::array<std::uint32_t, 64> zeros{};
  const Buffer empty(context, sizeof zeros, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, zeros.data());
  for (cl_uint i = 0; i < launch.arguments.size(); ++i) {
    if (launch.arguments[i] == 'b') kernel.set(i, empty);
    if (launch.arguments[i] == 'l') kernel.set(i, LocalBytes{sizeof(cl_ulong)});
    if (is_digit(launch.arguments[i]))
      kernel.set_bytes(i, zeros.data(), (launch.arguments[i] - '0') * sizeof(cl_uint));
  }
  Queue queue(context);
  queue.launch(kernel, {launch.group_size}, {launch.group_size});
  queue.finish();
  return kernel;
}

void build_in_child(ProgramCache& cache, const Context& context, const ProgramSource& source,
                    const FirstLaunch& launch, const Progress& progress) {
  const auto variables = cache.child_environment();
  ChildProcess child({.task = std::string(kTask), .environment = {variables.begin(), variables.end()}});
  child.send(encode(Order{address_of(context.device()).text(), source, launch}));
  const auto take = [&](const Message& message) {
    cache.merge_activity(expect<BuiltInChild>(message).activity);
  };
  const ChildEnd end = child.wait({.on_message = take}, progress);
  progress.throw_if_cancelled();
  if (!end.succeeded()) throw Error(end.failure.empty() ? "the compiler " + end.description() : end.failure);
}

ChildTask build_task() { return {kTask, serve}; }

}  // namespace clscope
