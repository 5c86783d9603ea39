#include "engine/query/launch/result_reader.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/query/place/packed_copies.h"

namespace clscope::query {
namespace {

constexpr std::uint64_t kPinnedBytes = 64 << 10;

SqlError failure_of(const RowProgram& program, std::uint32_t number) {
  if (number <= program.failures.size()) return program.failures[number - 1];
  return {"a float lies outside the range that was planned for its sum; please report this query", 0};
}

}  // namespace

std::span<const std::uint32_t> ResultReader::read_counters(std::size_t words) {
  const std::size_t bytes = words * kWordBytes;
  counters_.resize(words);
  if (traits_.shares_host_memory || context_.is_remote() || bytes > kPinnedBytes) {
    queue_.read(buffers_.control, 0, bytes, counters_.data());
    return counters_;
  }
  if (!pinned_) pinned_.emplace(context_, queue_, kPinnedBytes);
  queue_.read(buffers_.control, 0, bytes, pinned_->data(), Blocking::No);
  queue_.finish();
  std::memcpy(counters_.data(), pinned_->data(), bytes);
  return counters_;
}

void ResultReader::read_projected(const RowProgram& program, std::span<std::uint64_t> outputs) {
  counters_.resize(device::FIRST_TALLY);
  if (!program.failures.empty()) queue_.read(buffers_.control, 0, kWordBytes, counters_.data(), Blocking::No);
  queue_.read(buffers_.table, 0, outputs.size_bytes(), outputs.data());
  if (!program.failures.empty() && counters_[device::FAILURE] != 0)
    throw failure_of(program, counters_[device::FAILURE]);
}

void ResultReader::collect_groups(const BatchRun& run, Groups& groups) {
  for (std::uint64_t copy = 0; copy < run.tables.copies; ++copy) {
    groups.add_table(
        run.tables.slots, run.result.candidate_rows, [&](std::uint64_t first, std::span<std::int64_t> cells) {
          const std::uint64_t offset = (copy * run.tables.stride + first) * kCellBytes;
          if (run.tables.is_small()) {
            std::memcpy(cells.data(), &counters_[run.small_tables + offset / kWordBytes], cells.size_bytes());
            return;
          }
          queue_.read(buffers_.table, offset, cells.size_bytes(), cells.data());
          // The groups take the memory that the table gives up.
          buffers_.discard_table_front(offset);
        });
  }
}

std::vector<std::uint32_t> ResultReader::read_mask(const Buffer& buffer, const Batch& batch) {
  std::vector<std::uint32_t> mask(batch.mask_words());
  queue_.read(buffer, 0, mask.size() * kWordBytes, mask.data());
  return mask;
}

void ResultReader::collect_rows(const BatchRun& run) {
  std::vector<std::uint64_t>& rows = run.result.listed_rows;
  const std::uint64_t first_row = run.batch.chunks.first * run.batch.chunk_words * 32;
  if (run.lists_on_device && counters_[run.row_list] <= kLongestList) {
    const auto list = std::span(counters_).subspan(run.row_list + 1, counters_[run.row_list]);
    std::ranges::sort(list);
    for (const std::uint32_t row : list) rows.push_back(first_row + row);
    return;
  }
  const std::vector<std::uint32_t> mask = read_mask(buffers_.candidate_mask, run.batch);
  std::size_t count = 0;
  for (const std::uint32_t word : mask) count += std::popcount(word);
  rows.resize(rows.size() + count);
  std::uint64_t* next = rows.data() + rows.size() - count;
  for (std::size_t word = 0; word < mask.size(); ++word) {
    for (std::uint32_t left = mask[word]; left != 0; left &= left - 1)
      *next++ = first_row + word * 32 + std::countr_zero(left);
  }
}

void ResultReader::collect(BatchRun& run) {
  PassResult& result = run.result;
  const std::uint64_t line_bytes = traits_.line_words() * kWordBytes;
  const std::uint64_t candidates = run.selects ? counters_[device::CANDIDATE_ROWS] : run.batch.rows;
  result.sure_rows += run.selects ? counters_[device::SURE_ROWS] : run.batch.rows;
  result.candidate_rows += candidates;
  result.select.bytes += counters_[device::LINES_READ] * line_bytes;
  for (std::size_t i = 0; i < result.sure_counts.size(); ++i) {
    const std::uint32_t maybes = counters_[device::FIRST_TALLY + 2 * i + 1];
    result.sure_counts[i] += counters_[device::FIRST_TALLY + 2 * i] - maybes;
    result.maybe_counts[i] += maybes;
  }
  result.chunk_counts.insert(result.chunk_counts.end(), counters_.begin() + run.chunk_counts,
                             counters_.begin() + run.row_list);
  if (const RowProgram* program = run.pass.program) {
    const auto bytes_read = run.batch.packed != nullptr ? bytes_from_copy : bytes_from_planes;
    result.rows.bytes += bytes_read(*program, run.batch.mask_words() * 32, candidates);
    if (counters_[device::FAILURE] != 0 && !result.failure)
      result.failure = failure_of(*program, counters_[device::FAILURE]);
  }
  if (result.groups) collect_groups(run, *result.groups);
  if (run.lists_rows && result.candidate_rows <= run.pass.most_listed) collect_rows(run);
  if (!run.pass.read_masks) return;
  result.candidate_mask = read_mask(buffers_.candidate_mask, run.batch);
  if (run.writes_sure) result.sure_mask = read_mask(buffers_.sure_mask, run.batch);
}

}  // namespace clscope::query
