// Joins accents that are stored apart from their letters, so that texts that look alike are equal.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace clscope {

// Unicode's form NFC; nothing where that changes nothing. A text with more than 30 marks in a row is no
// language, and stays as it is.
std::optional<std::string> composed_accents(std::string_view text);

}  // namespace clscope
