#include "engine/import/store/text_sort.h"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/job/parallel.h"

namespace clscope {
namespace {

constexpr std::size_t kKeyBytes = 7;

// The bytes from `depth` on, then how many of them there are.
std::uint64_t key_of(std::string_view text, std::size_t depth) {
  const std::size_t left = text.size() - depth;
  std::uint64_t bytes = 0;
  if (left >= sizeof bytes) {
    std::memcpy(&bytes, text.data() + depth, sizeof bytes);
  } else {
    for (std::size_t i = 0; i < left; ++i)
      bytes |= std::uint64_t{static_cast<unsigned char>(text[depth + i])} << (8 * i);
  }
  return (__builtin_bswap64(bytes) & ~std::uint64_t{0xff}) | std::min(left, kKeyBytes);
}

// Entries whose texts agree before `depth`. Their keys are those at that depth if `keyed`.
struct SortRun {
  std::span<SortEntry> entries;
  std::size_t depth = 0;
  bool keyed = false;
};

void load_keys(const SortRun& run) {
  constexpr std::size_t kLookAhead = 24;
  const std::span<SortEntry> entries = run.entries;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i + kLookAhead < entries.size()) entries[i + kLookAhead].stored.prefetch();
    entries[i].key = key_of(entries[i].stored.text(), run.depth);
  }
}

// Entries with one key are equal texts if the key holds their end.
void go_deeper(std::span<SortEntry> same_key, std::size_t depth, std::vector<SortRun>& unsorted) {
  if (same_key.size() > 1 && (same_key[0].key & 0xff) == kKeyBytes)
    unsorted.push_back({same_key, depth + kKeyBytes});
}

void sort_by_insertion(const SortRun& run, std::vector<SortRun>& unsorted) {
  const std::span<SortEntry> entries = run.entries;
  for (std::size_t i = 1; i < entries.size(); ++i) {
    const SortEntry entry = entries[i];
    std::size_t at = i;
    for (; at > 0 && entries[at - 1].key > entry.key; --at) entries[at] = entries[at - 1];
    entries[at] = entry;
  }
  for (std::size_t first = 0, end = 0; first < entries.size(); first = end) {
    while (end < entries.size() && entries[end].key == entries[first].key) ++end;
    go_deeper(entries.subspan(first, end - first), run.depth, unsorted);
  }
}

// The eight bits of the keys that differ first, gathered from two bytes where one has few: text has
// little entropy in each byte.
class Digit {
 public:
  explicit Digit(std::uint64_t differing) {
    const int top = 63 - std::countl_zero(differing);
    const int byte_start = top / 8 * 8;
    const int first_start = std::max(std::countr_zero(differing >> byte_start) + byte_start, top - 7);
    const std::uint64_t rest = differing & ((std::uint64_t{1} << first_start) - 1);
    const int rest_width = static_cast<int>(std::bit_width(rest));
    second_bits_ = std::min(8 - (top + 1 - first_start), rest_width);
    second_shift_ = rest_width - second_bits_;
    first_shift_ = first_start;
    first_mask_ = (2U << (top - first_start)) - 1;
  }

  unsigned operator()(const SortEntry& entry) const {
    return (entry.key >> first_shift_ & first_mask_) << second_bits_ |
           (entry.key >> second_shift_ & ((1U << second_bits_) - 1));
  }

 private:
  int first_shift_;
  unsigned first_mask_;
  int second_shift_;
  int second_bits_;
};

// Orders the run's entries by one digit of their keys, and lists what is still unsorted.
void split_run(const SortRun run, std::vector<SortRun>& unsorted) {
  constexpr std::size_t kFewEntries = 32;
  const std::span<SortEntry> entries = run.entries;
  if (!run.keyed) load_keys(run);
  if (entries.size() <= kFewEntries) return sort_by_insertion(run, unsorted);
  std::uint64_t differing = 0;
  for (const SortEntry& entry : entries) differing |= entry.key ^ entries[0].key;
  if (differing == 0) return go_deeper(entries, run.depth, unsorted);

  const Digit digit(differing);
  std::array<std::uint32_t, 257> starts{};
  for (const SortEntry& entry : entries) ++starts[digit(entry) + 1];
  for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
  std::array<std::uint32_t, 257> next = starts;
  for (std::size_t bucket = 0; bucket < 256; ++bucket) {
    // Each sweep sends every entry that it meets to its bucket; its swaps do not wait for each other.
    while (next[bucket] < starts[bucket + 1]) {
      for (std::size_t i = next[bucket]; i < starts[bucket + 1]; ++i)
        std::swap(entries[i], entries[next[digit(entries[i])]++]);
    }
    const std::size_t size = starts[bucket + 1] - starts[bucket];
    if (size > 1) unsorted.push_back({entries.subspan(starts[bucket], size), run.depth, true});
  }
}

}  // namespace

SortEntry::SortEntry(StoredText stored) : key(key_of(stored.text(), 0)), stored(stored) {}

void sort_texts(std::span<SortEntry> entries, const Progress& progress) {
  const std::size_t one_task = std::max<std::size_t>(entries.size() / 8 / parallel_threads(), 100'000);
  for (std::vector<SortRun> runs{{entries, 0, true}}; !runs.empty();) {
    std::vector<std::vector<SortRun>> left(runs.size());
    for_each_in_parallel(runs.size(), progress, {}, [&](std::uint64_t index) {
      std::vector<SortRun> unsorted;
      split_run(runs[index], unsorted);
      while (runs[index].entries.size() <= one_task && !unsorted.empty()) {
        const SortRun run = unsorted.back();
        unsorted.pop_back();
        split_run(run, unsorted);
      }
      left[index] = std::move(unsorted);
    });
    runs.clear();
    for (const auto& unsorted : left) runs.insert(runs.end(), unsorted.begin(), unsorted.end());
  }
}

}  // namespace clscope
