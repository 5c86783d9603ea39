#include "engine/cache/program_cache.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <ranges>
#include <utility>

#include "engine/cache/cache_listing.h"
#include "engine/cache/cache_state.h"
#include "engine/cache/header_folders.h"
#include "engine/console/console.h"
#include "engine/opencl/handles.h"
#include "engine/system/files/paths.h"
#include "engine/system/process/detached_work.h"
#include "engine/system/process/messages.h"

namespace clscope {
namespace {

constexpr std::uint64_t kDefaultSizeLimit = std::uint64_t{1} << 30;

// The counts, and the hits by key.
using Activity = std::pair<ProgramCounts, std::vector<std::pair<std::string, std::uint64_t>>>;

// "1048576" or "1M"; nothing where it is neither.
std::optional<std::uint64_t> parse_size(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view unit = text.substr(static_cast<std::size_t>(end - text.data()));
  const int shift = unit == "K" ? 10 : unit == "M" ? 20 : unit == "G" ? 30 : 0;
  if (error != std::errc() || (shift == 0 && !unit.empty()) || number > UINT64_MAX >> shift)
    return std::nullopt;
  return number << shift;
}

}  // namespace

ProgramCache::State::State(Console* console, std::filesystem::path folder)
    : console(console),
      folder(std::move(folder)),
      disk(this->folder / "programs"),
      size_limit(kDefaultSizeLimit),
      verbose(environment_variable("CLSCOPE_CACHE_VERBOSE") == "1") {
  const std::optional<std::string> limit = environment_variable("CLSCOPE_CACHE_LIMIT");
  if (!limit) return;
  if (const std::optional<std::uint64_t> bytes = parse_size(*limit)) {
    size_limit = *bytes;
  } else {
    note({}, "CLSCOPE_CACHE_LIMIT is ignored: '" + *limit + "' is not a size such as 500M or 2G");
  }
}

void ProgramCache::State::note(const BuildIdentity& identity, std::string_view message) const {
  if (console) console->write(LineKind::Cache, identity.device, identity.routine, message);
}

void ProgramCache::State::trace(std::string_view event, const BuildIdentity& identity,
                                std::string_view detail) const {
  if (!verbose) return;
  const std::string precision = identity.precision.empty() ? "" : " (" + identity.precision + ")";
  note(identity, fmt::format("{} {}{}: {}", event, identity.routine, precision, detail));
}

ProgramCache::ProgramCache(Console* console, std::filesystem::path folder)
    : state_(std::make_unique<State>(console, folder.empty() ? cache_folder() : std::move(folder))) {}

ProgramCache::~ProgramCache() {
  try {
    store_pending();
    state_->save_last_uses();
  } catch (const std::exception&) {
    // The next process compiles again, and nothing else is lost.
  }
}

std::shared_ptr<const Program> ProgramCache::get(const Context& context, const ProgramSource& source) {
  return state_->find(context, source, true);
}

std::shared_ptr<const Program> ProgramCache::get_if_built(const Context& context,
                                                          const ProgramSource& source) {
  return state_->find(context, source, false);
}

void ProgramCache::store_pending() {
  // The quickest first, since another process may be waiting for any of them.
  std::vector<State::SlotPtr> slots = state_->all_slots();
  {
    const std::lock_guard lock(state_->mutex);
    std::ranges::sort(slots, {},
                      [](const auto& slot) { return slot->record ? slot->record->summary.build_ms : 0; });
  }
  for (const State::SlotPtr& slot : slots) {
    std::unique_lock lock(state_->mutex);
    const bool unfetched = slot->unfetched != nullptr;
    lock.unlock();
    if (unfetched) {
      const std::lock_guard building(slot->building);
      state_->fetch_binary(*slot);
    }
    state_->assemble(*slot);
    state_->save(*slot);
  }
}

bool ProgramCache::has_pending() const {
  const std::lock_guard lock(state_->mutex);
  return std::ranges::any_of(state_->slots, [](const auto& item) {
    return item.second->unfetched || item.second->unassembled || item.second->unsaved;
  });
}

void ProgramCache::announce_pending() {
  for (const State::SlotPtr& slot : state_->all_slots()) {
    std::unique_lock lock(state_->mutex);
    if (slot->mark || (!slot->unfetched && !slot->unsaved)) continue;
    lock.unlock();
    std::unique_ptr<StoringMark> mark = state_->disk.mark(slot->key);
    lock.lock();
    if (slot->unfetched || slot->unsaved) slot->mark = std::move(mark);
  }
}

void ProgramCache::leave_pending(double patience_seconds) {
  // PoCL's processor devices compile every kernel again for a binary, on the calling thread alone. Other
  // drivers give theirs at once, and may not work in a copy.
  const auto is_slow = [](const auto& item) {
    const BuildIdentity& identity = item.second->record->summary.identity;
    return identity.driver.starts_with("Portable Computing Language") &&
           (identity.device.starts_with("pthread") || identity.device.starts_with("cpu")) &&
           identity.driver.find("remote") == std::string::npos;
  };
  std::unique_lock lock(state_->mutex);
  auto pending =
      state_->slots | std::views::filter([](const auto& item) { return item.second->unfetched != nullptr; });
  const bool goes_apart = !state_->verbose && !pending.empty() && std::ranges::all_of(pending, is_slow);
  lock.unlock();
  if (goes_apart) announce_pending();
  lock.lock();
  const bool announced = goes_apart && std::ranges::all_of(pending, [](const auto& item) {
                           return item.second->mark != nullptr;
                         });
  lock.unlock();
  const auto store = [this] {
    state_->console = nullptr;
    store_pending();
  };
  if (!announced || !run_detached(store, patience_seconds)) return store_pending();
  // Never released: with its own cache off, PoCL would delete the files that the copy is reading.
  static auto* const kept = new State::Released;
  lock.lock();
  for (const auto& [key, slot] : state_->slots) {
    if (slot->mark) slot->mark->disown();
    kept->push_back(std::exchange(slot->unfetched, nullptr));
    slot->unsaved = false;
  }
}

void ProgramCache::await_stores() const { state_->disk.await(); }
void ProgramCache::on_waiting(std::function<void()> listener) { state_->on_waiting = std::move(listener); }
std::uint64_t ProgramCache::evictions() const { return state_->evictions; }

void ProgramCache::drop(const Context& context) {
  State::Released released;
  const std::lock_guard lock(state_->mutex);
  for (const auto& [key, slot] : state_->slots) {
    for (State::HeldProgram& held : slot->programs) {
      if (held.context == context.handle()()) held.wrappers.clear();
    }
  }
  state_->trim_memory(released);
  ++state_->revision;
}

ProgramCounts ProgramCache::counts() const {
  const std::lock_guard lock(state_->mutex);
  return state_->counts;
}

CacheListing ProgramCache::list() {
  CacheListing listing{.folder = state_->folder, .size_limit = state_->size_limit};
  std::map<std::string, CacheEntry> entries;
  for (const EntryFile& file : state_->disk.files()) {
    listing.disk_bytes += file.bytes;
    if (std::optional<CacheSummary> summary = state_->disk.read_summary(file.key)) {
      entries[file.key] = {
          .key = file.key, .summary = std::move(*summary), .last_use = file.last_use, .on_disk = true};
    }
  }
  {
    State::Released released;
    const std::lock_guard lock(state_->mutex);
    state_->trim_memory(released);
    for (const auto& [key, slot] : state_->slots) {
      if (!slot->record && !entries.contains(key)) continue;
      CacheEntry& entry = entries[key];
      entry.key = key;
      if (slot->record) entry.summary = slot->record->summary;
      entry.hits = slot->hits;
      entry.last_use = std::max(entry.last_use, slot->last_use);
      entry.contexts = slot->programs.size();
      entry.binary_in_memory = slot->record && !slot->record->binary.empty();
    }
    listing.counts = state_->counts;
    listing.disk_problem = state_->disk_problem;
  }
  for (auto& [key, entry] : entries) listing.entries.push_back(std::move(entry));
  std::ranges::stable_sort(listing.entries, std::ranges::greater(), &CacheEntry::last_use);
  return listing;
}

std::shared_ptr<const CacheRecord> ProgramCache::inspect(const std::string& key) {
  {
    const std::lock_guard lock(state_->mutex);
    const auto found = state_->slots.find(key);
    if (found != state_->slots.end() && found->second->record) return found->second->record;
  }
  try {
    std::optional<CacheRecord> record = state_->disk.read(key);
    return record ? std::make_shared<const CacheRecord>(std::move(*record)) : nullptr;
  } catch (const Error& error) {
    throw Error(std::string("the entry on disk ") + error.what() + "; it will be rebuilt at its next use");
  }
}

std::uint64_t ProgramCache::revision() const { return state_->revision; }

void ProgramCache::evict(const std::string& key) {
  const std::lock_guard lock(state_->disk_mutex);
  state_->evict(key, "on request");
}

void ProgramCache::clear() {
  const std::lock_guard lock(state_->disk_mutex);
  constexpr std::string_view kWhy = "the cache is cleared";
  state_->disk.remove_marks();
  ++state_->evictions;
  for (const State::SlotPtr& slot : state_->all_slots()) state_->evict(slot->key, kWhy);
  for (const EntryFile& file : state_->disk.files()) state_->evict(file.key, kWhy);
  state_->disk.remove_unfinished(std::chrono::seconds(0));
  trim_header_folders(state_->folder, 0, std::chrono::seconds(0));
}

const std::filesystem::path& ProgramCache::folder() const { return state_->folder; }
std::uint64_t ProgramCache::size_limit() const { return state_->size_limit; }

void ProgramCache::set_size_limit(std::uint64_t bytes) {
  const std::lock_guard lock(state_->disk_mutex);
  state_->size_limit = bytes;
  ++state_->revision;
  state_->save_last_uses();
  state_->trim_disk();
}

bool ProgramCache::verbose() const { return state_->verbose; }
void ProgramCache::set_verbose(bool verbose) { state_->verbose = verbose; }

std::vector<std::pair<std::string, std::string>> ProgramCache::child_environment() const {
  const std::size_t printf_buffer =
      state_->console ? state_->console->printf_buffer_bytes() : kDefaultPrintfBufferBytes;
  std::error_code ignored;
  return {{"CLSCOPE_CACHE_DIR", std::filesystem::absolute(folder(), ignored).string()},
          {"CLSCOPE_CACHE_LIMIT", std::to_string(size_limit())},
          {"CLSCOPE_CACHE_VERBOSE", verbose() ? "1" : "0"},
          {"CLSCOPE_PRINTF_BUFFER", std::to_string(printf_buffer)}};
}

std::string ProgramCache::take_activity() {
  const std::lock_guard lock(state_->mutex);
  const ProgramCounts& now = state_->counts;
  const ProgramCounts before = std::exchange(state_->counts_taken, now);
  Activity activity{
      {now.compiled - before.compiled, now.from_binary - before.from_binary,
       now.from_memory - before.from_memory, now.build_ms - before.build_ms, now.saved_ms - before.saved_ms},
      {}};
  for (const auto& [key, slot] : state_->slots) {
    const std::uint64_t hits = slot->hits - std::exchange(slot->hits_taken, slot->hits);
    if (hits > 0) activity.second.emplace_back(key, hits);
  }
  return pack(activity);
}

void ProgramCache::merge_activity(std::string_view activity) {
  const auto [more, hits_by_key] = unpack<Activity>(activity);
  const std::lock_guard lock(state_->mutex);
  ProgramCounts& counts = state_->counts;
  counts.compiled += more.compiled;
  counts.from_binary += more.from_binary;
  counts.from_memory += more.from_memory;
  counts.build_ms += more.build_ms;
  counts.saved_ms += more.saved_ms;
  for (const auto& [key, hits] : hits_by_key) {
    if (!is_key(key)) continue;
    const State::SlotPtr slot = state_->slot_for(key);
    slot->hits += hits;
    slot->last_use = State::Clock::now();
  }
  ++state_->revision;
}

}  // namespace clscope
