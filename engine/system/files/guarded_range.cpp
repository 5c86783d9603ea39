#include "engine/system/files/guarded_range.h"

#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <mutex>

namespace clscope {
namespace {

std::mutex changing;
std::atomic<GuardedRange*> ranges = nullptr;
struct sigaction previous_action;
std::uintptr_t known_page_bytes = 0;

void on_bus_error(int signal, siginfo_t* info, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  for (GuardedRange* range = ranges; range != nullptr && info->si_code > 0; range = range->next) {
    const std::uintptr_t end = range->end;
    if (address >= end || address < range->first) continue;
    range->faulted = true;
    const std::uintptr_t into_page = address % known_page_bytes;
    if (mmap(static_cast<char*>(info->si_addr) - into_page, end - address + into_page, PROT_READ,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
      return;
  }
  sigaction(signal, &previous_action, nullptr);
  raise(signal);
}

void install_handler() {
  known_page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  struct sigaction action {};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, &previous_action);
}

}  // namespace

GuardedRange& GuardedRange::start(std::string_view mapping) {
  const std::scoped_lock lock(changing);
  if (ranges == nullptr) install_handler();
  GuardedRange* range = ranges;
  while (range != nullptr && range->end != 0) range = range->next;
  if (range == nullptr) ranges = range = new GuardedRange{.next = ranges};
  range->faulted = false;
  range->first = reinterpret_cast<std::uintptr_t>(mapping.data());
  range->end = range->first + mapping.size();
  return *range;
}

void GuardedRange::stop() {
  const std::scoped_lock lock(changing);
  end = 0;
}

}  // namespace clscope
