#include "app/recorder/stacks.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <climits>
#include <span>
#include <unordered_map>

namespace clscope::recorder {
namespace {

constexpr int kMostFrames = 16;
constexpr std::size_t kKeptFrames = 8;

std::string program_path() {
  std::string path(PATH_MAX, '\0');
  path.resize(
      static_cast<std::size_t>(std::max<ssize_t>(readlink("/proc/self/exe", path.data(), path.size()), 0)));
  return path;
}

std::vector<Frame> describe(std::span<void* const> addresses) {
  Dl_info own{};
  dladdr(&file, &own);
  std::vector<Frame> frames;
  for (void* address : addresses) {
    Dl_info found{};
    link_map* object = nullptr;
    if (dladdr1(address, &found, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) continue;
    const std::string_view module = object->l_name;
    if (found.dli_fbase == own.dli_fbase || (frames.empty() && module.find("/libOpenCL") != module.npos))
      continue;
    frames.push_back({module.empty() ? program_path() : std::string(module),
                      reinterpret_cast<std::uintptr_t>(address) - object->l_addr,
                      found.dli_sname == nullptr ? "" : found.dli_sname});
    if (frames.size() == kKeptFrames) break;
  }
  return frames;
}

}  // namespace

Id current_stack() {
  static auto* const known = new std::unordered_map<std::uint64_t, Id>;
  if (!may_record()) return 0;
  std::array<void*, kMostFrames> addresses{};
  const auto count = static_cast<std::size_t>(backtrace(addresses.data(), kMostFrames));
  const std::uint64_t hash =
      hash_of({reinterpret_cast<const char*>(addresses.data()), count * sizeof(void*)});
  Id id = 0;
  {
    const std::scoped_lock lock(state_mutex);
    Id& entry = (*known)[hash];
    if (entry != 0) return entry;
    id = entry = file->new_id();
  }
  write(record::Stack{id, describe({addresses.data(), count})});
  return id;
}

}  // namespace clscope::recorder
