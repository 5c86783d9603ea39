// One device's query kernels: the small fixed set, and those fused for one shape of query.
// Every use goes through the program cache.
#pragma once

#include <future>
#include <map>

#include "engine/cache/program_cache.h"
#include "engine/opencl/handles.h"
#include "engine/query/launch/assembly.h"
#include "engine/query/place/device_traits.h"

namespace clscope::query {

enum class Fusing : std::uint8_t { No, IfBuilt, InBackground, Now };

struct ChosenKernel {
  Kernel kernel;
  std::string routine;
  std::uint32_t group_size = 1;
};

class KernelSet {
 public:
  KernelSet(ProgramCache& cache, const Context& context, const DeviceTraits& traits);
  ~KernelSet();
  KernelSet(const KernelSet&) = delete;
  KernelSet& operator=(const KernelSet&) = delete;

  ChosenKernel select(bool trace);
  ChosenKernel tally(const std::string& name);
  ChosenKernel aggregate(const RowProgram& program, const Assembly& assembly, Fusing fusing);
  ChosenKernel project(const RowProgram& program, const Assembly& assembly);

  // Has a child process build the fused kernel that was last missed.
  void start_background_build();

  // Spent so far on waiting for builds.
  double build_milliseconds() const { return build_milliseconds_; }

 private:
  struct Entry {
    ProgramSource source;
    std::shared_ptr<const Program> program;
    std::map<std::string, Kernel> kernels;
    std::uint32_t group_size = 1;
    std::string options;  // but for the size of a group
    bool tried = false;   // in the background; a failure, or a cache that keeps nothing, is not tried again
  };

  struct Capacity {
    int registers = 0;
    int bundles = 0;
    int key_words = 0;
  };

  Entry& entry(const std::string& routine, const std::string& options, const std::string& macros = "");
  static void set_group_size(Entry& entry, std::uint32_t size);
  Entry& row_entry(const std::string& routine, Capacity capacity, const std::string& macros = "");
  static Capacity capacity_for(const RowProgram& program, const Assembly& assembly);
  ChosenKernel kernel_of(Entry& entry, const std::string& name, bool may_compile = true);
  void collect_background_build();

  ProgramCache& cache_;
  Context context_;
  DeviceTraits traits_;
  std::map<std::string, Entry> entries_;
  Entry* missed_ = nullptr;
  Entry* building_ = nullptr;
  double build_milliseconds_ = 0;
  Progress background_progress_;
  std::future<void> background_;  // last, so that it is waited for first
};

}  // namespace clscope::query
