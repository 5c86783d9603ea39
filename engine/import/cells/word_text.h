// Reads the words that stand for a truth value or for a missing one.
#pragma once

#include <string_view>

#include "engine/table/cell_traits.h"
#include "engine/text/ascii.h"

namespace clscope {

// Without blanks at either end, no-break ones included.
inline std::string_view without_spaces(std::string_view text) {
  text = trimmed(text);
  while (take_prefix(text, "\u00a0") || take_prefix(text, "\u202f") || take_suffix(text, "\u00a0") ||
         take_suffix(text, "\u202f"))
    text = trimmed(text);
  return text;
}

// NULL in any column but one of text.
inline bool is_missing_marker(std::string_view text) {
  text = trimmed(text);
  // nvidia-smi writes [N/A] or [GPU requires reset], and perf writes <not counted>.
  if (text.size() > 2 && ((text[0] == '[' && text.back() == ']') || (text[0] == '<' && text.back() == '>'))) {
    text = text.substr(1, text.size() - 2);
    if (is_one_of(text.substr(0, text.find(' ')), {"not", "unknown", "insufficient", "gpu", "function"}))
      return text.find(' ') != std::string_view::npos;
  }
  return text.find_first_not_of('-') == std::string_view::npos ||
         text.find_first_not_of('*') == std::string_view::npos ||
         is_one_of(text, {"na", "n/a", "n.a.", "#n/a", "nan", "nat", "null", "(null)", "none", "nil", "\\n",
                          "?", ".", "..", "–", "—", "not supported", "err!"});
}

// kTrue or kFalse with the spelling's trait, or kMisfit. 1, 0, on and off count only if `asked_for`.
inline Traits parse_boolean(std::string_view text, bool asked_for) {
  using namespace trait;
  text = trimmed(text);
  if (equals_ignoring_case(text, "true")) return kTrue | kWord;
  if (equals_ignoring_case(text, "false")) return kFalse | kWord;
  if (equals_ignoring_case(text, "t")) return kTrue | kTrueFalseLetter;
  if (equals_ignoring_case(text, "f")) return kFalse | kTrueFalseLetter;
  if (is_one_of(text, {"yes", "y"})) return kTrue | kYesNo;
  if (is_one_of(text, {"no", "n"})) return kFalse | kYesNo;
  if (asked_for && is_one_of(text, {"1", "on"})) return kTrue;
  if (asked_for && is_one_of(text, {"0", "off"})) return kFalse;
  return kMisfit;
}

}  // namespace clscope
