#include "engine/system/process/output_spool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>

#include "engine/system/process/message_frame.h"

namespace clscope {
namespace {

constexpr std::uint64_t kPieceBytes = 1 << 20;

}  // namespace

OutputSpool::OutputSpool() {
  const Descriptor low(memfd_create("output", MFD_CLOEXEC));
  if (low) file_ = Descriptor(fcntl(low.number(), F_DUPFD_CLOEXEC, kLinkDescriptor + 1));
  if (!file_ || fcntl(file_.number(), F_SETFL, O_APPEND) != 0)
    throw_system_error("cannot make a file in memory for output");
}

std::uint64_t OutputSpool::unread_bytes() const {
  struct stat status {};
  fstat(file_.number(), &status);
  return std::max(static_cast<std::uint64_t>(status.st_size), read_bytes_) - read_bytes_;
}

std::string OutputSpool::read_piece() {
  std::string piece(std::min(unread_bytes(), kPieceBytes), '\0');
  if (piece.empty()) return piece;
  const ssize_t got = pread(file_.number(), piece.data(), piece.size(), static_cast<off_t>(read_bytes_));
  if (got < 0) throw_system_error("cannot read captured output");
  piece.resize(static_cast<std::size_t>(got));
  const std::uint64_t freed = read_bytes_ / kPieceBytes * kPieceBytes;
  read_bytes_ += piece.size();
  if (read_bytes_ - freed >= kPieceBytes) {
    fallocate(file_.number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(freed),
              kPieceBytes);
  }
  return piece;
}

}  // namespace clscope
