// Reads a text file as UTF-8, in blocks of whole rows that all cores parse.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "engine/import/cells/cell_source.h"
#include "engine/import/input/decoded_stream.h"

namespace clscope {

struct TextBlock {
  std::uint64_t index = 0;
  std::uint64_t first_line = 1;
  bool is_last = false;
  bool is_ascii = false;
  std::string text;  // a parser may change it
};

// Line ends are LF, CR LF or CR.
std::uint64_t count_line_ends(std::string_view text);

// The length of the first line with its end, or npos if the text ends first.
std::size_t first_line_length(std::string_view text);

class TextReader {
 public:
  // The length of the whole rows at the start of a block's text; 0 if there is none.
  using Cutter = std::function<std::size_t(const TextBlock&)>;
  using Parser = std::function<void(TextBlock&)>;
  // Each thread has its own parser, which may keep its buffers.
  using ParserFactory = std::function<Parser()>;

  TextReader(const InputFile& file, const ImportOptions& options);

  // At least the next `bytes`, or all that is left, without moving on. It need not be valid UTF-8.
  std::string_view peek(std::size_t bytes);
  // The next lines, as UTF-8 and enough to tell the layout from.
  std::string sample();

  std::uint64_t line() const { return line_; }
  void skip_to_line(std::uint64_t line, const Progress& progress);
  // Past bytes that peek() gave.
  void skip_bytes(std::size_t bytes);
  // Before any other call: the text is only that between two offsets.
  void keep_to(std::uint64_t begin, std::uint64_t end);

  // As far as the text has been read.
  std::string encoding() const { return text_.encoding().value_or(std::string(kUtf8)); }

  // Of several faults, the one that comes first in the file is thrown. Returns warnings about the encoding.
  std::vector<ImportWarning> parse_blocks(std::size_t block_bytes, const Cutter& cut,
                                          const ParserFactory& make_parser, const CellSink& sink,
                                          const Progress& progress);

 private:
  void fill(std::string& text, std::size_t size);
  void read_block(TextBlock& block, std::size_t block_bytes, const Cutter& cut);
  void require_utf8(TextBlock& block) const;
  [[noreturn]] void refuse_long_row() const;

  const InputFile& file_;
  const ImportOptions& options_;
  DecodedStream text_;
  std::uint64_t left_ = ~std::uint64_t{0};  // bytes that may still be taken from it
  std::string pending_;
  bool at_end_ = false;
  std::uint64_t line_ = 1;
};

// The encoding that a warning of parse_blocks() says was guessed.
std::optional<std::string> guessed_encoding(const std::vector<ImportWarning>& warnings);

}  // namespace clscope
