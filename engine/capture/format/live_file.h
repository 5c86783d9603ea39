// Appends to a capture that is being recorded. The recorder and clscope both use it, so it needs only libc
// and reports failures through the header's state.
#pragma once

#include <ctime>
#include <string>
#include <utility>

#include "engine/capture/format/encoding.h"
#include "engine/capture/format/records.h"

namespace clscope::capture {

inline std::uint64_t raw_clock_ns() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &time);
  return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(time.tv_nsec);
}

// It holds no descriptor, which the program could close or notice, but opens the path for each chunk.
class LiveFile {
 public:
  LiveFile() = default;
  ~LiveFile();
  LiveFile(const LiveFile&) = delete;
  LiveFile& operator=(const LiveFile&) = delete;

  // False, with errno set, unless it is a capture of this version. An identity other than 0 must match.
  bool open(std::string path, std::uint64_t identity = 0);

  FileHeader& header() const { return *header_; }
  Time now() const { return static_cast<Time>(raw_clock_ns() - header_->origin_ns); }
  Id new_id() const { return ++std::atomic_ref(header_->last_id); }
  State state() const { return std::atomic_ref(header_->state).load(std::memory_order_relaxed); }
  // False where the recording has ended for good.
  bool set_state(State state) const;

  // False where it does not fit, which does not end the recording.
  bool write_blob(const Digest& digest, std::string_view bytes) const;

  // Maps a chunk with room for `least` bytes, and `wanted` if there is. Otherwise it ends the recording.
  ChunkHeader* map_chunk(std::uint64_t process, std::uint64_t least, std::uint64_t wanted) const;
  static void unmap_chunk(ChunkHeader* chunk);

 private:
  // The offset of that many bytes at the end, or 0.
  std::uint64_t take(std::uint64_t bytes) const;
  int reopen() const;

  std::string path_;
  std::uint64_t inode_ = 0;
  FileHeader* header_ = nullptr;
};

// One thread's records. It has no destructor, so that it can be thread-local in a guest: call close().
class RecordWriter {
 public:
  // False where there is no room.
  template <class R>
  bool write(const LiveFile& file, std::uint64_t process, R& record) {
    Sizer size;
    record.fields(size);
    if (!make_room(file, process, size.bytes + 1)) return false;
    char* const start = reinterpret_cast<char*>(chunk_ + 1);
    Encoder bytes(start + chunk_->used);
    bytes.number(tag_of<R>());
    record.fields(bytes);
    std::atomic_ref(chunk_->used)
        .store(static_cast<std::uint64_t>(bytes.at - start), std::memory_order_release);
    return true;
  }

  bool make_room(const LiveFile& file, std::uint64_t process, std::size_t bytes) {
    return (chunk_ != nullptr && chunk_->capacity - chunk_->used >= bytes) || grow(file, process, bytes);
  }

  // Null before the first record.
  ChunkHeader* chunk() const { return chunk_; }
  // The start of a call as its record holds it. Make room first, since each chunk counts from 0.
  Time after_previous_call(Time start) { return start - std::exchange(previous_call_, start); }

  void close();

 private:
  bool grow(const LiveFile& file, std::uint64_t process, std::size_t bytes);

  ChunkHeader* chunk_ = nullptr;
  Time previous_call_ = 0;
};

}  // namespace clscope::capture
