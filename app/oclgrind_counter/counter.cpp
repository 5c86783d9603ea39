// A plugin for Oclgrind that counts each instruction's bytes and operations, for Profile.
#include <llvm-c/Core.h>
#include <oclgrind/Context.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <fstream>
#include <mutex>
#include <unordered_map>

#include "app/oclgrind_counter/access_pattern.h"
#include "app/oclgrind_counter/instruction_cost.h"

namespace clscope {
namespace {

using oclgrind::Memory;
using oclgrind::WorkGroup;
using oclgrind::WorkItem;

struct Site {
  std::uint64_t executions = 0;
  WorkCounts moved;
  AccessPattern pattern;
};

// By instruction; a work-group's own copies have none.
using Sites = std::unordered_map<const llvm::Instruction*, Site>;

// A work-group stays on one thread.
thread_local Sites group_sites;

void note_access(const Memory* memory, const WorkItem* item, double WorkCounts::*way, std::size_t address,
                 std::size_t bytes) {
  const unsigned space = memory->getAddressSpace();
  if (space == oclgrind::AddrSpacePrivate) return;
  Site& site = group_sites[item != nullptr ? item->getCurrentInstruction() : nullptr];
  site.moved.*(space == oclgrind::AddrSpaceLocal ? &WorkCounts::local_bytes : way) +=
      static_cast<double>(bytes);
  if (space == oclgrind::AddrSpaceLocal || item == nullptr) return;
  const oclgrind::Size3 id = item->getLocalID();
  const oclgrind::Size3 size = item->getWorkGroup()->getGroupSize();
  const std::size_t place = id.x + size.x * (id.y + size.y * id.z);
  if (place < AccessPattern::kItems) site.pattern.note(place, address, bytes);
}

SiteCounts counts_of(const llvm::Instruction* instruction, const Site& site) {
  SiteCounts counts{.counts = site.moved};
  if (instruction == nullptr) return counts;
  auto* value = reinterpret_cast<LLVMValueRef>(const_cast<llvm::Instruction*>(instruction));
  if (counts.counts.bytes_read > 0 && reads_constant_memory(value)) counts.counts.bytes_read = 0;
  // A built-in function, such as read_imagef, makes several accesses that say nothing of the source's.
  if (counts.counts.bytes() > 0 && LLVMIsACallInst(value) == nullptr) site.pattern.judge(counts);
  counts.counts.add(cost_of(value), static_cast<double>(site.executions));
  unsigned length = 0;
  if (const char* file = LLVMGetDebugLocFilename(value, &length)) counts.file.assign(file, length);
  counts.line = static_cast<int>(LLVMGetDebugLocLine(value));
  return counts;
}

class Counter : public oclgrind::Plugin {
 public:
  using Plugin::Plugin;

  void instructionExecuted(const WorkItem* /*item*/, const llvm::Instruction* instruction,
                           const oclgrind::TypedValue& /*result*/) override {
    ++group_sites[instruction].executions;
  }
  void memoryLoad(const Memory* memory, const WorkItem* item, size_t address, size_t bytes) override {
    note_access(memory, item, &WorkCounts::bytes_read, address, bytes);
  }
  void memoryLoad(const Memory* memory, const WorkGroup* /*group*/, size_t address, size_t bytes) override {
    note_access(memory, nullptr, &WorkCounts::bytes_read, address, bytes);
  }
  void memoryStore(const Memory* memory, const WorkItem* item, size_t address, size_t bytes,
                   const uint8_t* /*data*/) override {
    note_access(memory, item, &WorkCounts::bytes_written, address, bytes);
  }
  void memoryStore(const Memory* memory, const WorkGroup* /*group*/, size_t address, size_t bytes,
                   const uint8_t* /*data*/) override {
    note_access(memory, nullptr, &WorkCounts::bytes_written, address, bytes);
  }
  void memoryAtomicLoad(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp /*op*/, size_t address,
                        size_t bytes) override {
    note_access(memory, item, &WorkCounts::bytes_read, address, bytes);
  }
  void memoryAtomicStore(const Memory* memory, const WorkItem* item, oclgrind::AtomicOp /*op*/,
                         size_t address, size_t bytes) override {
    note_access(memory, item, &WorkCounts::bytes_written, address, bytes);
  }

  void workGroupComplete(const WorkGroup* group) override {
    const oclgrind::Size3 size = group->getGroupSize();
    const std::lock_guard lock(mutex_);
    for (const auto& [instruction, site] : group_sites) {
      Site& all = sites_[instruction];
      all.executions += site.executions;
      all.moved.add(site.moved);
      all.pattern.add(site.pattern, size.x > 1 ? size.x : size.y > 1 ? size.y : size.z);
    }
    group_sites.clear();
  }

  void kernelEnd(const oclgrind::KernelInvocation* /*invocation*/) override {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing in the child sets a variable by now
    if (const char* name = std::getenv(kCountsVariable)) {
      std::ofstream file(name);
      for (const auto& [instruction, site] : sites_) file << counts_of(instruction, site);
    }
    sites_.clear();
  }

 private:
  std::mutex mutex_;
  Sites sites_;
};

}  // namespace
}  // namespace clscope

// Oclgrind calls it by this name, for each context. The plugin lasts as long as the process.
extern "C" bool initializePlugins(oclgrind::Context* context) {  // NOLINT(readability-identifier-naming)
  context->registerPlugin(new clscope::Counter(context));
  return true;
}
