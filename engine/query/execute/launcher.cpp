#include "engine/query/execute/launcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/job/stopwatch.h"

namespace clscope::query {
namespace {

constexpr std::uint64_t kWordBytes = sizeof(std::uint32_t);
constexpr std::uint64_t kCellBytes = sizeof(std::uint64_t);
// Select keeps nothing but three counts in a work-group, so many short ones cost little and end evenly.
constexpr std::uint64_t kSelectGroupsPerUnit = 64;
constexpr std::uint64_t kGpuTileLines = 2;  // TILE in select.cl
constexpr std::uint64_t kFirstHashSlots = 256;
constexpr std::uint64_t kRowsHashedAtOnce = 1 << 14;
constexpr std::uint64_t kKeptScratchBytes = 64 << 20;
// Below these, waking a second core costs more than it saves.
constexpr std::uint64_t kRowsPerPlaneItem = 1 << 18;
constexpr std::uint64_t kRowsPerProgramItem = 1 << 12;

// The flags and choices of select.cl, aggregate.cl and tally.cl.
enum SelectFlag : std::uint8_t {
  kWriteCandidates = 1,
  kWriteSure = 2,
  kUseZones = 4,
  kPrint = 8,
  kForBounds = 16
};
enum AggregateFlag : std::uint8_t { kHasCandidates = 1, kHasSure = 2, kRewriteMasks = 4 };
enum RowChoice : std::uint8_t { kAllRows, kMasked, kMaskedExcept };
// The first words of the control block.
enum Counter : std::uint8_t { kFailure, kTableFull, kSureRows, kCandidateRows, kLinesRead, kFirstTally };

template <class... T>
cl_uint4 four(T... values) {
  return {{static_cast<cl_uint>(values)...}};
}

cl_uint4 shape_of(const Batch& batch) {
  return four(batch.rows, batch.chunks.count(), std::countr_zero(batch.chunk_words), batch.chunk_stride);
}

// A hashed table starts small, which suits the usual few groups; for few rows, a second try costs more.
std::uint64_t first_slots(const GroupPlan& plan, const Batch& batch) {
  if (!plan.is_hashed()) return std::uint64_t{1} << plan.key_bits;
  return batch.rows <= kRowsHashedAtOnce ? std::bit_ceil(std::uint64_t{3} * batch.rows / 2 + 1)
                                         : kFirstHashSlots;
}

SqlError failure_of(const RowProgram& program, std::uint32_t number) {
  if (number <= program.failures.size()) return program.failures[number - 1];
  return {"a float lies outside the range that was planned for its sum; please report this query", 0};
}

}  // namespace

struct Launcher::Run {
  const Pass& pass;
  const Batch& batch;
  const PassOptions& options;
  PassResult& result;

  bool rewrites_masks = pass.program != nullptr && pass.groups == nullptr;
  bool selects = !pass.steps.empty() || batch.entry_offset != kNoPlane || rewrites_masks || pass.read_masks;
  bool writes_candidates = selects && (pass.program != nullptr || !result.sure_counts.empty() ||
                                       pass.count_chunks || pass.read_masks);
  bool writes_sure = writes_candidates && pass.bits;

  Assembly assembly;
  std::vector<std::int64_t> constants;
  GroupTables tables;

  // Places in the control block.
  std::uint32_t maybe_tallies = kFirstTally + result.sure_counts.size();
  std::uint32_t chunk_counts = maybe_tallies + result.sure_counts.size();
  std::uint32_t counters_end = chunk_counts + (pass.count_chunks ? batch.chunks.count() : 0);
  std::uint32_t small_tables = 0;
  std::uint32_t results_end = 0;
  std::pair<std::uint32_t, std::uint32_t> steps;
  std::uint32_t layout = 0;
  std::uint32_t tallied = 0;
  std::vector<std::uint32_t> bins;
};

const Buffer& Launcher::at_least(Buffer& buffer, std::uint64_t bytes) {
  if (buffer.bytes() <= bytes) {
    buffer = {};
    buffer = Buffer(context_, std::min(bytes + bytes / 8 + 4096, std::max(traits_.largest_buffer, bytes)));
  }
  return buffer;
}

void Launcher::release_scratch() {
  if (table_buffer_.bytes() <= kKeptScratchBytes) return;
  table_buffer_ = {};
  tables_ = std::vector<std::int64_t>();
}

void Launcher::write_control() {
  const auto words = control_.words();
  queue_.write(at_least(control_buffer_, words.size_bytes()), 0, words.size_bytes(), words.data(),
               Blocking::No);
}

// A GPU gets a work-item for each piece, up to a few waves of work-groups.
void Launcher::launch(const ChosenKernel& chosen, std::uint64_t pieces, std::uint64_t most_cpu_items,
                      std::uint64_t groups_per_unit) {
  const std::uint64_t size = chosen.group_size;
  const std::uint64_t most_groups = traits_.cpu_form ? most_cpu_items : traits_.units * groups_per_unit;
  const std::uint64_t groups = std::max<std::uint64_t>(std::min((pieces + size - 1) / size, most_groups), 1);
  queue_.launch(chosen.kernel, {groups * size}, {size});
}

Launcher::GroupTables Launcher::size_tables(const Run& run, std::uint64_t slots) const {
  GroupTables tables{slots};
  const std::uint64_t cells = slots * run.pass.program->slot_cells;
  if (cells * kCellBytes > traits_.largest_buffer || slots > kMostBatchRows) {
    throw Error(fmt::format(
        "this query has too many groups: their table takes {} MiB, more than one buffer of {} holds",
        cells * kCellBytes >> 20, context_.device_name()));
  }
  if (traits_.cpu_form) {
    // Each core has a table of its own, which has to be cleared and merged.
    const std::uint64_t worth_it = run.batch.rows / std::max(kRowsPerProgramItem, slots);
    const std::uint64_t fitting = traits_.largest_buffer / ((cells + 32) * kCellBytes);
    tables.copies = std::clamp<std::uint64_t>(std::min(worth_it, fitting), 1, traits_.units);
  } else if (cells != 0) {
    tables.replicas =
        std::bit_floor(std::min<std::uint64_t>(traits_.local_table_bytes / (cells * kCellBytes), 32));
  }
  // No two cores write to one cache line.
  tables.stride = traits_.cpu_form && cells != 0 ? (cells + 31) / 16 * 16 : cells;
  return tables;
}

void Launcher::encode(Run& run) {
  const Pass& pass = run.pass;
  control_.clear();
  control_.add_zeros(run.counters_end);
  run.small_tables = control_.add_zeros(run.tables.is_small() ? 2 * run.tables.cells() : 0);
  run.results_end = control_.words().size();
  if (run.selects) run.steps = control_.add_steps(pass, run.batch);
  if (pass.program != nullptr) {
    ProgramLayout layout = control_.add_program(*pass.program, run.assembly, run.constants, run.batch);
    layout.status = kFailure;
    layout.slots = static_cast<std::uint32_t>(run.tables.slots);
    layout.replicas = run.tables.replicas;
    layout.table_padding =
        static_cast<std::uint32_t>(run.tables.stride - run.tables.slots * pass.program->slot_cells);
    if (pass.groups != nullptr) layout.cell_kinds = control_.add<int>(pass.groups->cell_words);
    run.layout = control_.add<ProgramLayout>({&layout, 1});
  }
  PlaneList tallied = pass.tallied;
  while (tallied.size() % 8 != 0) tallied.push_back(pass.tallied.back());
  run.tallied = control_.add_offsets(run.batch, tallied);
  run.bins.clear();
  for (const BinPlanes& bins : pass.bins) run.bins.push_back(control_.add_offsets(run.batch, bins));

  at_least(candidate_mask_, run.writes_candidates ? run.batch.mask_words() * kWordBytes : 0);
  at_least(sure_mask_, run.writes_sure ? run.batch.mask_words() * kWordBytes : 0);
  write_control();
}

void Launcher::finish_stage(const Run& run, StageCost& cost, const ChosenKernel& kernel,
                            const std::function<void()>& enqueue) {
  cost.routine = kernel.routine;
  if (run.options.profile) queue_.finish();
  const Stopwatch stopwatch;
  enqueue();
  if (!run.options.profile) return;
  queue_.finish();
  cost.milliseconds += stopwatch.milliseconds();
}

void Launcher::enqueue_select(Run& run) {
  const Batch& batch = run.batch;
  const bool prints = run.options.trace && batch.chunks.first == 0 && batch.zones != nullptr;
  const int flags = (run.writes_candidates ? kWriteCandidates : 0) | (run.writes_sure ? kWriteSure : 0) |
                    (batch.zones != nullptr ? kUseZones : 0) | (prints ? kPrint : 0) |
                    (run.pass.bits ? kForBounds : 0);
  const std::size_t columns = run.pass.table->columns.size();
  ChosenKernel select = kernels_.select(prints);
  select.kernel.set_all(shape_of(batch), *batch.planes, control_buffer_,
                        four(run.steps.first, run.steps.second, kSureRows, flags),
                        batch.zones != nullptr ? *batch.zones : *batch.planes,
                        four(batch.chunks.first * columns, columns), sure_mask_, candidate_mask_);
  finish_stage(run, run.result.select, select, [&] {
    launch(select, batch.mask_words() / traits_.line_words() / kGpuTileLines,
           std::min(batch.rows / kRowsPerPlaneItem, traits_.units * std::uint64_t{16}), kSelectGroupsPerUnit);
  });
}

void Launcher::enqueue_program(Run& run) {
  const RowProgram& program = *run.pass.program;
  const int flags = (run.writes_candidates ? kHasCandidates : 0) | (run.writes_sure ? kHasSure : 0) |
                    (run.rewrites_masks ? kRewriteMasks : 0);
  ChosenKernel aggregate = kernels_.aggregate(program, run.assembly, run.options.fusing);
  const std::uint64_t bytes = run.tables.cells() * kCellBytes;
  const bool is_small = run.tables.is_small();
  const Buffer& tables = is_small ? control_buffer_ : at_least(table_buffer_, bytes);
  // See raise_to in accumulate.cl.
  int passes = 1;
  if (run.pass.groups != nullptr && !traits_.cpu_form)
    passes = std::max(std::ranges::max(run.pass.groups->cell_words), 1);
  finish_stage(run, run.result.rows, aggregate, [&] {
    if (!traits_.cpu_form && !is_small) queue_.fill_zero(table_buffer_, 0, bytes);
    for (int pass = 0; pass < passes; ++pass) {
      aggregate.kernel.set_all(shape_of(run.batch), *run.batch.planes, control_buffer_,
                               four(run.layout, pass, flags, is_small ? run.small_tables / 2 : 0), sure_mask_,
                               candidate_mask_, lookups_.buffer(), tables,
                               LocalBytes{std::max(bytes * run.tables.replicas, kCellBytes)});
      launch(aggregate, run.batch.mask_words(), run.tables.copies);
    }
  });
}

void Launcher::enqueue_tallies(Run& run) {
  const Batch& batch = run.batch;
  const std::uint64_t lines = batch.mask_words() / traits_.line_words();
  const auto tally = [&](const std::string& name, std::uint32_t list, std::size_t length, std::size_t counter,
                         std::uint64_t pieces) {
    ChosenKernel chosen = kernels_.tally(name);
    const auto count = [&](std::size_t place, RowChoice choice, const Buffer& mask) {
      chosen.kernel.set_all(shape_of(batch), *batch.planes, control_buffer_,
                            four(list, length, place, choice), mask, sure_mask_);
      launch(chosen, pieces, std::min(batch.rows / kRowsPerPlaneItem, traits_.units * std::uint64_t{4}));
      run.result.tally.bytes += (length + (choice == kAllRows ? 0 : 1)) * batch.mask_words() * kWordBytes;
    };
    finish_stage(run, run.result.tally, chosen, [&] {
      count(counter, run.selects ? kMasked : kAllRows, run.writes_sure ? sure_mask_ : candidate_mask_);
      if (run.writes_sure) count(counter + run.maybe_tallies - kFirstTally, kMaskedExcept, candidate_mask_);
    });
  };
  const std::size_t planes = run.pass.tallied.size();
  if (planes > 0) tally("tally_planes", run.tallied, planes, kFirstTally, lines);
  for (std::size_t i = 0; i < run.bins.size(); ++i) {
    tally("tally_bins", run.bins[i], kBinBits, kFirstTally + planes + i * kBinCounters, lines / 4);
  }
  if (run.pass.count_chunks) tally("tally_chunks", 0, 0, run.chunk_counts, batch.chunks.count());
}

void Launcher::collect_groups(const Run& run, Groups& groups) {
  tables_.resize(run.tables.stride);
  const std::uint64_t bytes = run.tables.stride * kCellBytes;
  for (std::uint64_t copy = 0; copy < run.tables.copies; ++copy) {
    if (run.tables.is_small()) {
      std::memcpy(tables_.data(), &counters_[run.small_tables + copy * bytes / kWordBytes], bytes);
    } else {
      queue_.read(table_buffer_, copy * bytes, bytes, tables_.data());
    }
    groups.add_table(tables_, run.tables.slots);
  }
}

void Launcher::collect(Run& run) {
  PassResult& result = run.result;
  const std::uint64_t line_bytes = traits_.line_words() * kWordBytes;
  const std::uint64_t candidates = run.selects ? counters_[kCandidateRows] : run.batch.rows;
  result.sure_rows += run.selects ? counters_[kSureRows] : run.batch.rows;
  result.candidate_rows += candidates;
  result.select.bytes += counters_[kLinesRead] * line_bytes;
  for (std::size_t i = 0; i < result.sure_counts.size(); ++i) {
    result.sure_counts[i] += counters_[kFirstTally + i];
    result.maybe_counts[i] += counters_[run.maybe_tallies + i];
  }
  result.chunk_counts.insert(result.chunk_counts.end(), counters_.begin() + run.chunk_counts,
                             counters_.begin() + run.counters_end);
  if (const RowProgram* program = run.pass.program) {
    // Lines without a candidate are skipped, so this is the most that was read.
    const std::uint64_t planes = program->planes.size() - std::ranges::count(program->planes, kNoPlane);
    result.rows.bytes += planes * std::min(run.batch.mask_words() * kWordBytes, candidates * line_bytes);
    if (counters_[kFailure] != 0 && !result.failure)
      result.failure = failure_of(*program, counters_[kFailure]);
  }
  if (result.groups) collect_groups(run, *result.groups);
  if (!run.pass.read_masks) return;
  const auto read_mask = [&](const Buffer& buffer, std::vector<std::uint32_t>& mask) {
    mask.resize(mask.size() + run.batch.mask_words());
    queue_.read(buffer, 0, run.batch.mask_words() * kWordBytes, &mask[mask.size() - run.batch.mask_words()]);
  };
  read_mask(candidate_mask_, result.candidate_mask);
  if (run.writes_sure) read_mask(sure_mask_, result.sure_mask);
}

void Launcher::run(const Pass& pass, const Batch& batch, const PassOptions& options, PassResult& result) {
  Run run{pass, batch, options, result};
  std::uint64_t slots = 0;
  if (pass.program != nullptr) {
    run.assembly = assemble(*pass.program);
    run.constants = lookups_.constants_of(*pass.program);
    if (pass.groups != nullptr) slots = first_slots(*pass.groups, batch);
  }
  // A hashed table that fills up stops the kernel early, and the batch is run again with a larger one.
  for (;;) {
    if (pass.program != nullptr) run.tables = size_tables(run, slots);
    encode(run);
    if (run.selects) enqueue_select(run);
    if (pass.program != nullptr) enqueue_program(run);
    enqueue_tallies(run);
    counters_.resize(run.results_end);
    queue_.read(control_buffer_, 0, counters_.size() * kWordBytes, counters_.data());
    if (counters_[kTableFull] == 0) return collect(run);
    const std::uint64_t rows = run.selects ? counters_[kCandidateRows] : batch.rows;
    slots = std::max(2 * slots, std::min(slots * (slots < 1 << 20 ? 128 : 4), std::bit_ceil(2 * rows)));
  }
}

void Launcher::project(const RowProgram& program, const Batch& batch,
                       std::span<const std::uint32_t> positions, std::span<std::uint64_t> outputs) {
  const Assembly assembly = assemble(program);
  ChosenKernel chosen = kernels_.project(program, assembly);
  const std::vector<std::int64_t> constants = lookups_.constants_of(program);
  control_.clear();
  control_.add_zeros(kFirstTally);
  const ProgramLayout layout = control_.add_program(program, assembly, constants, batch);
  const cl_uint4 places =
      four(control_.add<ProgramLayout>({&layout, 1}), control_.add(positions), positions.size());
  write_control();
  chosen.kernel.set_all(shape_of(batch), *batch.planes, control_buffer_, places, lookups_.buffer(),
                        at_least(table_buffer_, outputs.size_bytes()));
  launch(chosen, positions.size(), std::min(positions.size() / 256, traits_.units * std::uint64_t{4}));
  counters_.resize(kFirstTally);
  if (!program.failures.empty()) queue_.read(control_buffer_, 0, kWordBytes, counters_.data(), Blocking::No);
  queue_.read(table_buffer_, 0, outputs.size_bytes(), outputs.data());
  if (!program.failures.empty() && counters_[kFailure] != 0) throw failure_of(program, counters_[kFailure]);
}

}  // namespace clscope::query
