#include "engine/import/text/json_blocks.h"

#include "engine/import/limits.h"
#include "engine/import/text/byte_scanner.h"
#include "engine/text/ascii.h"

namespace clscope {
namespace {

using Kind = JsonShape::Kind;

// A line break cannot lie in a string, so between } and { it can only lie between records.
std::size_t length_to_last_line(std::string_view text) {
  for (std::size_t at = text.rfind("\n{"); at != std::string_view::npos && at > 0;
       at = text.rfind("\n{", at - 1)) {
    const std::string_view before = trimmed(text.substr(0, at));
    if (before.ends_with('}')) return before.end() - text.begin();
  }
  return 0;
}

// Records end with a bracket or a brace, and plain values before a comma.
template <std::size_t kMarks>
std::size_t length_to_last_end(std::string_view text, std::int64_t depth, std::array<char, kMarks> marks) {
  ByteScanner<kMarks> scanner(text, marks);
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
    } else if (c == ',') {
      if (depth == 0) length = at;
    } else if (c != '\n' && --depth == 0) {
      length = at + 1;
    }
  }
  return length;
}

}  // namespace

std::size_t whole_records_length(const TextBlock& block, Kind kind) {
  if (kind == Kind::Columns) return 0;
  std::size_t length = kind == Kind::Sequence ? length_to_last_line(block.text) : 0;
  const std::int64_t depth = kind != Kind::Sequence && block.index == 0 ? -1 : 0;
  if (length == 0)
    length = length_to_last_end(block.text, depth, std::array{'"', '\\', '{', '}', '[', ']', '\n'});
  if (length > 0 || kind != Kind::Array) return length;
  return length_to_last_end(block.text, depth, std::array{'"', '\\', '{', '}', '[', ']', '\n', ','});
}

}  // namespace clscope
