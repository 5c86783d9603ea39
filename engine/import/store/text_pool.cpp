#include "engine/import/store/text_pool.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "engine/import/store/text_sort.h"
#include "engine/system/memory/free_memory.h"

namespace clscope {
namespace {

constexpr std::size_t kLookAhead = 16;
constexpr std::size_t kManyTexts = 100'000;

}  // namespace

struct TextPool::Distinct {
  std::string_view text;
  std::uint64_t hash = 0;
  std::uint32_t id = 0;
};

// Sets each of `indexes` to its text's place in the result.
std::vector<TextPool::Distinct> TextPool::distinct_of(std::span<const std::string_view> texts,
                                                      std::span<std::int64_t> indexes) {
  std::vector<Distinct> distinct;
  std::vector<std::uint32_t> slots(std::bit_ceil(2 * texts.size()));
  const std::size_t mask = slots.size() - 1;
  // Hashing first keeps the branches on a text's length apart from those of the look-up.
  for (std::size_t row = 0; row < texts.size(); ++row) {
    indexes[row] = static_cast<std::int64_t>(XXH3_64bits(texts[row].data(), texts[row].size()));
  }
  for (std::size_t row = 0; row < texts.size(); ++row) {
    const std::string_view text = texts[row];
    if (text.data() == nullptr) continue;
    const auto hash = static_cast<std::uint64_t>(indexes[row]);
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

void TextPool::Shard::make_room(std::size_t more) {
  const std::size_t needed = (texts + more) * 4 / 3 + 1;
  if (needed <= slots.size()) return;
  std::vector<Slot> larger(std::bit_ceil(needed));
  for (const Slot& slot : slots) {
    if (slot.stored.address() == nullptr) continue;
    std::size_t at = slot.hash & (larger.size() - 1);
    while (larger[at].stored.address() != nullptr) at = (at + 1) & (larger.size() - 1);
    larger[at] = slot;
  }
  slots = std::move(larger);
}

TextPool::Shard::Slot& TextPool::Shard::slot_for(std::string_view text, std::uint32_t hash) {
  const std::size_t mask = slots.size() - 1;
  std::size_t at = hash & mask;
  while (slots[at].stored.address() != nullptr && (slots[at].hash != hash || slots[at].stored.text() != text))
    at = (at + 1) & mask;
  return slots[at];
}

std::size_t TextPool::look_up(Shard& shard, std::vector<Distinct*>& entries) {
  const std::scoped_lock lock(shard.mutex);
  shard.make_room(entries.size());
  const std::size_t mask = shard.slots.size() - 1;
  for (const Distinct* entry : entries) __builtin_prefetch(&shard.slots[entry->hash & mask]);
  for (const Distinct* entry : entries) __builtin_prefetch(shard.slots[entry->hash & mask].stored.address());
  std::size_t bytes = 0;
  std::erase_if(entries, [&](Distinct* entry) {
    const Shard::Slot& slot = shard.slot_for(entry->text, entry->hash);
    entry->id = slot.id;
    if (slot.stored.address() == nullptr) bytes += StoredText::bytes_for(entry->text);
    return slot.stored.address() != nullptr;
  });
  if (entries.empty()) return 0;

  TextArena::Room room = arena_.reserve(entries.size(), bytes);
  for (Distinct* entry : entries) {
    const auto hash = static_cast<std::uint32_t>(entry->hash);
    entry->id = room.first_id++;
    shard.slot_for(entry->text, hash) = {hash, entry->id, StoredText::write(room.at, entry->id, entry->text)};
  }
  shard.texts += entries.size();
  return entries.size();
}

void TextPool::append_all(std::span<const std::string_view> texts, std::span<std::int64_t> ids) {
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (const std::string_view text : texts) {
    if (text.data() == nullptr) continue;
    ++count;
    bytes += StoredText::bytes_for(text);
  }
  TextArena::Room room = arena_.reserve(count, bytes);
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (texts[row].data() == nullptr) continue;
    ids[row] = room.first_id;
    StoredText::write(room.at, room.first_id++, texts[row]);
  }
}

void TextPool::intern(std::span<const std::string_view> texts, std::span<std::int64_t> ids) {
  // Now and then a batch is looked up all the same, to notice when texts start to repeat.
  constexpr std::uint64_t kBatchesPerProbe = 16;
  if (mostly_new_ > 2 * kManyTexts && ++batches_ % kBatchesPerProbe != 0) return append_all(texts, ids);
  std::vector<Distinct> distinct = distinct_of(texts, ids);
  std::array<std::vector<Distinct*>, kShards> by_shard;
  for (Distinct& entry : distinct) by_shard[(entry.hash >> 32) % kShards].push_back(&entry);
  std::size_t added = 0;
  for (std::uint32_t index = 0; index < kShards; ++index) {
    if (!by_shard[index].empty()) added += look_up(shards_[index], by_shard[index]);
  }

  std::size_t cells = 0;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (texts[row].data() == nullptr) continue;
    ids[row] = distinct[ids[row]].id;
    ++cells;
  }
  if (added > cells - cells / 8) {
    mostly_new_ += added;
  } else {
    mostly_new_ = 0;
  }
}

std::shared_ptr<const Dictionary> TextPool::finish(const Progress& progress) {
  const std::size_t count = arena_.texts();
  for (Shard& shard : shards_) shard.slots = std::vector<Shard::Slot>();
  if (count > kManyTexts) return_free_memory();
  require_memory(count * sizeof(SortEntry));
  const Pages room(count * sizeof(SortEntry));
  const std::span entries(static_cast<SortEntry*>(room.data()), count);
  std::size_t bytes = 0;
  SortEntry* next = entries.data();
  arena_.for_each([&](StoredText stored) {
    bytes += stored.text().size();
    new (next++) SortEntry(stored);
  });
  sort_texts(entries, progress);

  require_memory(bytes);
  auto dictionary = std::make_shared<Dictionary>();
  dictionary->reserve(count, bytes);
  codes_.resize(count);
  std::string_view previous;
  for (std::size_t i = 0; i < count; ++i) {
    constexpr std::size_t kEntriesToDiscard = (2 << 20) / sizeof(SortEntry);
    if (i % kEntriesToDiscard == 0 && i > 0) {
      progress.throw_if_cancelled();
      room.discard_front(i * sizeof(SortEntry));
    }
    if (i + 2 * kLookAhead < count) {
      entries[i + 2 * kLookAhead].stored.prefetch();
      __builtin_prefetch(&codes_[entries[i + kLookAhead].stored.id()], 1);
    }
    const StoredText stored = entries[i].stored;
    if (i == 0 || stored.text() != previous) dictionary->append(previous = stored.text());
    codes_[stored.id()] = dictionary->size() - 1;
  }
  arena_.clear();
  return dictionary;
}

}  // namespace clscope
