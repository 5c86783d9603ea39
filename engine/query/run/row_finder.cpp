#include "engine/query/run/row_finder.h"

#include <algorithm>
#include <numeric>

#include "engine/query/run/sorted_rows.h"

namespace clscope::query {
namespace {

constexpr std::uint64_t kRowsAtOnce = 1 << 22;
constexpr std::uint64_t kSampledRows = 2048;

bool can_select_by_first_key(const BoundQuery& query) {
  const SortKey& key = query.order[0];
  return query.is_root_column(*key.value) && !(key.nulls_first && query.column_of(*key.value).nulls > 0);
}

// Once enough rows are known, the select kernel drops those whose first key comes after the last of them.
void exclude_later_rows(QueryRun& run, const Projection& keys, std::uint64_t last_row, bool drops_ties) {
  if (!can_select_by_first_key(run.query)) return;
  const SortKey& key = run.query.order[0];
  const auto code = keys.outputs[0].code(
      run.executor.project(run.table, keys.program, {&last_row, 1}, run.progress).data());
  if (!code) return;
  const Int128 last = keys.outputs[0].coding.ordinal(*code);
  const int margin = drops_ties ? 1 : 0;
  keep_ordinals(run.selection, *run.table, key.value->index,
                {key.descending ? Range{last + margin, kHighest} : Range{kLowest, last - margin}});
}

// Nothing if they are more than `most`.
std::optional<std::vector<std::uint64_t>> few_rows_in(QueryRun& run, ChunkRange chunks, std::uint64_t most) {
  Pass pass = run.filter_pass();
  if (pass.steps.empty() && pass.program == nullptr) {
    const std::uint64_t first_row = chunks.first * run.table->chunk_rows;
    const std::uint64_t count = std::min(chunks.end * run.table->chunk_rows, run.table->rows) - first_row;
    if (count > most) return std::nullopt;
    std::vector<std::uint64_t> rows(count);
    std::iota(rows.begin(), rows.end(), first_row);
    return rows;
  }
  pass.most_listed = most;
  pass.only_chunks = chunks;
  PassResult result = run.run(pass);
  if (result.candidate_rows > most) return std::nullopt;
  return std::move(result.listed_rows);
}

void add_rows(QueryRun& run, const Projection& keys, std::span<const std::uint64_t> rows,
              SortedRows& sorted) {
  for (std::size_t first = 0; first < rows.size(); first += kProjectedRows) {
    const auto part = rows.subspan(first, std::min(kProjectedRows, rows.size() - first));
    sorted.add(part, run.executor.project(run.table, keys.program, part, run.progress));
  }
}

// The chunk whose zone promises the first row.
std::uint64_t best_chunk(const Table& table, const SortKey& key) {
  const auto promise = [&](std::uint64_t chunk) {
    const Zone& zone = table.zones[chunk * table.columns.size() + key.value->index];
    return key.descending ? zone.high : ~zone.low;
  };
  std::uint64_t best = 0;
  for (std::uint64_t chunk = 1; chunk < table.chunks(); ++chunk)
    best = promise(chunk) > promise(best) ? chunk : best;
  return best;
}

// A few rows give a LIMIT its first last row. Without them, the latest rows of a table in the order of time
// would each beat all before them.
void exclude_by_sample(QueryRun& run, const Projection& keys, std::uint64_t most) {
  if (most >= kSampledRows || !can_select_by_first_key(run.query)) return;
  const std::uint64_t best = best_chunk(*run.table, run.query.order[0]);
  const bool is_last = best > 0 && best + 1 == run.table->chunks();
  if (!is_last && run.table->chunk_rows <= kSampledRows) return;
  // The last chunk may be nearly empty.
  const std::vector<std::uint64_t> rows = rows_in(run, {is_last ? best - 1 : best, best + 1});
  if (rows.size() < most) return;
  const std::size_t count = std::min<std::size_t>(rows.size(), kSampledRows);
  SortedRows sample(run.query.order, keys, count);
  add_rows(run, keys, is_last ? std::span(rows).last(count) : std::span(rows).first(count), sample);
  exclude_later_rows(run, keys, sample.keep_first(most), false);
}

}  // namespace

std::vector<std::uint64_t> rows_in(QueryRun& run, ChunkRange chunks) {
  return few_rows_in(run, chunks, UINT64_MAX).value();
}

std::vector<std::uint64_t> count_by_chunk(QueryRun& run) {
  Pass pass = run.filter_pass();
  pass.count_chunks = true;
  const std::vector<std::uint32_t> counts = run.run(pass).chunk_counts;
  std::vector<std::uint64_t> starts(counts.size() + 1);
  std::inclusive_scan(counts.begin(), counts.end(), starts.begin() + 1, std::plus{}, std::uint64_t{0});
  return starts;
}

std::vector<std::uint64_t> rows_from(QueryRun& run, std::span<const std::uint64_t> starts,
                                     std::uint64_t first, std::uint64_t count) {
  const auto chunk_of = [&](std::uint64_t match) -> std::uint64_t {
    return std::ranges::upper_bound(starts, match) - starts.begin() - 1;
  };
  std::vector<std::uint64_t> rows;
  rows.reserve(count);
  while (rows.size() < count) {
    const std::uint64_t next = first + rows.size();
    const std::uint64_t chunk = chunk_of(next);
    const std::vector<std::uint64_t> found = rows_in(
        run, {chunk, std::min(chunk_of(first + count - 1) + 1, chunk + kRowsAtOnce / run.table->chunk_rows)});
    auto wanted = std::span(found).subspan(next - starts[chunk]);
    wanted = wanted.first(std::min<std::size_t>(wanted.size(), count - rows.size()));
    rows.insert(rows.end(), wanted.begin(), wanted.end());
  }
  return rows;
}

std::vector<std::uint64_t> sorted_rows(QueryRun& run, std::uint64_t most) {
  std::vector<Expr> expressions;
  for (const SortKey& key : run.query.order) expressions.push_back(key.value);
  const Projection keys = plan_projection(run.query, run.planner, expressions);
  SortedRows sorted(run.query.order, keys, most);
  const std::size_t own_steps = run.selection.steps.size();
  const std::uint64_t chunks = most == 0 ? 0 : run.table->chunks();
  if (chunks > 0) exclude_by_sample(run, keys, most);
  // Pieces grow for as long as the filter leaves few rows of them.
  const std::uint64_t safe_piece = kRowsAtOnce / run.table->chunk_rows;
  std::uint64_t longest_piece = chunks;
  std::uint64_t piece = std::clamp<std::uint64_t>(most / run.table->chunk_rows * 2, 1, safe_piece);
  for (std::uint64_t first = 0; first < chunks;) {
    run.progress.report("Sorting", static_cast<double>(first) / static_cast<double>(chunks));
    const std::uint64_t end = std::min(first + piece, chunks);
    const auto rows = few_rows_in(run, {first, end}, kRowsAtOnce);
    if (!rows) {
      piece = longest_piece = safe_piece;
      continue;
    }
    add_rows(run, keys, *rows, sorted);
    first = end;
    piece = std::min(piece * 8, longest_piece);
    if (sorted.size() <= most) continue;
    const std::uint64_t last_row = sorted.keep_first(most);
    run.selection.steps.resize(own_steps);
    // With one key, a later row that ties comes later.
    if (end < chunks) exclude_later_rows(run, keys, last_row, run.query.order.size() == 1);
  }
  run.selection.steps.resize(own_steps);
  return sorted.in_order(run.progress);
}

}  // namespace clscope::query
