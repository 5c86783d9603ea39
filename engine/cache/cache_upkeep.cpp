// Storing binaries, and keeping memory and the folder within their limits.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/cache/cache_state.h"
#include "engine/system/files/paths.h"

namespace clscope {
namespace {

constexpr std::size_t kMostEntriesInMemory = 512;
constexpr std::size_t kMostBytesInMemory = std::size_t{256} << 20;
constexpr std::chrono::minutes kLongestWrite(10);

}  // namespace

ProgramCache::State::SlotPtr ProgramCache::State::slot_for(const std::string& key) {
  SlotPtr& slot = slots[key];
  if (!slot) {
    slot = std::make_shared<Slot>();
    slot->key = key;
  }
  return slot;
}

std::vector<ProgramCache::State::SlotPtr> ProgramCache::State::all_slots() {
  const std::lock_guard lock(mutex);
  std::vector<SlotPtr> all;
  all.reserve(slots.size());
  for (const auto& [key, slot] : slots) all.push_back(slot);
  return all;
}

void ProgramCache::State::fetch_binary(Slot& slot) {
  std::unique_lock lock(mutex);
  const ProgramPtr program = slot.unfetched;
  if (!program) return;
  const RecordPtr known = slot.record;
  lock.unlock();

  auto record = std::make_shared<CacheRecord>(*known);
  record->binary = program->binary();
  record->summary.binary_bytes = record->binary.size();
  if (record->binary.empty()) trace("not stored", known->summary.identity, "the driver gives no binary");

  const std::lock_guard again(mutex);
  if (slot.unfetched != program) return;  // evicted meanwhile
  slot.unfetched = nullptr;
  if (is_ptx(record->binary) && environment_variable("CUDA_CACHE_DISABLE") == "1") slot.unassembled = program;
  slot.unsaved = !record->binary.empty();
  slot.record = std::move(record);
  ++revision;
}

void ProgramCache::State::assemble(Slot& slot) {
  std::unique_lock lock(mutex);
  const ProgramPtr program = std::exchange(slot.unassembled, nullptr);
  if (!program) return;
  const RecordPtr known = slot.record;
  lock.unlock();

  auto record = std::make_shared<CacheRecord>(*known);
  try {
    record->machine_code = program->machine_code(known->binary, known->summary.identity.options);
  } catch (const Error& error) {
    trace("no machine code for", known->summary.identity, error.what());
  }

  const std::lock_guard again(mutex);
  if (record->machine_code.empty() || slot.record != known) return;  // or evicted meanwhile
  slot.unsaved = true;
  slot.record = std::move(record);
  ++revision;
}

void ProgramCache::State::save(Slot& slot) {
  const std::lock_guard disk_lock(disk_mutex);
  std::unique_lock lock(mutex);
  const std::unique_ptr<StoringMark> mark = std::move(slot.mark);
  if (!std::exchange(slot.unsaved, false) || (mark && !mark->stands())) return;
  const RecordPtr record = slot.record;
  lock.unlock();

  std::string problem;
  try {
    save_last_uses();
    disk.write(slot.key, *record);
    trace("store", record->summary.identity,
          fmt::format("{} bytes, compiled in {:.0f} ms", record->binary.size(), record->summary.build_ms));
    trim_disk();
  } catch (const Error& error) {
    problem = error.what();
  }

  lock.lock();
  const bool is_news = std::exchange(disk_problem, problem).empty() && !problem.empty();
  ++revision;
  lock.unlock();
  if (is_news) note(record->summary.identity, "programs are kept in memory only: " + problem);
}

void ProgramCache::State::save_last_uses() {
  std::vector<EntryFile> used;
  {
    const std::lock_guard lock(mutex);
    for (const auto& [key, slot] : slots) {
      if (slot->hits > 0) used.push_back({.key = key, .last_use = slot->last_use});
    }
  }
  for (const EntryFile& file : used) disk.mark_used(file.key, file.last_use);
}

void ProgramCache::State::trim_disk() {
  disk.remove_unfinished(kLongestWrite);
  std::uint64_t bytes = 0;
  for (const EntryFile& file : disk.files()) {
    // One entry that is over the limit by itself must not push out all the others.
    const bool oversized = file.bytes > size_limit;
    if (!oversized) bytes += file.bytes;
    if (!oversized && bytes <= size_limit) continue;
    const std::optional<CacheSummary> summary = disk.read_summary(file.key);
    if (!disk.remove(file.key)) continue;
    trace("evict", summary ? summary->identity : BuildIdentity{.routine = file.key},
          "from disk, to stay within the size limit");
    ++revision;
  }
}

void ProgramCache::State::trim_memory(Released& released) {
  std::vector<Slot*> filled;
  for (const auto& [key, slot] : slots) {
    std::erase_if(slot->programs, [&](const HeldProgram& held) {
      const bool orphaned =
          std::ranges::all_of(held.wrappers, [](const auto& wrapper) { return wrapper.expired(); });
      if (orphaned) released.push_back(held.program);
      return orphaned;
    });
    if (slot->record) filled.push_back(slot.get());
  }

  std::ranges::sort(filled, std::ranges::greater(), &Slot::last_use);
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < filled.size(); ++index) {
    Slot& slot = *filled[index];
    bytes += slot.record->source.size() + slot.record->binary.size() + slot.record->machine_code.size();
    const bool over = index >= kMostEntriesInMemory || (index > 0 && bytes > kMostBytesInMemory);
    if (over && !slot.unfetched && !slot.unsaved) empty(slot, released);
  }

  // A slot that another thread holds may be about to be filled.
  std::erase_if(slots, [](const auto& item) {
    return !item.second->record && item.second->hits == 0 && item.second.use_count() == 1;
  });
}

void ProgramCache::State::empty(Slot& slot, Released& released) {
  std::erase_if(by_fingerprint, [&](const auto& item) { return item.second == &slot; });
  for (HeldProgram& held : slot.programs) released.push_back(std::move(held.program));
  slot.programs.clear();
  released.push_back(std::exchange(slot.unfetched, nullptr));
  released.push_back(std::exchange(slot.unassembled, nullptr));
  slot.record = nullptr;
  slot.unsaved = false;
}

void ProgramCache::State::evict(const std::string& key, std::string_view why) {
  std::optional<CacheSummary> summary = disk.read_summary(key);
  {
    Released released;
    const std::lock_guard lock(mutex);
    if (const auto found = slots.find(key); found != slots.end()) {
      Slot& slot = *found->second;
      if (slot.record) summary = slot.record->summary;
      empty(slot, released);
      slot.hits = slot.hits_taken = 0;
    }
  }
  disk.remove(key);
  ++revision;
  ++evictions;
  if (summary) trace("evict", summary->identity, why);
}

}  // namespace clscope
