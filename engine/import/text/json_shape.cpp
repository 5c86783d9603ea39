#include "engine/import/text/json_shape.h"

#include <fmt/format.h>

#include "engine/import/problems.h"
#include "engine/import/text/byte_scanner.h"
#include "engine/text/ascii.h"
#include "engine/text/utf8.h"

namespace clscope {
namespace {

using Kind = JsonShape::Kind;

// Passes over a text of any length, and holds only a piece of it.
class Cursor {
 public:
  Cursor(TextReader& reader, const Progress& progress) : reader_(reader), progress_(progress) {}

  std::uint64_t offset() const { return passed_ + at_; }

  // The next character that is not blank; 0 at the end.
  char peek() {
    for (; has_more(); ++at_) {
      if (static_cast<unsigned char>(text_[at_]) > ' ') return text_[at_];
    }
    return '\0';
  }

  bool take(char c) { return peek() == c && ++at_ > 0; }

  // After the opening quote. Gives the start of the text, with its escapes as they are.
  std::string read_string() {
    constexpr std::size_t kLongest = 200;
    std::string start;
    for (bool is_escaped = false; has_more();) {
      const char c = text_[at_++];
      if (c == '"' && !is_escaped) break;
      is_escaped = c == '\\' && !is_escaped;
      if (start.size() < kLongest) start += c;
    }
    return start;
  }

  // False where there is none.
  bool skip_literal() {
    const std::uint64_t start = offset();
    while (has_more() && (is_digit(text_[at_]) || is_letter(text_[at_]) || text_[at_] == '-' ||
                          text_[at_] == '+' || text_[at_] == '.'))
      ++at_;
    return offset() > start;
  }

  // At an opening bracket or brace. Says whether there is none inside.
  bool skip_container() {
    std::uint64_t depth = 0;
    bool is_flat = true;
    bool in_string = false;
    while (has_more()) {
      at_ = scanner_->next(at_);
      if (at_ == text_.size()) continue;
      const char c = text_[at_++];
      if (c == '"') in_string = !in_string;
      if (c == '\\' && has_more()) ++at_;
      if (in_string || c == '"' || c == '\\') continue;
      if (c == '{' || c == '[') {
        is_flat &= ++depth == 1;
      } else if (--depth == 0) {
        break;
      }
    }
    return is_flat;
  }

 private:
  bool has_more() {
    constexpr std::size_t kPiece = 64 << 10;
    if (at_ < text_.size()) return true;
    progress_.throw_if_cancelled();
    reader_.skip_bytes(text_.size());
    passed_ += text_.size();
    at_ = 0;
    text_ = reader_.peek(kPiece);
    scanner_.emplace(text_, std::array{'"', '\\', '{', '}', '[', ']'});
    return !text_.empty();
  }

  TextReader& reader_;
  const Progress& progress_;
  std::string_view text_;
  std::optional<ByteScanner<6>> scanner_;
  std::size_t at_ = 0;
  std::uint64_t passed_ = 0;
};

// What a value holds, one level down.
struct Outline {
  char opening = 0;  // { or [, else 0
  std::uint64_t items = 0;
  std::uint64_t objects = 0;
  std::uint64_t flat_arrays = 0;
  std::uint64_t strings = 0;
  std::uint64_t literals = 0;
  std::size_t keys_hash = 0;
  std::uint64_t keys_with_digits = 0;
  std::uint64_t keys_from_digits = 0;  // that start with one

  std::uint64_t scalars() const { return strings + literals; }
  bool is_flat() const { return opening != 0 && items > 0 && scalars() == items; }
};

struct Candidate {
  JsonShape shape;
  int merit = 0;  // records above any other form
  int depth = 0;
  std::uint64_t rows = 0;

  auto rank() const { return std::tuple(merit, -depth, shape.path == "traceEvents", rows); }
};

// How the values of an object's keys compare.
struct Siblings {
  std::optional<Outline> first;
  std::uint64_t containers = 0;
  bool are_alike = true;  // in their kind, their length and their keys
  bool are_flat = true;
  bool has_flat = false;
  bool are_indexed = true;  // most keys of each are numbers
  bool have_scalars = true;
  bool mix_types = false;  // one has both strings and numbers, as a record may and a column does not

  void add(const Outline& value) {
    if (value.opening == 0) return;
    if (!first) first = value;
    ++containers;
    are_alike &=
        value.opening == first->opening && value.items == first->items && value.keys_hash == first->keys_hash;
    are_indexed &= 2 * value.keys_from_digits > value.items;
    has_flat |= value.is_flat();
    are_flat &= value.is_flat();
    have_scalars &= value.scalars() > 0;
    mix_types |= value.strings > 0 && value.literals > 0;
  }
};

std::optional<Kind> kind_of_object(const Outline& object, const Siblings& values, int depth) {
  if (!values.first) return std::nullopt;
  const bool could_be_columns = values.are_alike && values.are_flat;
  if (values.first->opening == '[') {
    // One short list among single values is a field of a record, such as a size in three dimensions.
    const std::uint64_t fewest = object.scalars() == 0 ? 1 : values.containers > 1 ? 2 : 4;
    return could_be_columns && values.first->items >= fewest ? std::optional(Kind::Columns) : std::nullopt;
  }
  if (object.objects != object.items) return std::nullopt;
  const bool has_numbered_keys = object.keys_with_digits == object.items;
  if (values.has_flat && values.are_indexed && object.keys_from_digits < object.items) return Kind::Columns;
  if (!values.have_scalars || !(has_numbered_keys || (values.are_alike && object.items > 1)))
    return std::nullopt;
  return could_be_columns && !has_numbered_keys && !values.mix_types && depth == 0 ? Kind::Columns
                                                                                   : Kind::KeyedRows;
}

class ShapeFinder {
 public:
  explicit ShapeFinder(Cursor& cursor) : cursor_(cursor) {}

  Outline read_value(const std::string& path, int depth) {
    constexpr int kDeepest = 4;
    Outline outline;
    const char first = cursor_.peek();
    if (first == '[' && depth <= kDeepest) return read_array(path, depth);
    if (first == '{' && depth <= kDeepest) return read_object(path, depth);
    skip_value(outline);
    outline.opening = first == '{' || first == '[' ? first : '\0';
    return outline;
  }

  std::vector<Candidate> candidates;
  std::vector<std::string> top_keys;  // the first few
  std::uint64_t top_scalars = 0;
  bool is_broken = false;

 private:
  void skip_value(Outline& within) {
    const char first = cursor_.peek();
    if (first == '{' || first == '[') {
      const bool is_flat = cursor_.skip_container();
      within.objects += first == '{' ? 1 : 0;
      within.flat_arrays += first == '[' && is_flat ? 1 : 0;
    } else if (cursor_.take('"')) {
      cursor_.read_string();
      ++within.strings;
    } else {
      is_broken |= !cursor_.skip_literal() && first != '\0';
      ++within.literals;
    }
  }

  // Whether another item follows.
  bool goes_on(char closing, JsonShape::Span& span) {
    if (is_broken || cursor_.peek() == '\0') return false;
    if (!cursor_.take(closing)) return true;
    span.end = cursor_.offset();
    return false;
  }

  void end_item(char closing) {
    is_broken |= !cursor_.take(',') && cursor_.peek() != closing && cursor_.peek() != '\0';
  }

  void add(Candidate candidate) {
    constexpr std::size_t kMostCandidates = 1000;
    if (candidates.size() < kMostCandidates || candidate.depth <= 1)
      candidates.push_back(std::move(candidate));
  }

  Outline read_array(const std::string& path, int depth) {
    Outline array{'['};
    JsonShape shape{Kind::Array, {cursor_.offset()}, path};
    for (cursor_.take('['); goes_on(']', shape.span); end_item(']')) {
      skip_value(array);
      ++array.items;
    }
    last_span_ = shape.span;
    const int merit = array.objects == array.items ? 3 : array.flat_arrays == array.items ? 2 : 0;
    if (array.items > 0 && (merit > 0 || array.is_flat())) add({std::move(shape), merit, depth, array.items});
    return array;
  }

  Outline read_object(const std::string& path, int depth) {
    constexpr std::size_t kMostTopKeys = 5;
    Outline object{'{'};
    Siblings values;
    JsonShape shape{Kind::KeyedRows, {cursor_.offset()}, path};
    std::optional<JsonShape::Span> names;
    const std::size_t earlier = candidates.size();
    for (cursor_.take('{'); goes_on('}', shape.span); end_item('}')) {
      is_broken |= !cursor_.take('"');
      const std::string key = valid_utf8(cursor_.read_string());
      is_broken |= !cursor_.take(':') && cursor_.peek() != '\0';
      if (is_broken || cursor_.peek() == '\0') break;
      const Outline value = read_value(path.empty() ? key : path + '.' + key, depth + 1);
      // The row in which the text ends says nothing of the others.
      if (cursor_.peek() == '\0' && object.items > 0 && depth > 0) break;
      if (key == "columns" && value.opening == '[' && value.strings == value.items) names = last_span_;
      if (depth == 0 && top_keys.size() < kMostTopKeys) top_keys.push_back(key);
      note_item(object, key, value);
      values.add(value);
    }
    if (depth == 0) top_scalars = object.scalars();
    for (std::size_t i = earlier; names && i < candidates.size(); ++i) {
      if (candidates[i].depth == depth + 1 && candidates[i].merit == 2)
        candidates[i].shape.names_span = names;
    }
    const std::optional<Kind> kind = kind_of_object(object, values, depth);
    if (!kind || (kind == Kind::Columns && shape.span.end > cursor_.offset())) return object;
    shape.kind = *kind;
    candidates.resize(earlier);
    const bool is_keyed = kind == Kind::KeyedRows;
    add({std::move(shape),
         is_keyed && object.items > 1                      ? 3
         : is_keyed || depth == 0 || values.containers > 1 ? 2
                                                           : 1,
         depth, is_keyed ? object.items : values.first->items});
    return object;
  }

  static void note_item(Outline& object, const std::string& key, const Outline& value) {
    ++object.items;
    object.objects += value.opening == '{' ? 1 : 0;
    object.strings += value.opening == 0 ? value.strings : 0;
    object.literals += value.opening == 0 ? value.literals : 0;
    object.keys_hash = object.keys_hash * 31 + std::hash<std::string>{}(key);
    object.keys_with_digits += std::ranges::any_of(key, is_digit) ? 1 : 0;
    object.keys_from_digits += !key.empty() && is_digit(key[0]) ? 1 : 0;
  }

  Cursor& cursor_;
  JsonShape::Span last_span_;
};

}  // namespace

JsonShape find_json_shape(TextReader& reader, const std::string& file, const ImportOptions& options,
                          const Progress& progress) {
  Cursor cursor(reader, progress);
  JsonShape top{cursor.peek() == '[' ? Kind::Array : Kind::Sequence};
  if (options.table == kTopOfJson) return top;
  ShapeFinder finder(cursor);
  if (cursor.peek() == '{') finder.read_value({}, 0);
  std::vector<Candidate>& candidates = finder.candidates;
  if (finder.is_broken || cursor.peek() != '\0') candidates.clear();
  std::ranges::stable_sort(candidates, std::greater{}, &Candidate::rank);
  if (options.table) {
    std::erase_if(candidates, [](const Candidate& candidate) { return candidate.shape.path.empty(); });
    std::vector<std::string> paths;
    for (const Candidate& candidate : candidates) paths.push_back(candidate.shape.path);
    return candidates[place_of_table(*options.table, paths, file)].shape;
  }
  // A list of plain values may be a field of the only record.
  std::erase_if(candidates, [](const Candidate& candidate) { return candidate.merit == 0; });
  if (candidates.empty()) return top;

  JsonShape shape = candidates.front().shape;
  std::vector<std::string> others;
  for (const Candidate& candidate : candidates) {
    if (!candidate.shape.path.empty()) others.push_back(candidate.shape.path);
  }
  std::vector<ImportFix> fixes = other_table_fixes(others, shape.path);
  fixes.push_back({"Read the whole as one row", {"table", std::string(kTopOfJson)}});
  std::erase_if(finder.top_keys, [&](const std::string& key) {
    return key == shape.path || (shape.names_span && key == "columns");
  });
  if (shape.path.empty() && finder.top_scalars > 0) {
    shape.warnings.push_back(
        {fmt::format("The lists in {} were read as columns, and its single values left out.", file), fixes});
  } else if (!shape.path.empty() && !finder.top_keys.empty()) {
    shape.warnings.push_back(
        {fmt::format("The rows of {} are those under {}; the rest, such as {}, was left out.", file,
                     excerpt(shape.path), excerpt(finder.top_keys.front())),
         fixes});
  }
  return shape;
}

}  // namespace clscope
