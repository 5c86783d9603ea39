// A column's bins as stretches of its codes, and each row's bin as bit planes, which a device counts without
// comparing.
#pragma once

#include "engine/query/launch/pass.h"

namespace clscope::query {

constexpr std::size_t kPageBins = 60;  // the other values of kBinBits are for the rows in none of them
constexpr std::size_t kDensityBins = 100;
constexpr std::size_t kMostTexts = 15;

// Of a value of the column's type, rounded as a literal beside the column is.
Int128 ordinal_in(const Column& column, const Value& value);

class Binning {
 public:
  Binning(TablePtr table, int column, Histogram bins);

  const Histogram& empty() const { return empty_; }
  int column() const { return column_; }

  // The codes at which a stretch begins, but for the first, and the bin of each stretch if it has one.
  const std::vector<std::uint64_t>& edges() const { return edges_; }
  std::optional<std::size_t> bin_of(std::size_t stretch) const;

  // One set for each kPageBins bins, made at the first call.
  std::vector<BinSet> pages(const Progress& progress);
  // From a pass that had those pages, from its set `first` on.
  Histogram filled(const PassResult& result, std::size_t first) const;

  std::uint64_t bytes() const;

 private:
  void add_stretch(Int128 first_ordinal, int slot);
  BinPage make_page(std::size_t page, const Progress& progress) const;

  TablePtr table_;
  int column_;
  Histogram empty_;
  std::vector<std::uint64_t> edges_;
  std::vector<int> slots_;  // for each stretch: a bin, or a negative number for one of the other counts
  std::vector<std::shared_ptr<const BinPage>> pages_;
};

}  // namespace clscope::query
