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

}  // namespace

ByteStream::ByteStream(const InputFile& file, std::uint64_t max_expansion, Of what)
    : file_(file), max_expansion_(max_expansion) {
  std::array<char, 16> start{};
  compression_ = what == Of::Members ? "archive" : compression_of({start.data(), file.read(0, start)});
  if (compression_.empty()) return;
  // libarchive does not check a gzip file's checksum.
  if (compression_ == "gzip") {
    gzip_.reset(gzopen(file.reopenable_path().c_str(), "rbe"), gzclose_r);
    if (!gzip_) throw_system_error("Cannot read " + file.name());
    gzbuffer(gzip_.get(), kStep);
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
    return count;
  }
  if (!gzip_) return 0;
  const std::size_t count = gzfread(buffer.data(), 1, buffer.size(), gzip_.get());
  int status = Z_OK;
  gzerror(gzip_.get(), &status);
  if (status != Z_OK) refuse_damaged();
  return count;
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
  return gzip_ ? gzoffset(gzip_.get()) : produced_;
}

void ByteStream::refuse_damaged() const {
  const char* message = gzip_ ? gzerror(gzip_.get(), nullptr) : archive_error_string(archive_.get());
  std::string_view cause = message != nullptr ? message : "it ends too early";
  take_prefix(cause, file_.reopenable_path().string() + ": ");
  refuse(fmt::format("{} is a damaged {} file: {}.", file_.name(), compression_,
                     printable_line(trimmed(cause, ". \n"))));
}

}  // namespace clscope
