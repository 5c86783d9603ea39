#include "engine/query/plan/join_lookups.h"

#include <fmt/format.h>

#include "engine/job/parallel.h"
#include "engine/job/parallel_sort.h"
#include "engine/table/encode.h"

namespace clscope::query {
namespace {

bool is_dense(const Table& table, const Column& key) { return key.max_code < 8 * table.rows + 65'536; }

// The rows + 1 by code; or the duplicate's code alone, with `failure` set.
Lookup dense_rows(const Lookup& codes, const Table& table, const Column& key) {
  std::vector<std::int64_t> rows(key.max_code + 1);
  bool identity = rows.size() == table.rows;
  for (std::int64_t row = 0; row < static_cast<std::int64_t>(table.rows); ++row) {
    if (codes.second && codes.second->values[row] == 0) {
      identity = false;
      continue;
    }
    const std::int64_t code = codes.values[row];
    if (rows[code] != 0) return {.values = {code}, .failure = "duplicate"};
    rows[code] = row + 1;
    identity = identity && code == row;
  }
  return lookup_of(identity && table.rows > 1 ? std::vector<std::int64_t>{-1} : std::move(rows));
}

Lookup sorted_rows(const Lookup& codes, const Table& table) {
  std::vector<std::pair<std::int64_t, std::int64_t>> keys;
  for (std::int64_t row = 0; row < static_cast<std::int64_t>(table.rows); ++row) {
    if (!codes.second || codes.second->values[row] != 0)
      keys.emplace_back(codes.values[row] ^ INT64_MIN, row + 1);
  }
  parallel_sort(keys.begin(), keys.end());
  std::vector<std::int64_t> sorted;
  std::vector<std::int64_t> rows;
  for (const auto& [code, row] : keys) {
    if (!sorted.empty() && sorted.back() == code)
      return {.values = {code ^ INT64_MIN}, .failure = "duplicate"};
    sorted.push_back(code);
    rows.push_back(row);
  }
  Lookup lookup = lookup_of(std::move(rows));
  lookup.second = std::make_shared<Lookup>(lookup_of(std::move(sorted)));
  return lookup;
}

LookupPtr key_rows(LookupCache& cache, const TablePtr& table, int column) {
  return cache.remembered(fmt::format("key {}", column), {table}, [&] {
    const Column& key = table->columns[column];
    const LookupPtr codes = packed_column(cache, table, column);
    return is_dense(*table, key) ? dense_rows(*codes, *table, key) : sorted_rows(*codes, *table);
  });
}

}  // namespace

LookupPtr packed_column(LookupCache& cache, const TablePtr& table, int column) {
  return cache.remembered(fmt::format("packed {}", column), {table}, [&] {
    const Column& packed = table->columns[column];
    std::vector<std::int64_t> codes(table->chunks() * table->chunk_rows);
    std::vector<std::int64_t> present(packed.nulls > 0 ? codes.size() : 0);
    for_each_in_parallel(table->chunks(), {}, "", [&](std::uint64_t chunk) {
      const std::uint64_t first = chunk * table->chunk_rows;
      decode_chunk(*table, column, chunk,
                   {reinterpret_cast<std::uint64_t*>(codes.data() + first), table->chunk_rows});
      for (std::uint32_t row = 0; packed.nulls > 0 && row < table->chunk_rows; ++row) {
        present[first + row] = table->plane(chunk, packed.present_plane())[row / 32] >> row % 32 & 1;
      }
    });
    Lookup lookup = lookup_of(std::move(codes));
    if (packed.nulls > 0) lookup.second = std::make_shared<Lookup>(lookup_of(std::move(present)));
    return lookup;
  });
}

KeyIndex key_index(LookupCache& cache, const TablePtr& table, int column) {
  LookupPtr rows = key_rows(cache, table, column);
  if (rows->range.low < 0) return {};
  return {rows->second ? KeyIndex::Kind::Sorted : KeyIndex::Kind::Dense, std::move(rows)};
}

Value duplicate_key(LookupCache& cache, const TablePtr& table, int column) {
  const LookupPtr rows = key_rows(cache, table, column);
  return rows->failure.empty() ? Value{} : table->columns[column].value(rows->values[0]);
}

}  // namespace clscope::query
