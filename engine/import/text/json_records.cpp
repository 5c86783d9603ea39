#include "engine/import/text/json_records.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <charconv>
#include <unordered_map>

#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/import/text/byte_scanner.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

bool is_space(char c) { return c == ' ' || c == '\t' || is_line_end(c); }

// The zero after a std::string's last byte ends every loop here.
class RecordParser {
 public:
  RecordParser(TextBlock& block, const std::string& file)
      : block_(block), text_(block.text.data()), file_(file), scanner_(block.text, {'"', '\\', '\n', '\r'}) {}

  JsonRecords parse_sequence() {
    while (!at_end()) read_record();
    return std::move(records_);
  }

  // A block ends right after a record, so the next starts with a comma or the closing bracket.
  JsonRecords parse_array() {
    if (block_.index == 0) {
      expect('[', "[");
      if (peek() != ']') read_record();
    }
    while (take(',')) read_record();
    if (!block_.is_last && at_end()) return std::move(records_);
    expect(']', "a comma or ]");
    if (!at_end() || !block_.is_last) fail("the end of the file");
    return std::move(records_);
  }

 private:
  char peek() {
    for (; text_[at_] <= ' ' && is_space(text_[at_]); ++at_) {
      if (text_[at_] == '\n' || (text_[at_] == '\r' && text_[at_ + 1] != '\n')) ++line_;
    }
    return text_[at_];
  }
  bool at_end() { return peek() == '\0' && at_ == block_.text.size(); }
  bool take(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }
  void expect(char c, std::string_view expected) {
    if (!take(c)) fail(expected);
  }

  std::string place() const { return fmt::format("Line {} of {}", block_.first_line + line_, file_); }

  [[noreturn]] void fail(std::string_view expected) const {
    const std::string_view rest = std::string_view(block_.text).substr(at_, 24);
    const std::string_view found = rest.substr(0, rest.find_first_of("\r\n"));
    refuse(fmt::format("{} has {} where the JSON needs {}.", place(),
                       !found.empty() ? excerpt(found)
                       : rest.empty() ? "the end of the file"
                                      : "a line break",
                       expected));
  }

  void read_record() {
    expect('{', "an object, such as {\"name\": 1}, for each row");
    const auto row = static_cast<std::uint32_t>(records_.lines.size());
    records_.lines.push_back(line_);
    if (take('}')) return;
    std::size_t position = 0;
    do {
      expect('"', "a key in double quotes");
      JsonColumn& column = column_of(read_string(), position++);
      if (column.rows_seen > row)
        refuse(fmt::format("{} has the key {} twice in one object.", place(), excerpt(column.key)));
      column.rows_seen = row + 1;
      expect(':', "a colon");
      read_value(column, row);
    } while (take(','));
    expect('}', "a comma or }");
  }

  // Most objects have the same keys in the same order as the one before.
  JsonColumn& column_of(std::string_view key, std::size_t position) {
    if (position == previous_.size()) previous_.push_back(nullptr);
    if (previous_[position] != nullptr && previous_[position]->key == key) return *previous_[position];
    JsonColumn*& column = by_key_[key];
    if (column == nullptr) column = &records_.columns.emplace_back(JsonColumn{key});
    require_few_columns(records_.columns.size(), file_);
    return *(previous_[position] = column);
  }

  void read_value(JsonColumn& column, std::uint32_t row) {
    if (const char first = peek(); first == '{' || first == '[') {
      column.is_nested = true;
      skip_value(1);
      return;
    }
    const bool is_string = take('"');
    const std::string_view value = is_string ? read_string() : read_literal();
    if (!is_string && value == "null") return;
    if (value.size() > kMaxCellBytes)
      refuse(fmt::format("{} has a value longer than the limit of {} MiB.", place(), kMaxCellBytes >> 20));
    column.only_strings &= is_string;
    column.cells.push_back(
        {row, static_cast<std::uint32_t>(value.data() - text_), static_cast<std::uint32_t>(value.size())});
  }

  void skip_value(std::size_t depth) {
    const bool is_object = take('{');
    if (!is_object && !take('[')) {
      take('"') ? read_string() : read_literal();
      return;
    }
    if (depth >= kMaxNesting)
      refuse(fmt::format("{} is nested deeper than the limit of {} levels.", place(), kMaxNesting));
    const char closing = is_object ? '}' : ']';
    if (take(closing)) return;
    do {
      if (is_object) {
        expect('"', "a key in double quotes");
        read_string();
        expect(':', "a colon");
      }
      skip_value(depth + 1);
    } while (take(','));
    expect(closing, is_object ? "a comma or }" : "a comma or ]");
  }

  // Python writes NaN and Infinity, though JSON has neither.
  std::string_view read_literal() {
    const std::size_t start = at_;
    const auto digits = [&] {
      const std::size_t before = at_;
      while (is_digit(text_[at_])) ++at_;
      return at_ > before;
    };
    const auto take_byte = [&](char c) { return text_[at_] == c && ++at_ > 0; };
    take_byte('-');
    if (digits()) {
      if (take_byte('.') && !digits()) fail("a digit");
      if (take_byte('e') || take_byte('E')) {
        if (!take_byte('-')) take_byte('+');
        if (!digits()) fail("a digit");
      }
      return {text_ + start, at_ - start};
    }
    while (is_letter(text_[at_])) ++at_;
    const std::string_view word(text_ + start, at_ - start);
    if (word == "null" || word == "true" || word == "false" || word == "NaN" || word == "Infinity" ||
        word == "-Infinity")
      return word;
    at_ = start;
    fail("a value");
  }

  // After the opening quote.
  std::string_view read_string() {
    char* const start = text_ + at_;
    char* out = start;
    for (;;) {
      const std::size_t stop = scanner_.next(at_);
      out = out == text_ + at_ ? text_ + stop : std::copy(text_ + at_, text_ + stop, out);
      at_ = stop;
      if (text_[at_] != '"' && text_[at_] != '\\') fail("a closing quote");
      if (text_[at_++] == '"') return {start, static_cast<std::size_t>(out - start)};
      out = read_escape(out);
    }
  }

  char* read_escape(char* out) {
    if (const std::size_t index = std::string_view("\"\\/bfnrt").find(text_[at_]);
        index != std::string_view::npos) {
      ++at_;
      *out = std::string_view("\"\\/\b\f\n\r\t")[index];
      return out + 1;
    }
    int code = read_code_unit();
    if (code >= 0xd800 && code < 0xdc00 && text_[at_] == '\\') {
      ++at_;
      const int low = read_code_unit();
      if (low >= 0xdc00 && low < 0xe000) code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
    }
    if (code >= 0xd800 && code < 0xe000) fail("the other half of a surrogate pair");
    if (code >= 0x80) block_.is_ascii = false;
    return out + utf8proc_encode_char(code, reinterpret_cast<utf8proc_uint8_t*>(out));
  }

  int read_code_unit() {
    std::uint16_t code = 0;
    const char* digits = text_ + at_ + 1;
    if (text_[at_] != 'u' || at_ + 5 > block_.text.size() ||
        std::from_chars(digits, digits + 4, code, 16).ptr != digits + 4) {
      fail("an escape such as \\n or \\u00e9");
    }
    at_ += 5;
    return code;
  }

  TextBlock& block_;
  char* text_;
  const std::string& file_;
  ByteScanner<4> scanner_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 0;
  JsonRecords records_;
  std::unordered_map<std::string_view, JsonColumn*> by_key_;
  std::vector<JsonColumn*> previous_;
};

// A line break cannot lie in a string, so between } and { it can only lie between records.
std::size_t length_to_last_line(std::string_view text) {
  for (std::size_t at = text.rfind("\n{"); at != std::string_view::npos && at > 0;
       at = text.rfind("\n{", at - 1)) {
    const std::string_view before = without_blanks(text.substr(0, at));
    if (before.ends_with('}')) return before.end() - text.begin();
  }
  return 0;
}

}  // namespace

JsonRecords parse_json_records(TextBlock& block, bool in_array, const std::string& file) {
  RecordParser parser(block, file);
  return in_array ? parser.parse_array() : parser.parse_sequence();
}

std::size_t whole_records_length(const TextBlock& block, bool in_array) {
  const std::string_view text = block.text;
  if (const std::size_t length = in_array ? 0 : length_to_last_line(text); length > 0) return length;
  ByteScanner<7> scanner(text, {'"', '\\', '{', '}', '[', ']', '\n'});
  std::int64_t depth = in_array && block.index == 0 ? -1 : 0;
  std::size_t length = 0;
  bool in_string = false;
  for (std::size_t at = scanner.next(0); at < text.size(); at = scanner.next(at + 1)) {
    const char c = text[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (c == '\\') {
      ++at;
    } else if (in_string) {
      if (c == '\n') return at + 1;  // the parser will refuse it
    } else if (c == '{' || c == '[') {
      if (++depth > static_cast<std::int64_t>(kMaxNesting)) return at + 1;  // likewise
    } else if (c != '\n' && --depth == 0) {
      length = at + 1;
    }
  }
  return length;
}

}  // namespace clscope
