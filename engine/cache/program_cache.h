// Compiled programs: per context in memory, over binaries per device in memory and on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/cache/program_source.h"
#include "engine/opencl/program.h"

namespace clscope {

class Console;
struct CacheRecord;   // cache_record.h
struct CacheListing;  // cache_listing.h

struct ProgramCounts {
  std::uint64_t compiled = 0;
  std::uint64_t from_binary = 0;
  std::uint64_t from_memory = 0;
  double build_ms = 0;  // spent compiling and loading binaries
  double saved_ms = 0;  // of compiling, by loading binaries instead
};
void serialize(auto& archive, ProgramCounts& s) {
  archive(s.compiled, s.from_binary, s.from_memory, s.build_ms, s.saved_ms);
}

// In the cache's folder, the headers that a launch carries are in a folder of this name and their digest.
inline constexpr std::string_view kHeadersFolderStart = "clscope-headers-";

// Safe from many threads and many processes. No member but get() waits for a build.
class ProgramCache {
 public:
  // An empty folder means the default one. The console must outlive the cache.
  explicit ProgramCache(Console* console = nullptr, std::filesystem::path folder = {});
  // Stores what is still pending.
  ~ProgramCache();

  // Throws BuildError, which carries the log.
  std::shared_ptr<const Program> get(const Context& context, const ProgramSource& source);

  // As get(), but gives nothing rather than compile or wait for another thread's build.
  std::shared_ptr<const Program> get_if_built(const Context& context, const ProgramSource& source);

  // Fetches and stores the binaries of newly compiled programs. Call it once the user has the result,
  // on any thread.
  void store_pending();
  bool has_pending() const;
  // Makes other processes wait for what is pending, where they would compile it again.
  void announce_pending();
  // For a process that is about to end: as store_pending(), but where that is slow a copy of the process
  // goes on with it after `patience_seconds`. No other thread may be building.
  void leave_pending(double patience_seconds);
  // Waits for what other processes have announced.
  void await_stores() const;
  // Called in get(), before it waits for such an entry. Set it before the first build.
  void on_waiting(std::function<void()> listener);

  // Drops a context's programs now. It also happens, a little later, when its last wrapper is gone.
  void drop(const Context& context);

  ProgramCounts counts() const;

  // Both levels, the latest use first. It reads the folder, so keep it off the GUI thread.
  CacheListing list();
  // Everything about one entry, or nothing if it is gone. The binary is empty while it is pending.
  std::shared_ptr<const CacheRecord> inspect(const std::string& key);
  // Grows whenever this process changes what list() would give.
  std::uint64_t revision() const;

  // From both levels. Programs in use stay valid.
  void evict(const std::string& key);
  void clear();
  // Grows with each of those, after which a child process's programs are out of date.
  std::uint64_t evictions() const;

  const std::filesystem::path& folder() const;
  // Of the folder. It starts at $CLSCOPE_CACHE_LIMIT (bytes), else 1 GiB.
  std::uint64_t size_limit() const;
  void set_size_limit(std::uint64_t bytes);
  // Logs every store, hit, miss and eviction to the console.
  bool verbose() const;
  void set_verbose(bool verbose);

  // For a child process: it starts with child_environment(), sends its console's lines and, after a
  // build and again after store_pending(), the bytes of take_activity(). The parent passes those to
  // merge_activity(), which adds the counts and the entries' hits to its own.
  std::vector<std::pair<std::string, std::string>> child_environment() const;
  std::string take_activity();
  void merge_activity(std::string_view activity);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clscope
