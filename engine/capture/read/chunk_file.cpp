#include "engine/capture/read/chunk_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>

#include "engine/system/memory/free_memory.h"
#include "engine/text/units.h"

namespace clscope::capture {
namespace {

// Real records shrink to about a tenth. A file that claims far more is not worth the memory.
constexpr std::uint64_t kMostExpansion = 200;
constexpr std::uint64_t kAlwaysAllowed = 32 << 20;

std::array<std::int64_t, 4> stamp_of(const struct stat& status) {
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec,
          status.st_ctim.tv_nsec};
}

}  // namespace

bool ChunkFile::is_final_at(const std::filesystem::path& path) const {
  struct stat status {};
  return !live_ && header_.state >= State::Stopped && stat(path.c_str(), &status) == 0 &&
         stamp_of(status) == stamp_;
}

ChunkFile::ChunkFile(const std::filesystem::path& path, const Progress& progress)
    : name_(path.string()), file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (!file_ || fstat(file_.number(), &status) != 0) throw_system_error("cannot read " + name_);
  if (!S_ISREG(status.st_mode)) throw Error(name_ + " is not a capture: it is no regular file");
  live_ = flock(file_.number(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  flock(file_.number(), LOCK_UN);
  size_ = static_cast<std::uint64_t>(status.st_size);
  stamp_ = stamp_of(status);
  const std::string head = read_at(0, sizeof header_);
  if (!head.starts_with(kFileMagic)) throw Error(name_ + " is not a clscope capture");
  std::memcpy(static_cast<void*>(&header_), head.data(), head.size());
  if (header_.version > kFormatVersion) {
    throw Error(fmt::format("{} is a capture of version {}, from a newer clscope; this one reads version {}",
                            name_, header_.version, kFormatVersion));
  }
  if (head.size() < sizeof header_)
    throw Error(name_ + " is cut off within its header, so nothing of it can be read");

  std::uint64_t record_bytes = 0;
  for (std::uint64_t offset = next_chunk(kHeaderBytes, progress); offset < size_;) {
    Chunk chunk{{}, offset + sizeof(ChunkHeader)};
    read_at(offset, sizeof(ChunkHeader)).copy(reinterpret_cast<char*>(&chunk.header), sizeof(ChunkHeader));
    const ChunkHeader& header = chunk.header;
    const bool whole = header.capacity <= size_ - chunk.offset;
    cut_ |= !whole;
    if (header.kind == ChunkKind::Blob) {
      if (whole) blobs_.emplace(header.blob, chunk);
    } else if (header.used <= (header.compressed != 0 ? kLargestRecordChunk
                                                      : std::min(header.capacity, kLargestRecordChunk))) {
      record_chunks_.push_back(chunk);
      record_bytes += header.compressed != 0 ? header.used : std::min(header.used, size_ - chunk.offset);
    } else {
      damaged_ = true;
    }
    offset = whole ? next_chunk(offset + chunk_bytes(header.capacity), progress) : size_;
  }
  // A file that ran out of room ends before its last chunk would.
  cut_ = !live_ && (cut_ || (size_ + kChunkAlignment <= header_.end && header_.state != State::CannotWrite));
  // Typed values take up to five times the room of their records.
  if (record_bytes >
      std::max(kAlwaysAllowed, std::min(size_ * kMostExpansion, available_memory_bytes() / 6))) {
    throw Error(fmt::format("{} unpacks to {} of records, which is more than can be read here", name_,
                            format_bytes(record_bytes)));
  }
}

std::string ChunkFile::read_at(std::uint64_t offset, std::uint64_t bytes) const {
  std::string read(std::min(bytes, size_ - std::min(offset, size_)), '\0');
  std::size_t done = 0;
  while (done < read.size()) {
    const ssize_t got =
        pread(file_.number(), read.data() + done, read.size() - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno != EINTR) throw_system_error("cannot read " + name_);
    if (got == 0) break;
    done += static_cast<std::size_t>(std::max<ssize_t>(got, 0));
  }
  read.resize(done);
  return read;
}

// A process that was killed after it took a chunk leaves a hole, or a blob without its header.
std::uint64_t ChunkFile::next_chunk(std::uint64_t offset, const Progress& progress) {
  for (std::uint64_t window = sizeof(ChunkHeader);; window = 1 << 20) {
    progress.throw_if_cancelled();
    const std::string bytes = read_at(offset, window);
    if (bytes.size() < sizeof(ChunkHeader)) return size_;
    for (std::size_t at = 0; at + sizeof(ChunkHeader) <= bytes.size();
         at += kChunkAlignment, offset += kChunkAlignment) {
      ChunkHeader header;
      std::memcpy(&header, bytes.data() + at, sizeof header);
      if (header.valid()) return offset;
      damaged_ |= window == sizeof(ChunkHeader) && header.magic != 0 && !live_;
    }
  }
}

std::optional<std::string> ChunkFile::bytes_of(const Chunk& chunk) const {
  const ChunkHeader& header = chunk.header;
  if (header.compressed == 0) return read_at(chunk.offset, std::min(header.used, header.capacity));
  const std::string packed = read_at(chunk.offset, header.capacity);
  if (ZSTD_getFrameContentSize(packed.data(), packed.size()) != header.used) return std::nullopt;
  if (header.used > kAlwaysAllowed && header.used > available_memory_bytes() / 2)
    throw Error(fmt::format("{} holds {} in one piece, which is more than fits in memory", name_,
                            format_bytes(header.used)));
  std::string bytes(header.used, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), packed.data(), packed.size()) != bytes.size())
    return std::nullopt;
  return bytes;
}

std::optional<std::string_view> ChunkFile::hold(const Chunk& chunk) {
  std::optional<std::string> bytes = bytes_of(chunk);
  if (!bytes) return std::nullopt;
  return held_.emplace_back(std::move(*bytes));
}

std::string ChunkFile::blob(const Digest& digest) const {
  const auto found = blobs_.find(digest);
  if (found == blobs_.end()) throw Error(name_ + " lacks this part, as it is cut off or had no room for it");
  if (std::optional<std::string> bytes = bytes_of(found->second)) {
    const XXH128_hash_t hash = XXH3_128bits(bytes->data(), bytes->size());
    if (Digest{hash.low64, hash.high64} == digest) return std::move(*bytes);
  }
  throw Error("this part of " + name_ + " is damaged");
}

}  // namespace clscope::capture
