// clscope-child: where drivers are probed and users' kernels are built and run. It links the core library
// alone, so that it starts quickly and few libraries stand in a driver's way.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "engine/child/kernel_task.h"
#include "engine/child/listing_task.h"
#include "engine/child/needs_task.h"
#include "engine/child/printed_pieces.h"
#include "engine/child/probe_task.h"
#include "engine/child/store_task.h"
#include "engine/devices/build_task.h"
#include "engine/system/process/foreign_program.h"

// Drivers call this in place of the C library's; see printed_pieces.h.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t write(int descriptor, const void* bytes, std::size_t count) {
  if (descriptor == STDOUT_FILENO) clscope::note_printed_piece(count);
  return syscall(SYS_write, descriptor, bytes, count);
}

int main(int argc, char** argv) {
  const std::array tasks{clscope::probe_task(),   clscope::kernel_task(), clscope::store_task(),
                         clscope::listing_task(), clscope::build_task(),  clscope::foreign_program_task(),
                         clscope::needs_task()};
  clscope::serve_child_task(argc, argv, tasks);
  std::fputs("clscope-child works for clscope and clscope-cli, which start it themselves.\n", stderr);
  return 2;
}
