#include "engine/import/input/decoded_stream.h"

#include "engine/import/input/file_kind.h"
#include "engine/import/limits.h"
#include "engine/text/utf8.h"

namespace clscope {

DecodedStream::DecodedStream(const InputFile& file, const ImportOptions& options)
    : bytes_(file, options.max_expansion.value_or(kMaxExpansion)) {
  if (options.encoding) {
    use(*options.encoding);
    return;
  }
  // The zero bytes of UTF-16 are ASCII too.
  fill_window();
  if (unconverted_.find('\0') == std::string::npos) return;
  std::string encoding = encoding_of(unconverted_, unconverted_.size() < kStartBytes);
  if (encoding != kUtf8 && is_unicode(encoding)) use(std::move(encoding));
}

void DecodedStream::fill_window() {
  const std::size_t kept = unconverted_.size();
  if (kept >= kStartBytes) return;
  unconverted_.resize(kStartBytes);
  unconverted_.resize(kept + bytes_.read(std::span(unconverted_).subspan(kept)));
}

void DecodedStream::use(std::string encoding) {
  if (encoding != kUtf8) converter_.emplace(encoding, kUtf8);
  encoding_ = std::move(encoding);
}

std::size_t DecodedStream::read(std::span<char> buffer) {
  while (converter_ && delivered_ == converted_.size() && !has_ended_) {
    fill_window();
    converted_.clear();
    delivered_ = 0;
    has_ended_ = unconverted_.empty();
    if (!converter_->append(converted_, unconverted_, has_ended_)) {
      converted_ += '\xff';
      has_ended_ = true;
    }
    unconverted_.clear();
  }
  if (converter_) {
    const std::size_t count = converted_.copy(buffer.data(), buffer.size(), delivered_);
    delivered_ += count;
    return count;
  }
  std::size_t count = unconverted_.copy(buffer.data(), buffer.size());
  unconverted_.erase(0, count);
  if (count == 0) count = bytes_.read(buffer);
  const std::size_t ascii = encoding_ ? count : ascii_length({buffer.data(), count});
  if (ascii == count) return count;

  // The encoding is told from the first bytes that depend on it, however far in they are.
  unconverted_.insert(0, buffer.data() + ascii, count - ascii);
  fill_window();
  use(encoding_of(std::string_view(unconverted_).substr(0, kStartBytes), unconverted_.size() < kStartBytes));
  return ascii > 0 ? ascii : read(buffer);
}

}  // namespace clscope
