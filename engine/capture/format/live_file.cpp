#include "engine/capture/format/live_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace clscope::capture {
namespace {

// A thread that makes three calls takes little, and a busy one maps a new chunk seldom.
constexpr std::uint64_t kFirstChunk = 4 << 10;
constexpr std::uint64_t kLastChunk = 1 << 20;

std::uint64_t page_bytes() { return static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)); }

bool write_at(int file, std::string_view bytes, std::uint64_t offset) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(written));
    offset += static_cast<std::uint64_t>(written);
  }
  return true;
}

// A store into a page that the disk has no room for would end the program with SIGBUS.
bool allocate(int file, std::uint64_t offset, std::uint64_t bytes) {
  int status = EINTR;
  while (status == EINTR)
    status = posix_fallocate(file, static_cast<off_t>(offset), static_cast<off_t>(bytes));
  return status == 0;
}

}  // namespace

LiveFile::~LiveFile() {
  if (header_ != nullptr) munmap(header_, kHeaderBytes);
}

bool LiveFile::open(std::string path, std::uint64_t identity) {
  path_ = std::move(path);
  const int file = ::open(path_.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  struct stat status {};
  void* mapping = MAP_FAILED;
  errno = EINVAL;
  if (fstat(file, &status) == 0 && static_cast<std::uint64_t>(status.st_size) >= kHeaderBytes)
    mapping = mmap(nullptr, kHeaderBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  ::close(file);
  if (mapping == MAP_FAILED) return false;
  auto* header = static_cast<FileHeader*>(mapping);
  if (std::string_view(header->magic.data(), header->magic.size()) != kFileMagic ||
      header->version != kFormatVersion || (identity != 0 && header->identity != identity)) {
    munmap(mapping, kHeaderBytes);
    errno = EINVAL;
    return false;
  }
  inode_ = status.st_ino;
  header_ = header;
  return true;
}

bool LiveFile::set_state(State state) const {
  const std::atomic_ref shared(header_->state);
  for (State old = shared.load(); old < State::Stopped;) {
    if (shared.compare_exchange_weak(old, state)) return true;
  }
  return false;
}

std::uint64_t LiveFile::take(std::uint64_t bytes) const {
  // Past the process's own limit, a write would end it with SIGXFSZ.
  rlimit own{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &own);
  const std::uint64_t limit = std::min<std::uint64_t>(header_->size_limit, own.rlim_cur);
  const std::atomic_ref end(header_->end);
  for (std::uint64_t offset = end.load(); offset <= limit && bytes <= limit - offset;) {
    if (end.compare_exchange_weak(offset, offset + bytes)) return offset;
  }
  return 0;
}

int LiveFile::reopen() const {
  const int file = ::open(path_.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK);
  struct stat status {};
  if (file < 0 || (fstat(file, &status) == 0 && status.st_ino == inode_)) return file;
  ::close(file);
  return -1;
}

bool LiveFile::write_blob(const Digest& digest, std::string_view bytes) const {
  const int file = reopen();
  if (file < 0) return false;
  ChunkHeader chunk{.kind = ChunkKind::Blob, .capacity = bytes.size(), .blob = digest, .used = bytes.size()};
  chunk.check = chunk.own_check();
  const std::uint64_t offset = take(chunk_bytes(bytes.size()));
  // The header comes last, so that a reader never takes half a blob for a whole one.
  const bool written = offset != 0 && allocate(file, offset, chunk_bytes(bytes.size())) &&
                       write_at(file, bytes, offset + sizeof chunk) &&
                       write_at(file, {reinterpret_cast<const char*>(&chunk), sizeof chunk}, offset);
  ::close(file);
  return written;
}

ChunkHeader* LiveFile::map_chunk(std::uint64_t process, std::uint64_t least, std::uint64_t wanted) const {
  if (state() > State::Stopped) return nullptr;
  std::uint64_t capacity = std::max(least, wanted);
  std::uint64_t offset = take(chunk_bytes(capacity));
  while (offset == 0 && capacity > least) {
    capacity = std::max(least, capacity / 2);
    offset = take(chunk_bytes(capacity));
  }
  if (offset == 0) {
    set_state(State::SizeLimit);
    return nullptr;
  }
  const std::uint64_t lead = offset % page_bytes();
  void* mapping = MAP_FAILED;
  if (const int file = reopen(); file >= 0) {
    if (allocate(file, offset, chunk_bytes(capacity))) {
      mapping = mmap(nullptr, lead + chunk_bytes(capacity), PROT_READ | PROT_WRITE, MAP_SHARED, file,
                     static_cast<off_t>(offset - lead));
    }
    ::close(file);
  }
  if (mapping == MAP_FAILED) {
    set_state(State::CannotWrite);
    return nullptr;
  }
  auto* chunk = reinterpret_cast<ChunkHeader*>(static_cast<char*>(mapping) + lead);
  *chunk = {.process = process, .thread = static_cast<std::uint64_t>(gettid()), .capacity = capacity};
  chunk->check = chunk->own_check();
  return chunk;
}

void LiveFile::unmap_chunk(ChunkHeader* chunk) {
  const std::uint64_t lead = reinterpret_cast<std::uintptr_t>(chunk) % page_bytes();
  munmap(reinterpret_cast<char*>(chunk) - lead, lead + chunk_bytes(chunk->capacity));
}

bool RecordWriter::grow(const LiveFile& file, std::uint64_t process, std::size_t bytes) {
  if (bytes > kLargestRecordChunk) return false;
  const int users_errno = errno;
  ChunkHeader* const next = file.map_chunk(
      process, bytes, chunk_ == nullptr ? kFirstChunk : std::min(4 * chunk_->capacity, kLastChunk));
  if (next != nullptr) {
    if (chunk_ != nullptr) {
      next->open_since = chunk_->open_since;
      next->open_function = std::exchange(chunk_->open_function, 0);
    }
    close();
    chunk_ = next;
  }
  errno = users_errno;
  return next != nullptr;
}

void RecordWriter::close() {
  if (chunk_ != nullptr) LiveFile::unmap_chunk(std::exchange(chunk_, nullptr));
  previous_call_ = 0;
}

}  // namespace clscope::capture
