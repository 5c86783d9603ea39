#include "engine/import/text/text_reader.h"

#include <fmt/format.h>

#include <cstring>
#include <map>
#include <mutex>

#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/job/parallel.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

constexpr std::size_t kSampleBytes = 64 << 10;

}  // namespace

std::uint64_t count_line_ends(std::string_view text) {
  using Bytes [[gnu::vector_size(16)]] = signed char;
  constexpr std::size_t kStride = 64 * sizeof(Bytes);  // no lane can overflow
  std::uint64_t count = 0;
  std::size_t at = 0;
  while (at + kStride < text.size()) {
    Bytes counts{};
    for (const std::size_t end = at + kStride; at < end; at += sizeof(Bytes)) {
      Bytes here;
      Bytes next;
      std::memcpy(&here, text.data() + at, sizeof here);
      std::memcpy(&next, text.data() + at + 1, sizeof next);
      counts -= (here == '\n') | ((here == '\r') & (next != '\n'));
    }
    for (std::size_t lane = 0; lane < sizeof(Bytes); ++lane) count += counts[lane];
  }
  for (; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) ++count;
  }
  return count;
}

std::size_t first_line_length(std::string_view text) {
  const std::size_t end = std::find_if(text.begin(), text.end(), is_line_end) - text.begin();
  if (end == text.size()) return std::string_view::npos;
  return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

std::optional<std::string> guessed_encoding(const std::vector<ImportWarning>& warnings) {
  for (const ImportWarning& warning : warnings) {
    if (!warning.fixes.empty() && warning.fixes[0].setting.name == "encoding")
      return warning.fixes[0].setting.value;
  }
  return std::nullopt;
}

TextReader::TextReader(const InputFile& file, const ImportOptions& options)
    : file_(file), options_(options), text_(file, options) {
  if (peek(kByteOrderMark.size()).starts_with(kByteOrderMark)) pending_.erase(0, kByteOrderMark.size());
}

void TextReader::fill(std::string& text, std::size_t size) {
  std::size_t filled = pending_.size();
  text.resize(std::max(size, filled));
  if (&text != &pending_) std::copy(pending_.begin(), pending_.end(), text.begin());
  while (filled < text.size() && !at_end_) {
    const std::span<char> rest =
        std::span(text).subspan(filled, std::min<std::uint64_t>(text.size() - filled, left_));
    const std::size_t count = rest.empty() ? 0 : text_.read(rest);
    left_ -= count;
    at_end_ = count == 0;
    filled += count;
  }
  text.resize(filled);
}

std::string_view TextReader::peek(std::size_t bytes) {
  if (!at_end_) fill(pending_, bytes);
  return pending_;
}

std::string TextReader::sample() {
  constexpr std::uint64_t kEnoughLines = 100;

  std::string_view text = peek(kSampleBytes);
  while (!at_end_ && text.size() < kMaxSampleBytes && count_line_ends(text) < kEnoughLines)
    text = peek(2 * text.size());
  if (const std::size_t last = text.find_last_of("\r\n"); !at_end_ && last != std::string_view::npos)
    text = text.substr(0, last + 1);
  return valid_utf8(text);
}

void TextReader::skip_to_line(std::uint64_t line, const Progress& progress) {
  while (line_ < line && !(at_end_ && pending_.empty())) {
    progress.throw_if_cancelled();
    std::string_view rest = peek(pending_.size() + kSampleBytes);
    for (; line_ < line && !rest.empty(); ++line_) {
      const std::size_t length = first_line_length(rest);
      // A CR at the very end may be half of a CR LF.
      if (length >= rest.size() && !at_end_) break;
      rest.remove_prefix(std::min(length, rest.size()));
    }
    if (rest.size() > kMaxRowBytes) refuse_long_row();
    pending_.erase(0, pending_.size() - rest.size());
  }
}

void TextReader::skip_bytes(std::size_t bytes) { pending_.erase(0, bytes); }

void TextReader::keep_to(std::uint64_t begin, std::uint64_t end) {
  for (std::uint64_t left = begin; left > 0 && !peek(kSampleBytes).empty();) {
    // The byte after them tells a CR from half of a CR LF.
    const std::size_t bytes = std::min<std::uint64_t>(left, std::max<std::size_t>(pending_.size() - 1, 1));
    const std::string_view passed = std::string_view(pending_).substr(0, bytes + 1);
    line_ += count_line_ends(passed) - count_line_ends(passed.substr(bytes));
    skip_bytes(bytes);
    left -= bytes;
  }
  pending_.resize(std::min<std::uint64_t>(pending_.size(), end - begin));
  left_ = end - begin - pending_.size();
}

void TextReader::refuse_long_row() const {
  refuse(fmt::format("The row at line {} of {} has an unclosed quote or is longer than the limit of {} MiB.",
                     line_, file_.name(), kMaxRowBytes >> 20));
}

void TextReader::read_block(TextBlock& block, std::size_t block_bytes, const Cutter& cut) {
  std::size_t length = 0;
  for (std::size_t size = block_bytes; length == 0; size = std::min(2 * size, kMaxRowBytes)) {
    fill(block.text, size);
    block.is_last = at_end_;
    length = at_end_ ? block.text.size() : cut(block);
    pending_.assign(block.text, length);
    if (at_end_) break;
    if (length == 0 && size >= kMaxRowBytes) refuse_long_row();
  }
  block.text.resize(length);
  block.first_line = line_;
  block.is_ascii = !text_.encoding();
  line_ += count_line_ends(block.text);
}

void TextReader::require_utf8(TextBlock& block) const {
  block.is_ascii = block.is_ascii || ascii_length(block.text) == block.text.size();
  const std::size_t valid = block.is_ascii ? block.text.size() : valid_utf8_length(block.text);
  if (valid == block.text.size()) return;
  const std::uint64_t line =
      block.first_line + count_line_ends(std::string_view(block.text).substr(0, valid));
  refuse(fmt::format("Line {} of {} is not {} text. Choose its encoding with --encoding.", line, file_.name(),
                     encoding()),
         {{"Read it as Windows-1252", {"encoding", std::string(kWindows1252)}}});
}

std::vector<ImportWarning> TextReader::parse_blocks(std::size_t block_bytes, const Cutter& cut,
                                                    const ParserFactory& make_parser, const CellSink& sink,
                                                    const Progress& progress) {
  if (options_.block_bytes != 0) block_bytes = options_.block_bytes;
  std::mutex mutex;
  std::uint64_t next_index = 0;
  bool done = false;
  std::map<std::uint64_t, std::exception_ptr> failures;

  const auto take_block = [&](TextBlock& block) {
    const std::scoped_lock lock(mutex);
    if (done || next_index > sink.last_wanted || line_ > options_.last_line.value_or(line_)) return false;
    block.index = next_index++;
    done = true;  // stays so if reading throws
    read_block(block, block_bytes, cut);
    sink.advance(static_cast<double>(text_.bytes().file_offset()) /
                 static_cast<double>(std::max<std::uint64_t>(file_.size(), 1)));
    done = block.is_last;
    return true;
  };
  const bool is_small = text_.bytes().compression().empty() && file_.size() < kSampleBytes;
  for_each_in_parallel(is_small ? 1 : parallel_threads(), progress, {}, [&](std::uint64_t /*thread*/) {
    const Parser parse = make_parser();
    TextBlock block;
    try {
      while (take_block(block)) {
        if (!sink.wants(block.index)) continue;
        require_utf8(block);
        parse(block);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      done = true;
      failures[block.index] = std::current_exception();
    }
  });
  file_.require_unchanged();
  if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
  if (options_.encoding || is_unicode(encoding())) return {};
  return {{fmt::format("{} is not UTF-8, and was read as {}. If letters look wrong, choose another encoding.",
                       file_.name(), encoding()),
           {{"Confirm", {"encoding", encoding()}}}}};
}

}  // namespace clscope
