#include "engine/query/execute/query_device.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/job/stopwatch.h"

namespace clscope::query {
namespace {

constexpr std::size_t kMostProjectedValues = 1 << 22;

// After a failure, commands that are still queued point into host memory.
void drain(Queue& queue) {
  try {
    queue.finish();
  } catch (const OpenClError&) {  // the first failure is the one to report
  }
}

}  // namespace

QueryDevice::QueryDevice(ProgramCache& cache, std::shared_ptr<Context> context, const QuerySettings& settings)
    : context_(std::move(context)),
      traits_(traits_of(*context_, settings)),
      queue_(*context_),
      residency_(*context_, queue_, traits_),
      launcher_(cache, *context_, queue_, traits_) {}

void QueryDevice::guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const OpenClError& error) {
    drain(queue_);
    const bool lacks_memory =
        error.status() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.status() == CL_INVALID_BUFFER_SIZE;
    if (lacks_memory && residency_.packed().give_up()) return guarded(work);
    throw Error(fmt::format("{} failed: {}. The tables are still loaded; {}choose another device.",
                            context_->device_name(), error.what(),
                            lacks_memory ? "set a smaller memory budget, or " : ""));
  } catch (...) {
    drain(queue_);
    throw;
  }
  launcher_.release_scratch();
}

void QueryDevice::upload(const TablePtr& table, ChunkRange share, const Progress& progress) {
  guarded([&] { residency_.keep(table, share, {}, progress); });
}

void QueryDevice::forget(const Table& table) {
  residency_.forget(table);
  launcher_.lookups().clear();
}

void QueryDevice::add_memory_use(MemoryUse& use) {
  use.device_bytes += residency_.copied_bytes();
  use.packed_bytes += launcher_.lookups().used_bytes() + residency_.packed().bytes();
}

void QueryDevice::warm(const Progress& progress) {
  KernelSet& kernels = launcher_.kernels();
  progress.report("Building select", 0);
  kernels.select(false);
  progress.report("Building tally", 0.25);
  for (const char* name : {"tally_planes", "tally_bins", "tally_chunks", "tally_rows"}) kernels.tally(name);
  progress.report("Building aggregate", 0.5);
  kernels.aggregate({}, {}, Fusing::No);
  progress.report("Building project", 0.75);
  kernels.project({}, {});
}

// The approximations are resident and the residuals are not: the device names the words that it cannot
// settle, and only those are sent in full.
bool QueryDevice::refine_from_host(const Pass& pass, ChunkRange chunks, const PassOptions& options,
                                   const Progress& progress, PassResult& result) {
  const bool keeps_row_order = pass.read_masks || pass.count_chunks || pass.most_listed > 0 ||
                               (!pass.bins.empty() && pass.bins[0].page);
  if (pass.bits || pass.steps.empty() || keeps_row_order || pass.only_chunks) return false;
  const Pass rough{.table = pass.table, .bits = kDefaultBits, .steps = pass.steps, .read_masks = true};
  if (!residency_.keep(pass.table, chunks, planes_of(rough), progress)) return false;

  const PlaneList planes = planes_of(pass);
  const bool only_counts = pass.program == nullptr && result.sure_counts.empty();
  residency_.visit_resident(pass.table, chunks, [&](const Batch& resident) {
    PassResult sorted = empty_result(rough);
    launcher_.run(rough, resident, options, sorted);
    result.select.routine = sorted.select.routine;
    result.select.bytes += sorted.select.bytes;
    result.select.milliseconds += sorted.select.milliseconds;
    std::vector<std::uint32_t>& wanted = sorted.candidate_mask;
    if (only_counts) {
      result.sure_rows += sorted.sure_rows;
      result.candidate_rows += sorted.sure_rows;
      std::transform(wanted.begin(), wanted.end(), sorted.sure_mask.begin(), wanted.begin(), std::bit_xor{});
    }
    residency_.visit_gathered(*pass.table, resident.chunks.first, wanted, planes, [&](const Batch& gathered) {
      progress.report("Refining", static_cast<double>(resident.chunks.first - chunks.first) /
                                      static_cast<double>(chunks.count()));
      launcher_.run(pass, gathered, options, result);
    });
  });
  return true;
}

void QueryDevice::run_resident(const Pass& pass, ChunkRange chunks, const PassOptions& options,
                               const PassResult& result, const BatchVisitor& run_batch) {
  if (!options.may_pack) return residency_.visit_resident(pass.table, chunks, run_batch);
  PackedCopies& copies = residency_.packed();
  const RowProgram& program = *pass.program;
  if (copies.grants(pass.table, program, chunks, residency_.room_for_packed())) {
    return residency_.visit_resident(pass.table, chunks, [&](Batch batch) {
      batch.packed =
          copies.part_for(batch, [&](const Buffer& part) { launcher_.pack(program, batch, options, part); });
      run_batch(batch);
    });
  }
  residency_.visit_resident(pass.table, chunks, run_batch);
  // Turning planes takes about as long as reading them.
  const std::uint64_t rows = chunks.count() * pass.table->chunk_rows;
  if (bytes_from_copy(program, rows, result.candidate_rows) <
      2 * bytes_from_planes(program, rows, result.candidate_rows))
    copies.wish_for(pass.table, program);
}

void QueryDevice::run_batches(const Pass& pass, ChunkRange chunks, const PassOptions& options,
                              const Progress& progress, PassResult& result) {
  const auto run_batch = [&](const Batch& batch) {
    const double done =
        static_cast<double>(batch.chunks.first - chunks.first) / static_cast<double>(chunks.count());
    progress.report(pass.bits ? "Finding bounds" : "Refining", done > 0 ? done : -1);
    launcher_.run(pass, batch, options, result);
  };
  const PlaneList planes = planes_of(pass);
  if (pass.only_chunks ? residency_.holds(pass.table, chunks, planes)
                       : residency_.keep(pass.table, chunks, planes, progress)) {
    run_resident(pass, chunks, options, result, run_batch);
  } else if (!refine_from_host(pass, chunks, options, progress, result)) {
    residency_.visit_streamed(pass.table, chunks, planes, run_batch);
  }
}

PassResult QueryDevice::run(const Pass& pass, ChunkRange share, const PassOptions& options,
                            const Progress& progress) {
  PassResult result;
  guarded([&] {
    result = empty_result(pass);
    if (pass.only_chunks) residency_.keep(pass.table, share, {}, progress);
    run_batches(pass, share.within(pass.only_chunks.value_or(share)), options, progress, result);
  });
  launcher_.kernels().start_background_build();
  return result;
}

void QueryDevice::project(const TablePtr& table, const RowProgram& program,
                          std::span<const std::uint64_t> rows, std::span<std::uint64_t> outputs,
                          const Progress& progress) {
  const PlaneList planes = planes_of({.table = table, .program = &program});
  const std::size_t most_rows = kMostProjectedValues / program.outputs + 1;
  std::size_t done = 0;
  std::vector<std::uint32_t> positions;
  const auto project_batch = [&](const Batch& batch) {
    const std::uint64_t first_row = batch.chunks.first * table->chunk_rows;
    while (done < rows.size() && rows[done] < first_row + batch.rows) {
      progress.throw_if_cancelled();
      const std::size_t first = done;
      done = std::min<std::size_t>(std::ranges::lower_bound(rows, first_row + batch.rows) - rows.begin(),
                                   first + most_rows);
      positions.resize(done - first);
      std::ranges::transform(
          rows.subspan(first, done - first), positions.begin(),
          [first_row](std::uint64_t row) { return static_cast<std::uint32_t>(row - first_row); });
      launcher_.project(program, batch, positions,
                        outputs.subspan(first * program.outputs, positions.size() * program.outputs));
    }
  };
  guarded([&] {
    for (done = 0; done < rows.size();) {
      ChunkRange chunks{rows[done] / table->chunk_rows, rows.back() / table->chunk_rows + 1};
      if (residency_.holds(table, chunks, planes))
        return residency_.visit_resident(table, chunks, project_batch);
      // Only chunks with a wanted row are sent.
      chunks.end = chunks.first + 1;
      for (std::size_t next = done; next < rows.size() && rows[next] / table->chunk_rows <= chunks.end;
           ++next) {
        chunks.end = rows[next] / table->chunk_rows + 1;
      }
      residency_.visit_streamed(table, chunks, planes, project_batch);
    }
  });
}

// Tallies planes of zeros, more of them until the time is no longer that of a launch.
double QueryDevice::measure_speed() {
  constexpr std::uint32_t kPlanes = 8;
  constexpr std::uint32_t kWords = 2048;
  constexpr std::uint64_t kChunkBytes = std::uint64_t{kPlanes} * kWords * sizeof(std::uint32_t);
  Pass pass{.tallied = PlaneList(kPlanes)};
  std::iota(pass.tallied.begin(), pass.tallied.end(), 0);
  PlaneList offsets;
  for (const std::uint32_t plane : pass.tallied) offsets.push_back(plane * kWords);
  const std::uint64_t most_bytes =
      std::min({traits_.largest_buffer, traits_.plane_budget, std::uint64_t{256} << 20});
  double speed = 0;
  guarded([&] {
    for (std::uint64_t chunks = 1; chunks == 1 || chunks * kChunkBytes <= most_bytes; chunks *= 8) {
      const Buffer zeros(*context_, chunks * kChunkBytes);
      queue_.fill_zero(zeros, 0, zeros.bytes());
      const Batch batch{
          &zeros, nullptr,          {0, chunks}, static_cast<std::uint32_t>(chunks * kWords * 32),
          kWords, kPlanes * kWords, 0,           offsets};
      double least = DBL_MAX;
      for (int repeat = 0; repeat < 3; ++repeat) {
        PassResult ignored = empty_result(pass);
        const Stopwatch stopwatch;
        launcher_.run(pass, batch, {}, ignored);
        least = std::min(least, stopwatch.milliseconds());
      }
      speed = std::max(speed, static_cast<double>(zeros.bytes()) / least * 1000);
      if (least > 5) break;
    }
  });
  return speed;
}

}  // namespace clscope::query
