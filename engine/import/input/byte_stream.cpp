#include "engine/import/input/byte_stream.h"

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <array>
#include <vector>

#include "engine/import/input/file_kind.h"
#include "engine/import/limits.h"
#include "engine/import/problems.h"

namespace clscope {

class ByteStream::State {
 public:
  State(const InputFile& file, std::uint64_t max_expansion) : file_(file), max_expansion_(max_expansion) {
    std::array<char, 4> start{};
    compression = compression_of({start.data(), file.read(0, start)});
    if (compression == "zstd") {
      zstd_ = ZSTD_createDCtx();
      if (zstd_ == nullptr) throw std::bad_alloc();
    } else if (compression == "gzip") {
      constexpr int kGzipWrapper = 16;
      if (inflateInit2(&gzip_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
    }
  }
  ~State() {
    ZSTD_freeDCtx(zstd_);
    inflateEnd(&gzip_);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  std::size_t read_some(std::span<char> buffer) {
    if (compression.empty()) {
      const std::size_t count = file_.read(offset, buffer);
      offset += count;
      return count;
    }
    for (;;) {
      if (input_.empty()) refill();
      const bool exhausted = input_.empty();
      if (exhausted && frame_complete_) return 0;
      const std::size_t count = zstd_ != nullptr ? unzstd(buffer) : gunzip(buffer);
      require_modest_growth(count);
      if (count > 0) return count;
      if (exhausted && !frame_complete_) damaged("it ends too early");
    }
  }

  std::string_view compression;
  std::uint64_t offset = 0;

 private:
  void refill() {
    storage_.resize(std::size_t{128} << 10);
    input_ = {storage_.data(), file_.read(offset, storage_)};
    offset += input_.size();
  }

  std::size_t unzstd(std::span<char> buffer) {
    ZSTD_inBuffer in{input_.data(), input_.size(), 0};
    ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
    const std::size_t status = ZSTD_decompressStream(zstd_, &out, &in);
    if (ZSTD_isError(status) != 0) damaged(ZSTD_getErrorName(status));
    input_ = input_.subspan(in.pos);
    frame_complete_ = status == 0;
    return out.pos;
  }

  std::size_t gunzip(std::span<char> buffer) {
    if (frame_complete_) {
      // Further members may follow, or the zeros with which tapes are padded.
      while (!input_.empty() && input_.front() == 0) input_ = input_.subspan(1);
      if (input_.empty()) return 0;
      inflateReset(&gzip_);
    }
    gzip_.next_in = reinterpret_cast<Bytef*>(input_.data());
    gzip_.avail_in = input_.size();
    gzip_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    gzip_.avail_out = buffer.size();
    const int status = inflate(&gzip_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
      damaged(gzip_.msg != nullptr ? gzip_.msg : zError(status));
    }
    input_ = input_.last(gzip_.avail_in);
    frame_complete_ = status == Z_STREAM_END;
    return buffer.size() - gzip_.avail_out;
  }

  void require_modest_growth(std::size_t count) {
    produced_ += count;
    if (produced_ <= kFreeExpansionBytes || produced_ / (offset - input_.size()) < max_expansion_) return;
    refuse_expansion(file_.name(), max_expansion_);
  }

  [[noreturn]] void damaged(std::string_view cause) const {
    refuse(fmt::format("{} is a damaged {} file: {}.", file_.name(), compression, cause));
  }

  const InputFile& file_;
  std::uint64_t max_expansion_;
  std::uint64_t produced_ = 0;
  std::vector<char> storage_;
  std::span<char> input_;
  bool frame_complete_ = false;
  ZSTD_DCtx* zstd_ = nullptr;
  z_stream gzip_{};
};

ByteStream::ByteStream(const InputFile& file, std::uint64_t max_expansion)
    : state_(std::make_unique<State>(file, max_expansion)) {}

ByteStream::~ByteStream() = default;

std::string_view ByteStream::compression() const { return state_->compression; }

std::uint64_t ByteStream::file_offset() const { return state_->offset; }

std::size_t ByteStream::read(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const std::size_t count = state_->read_some(buffer.subspan(filled));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

}  // namespace clscope
