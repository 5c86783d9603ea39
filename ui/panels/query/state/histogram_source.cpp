#include "ui/panels/query/state/histogram_source.h"

#include <algorithm>

#include "ui/panels/query/charts/bin_axis.h"

namespace clscope {
namespace {

constexpr std::size_t kMostKept = 64;

}  // namespace

std::vector<ColumnHistogram> HistogramSource::histograms(QueryEngine& engine,
                                                         const std::vector<HistogramRequest>& wanted,
                                                         std::optional<int> bits, bool reuse,
                                                         const Progress& progress) {
  std::vector<ColumnHistogram> found(wanted.size());
  std::vector<std::size_t> missing;
  std::vector<HistogramRequest> requests;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const auto kept = std::ranges::find(exact_, wanted[i], &std::pair<HistogramRequest, Histogram>::first);
    if ((reuse || !bits) && kept != exact_.end()) {
      found[i] = {.histogram = kept->second, .exact = true};
    } else {
      missing.push_back(i);
      requests.push_back(wanted[i]);
    }
  }
  const std::vector<Histogram> counted = engine.histograms(requests, bits, progress);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    found[missing[i]] = {.histogram = counted[i], .exact = !bits};
    if (!bits) exact_.emplace_back(requests[i], counted[i]);
  }
  while (exact_.size() > kMostKept) exact_.pop_front();
  return found;
}

BinChoice HistogramSource::fitted(QueryEngine& engine, const Query& query, const std::string& column,
                                  const Progress& progress) {
  const auto exact = [&](const BinChoice& bins) {
    return histograms(engine, {{query, column, bins}}, std::nullopt, true, progress).front().histogram;
  };
  BinChoice choice;
  Histogram histogram = exact(choice);
  choice.whole = histogram.outside && histogram.outside->sure > rows_in_bins(histogram);
  if (choice.whole) histogram = exact(choice);
  if (histogram.bins.empty()) return choice;
  const BinRun occupied = bins_without(histogram, 0);
  if (occupied.size() * 2 > histogram.bins.size()) return choice;
  return {ValueSpan(histogram.bins[occupied.first].low, histogram.bins[occupied.last].high)};
}

}  // namespace clscope
