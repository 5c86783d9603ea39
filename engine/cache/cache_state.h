// The inside of ProgramCache, shared by the files that implement it.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <unordered_map>

#include "engine/cache/entry_folder.h"
#include "engine/cache/include_scan.h"
#include "engine/cache/program_cache.h"

namespace clscope {

// Locks are taken in this order: Slot::building, `disk_mutex`, `mutex`. The driver, the disk and the
// console are never called under `mutex`, so a hit waits for none of them.
struct ProgramCache::State {
  using Clock = std::chrono::system_clock;
  using ProgramPtr = std::shared_ptr<const Program>;
  using RecordPtr = std::shared_ptr<const CacheRecord>;

  struct HeldProgram {
    const void* context;  // the cl_context, which the program retains so that it cannot be recycled
    const void* device;
    ProgramPtr program;
    std::vector<std::weak_ptr<const void>> wrappers;  // it is dropped when all have expired
  };

  // All that memory holds of one key. `mutex` guards the members.
  struct Slot {
    std::mutex building;  // held while compiling, loading or fetching the binary
    std::string key;
    RecordPtr record;
    std::vector<HeldProgram> programs;
    ProgramPtr unfetched;    // compiled, and not yet asked for its binary
    ProgramPtr unassembled;  // its binary is slow to load, so machine code is to be stored with it
    bool unsaved = false;
    std::unique_ptr<StoringMark> mark;  // while other processes wait for it
    std::uint64_t hits = 0;
    std::uint64_t hits_taken = 0;  // by take_activity()
    Clock::time_point last_use;
  };
  using SlotPtr = std::shared_ptr<Slot>;

  struct Request {
    const Context& context;
    const ProgramSource& source;
    IncludeScan scan;
    BuildIdentity identity;
    std::string reason;  // for the miss, where a bad entry gave one
  };

  // Things to destroy once `mutex` is released, since releasing a program calls the driver.
  using Released = std::vector<std::shared_ptr<const void>>;

  State(Console* console, std::filesystem::path folder);

  // cache_lookup.cpp
  ProgramPtr find(const Context& context, const ProgramSource& source, bool may_compile);
  ProgramPtr find_unchanged(const Context& context, const ProgramSource& source);
  ProgramPtr use_held(Slot& slot, const Context& context);  // under `mutex`
  ProgramPtr load(Slot& slot, Request& request);
  ProgramPtr load_record(const Request& request, const CacheRecord& record) const;
  ProgramPtr compile(Slot& slot, Request& request);
  std::string explain_miss(const BuildIdentity& wanted);
  void hold(Slot& slot, const Request& request, ProgramPtr program, RecordPtr record);

  // cache_upkeep.cpp
  void fetch_binary(Slot& slot);  // under Slot::building
  void assemble(Slot& slot);
  void save(Slot& slot);
  void save_last_uses();
  void trim_disk();                                          // under `disk_mutex`
  void trim_memory(Released& released);                      // under `mutex`
  void empty(Slot& slot, Released& released);                // under `mutex`
  void evict(const std::string& key, std::string_view why);  // under `disk_mutex`
  SlotPtr slot_for(const std::string& key);                  // under `mutex`
  std::vector<SlotPtr> all_slots();

  // A note always reaches the console; a trace only when verbose.
  void note(const BuildIdentity& identity, std::string_view message) const;
  void trace(std::string_view event, const BuildIdentity& identity, std::string_view detail) const;

  Console* console;
  std::filesystem::path folder;
  EntryFolder disk;
  std::atomic<std::uint64_t> size_limit;
  std::atomic<bool> verbose;
  std::atomic<std::uint64_t> revision = 0;
  std::atomic<std::uint64_t> evictions = 0;
  std::function<void()> on_waiting;

  std::mutex disk_mutex;  // so that a store cannot bring back what was just evicted
  std::mutex mutex;
  std::map<std::string, SlotPtr> slots;
  std::unordered_multimap<std::size_t, Slot*> by_fingerprint;  // those that include no files
  ProgramCounts counts;
  ProgramCounts counts_taken;
  std::string disk_problem;
};

}  // namespace clscope
