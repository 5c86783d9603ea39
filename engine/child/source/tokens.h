// OpenCL C as a list of words and signs.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace clscope {

using SourceTokens = std::span<const std::string_view>;

// Words and single signs, without blanks and comments; a string is one token.
std::vector<std::string_view> tokens_of(std::string_view source);

bool is_identifier(std::string_view token);

// The place of the bracket that closes the one at `open`; the end where there is none.
std::size_t closing_bracket(SourceTokens tokens, std::size_t open);

// The stretches between the separators that are inside no bracket.
std::vector<SourceTokens> split_tokens(SourceTokens tokens, std::string_view separator);

}  // namespace clscope
