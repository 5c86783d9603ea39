#include "engine/query/launch/launcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "engine/job/stopwatch.h"

namespace clscope::query {
namespace {

// Select keeps nothing but three counts in a work-group, so many short ones cost little and end evenly.
constexpr std::uint64_t kLinesPerSelectItem = 4;
constexpr std::uint64_t kGroupsPerUnit = 16;
constexpr std::uint64_t kMostEmulatedRounds = 64'000;
constexpr std::uint64_t kFirstHashSlots = 256;
constexpr std::uint64_t kRowsHashedAtOnce = 1 << 14;
// Below these, waking a second core costs more than it saves.
constexpr std::uint64_t kRowsPerPlaneItem = 1 << 18;
constexpr std::uint64_t kRowsPerProgramItem = 1 << 12;

device::Batch device_batch(const Batch& batch) {
  return {.rows = batch.rows,
          .chunks = static_cast<cl_uint>(batch.chunks.count()),
          .chunk_shift = static_cast<cl_uint>(std::countr_zero(batch.chunk_words)),
          .chunk_stride = batch.chunk_stride,
          .pairing = batch.paired ? ~cl_uint{device::PAIRED_WORDS - 1} : 0};
}

// A hashed table starts small, which suits the usual few groups; for few rows, a second try costs more.
std::uint64_t first_slots(const GroupPlan& plan, const Batch& batch) {
  if (!plan.is_hashed()) return std::uint64_t{1} << plan.key_bits;
  return batch.rows <= kRowsHashedAtOnce ? std::bit_ceil(std::uint64_t{3} * batch.rows / 2 + 1)
                                         : kFirstHashSlots;
}

// The most rounds that the loops of one work-item may take, for its 32 rows.
std::uint64_t most_loop_rounds(const RowProgram& program) {
  std::uint64_t rounds = std::uint64_t{kBundlePlanes} * program.bundles();
  for (const Instruction& instruction : program.instructions) {
    const Operation operation = instruction.operation;
    if (operation == op_wide_divide_low || operation == op_wide_divide_high) rounds += 129;
    if (operation == op_float_divide || operation == op_search) rounds += 66;
    if (operation == op_find_slot) rounds += 256;
    rounds += 2;
  }
  return 32 * rounds;
}

// A bit for each filter that narrows that set of bins.
std::uint32_t filters_of(const Pass& pass, std::size_t bins) {
  std::uint32_t filters = 0;
  for (std::size_t i = 0; i < pass.filters.size(); ++i)
    filters |= pass.filters[i].narrows[bins] ? 1U << i : 0;
  return filters;
}

}  // namespace

void Launcher::write_control() {
  const auto words = control_.words();
  queue_.write(buffers_.reserve(buffers_.control, words.size_bytes()), 0, words.size_bytes(), words.data(),
               Blocking::No);
}

// A GPU gets a work-item for each piece, up to a few waves of work-groups or `most_gpu_groups`. An emulated
// one has no such limit, which keeps its loops short.
void Launcher::launch(const ChosenKernel& chosen, std::uint64_t pieces, std::uint64_t most_cpu_items,
                      std::uint64_t most_gpu_groups) {
  const std::uint64_t size = chosen.group_size;
  if (traits_.emulates_gpu) most_gpu_groups = pieces;
  const std::uint64_t most_groups =
      traits_.cpu_form ? most_cpu_items : std::max(traits_.units * kGroupsPerUnit, most_gpu_groups);
  const std::uint64_t groups = std::max<std::uint64_t>(std::min((pieces + size - 1) / size, most_groups), 1);
  queue_.launch(chosen.kernel, {groups * size}, {size});
}

GroupTables Launcher::size_tables(const BatchRun& run, std::uint64_t slots) const {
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

void Launcher::encode(BatchRun& run) {
  const Pass& pass = run.pass;
  control_.clear();
  control_.add_zeros(run.counters_end);
  run.small_tables = control_.add_zeros(run.tables.is_small() ? 2 * run.tables.cells() : 0);
  run.results_end = control_.words().size();
  run.steps.clear();
  for (const Filter& filter : pass.filters)
    run.steps.push_back(control_.add_steps(pass, filter.steps, run.batch));
  if (run.selects && run.steps.empty()) run.steps.push_back(control_.add_steps(pass, pass.steps, run.batch));
  if (pass.program != nullptr) {
    device::Layout layout = control_.add_program(*pass.program, run.assembly, run.constants, run.batch);
    layout.status = device::FAILURE;
    layout.slots = static_cast<std::uint32_t>(run.tables.slots);
    layout.replicas = run.tables.replicas;
    layout.table_padding =
        static_cast<std::uint32_t>(run.tables.stride - run.tables.slots * pass.program->slot_cells);
    if (pass.groups != nullptr) layout.cell_kinds = control_.add<int>(pass.groups->cell_words);
    run.layout = control_.add<device::Layout>({&layout, 1});
  }
  PlaneList tallied = pass.tallied;
  while (tallied.size() % 8 != 0) tallied.push_back(pass.tallied.back());
  run.tallied = control_.add_offsets(run.batch, tallied);
  run.bins.clear();
  for (const auto& [planes, page] : pass.bins) {
    PlaneList offsets;
    for (std::uint32_t plane = 0; page && plane < page->planes; ++plane)
      offsets.push_back(plane * run.batch.chunk_words);
    run.bins.push_back(control_.add_offsets(page ? Batch{.offsets = offsets} : run.batch, planes));
  }

  const std::uint64_t mask_bytes = run.steps.size() * run.batch.mask_words() * kWordBytes;
  buffers_.reserve(buffers_.candidate_mask, run.writes_candidates ? mask_bytes : 0);
  buffers_.reserve(buffers_.sure_mask, run.writes_sure ? mask_bytes : 0);
  write_control();
}

void Launcher::finish_stage(const BatchRun& run, StageCost& cost, const ChosenKernel& kernel,
                            const std::function<void()>& enqueue) {
  cost.routine = kernel.routine;
  if (run.options.profile) queue_.finish();
  const Stopwatch stopwatch;
  enqueue();
  if (!run.options.profile) return;
  queue_.finish();
  cost.milliseconds += stopwatch.milliseconds();
}

void Launcher::enqueue_select(BatchRun& run, std::size_t mask) {
  const Batch& batch = run.batch;
  const bool prints = run.options.trace && batch.chunks.first == 0 && batch.zones != nullptr;
  const cl_uint flags = (run.writes_candidates ? device::WRITE_CANDIDATES : 0) |
                        (run.writes_sure ? device::WRITE_SURE : 0) |
                        (batch.zones != nullptr ? device::USE_ZONES : 0) | (prints ? device::PRINT : 0) |
                        (run.pass.bits ? device::FOR_BOUNDS : 0);
  const auto columns = static_cast<cl_uint>(run.pass.table->columns.size());
  const std::uint64_t lines = batch.mask_words() / traits_.line_words();
  ChosenKernel select = kernels_.select(prints);
  const device::SelectTask task{.steps = run.steps[mask].first,
                                .step_count = run.steps[mask].second,
                                .flags = flags,
                                .first_zone = static_cast<cl_uint>(batch.chunks.first * columns),
                                .zones_per_chunk = columns,
                                .first_mask_line = static_cast<cl_uint>(mask * lines)};
  select.kernel.set_all(device_batch(batch), *batch.planes, buffers_.control, task,
                        batch.zones != nullptr ? *batch.zones : *batch.planes, buffers_.sure_mask,
                        buffers_.candidate_mask);
  finish_stage(run, run.result.select, select, [&] {
    launch(select, lines, std::min(batch.rows / kRowsPerPlaneItem, traits_.units * std::uint64_t{16}),
           lines / kLinesPerSelectItem / select.group_size);
  });
}

void Launcher::enqueue_program(BatchRun& run) {
  const RowProgram& program = *run.pass.program;
  const cl_uint flags = (run.writes_candidates ? device::HAS_CANDIDATES : 0) |
                        (run.writes_sure ? device::HAS_SURE : 0) |
                        (run.rewrites_masks ? device::REWRITE_MASKS : 0) |
                        (run.batch.packed != nullptr ? device::READ_PACKED : 0);
  ChosenKernel aggregate = kernels_.aggregate(program, run.assembly, run.options.fusing);
  const std::uint64_t bytes = run.tables.cells() * kCellBytes;
  const bool is_small = run.tables.is_small();
  const Buffer& tables = is_small ? buffers_.control : buffers_.reserve_table(bytes);
  // See raise_to in accumulate.cl.
  cl_uint passes = 1;
  if (run.pass.groups != nullptr && !traits_.cpu_form)
    passes = std::max(std::ranges::max(run.pass.groups->cell_words), 1);
  finish_stage(run, run.result.rows, aggregate, [&] {
    if (!traits_.cpu_form && !is_small) queue_.fill_zero(buffers_.table, 0, bytes);
    device::AggregateTask task{
        .layout = run.layout, .flags = flags, .first_cell = is_small ? run.small_tables / 2 : 0};
    for (; task.pass < passes; ++task.pass) {
      aggregate.kernel.set_all(device_batch(run.batch), *run.batch.planes, buffers_.control, task,
                               buffers_.sure_mask, buffers_.candidate_mask, lookups_.buffer(), tables,
                               LocalBytes{std::max(bytes * run.tables.replicas, kCellBytes)},
                               run.batch.packed != nullptr ? *run.batch.packed : buffers_.unused());
      launch(aggregate, run.batch.mask_words(), run.tables.copies);
    }
  });
}

void Launcher::enqueue_tallies(BatchRun& run) {
  const Batch& batch = run.batch;
  const std::uint64_t lines = batch.mask_words() / traits_.line_words();
  const std::uint32_t only_mask = run.selects ? 1 : 0;
  const auto tally = [&](const std::string& name, std::uint32_t list, std::size_t length, std::size_t counter,
                         std::uint64_t pieces, std::uint32_t masks,
                         const std::shared_ptr<const BinPage>& page = {}) {
    const bool has_sure = run.writes_sure && masks != 0;
    const std::uint64_t planes_read =
        (list != 0 ? length : 0) + std::popcount(masks) * (has_sure ? 2ULL : 1ULL);
    ChosenKernel chosen = kernels_.tally(name);
    Batch shape = batch;
    if (page) {
      shape.paired = false;
      shape.chunk_stride = page->planes * batch.chunk_words;
    }
    const Buffer planes = page ? buffers_.copy_of(page, batch) : *batch.planes;
    const device::TallyTask task{.offsets = list,
                                 .length = static_cast<cl_uint>(length),
                                 .counters = static_cast<cl_uint>(counter),
                                 .filters = masks,
                                 .has_sure = has_sure};
    chosen.kernel.set_all(device_batch(shape), planes, buffers_.control, task, buffers_.sure_mask,
                          buffers_.candidate_mask);
    finish_stage(run, run.result.tally, chosen, [&] {
      launch(chosen, pieces, std::min(batch.rows / kRowsPerPlaneItem, traits_.units * std::uint64_t{4}));
    });
    run.result.tally.bytes += planes_read * batch.mask_words() * kWordBytes;
  };
  const std::size_t planes = run.pass.tallied.size();
  if (planes > 0) tally("tally_planes", run.tallied, planes, device::FIRST_TALLY, lines, only_mask);
  for (std::size_t i = 0; i < run.bins.size(); ++i) {
    tally("tally_bins", run.bins[i], kBinBits, device::FIRST_TALLY + 2 * (planes + i * kBinCounters),
          lines / 4, run.pass.filters.empty() ? only_mask : filters_of(run.pass, i), run.pass.bins[i].page);
  }
  if (run.pass.count_chunks) tally("tally_chunks", 0, 0, run.chunk_counts, batch.chunks.count(), only_mask);
  if (run.lists_on_device) tally("tally_rows", 0, kLongestList, run.row_list, lines, only_mask);
}

void Launcher::run(const Pass& pass, const Batch& batch, const PassOptions& options, PassResult& result) {
  BatchRun run{pass, batch, options, result};
  std::uint64_t slots = 0;
  if (pass.program != nullptr) {
    if (traits_.emulates_gpu && most_loop_rounds(*pass.program) > kMostEmulatedRounds)
      throw Unsupported(
          fmt::format("this query is too long for {}, whose driver cuts loops short", context_.device_name()),
          0);
    run.assembly = assemble(*pass.program);
    run.constants = lookups_.constants_of(*pass.program);
    if (pass.groups != nullptr) slots = first_slots(*pass.groups, batch);
  }
  // A hashed table that fills up stops the kernel early, and the batch is run again with a larger one.
  for (;;) {
    if (pass.program != nullptr) run.tables = size_tables(run, slots);
    encode(run);
    for (std::size_t mask = 0; mask < run.steps.size(); ++mask) enqueue_select(run, mask);
    if (pass.program != nullptr) enqueue_program(run);
    enqueue_tallies(run);
    const std::span<const std::uint32_t> counters = results_.read_counters(run.results_end);
    if (counters[device::TABLE_FULL] == 0) return results_.collect(run);
    const std::uint64_t rows = run.selects ? counters[device::CANDIDATE_ROWS] : batch.rows;
    slots = std::max(2 * slots, std::min(slots * (slots < 1 << 20 ? 128 : 4), std::bit_ceil(2 * rows)));
  }
}

void Launcher::pack(const RowProgram& program, const Batch& batch, const PassOptions& options,
                    const Buffer& packed) {
  const Assembly assembly = assemble(program);
  ChosenKernel chosen = kernels_.aggregate(program, assembly, options.fusing);
  control_.clear();
  const device::Layout layout = control_.add_program(program, assembly, {}, batch);
  const device::AggregateTask task{.layout = control_.add<device::Layout>({&layout, 1}),
                                   .flags = device::WRITE_PACKED};
  write_control();
  const Buffer& none = buffers_.unused();
  chosen.kernel.set_all(device_batch(batch), *batch.planes, buffers_.control, task, none, none, none, none,
                        LocalBytes{kCellBytes}, packed);
  launch(chosen, batch.mask_words(),
         std::min(batch.rows / kRowsPerPlaneItem, traits_.units * std::uint64_t{4}));
  queue_.finish();
}

void Launcher::project(const RowProgram& program, const Batch& batch,
                       std::span<const std::uint32_t> positions, std::span<std::uint64_t> outputs) {
  const Assembly assembly = assemble(program);
  ChosenKernel chosen = kernels_.project(program, assembly);
  const std::vector<std::int64_t> constants = lookups_.constants_of(program);
  control_.clear();
  control_.add_zeros(device::FIRST_TALLY);
  const device::Layout layout = control_.add_program(program, assembly, constants, batch);
  const device::ProjectTask task{.layout = control_.add<device::Layout>({&layout, 1}),
                                 .positions = control_.add(positions),
                                 .row_count = static_cast<cl_uint>(positions.size())};
  write_control();
  chosen.kernel.set_all(device_batch(batch), *batch.planes, buffers_.control, task, lookups_.buffer(),
                        buffers_.reserve(buffers_.table, outputs.size_bytes()));
  launch(chosen, positions.size(), std::min(positions.size() / 256, traits_.units * std::uint64_t{4}));
  results_.read_projected(program, outputs);
}

}  // namespace clscope::query
