#include "engine/import/text/json_records.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <charconv>
#include <unordered_map>

#include "engine/import/limits.h"
#include "engine/import/problems.h"
#include "engine/import/text/byte_scanner.h"
#include "engine/text/pieces.h"

namespace clscope {
namespace {

using Kind = JsonShape::Kind;

// The column for the keys under which the rows stand.
constexpr std::string_view kRowKey = "row_key";

bool is_space(char c) { return c == ' ' || c == '\t' || is_line_end(c); }

// The zero after a std::string's last byte ends every loop here.
class RecordParser {
 public:
  RecordParser(TextBlock& block, const JsonShape& shape, const ImportOptions& options,
               const std::string& file)
      : block_(block),
        text_(block.text.data()),
        shape_(shape),
        skips_objects_(options.skip_nested.value_or(false)),
        file_(file),
        scanner_(block.text, {'"', '\\', '\n', '\r'}) {}

  JsonRecords parse() {
    try {
      if (shape_.kind == Kind::Columns) {
        read_columns();
      } else if (shape_.kind != Kind::Sequence) {
        read_container();
      }
      while (shape_.kind == Kind::Sequence && !at_end()) read_record();
    } catch (const CutOff&) {
      drop_open_record();
    }
    return std::move(records_);
  }

 private:
  // The text ends where a program that was writing it stopped.
  struct CutOff {};

  // A key as it stood at some position of the record before.
  struct Place {
    const JsonColumn* parent = nullptr;
    std::string_view key;
    JsonColumn* field = nullptr;
  };

  // A block ends right after a record, so the next starts with a comma or the closing bracket.
  void read_container() {
    const bool is_array = shape_.kind == Kind::Array;
    const char closing = is_array ? ']' : '}';
    if (block_.index == 0) {
      expect(is_array ? '[' : '{', "[");
      if (peek() != closing) read_record();
    }
    // A tracer writes a comma after every record.
    while (take(',') && peek() != closing && !at_end()) read_record();
    records_.is_unclosed = block_.is_last && at_end();
    if (at_end()) return;
    expect(closing, is_array ? "a comma or ]" : "a comma or }");
    if (!at_end() || !block_.is_last) fail("the end of the file");
  }

  void read_columns() {
    expect('{', "{");
    do {
      if (peek() == '}') break;
      const std::string_view key = read_key();
      if (peek() == '[' || peek() == '{') {
        read_column(key);
      } else {
        skip_value(1);
      }
    } while (take(','));
    expect('}', "a comma or }");
    add_index();
  }

  void read_column(std::string_view key) {
    const bool has_index = take('{') || !take('[');
    position_ = 0;
    JsonColumn& column = field_of(nullptr, key, 0);
    for (std::uint32_t place = 0; peek() != '}' && peek() != ']'; ++place) {
      const std::uint32_t row = has_index ? row_of(read_key(), place) : place;
      if (row == records_.lines.size()) records_.lines.push_back(line_);
      position_ = 1;
      read_value(column, row, 1);
      if (!take(',')) break;
    }
    expect(has_index ? '}' : ']', "a comma or the column's end");
    if (!std::ranges::is_sorted(column.cells, {}, &JsonColumn::Cell::row))
      std::ranges::stable_sort(column.cells, {}, &JsonColumn::Cell::row);
    if (std::ranges::adjacent_find(column.cells, {}, &JsonColumn::Cell::row) != column.cells.end())
      refuse(fmt::format("{} has a key twice in the object {}.", place(), excerpt(key)));
  }

  // The columns have the same keys in the same order, unless someone has edited them.
  std::uint32_t row_of(std::string_view key, std::uint32_t place) {
    if (place < index_.size() && index_[place] == key) return place;
    const auto [found, is_new] = rows_by_key_.try_emplace(key, index_.size());
    if (is_new) index_.push_back(key);
    return found->second;
  }

  // pandas' index says something only if it does not count from 0.
  void add_index() {
    const auto counts = [&](std::string_view key) {
      return whole_number(key).value_or(index_.size()) < index_.size();
    };
    if (std::ranges::all_of(index_, counts) &&
        std::ranges::is_sorted(index_, {}, [](std::string_view key) { return whole_number(key); }))
      return;
    JsonColumn& column = field_of(nullptr, kRowKey, 0);
    for (std::uint32_t row = 0; row < index_.size(); ++row) add_cell(column, row, index_[row], false);
  }

  void drop_open_record() {
    const auto row = static_cast<std::uint32_t>(records_.lines.size() - 1);
    records_.cut_line = block_.first_line + records_.lines.back();
    records_.lines.pop_back();
    records_.columns.resize(whole_columns_);
    for (JsonColumn* column : records_.columns) {
      if (!column->cells.empty() && column->cells.back().row == row) column->cells.pop_back();
    }
  }

  char peek() {
    for (; text_[at_] <= ' ' && is_space(text_[at_]); ++at_) {
      if (text_[at_] == '\n' || (text_[at_] == '\r' && text_[at_ + 1] != '\n')) ++line_;
    }
    return text_[at_];
  }
  // A file that was being written at a crash may end in NULs.
  bool at_end() { return peek() == '\0' && is_blank_from(at_); }
  bool is_blank_from(std::size_t at) const {
    return block_.text.find_first_not_of(std::string_view(" \t\r\n\0", 5), at) == std::string::npos;
  }
  bool take(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }
  void expect(char c, std::string_view expected) {
    if (!take(c)) fail(expected);
  }

  std::string place() const { return fmt::format("Line {} of {}", block_.first_line + line_, file_); }

  // `from` is where the text stops making sense, if that is further on.
  [[noreturn]] void fail(std::string_view expected, std::size_t from = 0) const {
    const bool follows_rows = in_record_ && (block_.index > 0 || records_.lines.size() > 1);
    if (block_.is_last && follows_rows && is_blank_from(std::max(at_, from))) throw CutOff{};
    const std::string_view rest = std::string_view(block_.text).substr(at_, 24);
    const std::string_view found = rest.substr(0, rest.find_first_of("\r\n"));
    refuse(fmt::format("{} has {} where the JSON needs {}.", place(),
                       !found.empty() ? excerpt(found)
                       : rest.empty() ? "the end of the file"
                                      : "a line break",
                       expected));
  }

  void read_record() {
    const auto row = static_cast<std::uint32_t>(records_.lines.size());
    const char first = peek();
    records_.lines.push_back(line_);
    whole_columns_ = records_.columns.size();
    position_ = 0;
    in_record_ = true;
    if (shape_.kind == Kind::KeyedRows) {
      const std::string_view key = read_key();
      add_cell(field_of(nullptr, kRowKey, row), row, key, false);
    }
    if (shape_.kind != Kind::Array || first == '{') {
      expect('{', "an object, such as {\"name\": 1}, for each row");
      read_fields(nullptr, row, 1);
    } else if (take('[')) {
      read_cells(row);
    } else {
      read_value(field_of(nullptr, "value", row), row, 1);
    }
    in_record_ = false;
  }

  std::string_view read_key() {
    expect('"', "a key in double quotes");
    const std::string_view key = read_string();
    expect(':', "a colon");
    return key;
  }

  // After the opening brace.
  void read_fields(const JsonColumn* parent, std::uint32_t row, std::size_t depth) {
    if (take('}')) return;
    do {
      read_value(field_of(parent, read_key(), row), row, depth);
    } while (take(','));
    expect('}', "a comma or }");
  }

  // After the opening bracket of a row that is an array.
  void read_cells(std::uint32_t row) {
    if (take(']')) return;
    std::size_t index = 0;
    do {
      if (index == cell_names_.size())
        cell_names_.push_back(index < shape_.names.size() ? shape_.names[index] : numbered_column(index));
      read_value(field_of(nullptr, cell_names_[index++], row), row, 2);
    } while (take(','));
    expect(']', "a comma or ]");
  }

  // Most objects have the same keys in the same order as the one before.
  JsonColumn& field_of(const JsonColumn* parent, std::string_view key, std::uint32_t row) {
    if (position_ == previous_.size()) previous_.emplace_back();
    Place& place = previous_[position_++];
    if (place.field == nullptr || place.parent != parent || place.key != key) [[unlikely]]
      place = {parent, key, &field_named(parent, key)};
    JsonColumn& field = *place.field;
    if (field.rows_seen > row) [[unlikely]]
      refuse_repeated(field);
    field.rows_seen = row + 1;
    ++field.uses;
    return field;
  }

  [[noreturn]] void refuse_repeated(const JsonColumn& field) const {
    std::vector<ImportFix> fixes;
    if (field.parent != nullptr) fixes.push_back({"Skip nested fields", {"nested", "skip"}});
    refuse(fmt::format("{} has the key {} twice in one object.", place(), excerpt(field.name)), fixes);
  }

  JsonColumn& field_named(const JsonColumn* parent, std::string_view key) {
    constexpr std::size_t kLongestName = 4096;
    name_.assign(parent != nullptr ? parent->name : "").append(parent != nullptr ? "." : "").append(key);
    if (const auto found = by_name_.find(name_); found != by_name_.end()) return *found->second;
    if (parent != nullptr && name_.size() > kLongestName)
      refuse(fmt::format("{} has nested keys of more than {} bytes.", place(), kLongestName),
             {{"Skip nested fields", {"nested", "skip"}}});
    JsonColumn& field = records_.fields.emplace_back(JsonColumn{name_, parent});
    return *(by_name_[field.name] = &field);
  }

  void make_column(JsonColumn& field) {
    if (std::exchange(field.is_column, true)) [[likely]]
      return;
    records_.columns.push_back(&field);
    require_few_columns(records_.columns.size(), file_, field.name);
  }

  void add_cell(JsonColumn& column, std::uint32_t row, std::string_view value, bool is_string) {
    make_column(column);
    if (value.size() > kMaxCellBytes)
      refuse(fmt::format("{} has a value longer than the limit of {} MiB.", place(), kMaxCellBytes >> 20));
    column.only_strings &= is_string;
    column.cells.push_back(
        {row, static_cast<std::uint32_t>(value.data() - text_), static_cast<std::uint32_t>(value.size())});
  }

  void read_value(JsonColumn& field, std::uint32_t row, std::size_t depth) {
    const char first = peek();
    if (first == '{' && depth < kMaxNesting && !skips_objects_ && !shape_.maps.contains(field.name)) {
      ++at_;
      return read_fields(&field, row, depth + 1);
    }
    if (first == '{' || first == '[') {
      skip_value(depth);
      field.is_nested = true;
      return make_column(field);
    }
    const bool is_string = take('"');
    const std::string_view value = is_string ? read_string() : read_literal();
    if (!is_string && value == "null") return make_column(field);
    add_cell(field, row, value, is_string);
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
      if (is_object) read_key();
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
    fail("a value", std::exchange(at_, start));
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
      fail("an escape such as \\n or \\u00e9", text_[at_] == 'u' ? at_ + 4 : at_);
    }
    at_ += 5;
    return code;
  }

  TextBlock& block_;
  char* text_;
  const JsonShape& shape_;
  bool skips_objects_;
  const std::string& file_;
  ByteScanner<4> scanner_;
  std::size_t at_ = 0;
  std::uint32_t line_ = 0;
  JsonRecords records_;
  std::unordered_map<std::string_view, JsonColumn*> by_name_;
  std::vector<Place> previous_;
  std::size_t position_ = 0;
  std::size_t whole_columns_ = 0;  // before the record that is open
  bool in_record_ = false;
  std::string name_;
  std::deque<std::string> cell_names_;
  std::vector<std::string_view> index_;
  std::unordered_map<std::string_view, std::uint32_t> rows_by_key_;
};

}  // namespace

JsonRecords parse_json_records(TextBlock& block, const JsonShape& shape, const ImportOptions& options,
                               const std::string& file) {
  return RecordParser(block, shape, options, file).parse();
}

}  // namespace clscope
