#include "app/recorder/output.h"

#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cerrno>
#include <cstdlib>
#include <set>

#include "app/recorder/heap.h"
#include "engine/capture/format/variables.h"

namespace clscope::recorder {

constinit thread_local ThreadState this_thread;
constinit LiveFile* file = nullptr;
constinit std::mutex state_mutex;

namespace {

constinit std::atomic<Id> process = 0;
constinit pthread_key_t thread_key{};

void before_fork() {
  state_mutex.lock();
  heap_mutex().lock();
}

void after_fork() {
  heap_mutex().unlock();
  state_mutex.unlock();
}

void leave_chunk(void* /*unused*/) {
  this_thread.writer.close();
  this_thread.introduced = false;
}

void after_fork_in_child() {
  after_fork();
  process = 0;
  leave_chunk(nullptr);
}

}  // namespace

bool start_output() {
  const char* given = std::getenv(kFileVariable);
  if (given == nullptr) return false;
  char* colon = nullptr;
  const std::uint64_t identity = std::strtoull(given, &colon, 10);
  file = new LiveFile;
  if (*colon != ':' || !file->open(colon + 1, identity)) return false;
  ++std::atomic_ref(file->header().processes);
  if (!may_record() || pthread_key_create(&thread_key, leave_chunk) != 0) return false;
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
  // Not through write(): a forked child that never called OpenCL stays out of the capture.
  std::atexit([] {
    if (process != 0 && may_record()) write(record::Exit{file->now()});
  });
  return true;
}

Id introduce_thread(ThreadState& thread) {
  if (thread.introduced) return process.load(std::memory_order_relaxed);
  thread.introduced = true;
  pthread_setspecific(thread_key, &thread);
  if (Id none = 0; process == 0 && process.compare_exchange_strong(none, file->new_id()))
    write(record::Process{static_cast<std::uint32_t>(getpid()), program_invocation_short_name});
  std::array<char, 17> name{};
  prctl(PR_GET_NAME, name.data());
  write(record::Thread{name.data()});
  return process;
}

std::uint64_t hash_of(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

StoredBlob store_blob(std::string_view bytes) {
  static auto* const stored = new std::set<Digest>;
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  const Digest digest{hash.low64, hash.high64};
  if (const std::scoped_lock lock(state_mutex); stored->contains(digest)) return {digest};
  if (!may_record() || !file->write_blob(digest, bytes)) return {};
  const std::scoped_lock lock(state_mutex);
  stored->insert(digest);
  return {digest, true};
}

}  // namespace clscope::recorder
