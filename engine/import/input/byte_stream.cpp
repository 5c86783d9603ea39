#include "engine/import/input/byte_stream.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <clocale>

#include "engine/import/input/file_kind.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

constexpr unsigned kStep = 128 << 10;
constexpr const char* kFollowed = "other data follows the compressed data";

}  // namespace

ByteStream::ByteStream(const InputFile& file, std::uint64_t max_expansion, Of what)
    : file_(file), max_expansion_(max_expansion) {
  std::array<char, 16> start{};
  compression_ = what == Of::Members ? "archive" : compression_of({start.data(), file.read(0, start)});
  if (compression_.empty()) return;
  // libarchive does not check a gzip file's checksum, and gzread() ignores what follows the compressed data.
  if (compression_ == "gzip") {
    gzip_.reset(new z_stream{}, [](z_stream* stream) {
      inflateEnd(stream);
      delete stream;
    });
    if (inflateInit2(gzip_.get(), MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
    gzip_input_.resize(kStep);
    return;
  }
  archive_.reset(archive_read_new(), archive_read_free);
  if (!archive_) throw std::bad_alloc();
  const std::vector<int (*)(archive*)> supported =
      what == Of::Members ? std::vector{archive_read_support_format_zip, archive_read_support_format_tar}
                          : std::vector{archive_read_support_format_raw,   archive_read_support_format_empty,
                                        archive_read_support_filter_zstd,  archive_read_support_filter_xz,
                                        archive_read_support_filter_bzip2, archive_read_support_filter_lz4};
  for (const auto support : supported) support(archive_.get());
  if (archive_read_open_filename(archive_.get(), file.reopenable_path().c_str(), kStep) < ARCHIVE_WARN)
    refuse_damaged();
  if (what == Of::Members) return;
  if (archive_filter_count(archive_.get()) < 2) refuse_damaged();
  if (!next_member()) archive_.reset();
}

std::optional<std::string> ByteStream::next_member() {
  // libarchive gives names in the encoding of the thread's locale.
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(unicode);
  archive_entry* entry = nullptr;
  int status = ARCHIVE_OK;
  do {
    status = archive_read_next_header(archive_.get(), &entry);
  } while ((status == ARCHIVE_OK || status == ARCHIVE_WARN) && archive_entry_filetype(entry) != AE_IFREG);
  const bool is_file = status == ARCHIVE_OK || status == ARCHIVE_WARN;
  const char* path = is_file ? archive_entry_pathname(entry) : nullptr;
  uselocale(before);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (!is_file) refuse_damaged();
  return valid_utf8(path != nullptr ? path : "unnamed");
}

std::size_t ByteStream::read_some(std::span<char> buffer) {
  if (compression_.empty()) return file_.read(produced_, buffer);
  if (archive_) {
    const la_ssize_t count = archive_read_data(archive_.get(), buffer.data(), buffer.size());
    if (count < 0) refuse_damaged();
    if (count == 0 && compression_ != "archive" && file_offset() < file_.size()) refuse_damaged(kFollowed);
    return count;
  }
  return gzip_ ? inflate_some(buffer) : 0;
}

std::size_t ByteStream::inflate_some(std::span<char> buffer) {
  z_stream& stream = *gzip_;
  const auto room = static_cast<uInt>(std::min<std::size_t>(buffer.size(), UINT32_MAX));
  stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
  for (stream.avail_out = room; stream.avail_out == room;) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(gzip_input_.data());
      gzip_offset_ += stream.avail_in = file_.read(gzip_offset_, gzip_input_);
    }
    if (between_gzip_members_) {
      if (stream.avail_in == 0) break;
      // Zeros are padding, as tar leaves it.
      for (; stream.avail_in > 0 && *stream.next_in == 0; ++stream.next_in) --stream.avail_in;
      if (stream.avail_in == 0) continue;
      if (*stream.next_in != 0x1f) refuse_damaged(kFollowed);
      inflateReset(&stream);
    }
    const int status = inflate(&stream, Z_NO_FLUSH);
    between_gzip_members_ = status == Z_STREAM_END;
    if (status != Z_OK && status != Z_STREAM_END) refuse_damaged();
  }
  return room - stream.avail_out;
}

std::size_t ByteStream::read(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::size_t count = read_some(buffer.subspan(filled));
    if (count == 0) break;
    filled += count;
    produced_ += count;
  }
  const std::uint64_t taken = std::max<std::uint64_t>(file_offset(), 1);
  if (!compression_.empty() && produced_ > kFreeExpansionBytes && produced_ / taken >= max_expansion_)
    refuse_expansion(file_.name(), max_expansion_);
  return filled;
}

std::uint64_t ByteStream::file_offset() const {
  if (archive_) return archive_filter_bytes(archive_.get(), -1);
  return gzip_ ? gzip_offset_ - gzip_->avail_in : produced_;
}

void ByteStream::refuse_damaged(const char* known_cause) const {
  const char* message = gzip_ ? gzip_->msg : archive_error_string(archive_.get());
  if (known_cause != nullptr) message = known_cause;
  const std::string_view cause = message != nullptr ? message : "it ends too early";
  refuse(fmt::format("{} is a damaged {} file: {}.", file_.name(), compression_,
                     printable_line(trimmed(cause, ". \n"))));
}

}  // namespace clscope
