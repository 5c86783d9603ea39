#include "engine/query/launch/kernel_set.h"

#include <fmt/format.h>

#include <bit>

#include "engine/devices/build_task.h"
#include "engine/job/stopwatch.h"
#include "engine/opencl/embedded_files.h"
#include "engine/query/launch/fusion.h"

namespace clscope::query {
namespace {

constexpr std::size_t kMostPrograms = 64;
constexpr std::size_t kMostFusedInstructions = 1000;
constexpr std::string_view kFused = "aggregate-fused";
constexpr std::string_view kTraceOption = " -DTRACE";

std::string kernel_file(std::string_view name) {
  return std::string(embedded_file(fmt::format("kernels/{}.cl", name))) + '\n';
}

std::string source_of(const std::string& routine, bool traces) {
  if (routine == "select")
    return kernel_file("planes") + kernel_file("range") + (traces ? kernel_file("trace") : "") +
           kernel_file("select");
  if (routine == "tally") return kernel_file("planes") + kernel_file("tally") + kernel_file("bins");
  const bool projects = routine == "project";
  return kernel_file("planes") +
         operation_macros(projects ? OperationKind::Emit : OperationKind::Accumulate) +
         kernel_file("arithmetic") + kernel_file("row_program") + kernel_file("bundles") +
         (projects ? kernel_file("project") : kernel_file("accumulate") + kernel_file("aggregate"));
}

FirstLaunch first_launch(const std::string& kernel, std::uint32_t group_size) {
  const auto with = [&](std::size_t task_bytes, std::string_view rest) {
    constexpr std::size_t kWord = sizeof(std::uint32_t);
    return FirstLaunch{
        kernel, fmt::format("{}bb{}{}", sizeof(device::Batch) / kWord, task_bytes / kWord, rest), group_size};
  };
  if (kernel == "select_rows") return with(sizeof(device::SelectTask), "bbb");
  if (kernel == "aggregate") return with(sizeof(device::AggregateTask), "bbbblb");
  return with(kernel == "project" ? sizeof(device::ProjectTask) : sizeof(device::TallyTask), "bb");
}

}  // namespace

KernelSet::KernelSet(ProgramCache& cache, const Context& context, const DeviceTraits& traits)
    : cache_(cache), context_(context), traits_(traits) {}

KernelSet::~KernelSet() { background_progress_.cancel(); }

KernelSet::Entry& KernelSet::entry(const std::string& routine, const std::string& options,
                                   const std::string& macros) {
  if (entries_.size() > kMostPrograms) {
    std::erase_if(entries_, [&](const auto& known) { return &known.second != building_; });
    missed_ = nullptr;
  }
  const auto [known, is_new] = entries_.try_emplace(routine + options + macros);
  if (is_new) {
    Entry& made = known->second;
    made.source = {
        .routine = routine,
        .precision = routine == "select" || routine == "tally" ? "u32" : "i64",
        .source = macros + kernel_file("layouts") + source_of(routine, options.ends_with(kTraceOption))};
    if (traits_.cpu_form) made.options = fmt::format(" -DCPU_FORM -DVECTOR_LONGS={}", traits_.vector_longs);
    // Oclgrind cannot run all that its own optimiser makes, such as llvm.fshl.
    if (traits_.is_simulator) made.options += " -DSIMULATOR -cl-opt-disable";
    made.options += options;
    set_group_size(made, routine == "select" ? traits_.select_group_size() : traits_.group_size);
  }
  return known->second;
}

void KernelSet::set_group_size(Entry& entry, std::uint32_t size) {
  entry.group_size = size;
  entry.source.options = fmt::format("-DGROUP_SIZE={}{}", size, entry.options);
}

KernelSet::Entry& KernelSet::row_entry(const std::string& routine, Capacity capacity,
                                       const std::string& macros) {
  return entry(routine,
               fmt::format(" -DREGISTERS={} -DBUNDLES={} -DKEY_WORDS={}{}", capacity.registers,
                           capacity.bundles, capacity.key_words, traits_.has_fp64 ? " -DHAS_FP64" : ""),
               macros);
}

// A GPU reserves private memory for every thread, so the usual kernel is the small one.
KernelSet::Capacity KernelSet::capacity_for(const RowProgram& program, const Assembly& assembly) {
  for (const Capacity capacity : {Capacity{64, 16, 16}, Capacity{512, 128, 128}}) {
    if (assembly.registers <= capacity.registers && program.bundles() <= capacity.bundles &&
        program.key_words <= capacity.key_words) {
      return capacity;
    }
  }
  throw Unsupported("needing more than 512 values or 4,096 bits of each row at once is not supported", 0);
}

ChosenKernel KernelSet::kernel_of(Entry& entry, const std::string& name, bool may_compile) {
  const Stopwatch stopwatch;
  auto program =
      may_compile ? cache_.get(context_, entry.source) : cache_.get_if_built(context_, entry.source);
  if (!program) return {};
  // A kernel that needs many registers allows a smaller group than its device does. Only a build tells.
  for (const KernelSignature& kernel : program->kernels()) {
    if (kernel.work_group_size == 0 || kernel.work_group_size >= entry.group_size) continue;
    set_group_size(entry, std::bit_floor(static_cast<std::uint32_t>(kernel.work_group_size)));
    entry.tried = false;
    build_milliseconds_ += stopwatch.milliseconds();
    return kernel_of(entry, name, may_compile);
  }
  if (program != entry.program) entry.kernels.clear();
  entry.program = std::move(program);
  if (!entry.kernels.contains(name)) {
    entry.kernels[name] = primed_kernel(context_, *entry.program, first_launch(name, entry.group_size));
    build_milliseconds_ += stopwatch.milliseconds();
  }
  return {entry.kernels[name], entry.source.routine, entry.group_size};
}

ChosenKernel KernelSet::select(bool trace) {
  return kernel_of(entry("select", trace ? std::string(kTraceOption) : ""), "select_rows");
}

ChosenKernel KernelSet::tally(const std::string& name) { return kernel_of(entry("tally", ""), name); }

ChosenKernel KernelSet::project(const RowProgram& program, const Assembly& assembly) {
  return kernel_of(row_entry("project", capacity_for(program, assembly), program.macros()), "project");
}

ChosenKernel KernelSet::aggregate(const RowProgram& program, const Assembly& assembly, Fusing fusing) {
  const Capacity capacity = capacity_for(program, assembly);
  if (fusing != Fusing::No && program.instructions.size() <= kMostFusedInstructions) {
    collect_background_build();
    Entry& fused =
        row_entry(std::string(kFused), {1, std::max(program.bundles(), 1), std::max(program.key_words, 1)},
                  program.macros() + fused_macros(program, traits_.cpu_form));
    if (fusing == Fusing::Now || &fused != building_) {
      ChosenKernel chosen = kernel_of(fused, "aggregate", fusing == Fusing::Now);
      if (!chosen.routine.empty()) return chosen;
      if (fusing == Fusing::InBackground && !fused.tried) missed_ = &fused;
    }
  }
  return kernel_of(row_entry("aggregate", capacity, program.macros()), "aggregate");
}

void KernelSet::collect_background_build() {
  if (building_ == nullptr || background_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  try {
    background_.get();
  } catch (const Error&) {  // the fixed kernel still answers
  }
  building_->tried = true;
  building_ = nullptr;
}

void KernelSet::start_background_build() {
  collect_background_build();
  if (missed_ == nullptr || building_ != nullptr) return;
  building_ = std::exchange(missed_, nullptr);
  background_ =
      std::async(std::launch::async, [this, source = building_->source, size = building_->group_size] {
        build_in_child(cache_, context_, source, first_launch("aggregate", size), background_progress_);
      });
}

}  // namespace clscope::query
