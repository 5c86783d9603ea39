#include "engine/query/place/lookup_arena.h"

#include <fmt/format.h>

#include <algorithm>

namespace clscope::query {
namespace {

constexpr std::uint64_t kValueBytes = sizeof(std::int64_t);
constexpr std::uint64_t kSpareBytes = 256 << 10;

}  // namespace

void LookupArena::clear() {
  buffer_ = {};
  held_.clear();
  used_ = 0;
}

const LookupArena::Held* LookupArena::find(const LookupPtr& lookup) const {
  const auto found = std::find_if(held_.begin(), held_.end(),
                                  [&](const Held& held) { return held.lookup.lock() == lookup; });
  return found == held_.end() ? nullptr : &*found;
}

std::uint64_t LookupArena::missing_values(const RowProgram& program) const {
  std::uint64_t values = 0;
  for (const auto& [constant, lookup] : program.lookups)
    values += find(lookup) == nullptr ? lookup->values.size() : 0;
  return values;
}

std::vector<std::int64_t> LookupArena::constants_of(const RowProgram& program) {
  std::erase_if(held_, [](const Held& held) { return held.lookup.expired(); });
  if ((used_ + missing_values(program) + 1) * kValueBytes > buffer_.bytes()) {
    clear();
    const std::uint64_t bytes = missing_values(program) * kValueBytes;
    if (bytes >= largest_buffer_) {
      throw Error(fmt::format("this query's joined columns take {} MiB, more than one buffer of {} holds",
                              bytes >> 20, context_.device_name()));
    }
    buffer_ = Buffer(context_, std::min(bytes + bytes / 2 + kSpareBytes, largest_buffer_), CL_MEM_READ_ONLY);
  }
  std::vector<std::int64_t> constants = program.constants;
  for (const auto& [constant, lookup] : program.lookups) {
    if (find(lookup) == nullptr) {
      queue_.write(buffer_, used_ * kValueBytes, lookup->values.size() * kValueBytes, lookup->values.data());
      held_.push_back({lookup, used_});
      used_ += lookup->values.size();
    }
    constants[constant] = static_cast<std::int64_t>(find(lookup)->place);
  }
  return constants;
}

}  // namespace clscope::query
