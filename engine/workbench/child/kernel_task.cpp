#include "engine/workbench/child/kernel_task.h"

#include <cstdio>

#include "engine/devices/device_directory.h"
#include "engine/opencl/handles.h"
#include "engine/system/packing.h"
#include "engine/workbench/child/device_run.h"
#include "engine/workbench/child/filler_parameter.h"
#include "engine/workbench/child/outline_build.h"

namespace clscope {
namespace {

// Standard output stays with the parent, so what a kernel printed arrives even if it then crashes.
void serve(ParentLink& parent) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  auto order = unpack<BuildOrder>(parent.receive().body);
  Console console(0);
  console.add_listener([&parent](const ConsoleLine& line) { parent.send("line", pack(line)); });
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
    parent.send("cache", cache.take_activity());
    parent.send("refused", pack(Refusal{message.substr(0, message.find('\n')), error.log()}));
    return;
  }
  const ProgramOutline outline = outline_build(context, cache, order.program, *program);
  parent.send("cache", cache.take_activity());
  parent.send("built", pack(outline));

  std::vector<Argument> arguments;
  for (Message message = parent.receive(); message.kind != "finish"; message = parent.receive()) {
    if (message.kind == "arguments") {
      arguments = unpack<std::vector<Argument>>(message.body);
      continue;
    }
    const RunReply reply =
        run_on_device(context, cache, *program, unpack<RunOrder>(message.body), arguments,
                      [&parent](const auto& addresses) { parent.send("launched", pack(addresses)); });
    console.end_streams();
    parent.send("ran", pack(reply));
  }
  arguments.clear();
  cache.store_pending();
  parent.send("cache", cache.take_activity());
}

}  // namespace

ChildTask kernel_task() { return {kKernelTask, serve}; }

}  // namespace clscope
