#include "engine/query/bins/binning.h"

#include <algorithm>
#include <cfloat>
#include <cstring>
#include <numeric>

#include "engine/job/parallel.h"
#include "engine/table/encode.h"

namespace clscope::query {
namespace {

constexpr int kOutside = -1;
constexpr int kNotFinite = -2;
constexpr int kNotPositive = -3;
constexpr int kOnOtherPage = -4;

std::uint8_t counter_of(int slot) {
  return static_cast<std::uint8_t>(slot < 0 ? (1 << kBinBits) + slot : slot);
}

// Eight rows at a time: the product gathers one bit of each byte.
void write_planes(std::span<const std::uint8_t> counters, std::uint32_t* planes) {
  auto* bytes = reinterpret_cast<std::uint8_t*>(planes);
  const std::size_t plane_bytes = counters.size() / 8;
  for (std::size_t i = 0; i < plane_bytes; ++i) {
    std::uint64_t eight = 0;
    std::memcpy(&eight, &counters[8 * i], sizeof eight);
    for (int plane = 0; plane < kBinBits; ++plane) {
      const std::uint64_t bits = eight >> (kBinBits - 1 - plane) & 0x0101'0101'0101'0101;
      bytes[plane * plane_bytes + i] = static_cast<std::uint8_t>(bits * 0x0102'0408'1020'4080 >> 56);
    }
  }
}

}  // namespace

Int128 ordinal_in(const Column& column, const Value& value) {
  if (column.type == Type::Float) {
    const double number = to_double(value);
    return float_ordinal(column.single && std::fabs(number) <= FLT_MAX ? static_cast<float>(number) : number);
  }
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && column.dictionary) {
    std::uint64_t code = 0;
    for (int bit = column.code_bits - 1; bit >= 0; --bit) {
      const std::uint64_t higher = code | std::uint64_t{1} << bit;
      if (higher <= column.max_code &&
          (*column.dictionary)[static_cast<std::size_t>(column.ordinal(higher))] <= *text)
        code = higher;
    }
    return column.ordinal(code);
  }
  if (const auto* time = std::get_if<Timestamp>(&value))
    return column.scale == 0 ? time->microseconds : time->in_nanoseconds();
  const auto* number = std::get_if<Decimal>(&value);
  if (number != nullptr && number->scale == column.scale) return number->digits;
  const double digits = to_double(value) * static_cast<double>(power_of_ten(column.scale));
  return std::isnan(digits) ? 0 : static_cast<Int128>(std::clamp(std::round(digits), -1e38, 1e38));
}

Binning::Binning(TablePtr table, int column, Histogram bins)
    : table_(std::move(table)), column_(column), empty_(std::move(bins)) {
  const Column& stored = table_->columns[column];
  const bool is_float = stored.type == Type::Float;
  slots_ = {is_float ? kNotFinite : kOutside};
  add_stretch(is_float ? float_ordinal(-DBL_MAX) : kLowest, empty_.log ? kNotPositive : kOutside);
  if (empty_.log) add_stretch(1, kOutside);
  std::vector<int> order(empty_.bins.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int bin) { return ordinal_in(stored, empty_.bins[bin].low); });
  for (const int index : order) {
    const Bin& bin = empty_.bins[index];
    add_stretch(std::max<Int128>(ordinal_in(stored, bin.low), is_float ? float_ordinal(-DBL_MAX) : kLowest),
                index);
    add_stretch(ordinal_in(stored, bin.high) + (bin.open ? 0 : 1), kOutside);
  }
  if (is_float) add_stretch(float_ordinal(HUGE_VAL), kNotFinite);

  const auto bin_for = [&](int slot) {
    return stored.nulls < table_->rows && std::ranges::count(slots_, slot) > 0 ? std::optional(Bin{})
                                                                               : std::nullopt;
  };
  if (stored.nulls > 0) empty_.nulls.emplace();
  empty_.not_finite = bin_for(kNotFinite);
  empty_.not_positive = bin_for(kNotPositive);
  // The codes of floats reach from the finite ones to NaN, past values that no row has.
  const auto is_shown = [&](double value) {
    return !empty_.bins.empty() && float_ordinal(value) < ordinal_in(stored, empty_.bins.back().high) + 1 &&
           float_ordinal(value) >= ordinal_in(stored, empty_.bins.front().low);
  };
  const double least = empty_.log ? std::max(stored.finite_min, stored.least_magnitude) : stored.finite_min;
  if (!is_float || !is_shown(least) || !is_shown(stored.finite_max)) empty_.outside = bin_for(kOutside);
}

// It takes the place of the last stretch if that has no code.
void Binning::add_stretch(Int128 first_ordinal, int slot) {
  const Column& stored = table_->columns[column_];
  const UInt128 code = stored.codes_below(first_ordinal);
  if (code > stored.max_code) return;
  if (code <= (edges_.empty() ? 0 : edges_.back())) {
    slots_.back() = slot;
    return;
  }
  edges_.push_back(static_cast<std::uint64_t>(code));
  slots_.push_back(slot);
}

std::optional<std::size_t> Binning::bin_of(std::size_t stretch) const {
  return slots_.at(stretch) < 0 ? std::nullopt : std::optional<std::size_t>(slots_[stretch]);
}

BinPage Binning::make_page(std::size_t page, const Progress& progress) const {
  const Table& table = *table_;
  const Column& stored = table.columns[column_];
  std::vector<std::uint8_t> counters;
  for (const int slot : slots_) {
    const bool elsewhere = slot >= 0 && slot / kPageBins != page;
    counters.push_back(counter_of(elsewhere ? kOnOtherPage : slot % static_cast<int>(kPageBins)));
  }
  // Padded, so that the search takes the same steps for every code.
  std::vector<std::uint64_t> last_codes(std::bit_ceil(slots_.size()), UINT64_MAX);
  std::ranges::transform(edges_, last_codes.begin(), [](std::uint64_t edge) { return edge - 1; });
  const std::size_t words = table.chunk_rows / 32;
  BinPage made{stored.nulls > 0 ? kBinBits + 1U : kBinBits};
  made.words.resize(table.chunks() * made.planes * words);
  for_each_in_parallel(table.chunks(), progress, "Binning", [&](std::uint64_t chunk) {
    std::vector<std::uint64_t> codes(table.chunk_rows);
    decode_chunk(table, column_, chunk, codes);
    std::vector<std::uint8_t> own(table.chunk_rows);
    for (std::size_t row = 0;
         row < std::min<std::uint64_t>(codes.size(), table.rows - chunk * table.chunk_rows); ++row) {
      std::size_t stretch = 0;
      for (std::size_t half = last_codes.size() / 2; half > 0; half /= 2)
        stretch += half * static_cast<std::size_t>(codes[row] > last_codes[stretch + half - 1]);
      own[row] = counters[stretch];
    }
    std::uint32_t* planes = &made.words[chunk * made.planes * words];
    write_planes(own, planes);
    if (stored.nulls == 0) return;
    // As in a table, a NULL's code is 0.
    const std::uint32_t* present = table.plane(chunk, stored.present_plane());
    for (std::size_t word = 0; word < kBinBits * words; ++word) planes[word] &= present[word % words];
    std::copy_n(present, words, planes + kBinBits * words);
  });
  return made;
}

std::vector<BinSet> Binning::pages(const Progress& progress) {
  while (pages_.empty() || pages_.size() * kPageBins < empty_.bins.size())
    pages_.push_back(std::make_shared<BinPage>(make_page(pages_.size(), progress)));
  std::vector<BinSet> sets;
  for (const auto& page : pages_) {
    BinSet& set = sets.emplace_back(BinSet{.page = page});
    std::iota(set.planes.begin(), set.planes.end(), 0);
    if (page->planes == kBinBits) set.planes.back() = kNoPlane;
  }
  return sets;
}

Histogram Binning::filled(const PassResult& result, std::size_t first) const {
  Histogram histogram = empty_;
  const auto fill = [&](Bin& bin, std::size_t page, std::size_t counter) {
    counter += (first + page) * kBinCounters;
    bin.sure = result.failure ? 0 : result.sure_counts[counter];
    bin.candidates = result.sure_counts[counter] + result.maybe_counts[counter];
  };
  for (std::size_t i = 0; i < histogram.bins.size(); ++i)
    fill(histogram.bins[i], i / kPageBins, i % kPageBins);
  if (histogram.nulls) fill(*histogram.nulls, 0, kBinCounters - 1);
  if (histogram.not_finite) fill(*histogram.not_finite, 0, counter_of(kNotFinite));
  if (histogram.not_positive) fill(*histogram.not_positive, 0, counter_of(kNotPositive));
  if (histogram.outside) fill(*histogram.outside, 0, counter_of(kOutside));
  return histogram;
}

std::uint64_t Binning::bytes() const {
  return pages_.empty() ? 0 : pages_.size() * pages_.front()->words.size() * sizeof(std::uint32_t);
}

}  // namespace clscope::query
