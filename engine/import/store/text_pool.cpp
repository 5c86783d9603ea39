#include "engine/import/store/text_pool.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/job/parallel.h"
#include "engine/system/free_memory.h"

namespace clscope {
namespace {

constexpr std::size_t kLookAhead = 8;
constexpr std::size_t kManyTexts = 100'000;

struct Distinct {
  std::string_view text;
  std::uint64_t hash = 0;
  std::uint32_t id = 0;
};

// Sets each of `indexes` to its text's place in the result.
std::vector<Distinct> distinct_of(std::span<const std::string_view> texts, std::span<std::int64_t> indexes) {
  std::vector<Distinct> distinct;
  std::vector<std::uint32_t> slots(std::bit_ceil(2 * texts.size()));
  const std::size_t mask = slots.size() - 1;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    const std::string_view text = texts[row];
    if (text.data() == nullptr) continue;
    const std::uint64_t hash = XXH3_64bits(text.data(), text.size());
    std::size_t slot = hash & mask;
    while (slots[slot] != 0 &&
           (distinct[slots[slot] - 1].hash != hash || distinct[slots[slot] - 1].text != text)) {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] == 0) {
      distinct.push_back({text, hash});
      slots[slot] = distinct.size();
    }
    indexes[row] = slots[slot] - 1;
  }
  return distinct;
}

// Sorting by a few bytes at a time, held beside the id, touches each text once a round, not once a
// comparison.
struct [[gnu::packed]] SortEntry {
  std::uint64_t key;
  std::uint32_t id;
};

constexpr std::size_t kKeyBytes = 7;

// The bytes from `depth` on, then how many of them there are.
std::uint64_t key_of(std::string_view text, std::size_t depth) {
  const std::size_t count = std::min(text.size() - depth, kKeyBytes);
  std::uint64_t key = count;
  for (std::size_t i = 0; i < count; ++i)
    key |= std::uint64_t{static_cast<unsigned char>(text[depth + i])} << (56 - 8 * i);
  return key;
}

// Entries whose texts agree before `depth`. Their keys are those at that depth if `keyed`.
struct SortRun {
  std::span<SortEntry> entries;
  std::size_t depth = 0;
  bool keyed = false;
};

// Orders the run's entries by one digit of their keys, or by whole keys, and lists what is still unsorted.
template <class TextOf>
void split_run(SortRun run, const TextOf& text_of, std::vector<SortRun>& unsorted) {
  const std::span<SortEntry> entries = run.entries;
  if (!run.keyed) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (i + kLookAhead < entries.size())
        __builtin_prefetch(text_of(entries[i + kLookAhead].id).data() + run.depth);
      entries[i].key = key_of(text_of(entries[i].id), run.depth);
    }
  }
  std::uint64_t differing = 0;
  for (const SortEntry& entry : entries) differing |= entry.key ^ entries[0].key;
  if (differing == 0) {
    unsorted.push_back({entries, run.depth + kKeyBytes});
    return;
  }
  if (entries.size() <= 48) {
    std::sort(entries.begin(), entries.end(), [&](const SortEntry& a, const SortEntry& b) {
      return a.key != b.key ? a.key < b.key
                            : text_of(a.id).substr(run.depth) < text_of(b.id).substr(run.depth);
    });
    return;
  }

  const int shift = std::max(56 - std::countl_zero(differing), 0);
  const auto digit = [shift](const SortEntry& entry) { return (entry.key >> shift) & 0xff; };
  std::array<std::size_t, 257> starts{};
  for (const SortEntry& entry : entries) ++starts[digit(entry) + 1];
  for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
  std::array<std::size_t, 257> next = starts;
  for (std::size_t bucket = 0; bucket < 256; ++bucket) {
    // Each sweep sends every entry that it meets to its bucket; its swaps do not wait for each other.
    while (next[bucket] < starts[bucket + 1]) {
      for (std::size_t i = next[bucket]; i < starts[bucket + 1]; ++i) {
        std::swap(entries[i], entries[next[digit(entries[i])]++]);
      }
    }
    const std::size_t size = starts[bucket + 1] - starts[bucket];
    if (size > 1) unsorted.push_back({entries.subspan(starts[bucket], size), run.depth, true});
  }
}

}  // namespace

void TextPool::Shard::make_room(std::size_t more) {
  const std::size_t needed = (texts.size() + more) * 4 / 3 + 1;
  if (needed <= slots.size()) return;
  if (texts.size() + more >= (std::uint64_t{1} << 32) / kShards)
    throw Error("A column has more than 4 billion distinct texts.");
  std::vector<Slot> larger(std::bit_ceil(needed));
  for (const Slot& slot : slots) {
    if (slot.number == 0) continue;
    std::size_t at = slot.hash & (larger.size() - 1);
    while (larger[at].number != 0) at = (at + 1) & (larger.size() - 1);
    larger[at] = slot;
  }
  slots = std::move(larger);
}

std::uint32_t TextPool::Shard::intern(std::string_view text, std::uint32_t hash) {
  const std::size_t mask = slots.size() - 1;
  std::size_t at = hash & mask;
  while (slots[at].number != 0 && (slots[at].hash != hash || texts[slots[at].number - 1] != text))
    at = (at + 1) & mask;
  if (slots[at].number == 0) {
    texts.append(text);
    slots[at] = {hash, static_cast<std::uint32_t>(texts.size())};
  }
  return slots[at].number - 1;
}

void TextPool::intern(std::span<const std::string_view> texts, std::span<std::int64_t> ids) {
  std::vector<Distinct> distinct = distinct_of(texts, ids);
  std::array<std::vector<Distinct*>, kShards> by_shard;
  for (Distinct& entry : distinct) by_shard[(entry.hash >> 32) % kShards].push_back(&entry);

  for (std::uint32_t index = 0; index < kShards; ++index) {
    const std::vector<Distinct*>& entries = by_shard[index];
    if (entries.empty()) continue;
    Shard& shard = shards_[index];
    const std::scoped_lock lock(shard.mutex);
    shard.make_room(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (i + kLookAhead < entries.size()) {
        __builtin_prefetch(&shard.slots[entries[i + kLookAhead]->hash & (shard.slots.size() - 1)]);
      }
      entries[i]->id =
          shard.intern(entries[i]->text, static_cast<std::uint32_t>(entries[i]->hash)) * kShards + index;
    }
  }
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (texts[row].data() != nullptr) ids[row] = distinct[ids[row]].id;
  }
}

std::vector<std::uint32_t> TextPool::sorted_ids(const Progress& progress) const {
  std::size_t count = 0;
  for (const Shard& shard : shards_) count += shard.texts.size();
  std::vector<SortEntry> entries;
  entries.reserve(count);
  for (std::uint32_t index = 0; index < kShards; ++index) {
    const Dictionary& texts = shards_[index].texts;
    for (std::uint32_t i = 0; i < texts.size(); ++i)
      entries.push_back({key_of(texts[i], 0), i * kShards + index});
  }

  const auto text_of = [this](std::uint32_t id) { return text(id); };
  const std::size_t one_task = std::max(count / 8 / parallel_threads(), kManyTexts);
  std::vector<SortRun> runs;
  if (count > 1) runs.push_back({entries, 0, true});
  while (!runs.empty()) {
    std::vector<std::vector<SortRun>> left(runs.size());
    for_each_in_parallel(runs.size(), progress, {}, [&](std::uint64_t index) {
      std::vector<SortRun>& unsorted = left[index];
      split_run(runs[index], text_of, unsorted);
      while (runs[index].entries.size() <= one_task && !unsorted.empty()) {
        const SortRun run = unsorted.back();
        unsorted.pop_back();
        split_run(run, text_of, unsorted);
      }
    });
    runs.clear();
    for (const auto& unsorted : left) runs.insert(runs.end(), unsorted.begin(), unsorted.end());
  }

  std::vector<std::uint32_t> ids(count);
  std::transform(entries.begin(), entries.end(), ids.begin(),
                 [](const SortEntry& entry) { return entry.id; });
  return ids;
}

std::shared_ptr<const Dictionary> TextPool::finish(const Progress& progress) {
  std::size_t bytes = 0;
  std::size_t longest_shard = 0;
  for (Shard& shard : shards_) {
    shard.slots = std::vector<Shard::Slot>();
    bytes += shard.texts.bytes() - (shard.texts.size() + 1) * sizeof(std::uint64_t);
    longest_shard = std::max(longest_shard, shard.texts.size());
  }
  const bool is_large = longest_shard * kShards > kManyTexts;
  if (is_large) return_free_memory();
  require_memory(bytes + longest_shard * kShards * 16);

  const std::vector<std::uint32_t> ids = sorted_ids(progress);
  if (is_large) return_free_memory();
  auto dictionary = std::make_shared<Dictionary>();
  dictionary->reserve(ids.size(), bytes);
  codes_.resize(longest_shard * kShards);
  // Finding a batch of texts before copying any lets their cache misses overlap.
  std::array<std::string_view, 64> batch;
  for (std::size_t first = 0; first < ids.size(); first += batch.size()) {
    const std::size_t count = std::min(batch.size(), ids.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      batch[i] = text(ids[first + i]);
      __builtin_prefetch(batch[i].data());
      codes_[ids[first + i]] = first + i;
    }
    for (std::size_t i = 0; i < count; ++i) dictionary->append(batch[i]);
  }
  for (Shard& shard : shards_) {
    const Dictionary freed = std::move(shard.texts);
  }
  if (is_large) return_free_memory();
  return dictionary;
}

}  // namespace clscope
