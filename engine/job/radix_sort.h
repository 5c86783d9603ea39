// A stable sort by an integer, on all cores and without the mispredicted branches of comparing.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "engine/job/parallel.h"
#include "engine/system/memory/heap.h"

namespace clscope {

// Without initial values, so that the room for millions costs nothing until it is written.
struct Keyed {
  std::uint64_t key;
  std::uint64_t item;
};

namespace radix {

constexpr int kDigitBits = 11;
constexpr std::size_t kFewEntries = 24;
constexpr std::size_t kEntriesForAllCores = 1 << 16;
constexpr int kFirstDigitBits = 8;  // more streams than these overrun the processor's write buffers

// Sorts `entries` by their key's lowest `bits`, and leaves them in `spare` instead if they are to be `moved`.
template <class Entry, class Key>
void sort_part(std::span<Entry> entries, Entry* spare, bool moved, const Key& key, int bits) {
  if (entries.size() <= kFewEntries || bits == 0) {
    Entry* sorted = moved ? spare : entries.data();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const Entry entry = entries[i];
      std::size_t place = i;
      for (; place > 0 && key(entry) < key(sorted[place - 1]); --place) sorted[place] = sorted[place - 1];
      sorted[place] = entry;
    }
    return;
  }
  const int digit_bits = std::min({bits, kDigitBits, static_cast<int>(std::bit_width(entries.size()))});
  const int shift = bits - digit_bits;
  const std::size_t mask = (std::size_t{1} << digit_bits) - 1;
  std::vector<std::size_t> ends(mask + 1);
  for (const Entry& entry : entries) ++ends[key(entry) >> shift & mask];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  for (const Entry& entry : entries) spare[ends[key(entry) >> shift & mask]++] = entry;
  // One insertion sort over a run of small parts costs less than one for each.
  std::size_t run = 0;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    if (end - start > kFewEntries) {
      sort_part(std::span(spare + run, spare + start), entries.data() + run, !moved, key, 0);
      sort_part(std::span(spare + start, spare + end), entries.data() + start, !moved, key, shift);
      run = end;
    }
    start = end;
  }
  sort_part(std::span(spare + run, spare + start), entries.data() + run, !moved, key, 0);
}

}  // namespace radix

// By the lowest `bits` of `key(entry)`; the bits above them must be the same in all entries.
template <class Entry, class Key>
void radix_sort(std::vector<Entry>& entries, const Key& key, int bits, const Progress& progress = {}) {
  const auto spare = std::make_unique_for_overwrite<Entry[]>(entries.size());  // NOLINT(*-avoid-c-arrays)
  if (entries.size() < radix::kEntriesForAllCores)
    return radix::sort_part(std::span(entries), spare.get(), false, key, bits);

  prefer_huge_pages(spare.get(), entries.size() * sizeof(Entry));
  constexpr std::size_t kParts = 1 << radix::kFirstDigitBits;
  const int shift = std::max(bits - radix::kFirstDigitBits, 0);
  const std::size_t slices = 4 * static_cast<std::size_t>(parallel_threads());
  std::vector<std::array<std::size_t, kParts>> places(slices);
  const auto in_slices = [&](const auto& visit) {
    for_each_in_parallel(slices, progress, {}, [&](std::uint64_t slice) {
      std::array<std::size_t, kParts> own = places[slice];
      for (std::size_t i = entries.size() * slice / slices, end = entries.size() * (slice + 1) / slices;
           i < end; ++i)
        visit(entries[i], own[key(entries[i]) >> shift & (kParts - 1)]);
      places[slice] = own;
    });
  };
  in_slices([](const Entry&, std::size_t& count) { ++count; });
  std::array<std::size_t, kParts + 1> starts{};
  for (std::size_t part = 0; part < kParts; ++part) {
    starts[part + 1] = starts[part];
    for (auto& slice : places) slice[part] = std::exchange(starts[part + 1], starts[part + 1] + slice[part]);
  }
  in_slices([to = spare.get()](const Entry& entry, std::size_t& place) { to[place++] = entry; });
  for_each_in_parallel(kParts, progress, {}, [&](std::uint64_t part) {
    radix::sort_part(std::span(spare.get() + starts[part], spare.get() + starts[part + 1]),
                     entries.data() + starts[part], true, key, shift);
  });
}

inline void radix_sort(std::vector<Keyed>& entries, int bits, const Progress& progress = {}) {
  radix_sort(
      entries, [](const Keyed& entry) { return entry.key; }, bits, progress);
}

}  // namespace clscope
