#include "engine/child/filler_parameter.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace clscope {
namespace {

bool is_word_part(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Words and single signs, without blanks and comments; a string is one token.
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

}  // namespace

std::string with_filler_parameters(std::string_view source) {
  const std::vector<std::string_view> tokens = tokens_of(source);
  std::string filled;
  std::size_t copied = 0;
  bool in_kernel_head = false;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const std::string_view before = tokens[at - 1];
    if (before == "kernel" || before == "__kernel") in_kernel_head = true;
    if (before == "{" || before == ";") in_kernel_head = false;
    const bool says_void = before == "void" && at > 1 && tokens[at - 2] == "(";
    if (!in_kernel_head || tokens[at] != ")" || (before != "(" && !says_void)) continue;
    const std::size_t start = (says_void ? before : tokens[at]).data() - source.data();
    filled.append(source.substr(copied, start - copied)).append("int ").append(kFillerParameter);
    copied = start + (says_void ? before.size() : 0);
  }
  return filled.append(source.substr(copied));
}

}  // namespace clscope
