// A stable sort by an integer, without the mispredicted branches of comparing.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace clscope::query {

// By the lowest `bits` of `key`; the bits above them must be the same in all entries.
template <class Entry>
void radix_sort(std::vector<Entry>& entries, std::uint64_t Entry::*key, int bits) {
  constexpr int kDigitBits = 11;
  constexpr std::uint64_t kDigits = 1 << kDigitBits;
  std::vector<Entry> sorted(entries.size());
  for (int shift = 0; shift < bits; shift += kDigitBits) {
    std::vector<std::size_t> starts(kDigits);
    for (const Entry& entry : entries) ++starts[(entry.*key >> shift) % kDigits];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::size_t{0});
    for (const Entry& entry : entries) sorted[starts[(entry.*key >> shift) % kDigits]++] = entry;
    entries.swap(sorted);
  }
}

}  // namespace clscope::query
