#include "engine/child/source/tokens.h"

#include <algorithm>
#include <cctype>

#include "engine/text/ascii.h"

namespace clscope {
namespace {

bool is_word_part(char letter) { return is_letter(letter) || is_digit(letter) || letter == '_'; }
bool opens(std::string_view token) { return token == "(" || token == "[" || token == "{"; }
bool closes(std::string_view token) { return token == ")" || token == "]" || token == "}"; }

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view source) {
  std::vector<std::string_view> tokens;
  while (!source.empty()) {
    std::size_t length =
        std::max<std::size_t>(std::ranges::find_if_not(source, is_word_part) - source.begin(), 1);
    const bool comment = source.starts_with("//") || source.starts_with("/*");
    if (comment) {
      const std::string_view end = source[1] == '/' ? "\n" : "*/";
      length = std::min(source.find(end, 2), source.size()) + end.size();
    } else if (source[0] == '"' || source[0] == '\'') {
      while (length < source.size() && source[length] != source[0] && source[length] != '\n')
        length += source[length] == '\\' ? 2 : 1;
      ++length;
    }
    if (!comment && std::isspace(static_cast<unsigned char>(source[0])) == 0)
      tokens.push_back(source.substr(0, length));
    source.remove_prefix(std::min(length, source.size()));
  }
  return tokens;
}

bool is_identifier(std::string_view token) { return is_letter(token[0]) || token[0] == '_'; }

std::size_t closing_bracket(SourceTokens tokens, std::size_t open) {
  for (int depth = 0; open < tokens.size(); ++open) {
    depth += opens(tokens[open]) ? 1 : closes(tokens[open]) ? -1 : 0;
    if (depth == 0) return open;
  }
  return tokens.size();
}

std::vector<SourceTokens> split_tokens(SourceTokens tokens, std::string_view separator) {
  std::vector<SourceTokens> pieces;
  std::size_t start = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (opens(tokens[at])) {
      at = closing_bracket(tokens, at);
    } else if (tokens[at] == separator) {
      pieces.push_back(tokens.subspan(start, at - start));
      start = at + 1;
    }
  }
  if (start < tokens.size()) pieces.push_back(tokens.subspan(start));
  return pieces;
}

}  // namespace clscope
