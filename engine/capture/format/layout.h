// The frame of a capture file: a header, then chunks. docs/formats.md describes it.
//
// While a program runs, its processes map the header and take chunks from the file's end, one writer to a
// chunk, so that no lock is shared and a killed process loses nothing. Afterwards the chunks are compressed.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <compare>
#include <cstdint>
#include <limits>
#include <string_view>

namespace clscope::capture {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::string_view kFileMagic = "CLSCOPEC";
inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::uint64_t kHeaderBytes = 4096;
inline constexpr std::uint64_t kChunkAlignment = 8;
inline constexpr std::uint64_t kLargestRecordChunk = 16 << 20;

// Nanoseconds since the program was started.
using Time = std::int64_t;
inline constexpr Time kNever = std::numeric_limits<Time>::max();

// Names a blob by the XXH3-128 of its bytes. Zeros name none.
struct Digest {
  std::uint64_t low = 0, high = 0;
  explicit operator bool() const { return low != 0 || high != 0; }
  auto operator<=>(const Digest&) const = default;
};

// Those from Stopped on are final.
enum class State : std::uint32_t { Recording, Paused, Stopped, SizeLimit, CannotWrite, OutOfMemory };

enum class Snapshots : std::uint32_t { None, First, All };

// A kernel whose launch is to be kept, by name.
struct SnapshotRule {
  std::array<char, 200> kernel{};
  std::uint64_t nth = 0;   // from 1; 0 for the first of each build
  std::uint64_t seen = 0;  // recorded launches of that name, in all processes
};

struct FileHeader {
  std::array<char, 8> magic{};
  std::uint32_t version = kFormatVersion;
  State state = State::Recording;
  std::uint64_t identity = 0;   // random; tells this file from a later one of the same name
  std::uint64_t origin_ns = 0;  // time 0 on CLOCK_MONOTONIC_RAW
  Time from = 0, until = kNever;
  std::uint64_t size_limit = 0;
  Snapshots snapshots = Snapshots::First;
  std::uint8_t device_times = 1;
  std::uint8_t caches_builds = 0, replaces_kernels = 0;  // so the recorder has requests
  std::uint8_t unused = 0;

  // What writers change stays off the cache line that every call reads.
  std::uint64_t end = kHeaderBytes;  // of the last chunk
  std::uint64_t last_id = 0;         // of objects and commands
  std::uint64_t dropped = 0;         // calls that found no room
  std::int64_t snapshot_bytes_left = 0;
  std::uint64_t processes = 0;  // that the recorder has entered

  // Here rather than in a record, so that a full disk cannot lose them.
  Time ended = kNever;
  std::int32_t exit_status = 0;
  std::int32_t exit_signal = 0;
  std::int64_t program_id = 0;  // the system's, of the process that clscope started

  std::uint64_t rule_count = 0;
  std::array<SnapshotRule, 16> rules{};
};
static_assert(sizeof(FileHeader) == 3592);

enum class ChunkKind : std::uint16_t { Records, Blob };

struct ChunkHeader {
  static constexpr std::uint32_t kMagic = 0x4b4e4843;  // "CHNK"

  std::uint32_t magic = kMagic;
  ChunkKind kind = ChunkKind::Records;
  std::uint16_t compressed = 0;  // as one zstd frame with a checksum
  std::uint64_t process = 0;     // its id in the capture; 0 for clscope itself
  std::uint64_t thread = 0;      // the system's id
  std::uint64_t capacity = 0;    // bytes that follow this header, before padding
  Digest blob;
  std::uint64_t check = 0;  // of the fields above; with the magic, it finds the next chunk after a hole

  std::uint64_t used = 0;           // bytes of whole records, or of the blob, before compression
  std::uint64_t open_function = 0;  // of the call that the thread is in; 0 for none
  Time open_since = 0;

  std::uint64_t own_check() const {
    std::uint64_t sum = magic;
    for (const std::uint64_t field : {std::uint64_t{static_cast<std::uint16_t>(kind)} << 16 | compressed,
                                      process, thread, capacity, blob.low, blob.high})
      sum = std::rotl((sum ^ field) * 0x9e3779b97f4a7c15, 29);
    return sum;
  }
  bool valid() const { return magic == kMagic && check == own_check(); }
};
static_assert(sizeof(ChunkHeader) == 80);

constexpr std::uint64_t chunk_bytes(std::uint64_t capacity) {
  return (sizeof(ChunkHeader) + capacity + kChunkAlignment - 1) / kChunkAlignment * kChunkAlignment;
}

}  // namespace clscope::capture
