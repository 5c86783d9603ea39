#include "ui/panels/query/state/histogram_source.h"

#include <algorithm>
#include <cmath>

#include "ui/models/value_text.h"
#include "ui/panels/query/charts/bin_axis.h"
#include "ui/panels/query/sql/clauses.h"

namespace clscope {
namespace {

constexpr std::size_t kMostKept = 64;
constexpr std::size_t kCrowding = 6;  // outliers matter once the other rows take up one bin in so many
constexpr std::size_t kFewestTellingBins = 3;

const Column* column_named(const Counting& counting, const std::string& name) {
  const std::vector<Column>& columns = table_named(counting.engine, counting.table)->columns;
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

bool has_nulls(const Column* column) { return column != nullptr && column->nulls > 0; }

bool has_scale(const Column* column) {
  return column != nullptr && (is_number(column->type) || is_time(column->type));
}

ValueSpan values_of(const Histogram& histogram, BinRun run) {
  return {histogram.bins[run.first].low, histogram.bins[run.last].high};
}

}  // namespace

TablePtr table_named(const QueryEngine& engine, const std::string& name) {
  const std::vector<NamedTable>& tables = engine.tables();
  const auto found = std::ranges::find(tables, name, &NamedTable::name);
  if (found != tables.end()) return found->table;
  return name.empty() || tables.empty() ? nullptr : tables.front().table;
}

ValueSpan span_of(const Histogram& histogram) {
  return {histogram.bins.front().low, histogram.bins.back().high};
}

// A zoomed histogram takes its NULLs, and the number of rows that it leaves out, from the whole one.
std::vector<ColumnHistogram> HistogramSource::histograms(const Counting& counting,
                                                         const std::vector<Wanted>& wanted,
                                                         std::optional<int> bits, bool reuse) {
  std::vector<Wanted> all = wanted;
  std::vector<std::size_t> zoomed;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (!wanted[i].zoom || (bits && !has_nulls(column_named(counting, wanted[i].column)))) continue;
    zoomed.push_back(i);
    all.push_back({wanted[i].sql, wanted[i].column});
  }
  std::vector<ColumnHistogram> found = count(counting, all, bits, reuse);
  for (std::size_t i = 0; i < zoomed.size(); ++i) {
    ColumnHistogram& part = found[zoomed[i]];
    const ColumnHistogram& whole = found[wanted.size() + i];
    part.histogram.nulls = whole.histogram.nulls;
    part.exact = part.exact && whole.exact;
    if (part.exact) {
      part.outside =
          rows_in_bins(whole.histogram) + whole.histogram.not_finite.sure - rows_in_bins(part.histogram);
    }
  }
  found.resize(wanted.size());
  return found;
}

std::vector<ColumnHistogram> HistogramSource::count(const Counting& counting,
                                                    const std::vector<Wanted>& wanted,
                                                    std::optional<int> bits, bool reuse) {
  const auto& [engine, table, progress] = counting;
  std::vector<ColumnHistogram> found(wanted.size());
  std::vector<std::size_t> counted;
  std::vector<std::size_t> batched;
  std::vector<HistogramRequest> requests;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto& [sql, column, zoom] = wanted[i];
    found[i] = {
        .has_nulls = has_nulls(column_named(counting, column)), .exact = !bits, .zoomed = zoom.has_value()};
    const auto kept = std::ranges::find(exact_, wanted[i], &std::pair<Wanted, Histogram>::first);
    if ((reuse || !bits) && kept != exact_.end()) {
      found[i].histogram = kept->second;
      found[i].exact = true;
      continue;
    }
    counted.push_back(i);
    if (zoom) {
      found[i].histogram = engine.histogram_within(sql, column, zoom->first, zoom->second, bits, progress);
    } else if (has_plain_from(sql)) {
      requests.push_back({column, split_clauses(sql).where()});
      batched.push_back(i);
    } else {
      found[i].histogram = engine.histogram_of_query(sql, column, bits, progress);
    }
  }
  std::vector<Histogram> batch = engine.histograms(table, requests, bits, progress);
  for (std::size_t i = 0; i < batched.size(); ++i) found[batched[i]].histogram = std::move(batch[i]);
  if (bits) return found;
  for (const std::size_t i : counted) exact_.emplace_back(wanted[i], found[i].histogram);
  while (exact_.size() > kMostKept) exact_.pop_front();
  return found;
}

Histogram HistogramSource::exact(const Counting& counting, const Wanted& wanted) {
  return count(counting, {wanted}, std::nullopt, true).front().histogram;
}

std::optional<Histogram> HistogramSource::past_outliers(const Counting& counting, const std::string& sql,
                                                        const std::string& column) {
  if (!has_scale(column_named(counting, column))) return std::nullopt;
  Histogram histogram = exact(counting, {sql, column});
  if (histogram.bins.empty()) return std::nullopt;
  for (bool zoomed = false;; zoomed = true) {
    const std::size_t bins = histogram.bins.size();
    const BinRun bulk = bulk_of(histogram);
    if (bulk.size() * kCrowding > bins) {
      // Where nearly all rows have one or two values, it is the others that are worth seeing.
      return zoomed && bulk.size() >= kFewestTellingBins ? std::optional(histogram) : std::nullopt;
    }
    const std::size_t margin = bulk.size() / 4;
    const BinRun shown{bulk.first - std::min(bulk.first, margin), std::min(bulk.last + margin, bins - 1)};
    histogram = exact(counting, {sql, column, values_of(histogram, shown)});
  }
}

const std::optional<Histogram>& HistogramSource::bulk(const Counting& counting, const std::string& column) {
  const std::pair key(counting.table, column);
  if (!bulks_.contains(key)) bulks_[key] = past_outliers(counting, counting_query(counting.table), column);
  return bulks_.at(key);
}

std::optional<ValueSpan> HistogramSource::span_of_rows(const Counting& counting, const std::string& sql,
                                                       const std::string& column) {
  if (!has_scale(column_named(counting, column))) return std::nullopt;
  const std::optional<Histogram> zoomed = past_outliers(counting, sql, column);
  const Histogram histogram = zoomed ? *zoomed : exact(counting, {sql, column});
  if (histogram.bins.empty()) return std::nullopt;
  const BinRun occupied = bins_without(histogram, 0);
  if (!zoomed && occupied.size() * 2 > histogram.bins.size()) return std::nullopt;
  return values_of(histogram, occupied);
}

int HistogramSource::bits_above(const Counting& counting, const std::string& column, const ValueSpan& span) {
  if (!has_scale(column_named(counting, column))) return 0;
  const Histogram whole = exact(counting, {counting_query(counting.table), column});
  if (whole.bins.empty()) return 0;
  const auto width = [](const ValueSpan& values) {
    return to_double(values.second) / 2 - to_double(values.first) / 2;
  };
  const double halvings = std::log2(width(span_of(whole)) / width(span));
  return halvings > 0 ? static_cast<int>(std::min<double>(halvings, kMostBits)) : 0;
}

}  // namespace clscope
