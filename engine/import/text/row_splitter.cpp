#include "engine/import/text/row_splitter.h"

#include <cstring>
#include <span>

#include "engine/import/text/byte_scanner.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

// A scanner's slot for a byte that the dialect does not have repeats the line feed.
char or_line_feed(char c) { return c == '\0' ? '\n' : c; }

bool is_padding(char c, const Dialect& dialect) {
  return c == '\0' || ((c == ' ' || c == '\t') && (c != dialect.separator || dialect.splits_at_blanks()));
}

// Or another control character; a line end is one too.
bool may_be_padding(char c) { return static_cast<unsigned char>(c) <= ' '; }

// Whether a cell's text starts at `at`, given that it lies outside quotes.
bool starts_cell(std::string_view text, std::size_t at, const Dialect& dialect) {
  std::size_t before = at;
  while (before > 0 && is_padding(text[before - 1], dialect)) --before;
  if (before == 0 || is_line_end(text[before - 1])) return true;
  if (dialect.separator == kBlanks) return before < at;
  if (dialect.separator == kWideBlanks) return at - before >= 2 || text[before] == '\t';
  return dialect.separator != kNoSeparator && text[before - 1] == dialect.separator;
}

// The text ends with a line end, so every search outside quotes stops in time.
template <bool kAtBlanks>
class Splitter {
 public:
  Splitter(std::string& text, const Dialect& dialect, SplitRows& out)
      : text_(text.data()),
        size_(text.size()),
        dialect_(dialect),
        separator_(kAtBlanks ? ' ' : or_line_feed(dialect.separator)),
        quote_(or_line_feed(dialect.quote)),
        out_(out),
        scanner_(text, {separator_, '\n', '\r', quote_, dialect.backslash_escapes ? '\\' : quote_,
                        kAtBlanks ? '\t' : quote_}) {}

  void split(std::size_t most_rows) {
    std::size_t at = 0;
    std::size_t count = 0;
    while (at < size_ && out_.rows.size() < most_rows) {
      SplitRows::Row row{static_cast<std::uint32_t>(count), 0, line_};
      const std::size_t row_start = at;
      for (;; ++at) {
        if (!kAtBlanks && read_plain_cells(at, count)) break;
        if (count == out_.cells.size()) out_.cells.resize(2 * count + 256);
        at = read_cell(at, out_.cells[count++]);
        if (at == size_) return;
        if constexpr (kAtBlanks) at = is_line_end(text_[skip_padding(at)]) ? skip_padding(at) : at;
        if (is_line_end(text_[at])) break;
      }
      row.cells = static_cast<std::uint32_t>(count) - row.first_cell;
      row.is_blank_line = row.cells == 1 && skip_padding(row_start) == at && quoted_until_ <= row_start;
      if (row.is_blank_line) out_.cells[count - 1].size = 0;
      row.spans_lines = line_ != row.line;
      out_.rows.push_back(row);
      at += text_[at] == '\r' && text_[at + 1] == '\n' ? 2 : 1;
      ++line_;
    }
  }

 private:
  std::size_t skip_padding(std::size_t at) const {
    while (is_padding(text_[at], dialect_)) ++at;
    return at;
  }

  bool ends_cell(std::size_t at) const {
    const char c = text_[at];
    if constexpr (kAtBlanks) {
      const char next = text_[at + 1];
      return is_line_end(c) || c == '\t' ||
             (c == ' ' &&
              (dialect_.separator == kBlanks || next == ' ' || next == '\t' || is_line_end(next)));
    }
    return c == separator_ || is_line_end(c);
  }

  // Reads cells while they have no quotes and no blanks around them. Says whether that ended the row.
  bool read_plain_cells(std::size_t& at, std::size_t& count) {
    const char* const text = text_;
    const char separator = separator_;
    const char quote = quote_;
    SplitRows::Cell* cell = out_.cells.data() + count;
    const SplitRows::Cell* const room = out_.cells.data() + out_.cells.size();
    std::size_t start = at;
    bool row_ended = false;
    while (cell < room && text[start] != quote) {
      const std::size_t end = scanner_.next(start);
      const char last = text[end - static_cast<std::size_t>(end > start)];
      const bool is_line = is_line_end(text[end]);
      if (text[end] != separator && !is_line) break;
      if ((may_be_padding(text[start]) || may_be_padding(last)) && end > start) break;
      *cell++ = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(end - start)};
      row_ended = is_line;
      start = is_line ? end : end + 1;
      if (is_line) break;
    }
    at = start;
    count = cell - out_.cells.data();
    return row_ended;
  }

  // Returns the place of the separator or line end after the cell, or the text's size after a fault.
  std::size_t read_cell(std::size_t start, SplitRows::Cell& cell) {
    // Blanks and both kinds of quote are at or below the apostrophe.
    if (static_cast<unsigned char>(text_[start]) <= '\'') {
      const std::size_t first = skip_padding(start);
      if (text_[first] == quote_ && dialect_.quote != '\0') return read_quoted(first + 1, cell);
      if (dialect_.trims || kAtBlanks) start = first;
    }
    std::size_t end = scanner_.next(start);
    while (!ends_cell(end)) end = scanner_.next(end + 1);
    std::size_t stop = end;
    while (stop > start && text_[stop - 1] <= ' ' && dialect_.trims && is_padding(text_[stop - 1], dialect_))
      --stop;
    cell = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(stop - start)};
    return end;
  }

  std::size_t read_quoted(std::size_t start, SplitRows::Cell& cell) {
    const std::uint32_t opening_line = line_;
    std::size_t written = start;  // the cell so far lies before this
    std::size_t kept = start;     // the text from here on is still to be moved up to it
    std::size_t at = scanner_.next(start);
    for (; at < size_; at = scanner_.next(at + 1)) {
      const char c = text_[at];
      const char next = text_[at + 1];
      if (c == '\n' || (c == '\r' && next != '\n')) ++line_;
      const bool escapes = (c == quote_ && next == quote_) ||
                           (c == '\\' && dialect_.backslash_escapes && (next == quote_ || next == '\\'));
      if (!escapes && c != quote_) continue;
      if (written != kept) std::memmove(text_ + written, text_ + kept, at - kept);
      written += at - kept;
      if (!escapes) break;
      kept = ++at;
    }
    if (at >= size_) return fail({opening_line});
    quoted_until_ = at;
    cell = {static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(written - start)};
    const std::size_t end = kAtBlanks ? at + 1 : skip_padding(at + 1);
    return ends_cell(end) ? end : fail({opening_line, line_});
  }

  std::size_t fail(QuoteFault fault) {
    out_.fault = fault;
    return size_;
  }

  char* text_;
  std::size_t size_;
  const Dialect& dialect_;
  char separator_;
  char quote_;
  SplitRows& out_;
  ByteScanner<6> scanner_;
  std::uint32_t line_ = 0;
  std::size_t quoted_until_ = 0;
};

}  // namespace

void SplitRows::split(std::string& text, const Dialect& dialect, std::size_t most_rows) {
  if (!text.empty() && !is_line_end(text.back())) text += '\n';
  text_ = text.data();
  rows.clear();
  if (!dialect.columns.empty()) cells.clear();
  fault.reset();
  if (dialect.splits_at_blanks()) {
    Splitter<true>(text, dialect, *this).split(most_rows);
    for (Row& row : rows) {
      if (row.cells > 1 && row.cells < dialect.columns.size()) align(row, dialect.columns);
    }
  } else {
    Splitter<false>(text, dialect, *this).split(most_rows);
  }
}

std::vector<Stretch> SplitRows::stretches(const Row& row) const {
  std::uint32_t line_start = cells[row.first_cell].start;
  while (line_start > 0 && !is_line_end(text_[line_start - 1])) --line_start;
  std::vector<Stretch> found;
  for (const Cell& cell : std::span(cells).subspan(row.first_cell, row.cells))
    found.push_back({cell.start - line_start, cell.start + cell.size - line_start});
  return found;
}

// Leaves the row as it is unless each cell stands under one name of its own.
void SplitRows::align(Row& row, const std::vector<Stretch>& columns) {
  std::vector<Cell> placed(columns.size());
  std::size_t next = row.first_cell;
  for (const Stretch& cell : stretches(row)) {
    const auto is_above = [&](const Stretch& name) { return name.begin < cell.end && cell.begin < name.end; };
    if (std::ranges::count_if(columns, is_above) != 1) return;
    Cell& place = placed[std::ranges::find_if(columns, is_above) - columns.begin()];
    if (place.size != 0) return;
    place = cells[next++];
  }
  row.first_cell = cells.size();
  row.cells = placed.size();
  cells.insert(cells.end(), placed.begin(), placed.end());
}

std::size_t whole_rows_length(std::string_view text, const Dialect& dialect) {
  // A CR at the very end may be half of a CR LF.
  take_suffix(text, "\r");
  if (dialect.quote == '\0' || text.find(dialect.quote) == std::string_view::npos) {
    return text.rend() - std::find_if(text.rbegin(), text.rend(), is_line_end);
  }
  ByteScanner<4> scanner(text, {'\n', '\r', dialect.quote, dialect.backslash_escapes ? '\\' : '\n'});
  std::size_t length = 0;
  bool inside = false;
  for (std::size_t at = scanner.next(0); at < text.size(); at = scanner.next(at + 1)) {
    const char c = text[at];
    if (!inside) {
      if (is_line_end(c)) length = at + 1;
      inside = c == dialect.quote && starts_cell(text, at, dialect);
    } else if (c == '\\' || (c == dialect.quote && at + 1 < text.size() && text[at + 1] == c)) {
      ++at;
    } else {
      inside = c != dialect.quote;
    }
  }
  return length;
}

}  // namespace clscope
