#include "engine/query/run/row_finder.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <numeric>

#include "engine/query/execute/radix_sort.h"
#include "engine/query/plan/projection.h"

namespace clscope::query {
namespace {

constexpr std::uint64_t kRowsAtOnce = 1 << 22;
constexpr std::uint64_t kSampledRows = 2048;

// Rows with their sort keys as 64-bit words that compare as ORDER BY does.
class SortedRows {
 public:
  SortedRows(std::span<const SortKey> keys, std::span<const Output> outputs)
      : keys_(keys), outputs_(outputs) {}

  std::size_t size() const { return entries_.size(); }

  void add(std::uint64_t row, const std::uint64_t* values) {
    const std::size_t place = rest_.size();
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      const int bits = outputs_[i].coding.bits;
      const auto code = outputs_[i].code(values);
      const UInt128 ordered = keys_[i].descending ? ~code.value_or(0) : code.value_or(0);
      const std::uint64_t late = code.has_value() == keys_[i].nulls_first ? 1 : 0;
      if (bits < 64) {
        rest_.push_back(late << 63 | (static_cast<std::uint64_t>(ordered) & INT64_MAX));
        continue;
      }
      if (outputs_[i].present >= 0) rest_.push_back(late);
      if (bits > 64) rest_.push_back(static_cast<std::uint64_t>(ordered >> 64));
      rest_.push_back(static_cast<std::uint64_t>(ordered));
    }
    width_ = rest_.size() - place - 1;
    entries_.push_back({rest_[place], row, place});
    rest_.erase(rest_.begin() + static_cast<std::ptrdiff_t>(place));
  }

  // Drops all but the first `most`, and gives the row that is now last.
  std::uint64_t keep_first(std::size_t most) {
    std::nth_element(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(most) - 1,
                     entries_.end(), Before{*this});
    entries_.resize(most);
    std::vector<std::uint64_t> rest;
    for (Entry& entry : entries_) {
      const auto words = std::span(rest_).subspan(std::exchange(entry.rest, rest.size()), width_);
      rest.insert(rest.end(), words.begin(), words.end());
    }
    rest_ = std::move(rest);
    return entries_.back().row;
  }

  std::vector<std::uint64_t> in_order() {
    std::uint64_t differences = 0;
    for (const Entry& entry : entries_) differences |= entry.first_word ^ entries_.front().first_word;
    radix_sort(entries_, &Entry::first_word, bit_width(differences));
    // What is left are the runs of one first word.
    for (auto first = entries_.begin(), end = first; first != entries_.end(); first = end) {
      end = std::find_if(first, entries_.end(),
                         [&](const Entry& entry) { return entry.first_word != first->first_word; });
      if (end - first > 1) tbb::parallel_sort(first, end, Before{*this});
    }
    std::vector<std::uint64_t> rows(entries_.size());
    std::transform(entries_.begin(), entries_.end(), rows.begin(),
                   [](const Entry& entry) { return entry.row; });
    return rows;
  }

 private:
  struct Entry {
    std::uint64_t first_word = 0;
    std::uint64_t row = 0;
    std::size_t rest = 0;  // the place of its other words
  };

  struct Before {
    const SortedRows& rows;
    bool operator()(const Entry& a, const Entry& b) const {
      if (a.first_word != b.first_word) return a.first_word < b.first_word;
      for (std::size_t word = 0; word < rows.width_; ++word) {
        if (rows.rest_[a.rest + word] != rows.rest_[b.rest + word])
          return rows.rest_[a.rest + word] < rows.rest_[b.rest + word];
      }
      return a.row < b.row;
    }
  };

  std::span<const SortKey> keys_;
  std::span<const Output> outputs_;
  std::vector<Entry> entries_;
  std::vector<std::uint64_t> rest_;
  std::size_t width_ = 0;
};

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
  const std::vector<std::uint64_t> values = run.executor.project(run.table, keys.program, rows, run.progress);
  for (std::size_t i = 0; i < rows.size(); ++i) sorted.add(rows[i], &values[i * keys.program.outputs]);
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
  SortedRows sample(run.query.order, keys.outputs);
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
  while (rows.size() < count) {
    const std::uint64_t next = first + rows.size();
    const std::uint64_t chunk = chunk_of(next);
    const std::vector<std::uint64_t> found = rows_in(
        run, {chunk, std::min(chunk_of(first + count - 1) + 1, chunk + kRowsAtOnce / run.table->chunk_rows)});
    const auto wanted = std::span(found).subspan(next - starts[chunk]);
    std::ranges::copy(wanted.first(std::min<std::size_t>(wanted.size(), count - rows.size())),
                      std::back_inserter(rows));
  }
  return rows;
}

std::vector<std::uint64_t> sorted_rows(QueryRun& run, std::uint64_t most) {
  std::vector<Expr> expressions;
  for (const SortKey& key : run.query.order) expressions.push_back(key.value);
  const Projection keys = plan_projection(run.query, run.planner, expressions);
  SortedRows sorted(run.query.order, keys.outputs);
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
  return sorted.in_order();
}

}  // namespace clscope::query
