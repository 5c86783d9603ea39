#include "engine/import/input/encoding.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>
#include <cstring>

#include "engine/import/problems.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using namespace std::string_view_literals;

// Windows-1252 differs from Latin-1 only from 0x80 to 0x9f.
constexpr std::u16string_view kWindowsMarks = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

void append_windows_1252(std::string& text, std::string_view line) {
  for (const char c : line) {
    const auto byte = static_cast<unsigned char>(c);
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto size =
        utf8proc_encode_char(byte >= 0x80 && byte < 0xa0 ? kWindowsMarks[byte - 0x80] : byte, encoded.data());
    text.append(reinterpret_cast<const char*>(encoded.data()), size);
  }
}

}  // namespace

std::size_t ascii_length(std::string_view text) {
  std::size_t at = 0;
  for (std::array<std::uint64_t, 4> words{}; at + sizeof words <= text.size(); at += sizeof words) {
    std::memcpy(words.data(), text.data() + at, sizeof words);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080'8080'8080'8080) != 0) break;
  }
  while (at < text.size() && (text[at] & 0x80) == 0) ++at;
  return at;
}

std::optional<std::string> wide_encoding_of(std::string_view start) {
  if (start.starts_with("\xff\xfe\0\0"sv)) return "utf-32le";
  if (start.starts_with("\0\0\xfe\xff"sv)) return "utf-32be";
  if (start.starts_with("\xff\xfe")) return "utf-16le";
  if (start.starts_with("\xfe\xff")) return "utf-16be";
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == 0 ? 1 : 0;
  if (zeros[1] > start.size() / 8 && zeros[0] * 8 < zeros[1]) return "utf-16le";
  if (zeros[0] > start.size() / 8 && zeros[1] * 8 < zeros[0]) return "utf-16be";
  return std::nullopt;
}

std::size_t valid_utf8_length(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    if ((text[at] & 0x80) == 0) {
      at += ascii_length(text.substr(at));
      continue;
    }
    utf8proc_int32_t character = 0;
    const auto size =
        utf8proc_iterate(bytes_of(text) + at, static_cast<utf8proc_ssize_t>(text.size() - at), &character);
    if (size < 0) break;
    at += size;
  }
  return at;
}

std::string repaired_utf8(std::string_view text) {
  std::string repaired;
  repaired.reserve(text.size() + text.size() / 8);
  while (!text.empty()) {
    const std::size_t end = std::find_if(text.begin(), text.end(), is_line_end) - text.begin();
    const std::string_view line = text.substr(0, end + 1);
    if (valid_utf8_length(line) == line.size()) {
      repaired += line;
    } else {
      append_windows_1252(repaired, line);
    }
    text.remove_prefix(line.size());
  }
  return repaired;
}

Transcoder::Transcoder(ByteReader source, std::string encoding, std::string file_name)
    : source_(std::move(source)),
      encoding_(std::move(encoding)),
      file_name_(std::move(file_name)),
      converter_(iconv_open("UTF-8", encoding_.c_str())) {
  if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
    refuse(fmt::format("The encoding {} is unknown; `iconv -l` lists the known ones.", excerpt(encoding_)));
  }
}

Transcoder::~Transcoder() { iconv_close(converter_); }

std::size_t Transcoder::read(std::span<char> buffer) {
  while (delivered_ == output_.size()) {
    if (!convert_more()) return 0;
  }
  const std::size_t count = output_.copy(buffer.data(), buffer.size(), delivered_);
  delivered_ += count;
  return count;
}

bool Transcoder::convert_more() {
  constexpr std::size_t kStep = 32 << 10;
  const std::size_t kept = input_.size();
  input_.resize(kept + kStep);
  input_.resize(kept + source_({input_.data() + kept, kStep}));
  if (input_.empty()) return false;

  output_.resize(input_.size() * 4);
  char* in = input_.data();
  char* out = output_.data();
  std::size_t in_left = input_.size();
  std::size_t out_left = output_.size();
  const bool stopped = iconv(converter_, &in, &in_left, &out, &out_left) == static_cast<std::size_t>(-1);
  const bool invalid = stopped && (errno == EILSEQ || in_left == input_.size());
  output_.resize(output_.size() - out_left);
  delivered_ = 0;
  line_ += std::count(output_.begin(), output_.end(), '\n');
  if (invalid)
    refuse(fmt::format("Line {} of {} is not {} text. Choose its encoding with --encoding.", line_,
                       file_name_, encoding_));
  input_.erase(0, input_.size() - in_left);
  return true;
}

}  // namespace clscope
