#include "engine/child/kernel_task.h"

#include <cstdio>

#include "engine/child/device_run.h"
#include "engine/child/filler_parameter.h"
#include "engine/child/outline_build.h"
#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "engine/system/messages.h"

namespace clscope {
namespace {

// Standard output stays with the parent, so what a kernel printed arrives even if it then crashes.
void serve(ParentLink& parent) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  auto order = expect<BuildOrder>(parent.receive());
  Console console(0);
  console.add_listener([&parent](const ConsoleLine& line) { parent.send(encode(Logged{line})); });
  const Context context(open_device(DeviceAddress::parse(order.device_address)), &console);
  ProgramCache cache(&console);
  if (context.has_extension("cl_nv_device_attribute_query")) {
    order.program.source = with_filler_parameters(order.program.source);
  }

  std::shared_ptr<const Program> program;
  try {
    program = cache.get(context, order.program);
  } catch (const BuildError& error) {
    const std::string message = error.what();
    parent.send(encode(CacheActivity{cache.take_activity()}));
    parent.send(encode(Refusal{message.substr(0, message.find('\n')), error.log()}));
    return;
  }
  const ProgramOutline outline = outline_build(context, cache, order.program, *program);
  parent.send(encode(CacheActivity{cache.take_activity()}));
  parent.send(encode(Built{outline}));

  std::vector<Argument> arguments;
  for (Message message = parent.receive(); message.kind != Finish::kKind; message = parent.receive()) {
    if (auto given = decode<Arguments>(message)) {
      arguments = std::move(given->values);
      continue;
    }
    const RunReply reply =
        run_on_device(context, cache, *program, expect<RunOrder>(message), arguments,
                      [&parent](const auto& addresses) { parent.send(encode(Launched{addresses})); });
    console.end_streams();
    parent.send(encode(reply));
  }
  arguments.clear();
  cache.store_pending();
  parent.send(encode(CacheActivity{cache.take_activity()}));
}

}  // namespace

ChildTask kernel_task() { return {kKernelTask, serve}; }

}  // namespace clscope
